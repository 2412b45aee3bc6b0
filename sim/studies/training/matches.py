"""Measures one contestant among copies of another, from every side, without storing the games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Estimate, bounded_mean_of_sample, share, share_of_sample
from sim.engine.variant import Variant
from sim.model.game import STALLED
from sim.results.yardsticks import Yardstick
from sim.studies.playing.batch import Batch
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.tournament import Contestant, seatings

FEWEST_MATCH_DEALS = 8


@dataclass(frozen=True)
class Match:
    """`results` has one for each deal, on the yardstick's scale from 0 to 1."""

    yardstick: Yardstick
    results: np.ndarray
    # The share of its games that stalled.
    stalled: float

    @property
    def deals(self) -> int:
        return len(self.results)

    @property
    def estimate(self) -> Estimate:
        return share_of_sample(self.results)

    @property
    def shown(self) -> Estimate:
        return self.yardstick.shown(self.estimate)

    @property
    def stalls(self) -> Estimate:
        return share(self.stalled, self.deals)

    def gain_over(self, other: "Match") -> Estimate:
        """For two matches on the same deals. The gain is on the yardstick's scale too."""
        return bounded_mean_of_sample(self.results - other.results)


def tables_of(lone: Variant, field: Variant) -> list[Variant]:
    """One for each side. Where all play together, the lone contestant has the game to itself."""
    seated = seatings([Contestant("lone", lone), Contestant("field", field)], 0, 1)
    return seated[: Yardstick.of(lone).sides]


def step_for_a_match(training: Step, name: str, seconds: float) -> Step:
    """A training counts only the games that it learns from, so a match then has no limit but its deals."""
    budget = training.budget
    return training.step_with(
        name, Budget(math.inf, counts_games=True) if budget.counts_games else budget.on_top(seconds)
    )


def play_matches(pairs: Sequence[tuple[Variant, Variant]], step: Step, most_deals: int) -> list[Match]:
    """Each pair is a lone contestant and its field, both in every seat. All matches have the same deals."""
    tables, yardstick = [tables_of(*pair) for pair in pairs], Yardstick.of(pairs[0][0])

    def work(batch: Batch) -> np.ndarray:
        return np.array([_results(own, yardstick, batch) for own in tables])

    variants = [table for own in tables for table in own]
    rounds = step.play(variants, work, range(most_deals), FEWEST_MATCH_DEALS)
    if not (found := [own for batches in rounds for own in batches]):
        raise OutOfTimeError
    return [Match(yardstick, own, float(stalls.mean())) for own, stalls in np.concatenate(found, axis=2)]


def _results(tables: Sequence[Variant], yardstick: Yardstick, batch: Batch) -> np.ndarray:
    """Two rows, by deal: the lone contestant's result, and the share of the games that stalled."""
    by_side = []
    for side, table in enumerate(tables):
        played = batch.play(table)
        stalls = (played.rows["ending"] == STALLED).reshape(-1, table.games_a_deal).mean(axis=1)
        by_side.append([yardstick.results(played.block)[side], stalls])
    return np.mean(by_side, axis=0)


def stronger_by(first: Variant, second: Variant, step: Step, most_deals: int) -> Estimate:
    """How much more the first gets among copies of the second than they do, on the scale from 0 to 1."""
    match, level = play_matches([(first, second), (second, second)], step, most_deals)
    return match.gain_over(level)
