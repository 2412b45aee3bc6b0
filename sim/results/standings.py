"""Ratings and head-to-head win shares, read from a stored tournament."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.analysis import ratings
from sim.analysis.estimates import Estimate, mean_from_sums
from sim.experiments.purpose import Schedule
from sim.results import queries
from sim.runs.stored import StoredRun

# Deals are pooled into this many blocks, so that resampling them takes the same memory in any run.
BLOCKS = 2_000


@dataclass(frozen=True)
class RatedContestant:
    name: str
    rating: Estimate
    # Its share of the equilibrium mix; for two seats only.
    equilibrium: Estimate | None
    # A game between its own copies, for each seat, on the machine that played the tournament.
    seconds: Estimate | None


@dataclass(frozen=True)
class Standings:
    players: int
    deals: int
    standings: list[RatedContestant]
    # head_to_head[a][b] is the win share of a lone a among copies of b.
    head_to_head: dict[str, dict[str, Estimate]]
    cycles: list[list[str]]


def read_head_to_head(run: StoredRun, schedule: Schedule) -> ratings.HeadToHead | None:
    """Only deals that every line-up has played count; None if there are none yet."""
    positions = {record.name: index for index, record in enumerate(run.manifest.variants)}
    indexes = sorted({positions[name] for _, _, names in schedule.meetings for name in names})
    deals = run.common_games(indexes)
    if deals == 0:
        return None
    seats = run.manifest.variants[indexes[0]].players
    wins = [f"win_{seat + 1}" for seat in range(seats)]
    tallies = queries.tally(run, [f"game % {BLOCKS}"], indexes, wins, below=deals)
    counts = tallies[indexes[0]][:, -1]
    size = len(schedule.contestants)
    shares = np.full((len(counts), size, size), 1 / seats)
    for lone, field, names in schedule.meetings:
        won = sum(tallies[positions[name]][:, 1 + seat] for seat, name in enumerate(names))
        shares[:, lone, field] = won / (counts * seats)
    return ratings.HeadToHead(shares, counts, seats)


def read_standings(run: StoredRun, schedule: Schedule) -> Standings | None:
    results = read_head_to_head(run, schedule)
    if results is None:
        return None
    names = schedule.contestants
    mix = ratings.equilibrium(results) if results.seats == 2 else None
    times = [_typical(timings) for timings in schedule.seconds or ()]
    standings = [
        RatedContestant(names[index], rating, mix[index] if mix else None, times[index] if times else None)
        for index, rating in enumerate(ratings.ratings(results))
    ]
    return Standings(
        players=results.seats,
        deals=int(results.deals.sum()),
        standings=sorted(standings, key=lambda standing: -standing.rating.value),
        head_to_head={
            name: {other: results.lone_share(a, b) for b, other in enumerate(names) if a != b}
            for a, name in enumerate(names)
        },
        cycles=[[names[index] for index in cycle] for cycle in ratings.cycles(results)],
    )


def _typical(timings: Sequence[float]) -> Estimate:
    """The geometric mean, since timings err by factors."""
    logs = np.log(timings)
    mean = mean_from_sums(logs.sum(), (logs**2).sum(), len(logs))
    return Estimate(*map(float, np.exp([mean.value, mean.low, mean.high])))
