"""Results deal by deal, for figures that combine several variants' games of one deal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.estimates import Estimate, share
from sim.engine.variant import Variant
from sim.model.scoring import SHARE, Scoring, Unit
from sim.results import queries
from sim.results.blocks import Block, BlockReader, by_group
from sim.runs.manifest import VariantRecord
from sim.runs.stored import StoredRun


@dataclass(frozen=True)
class Yardstick:
    """How one contestant's result among others is counted, on a scale from 0 to 1.

    Between rivals it is the side's share of the win, where a game that all lose is a draw; or for points, how
    much better it scores than the average side. Where all play together it is their common payoff.
    """

    scoring: Scoring
    players: int

    @classmethod
    def of(cls, record: VariantRecord | Variant) -> "Yardstick":
        return cls(record.scoring, record.players)

    @property
    def by_wins(self) -> "Yardstick":
        return replace(self, scoring=replace(self.scoring, unit=SHARE))

    @property
    def sides(self) -> int:
        return self.scoring.side_count(self.players)

    @property
    def is_edge(self) -> bool:
        return self.scoring.is_for_points and not self.scoring.is_together

    @property
    def is_win_share(self) -> bool:
        return not (self.scoring.is_for_points or self.scoring.is_together)

    @property
    def unit(self) -> Unit:
        unit = self.scoring.unit
        return Unit(unit.name, -unit.span, unit.span) if self.is_edge else unit

    @property
    def even(self) -> float:
        """What equal rivals get, in the unit."""
        return 0.0 if self.is_edge else 1 / self.sides

    def shown(self, result: Estimate) -> Estimate:
        return result.in_unit(self.unit)

    def results(self, block: Block) -> np.ndarray:
        """By [side, deal]."""
        payoffs = block.payoffs if self.scoring.is_for_points else block.wins
        if self.scoring.is_together:
            return block.mean_by_deal(payoffs[:1])
        if not (self.is_edge or self.scoring.teams or self.scoring.all_may_lose):
            return block.mean_by_deal(payoffs)
        means, present = by_group(payoffs, block.sides, self.sides)
        edges = (means - means.sum(axis=0) / present.sum(axis=0)) * present
        return block.mean_by_deal((1 + edges) / 2 if self.is_edge else np.clip(edges + self.even, 0, 1))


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
            if record.scoring.is_together or record.scoring.all_may_lose:
                shares = np.vstack([shares, ~shares.any(axis=0)])
            found.append(shares[:, block.numbers % record.games_a_deal == 0].T)
        yield np.concatenate(found)
