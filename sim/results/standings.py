"""Ratings and head-to-head results, read from a stored tournament."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis import ratings
from sim.analysis.estimates import Estimate, mean_from_sums
from sim.experiments.purpose import Schedule
from sim.model.scoring import Scoring
from sim.results.deals import common_deals, lone_results, pool_sizes
from sim.results.yardsticks import Yardstick
from sim.runs.stored import StoredRun

# Deals are pooled into this many blocks, so that resampling them takes the same memory in any run.
BLOCKS = 2_000


@dataclass(frozen=True)
class RatedContestant:
    name: str
    # In Elo; for points, its mean edge over the others; and where all play together, its own result.
    rating: Estimate
    # Its share of the equilibrium mix; for two sides only.
    equilibrium: Estimate | None
    # A game between its own copies, for each seat, on the machine that played the tournament.
    seconds: Estimate | None


@dataclass(frozen=True)
class Standings:
    players: int
    deals: int
    standings: list[RatedContestant]
    # head_to_head[a][b] is how a fares against b, as the yardstick counts it.
    head_to_head: dict[str, dict[str, Estimate]]
    cycles: list[list[str]]
    scoring: Scoring

    @property
    def yardstick(self) -> Yardstick:
        return Yardstick.of(self)

    def renamed(self, names: Mapping[str, str]) -> "Standings":
        """Unchanged if two contestants would share a name."""
        if len(set(names.values())) < len(names):
            return self
        return replace(
            self,
            standings=[replace(own, name=names[own.name]) for own in self.standings],
            head_to_head={
                names[lone]: {names[field]: result for field, result in row.items()}
                for lone, row in self.head_to_head.items()
            },
            cycles=[[names[name] for name in cycle] for cycle in self.cycles],
        )


def read_head_to_head(run: StoredRun, schedule: Schedule) -> ratings.HeadToHead | None:
    """Only deals that every line-up has played count; None if there are none yet."""
    positions = {record.name: index for index, record in enumerate(run.manifest.variants)}
    meetings = [[positions[name] for name in names] for _, _, names in schedule.meetings]
    deals = common_deals(run, sorted({index for seated in meetings for index in seated}))
    if deals == 0:
        return None
    yardstick, size = Yardstick.of(run.manifest.variants[meetings[0][0]]), len(schedule.contestants)
    results = lone_results(run, meetings, deals, yardstick, BLOCKS)
    shares = np.full((results.shape[1], size, size), 1 / yardstick.sides)
    for (lone, field, _), own in zip(schedule.meetings, results, strict=True):
        shares[:, lone, field] = own
    return ratings.HeadToHead(shares, pool_sizes(deals, BLOCKS), yardstick.sides)


def read_standings(run: StoredRun, schedule: Schedule) -> Standings | None:
    results = read_head_to_head(run, schedule)
    if results is None:
        return None
    yardstick = Yardstick.of(run.manifest.variants[0])
    return standings_of(results, schedule.contestants, yardstick, schedule.seconds or ())


def standings_of(
    results: ratings.HeadToHead,
    names: Sequence[str],
    yardstick: Yardstick,
    seconds: Sequence[Sequence[float]] = (),
) -> Standings:
    """`seconds` has a few timings of each contestant, if they were timed."""
    mix = ratings.equilibrium(results) if results.sides == 2 else None
    times = [_typical(timings) for timings in seconds]
    standings = [
        RatedContestant(names[index], rating, mix[index] if mix else None, times[index] if times else None)
        for index, rating in enumerate(yardstick.ratings(results))
    ]
    best_first = 1 if yardstick.rating_unit.lowest_is_best else -1
    return Standings(
        players=yardstick.players,
        deals=int(results.deals.sum()),
        standings=sorted(standings, key=lambda standing: best_first * standing.rating.value),
        head_to_head={
            name: {other: yardstick.head_to_head(results, a, b) for b, other in enumerate(names) if a != b}
            for a, name in enumerate(names)
        },
        cycles=[[names[index] for index in cycle] for cycle in ratings.cycles(results)],
        scoring=yardstick.scoring,
    )


def _typical(timings: Sequence[float]) -> Estimate:
    """The geometric mean, since timings err by factors."""
    logs = np.log(timings)
    mean = mean_from_sums(logs.sum(), (logs**2).sum(), len(logs))
    return Estimate(*map(float, np.exp([mean.value, mean.low, mean.high])))
