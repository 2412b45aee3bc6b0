"""Has a learner play and learn in batches that keep to a budget."""

import time
from dataclasses import dataclass

from sim.learning.learner import Learner
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.course import FEWEST_BATCHES

SHORTEST_BATCH_SECONDS = 0.004
TICKS = 1_000


@dataclass
class Pace:
    lanes: int
    # The share of the budget that was spent before this learning began.
    spent_before: float = 0.0
    shows_progress: bool = True
    # How far it has come since, from 0 to 1, and the games a second of its last batch.
    done: float = 0.0
    games_a_second: float = 0.0
    ticks: int = 0


def learn_until(checkpoint: float, learner: Learner, pace: Pace, step: Step, fewest_batches: int) -> bool:
    """Returns whether it has played any games."""
    before = learner.games
    while pace.done < checkpoint:
        try:
            with step.budget.enforced():
                _learn_from_a_batch(learner, pace, step, fewest_batches)
        except OutOfTimeError:
            if not learner.games:
                raise
            pace.done = 1.0
    return learner.games > before


def _learn_from_a_batch(learner: Learner, pace: Pace, step: Step, fewest_batches: int) -> None:
    budget, games, began = step.budget, learner.games, time.perf_counter()
    if budget.counts_games:
        most_games = min(max(budget.size // fewest_batches, pace.lanes), budget.left)
    else:
        seconds = max(budget.size / FEWEST_BATCHES, SHORTEST_BATCH_SECONDS)
        most_games = max(pace.games_a_second * seconds, pace.lanes)
    learner.step(pace.done, int(most_games), step.compute.map)
    budget.count(learner.games - games)
    pace.games_a_second = (learner.games - games) / (time.perf_counter() - began)
    pace.done = (budget.used - pace.spent_before) / (1 - pace.spent_before) if budget.left else 1.0
    if pace.shows_progress:
        step.compute.progress.advance((ticks := int(budget.used * TICKS)) - pace.ticks)
        pace.ticks = ticks
