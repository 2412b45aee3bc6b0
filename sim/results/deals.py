"""Results deal by deal, for figures that combine several variants' games of one deal."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.analysis.estimates import Estimate, share
from sim.results import queries
from sim.results.blocks import BlockReader, by_group
from sim.results.yardsticks import Yardstick
from sim.runs.stored import StoredRun


def common_deals(run: StoredRun, indexes: Sequence[int]) -> int:
    """How many deals, from the first without a gap, all these variants have begun."""
    return -(-run.common_games(indexes) // run.manifest.variants[indexes[0]].games_a_deal)


def stall_shares(run: StoredRun, groups: Sequence[Sequence[int]]) -> list[Estimate]:
    """For each group of variants, the share of its games that stall. One query serves them all."""
    tallies = queries.tally(run, [], sorted(set().union(*groups)), ["ending = 'stalled'"])

    def of_group(indexes: Sequence[int]) -> Estimate:
        played = [tallies[index] for index in tallies.keys() & indexes]
        stalled, games = np.sum(played, axis=(0, 1))
        # The variants share their deals, and the games of one deal count as one.
        return share(stalled / games, games / len(played) / run.manifest.variants[indexes[0]].games_a_deal)

    return [of_group(group) for group in groups]


def lone_results(
    run: StoredRun,
    meetings: Sequence[Sequence[int]],
    deals: int,
    yardstick: Yardstick,
    pools: int | None = None,
) -> np.ndarray:
    """The lone contestant's mean result by [meeting, deal]. A meeting lists its variant for each side.

    With `pools`, the deals are dealt round into so many pools at most, and each pool's mean is given.
    """
    pools = min(pools or deals, deals)
    places: dict[int, list[tuple[int, int]]] = {}
    for meeting, seated in enumerate(meetings):
        for side, index in enumerate(seated[: yardstick.sides]):
            places.setdefault(index, []).append((meeting, side))
    totals, reader = np.zeros((len(meetings), pools)), BlockReader(run)
    for index in sorted(places):
        for block in reader.blocks(index, deals):
            results = yardstick.results(block)
            for meeting, side in places[index]:
                np.add.at(totals[meeting], block.deals % pools, results[side])
    return totals / (yardstick.sides * pool_sizes(deals, pools))


def pool_sizes(deals: int, pools: int) -> np.ndarray:
    return deals // pools + (np.arange(min(pools, deals)) < deals % pools)


def outcomes_by_deal(run: StoredRun, indexes: Sequence[int], deals: int) -> Iterator[np.ndarray]:
    """Each variant's first game of each deal, by [deal, outcome]: each side's share, then any loss of all."""
    reader = BlockReader(run)
    for index in indexes:
        record, found = run.manifest.variants[index], []
        for block in reader.blocks(index, deals):
            shares, _ = by_group(block.wins, block.sides, record.scoring.side_count(record.players))
            if record.scoring.can_all_lose:
                shares = np.vstack([shares, ~shares.any(axis=0)])
            found.append(shares[:, block.numbers % record.games_a_deal == 0].T)
        yield np.concatenate(found)
