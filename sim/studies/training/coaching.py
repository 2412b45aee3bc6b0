"""Trains the players that a study needs, within one of its steps."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from sim.engine.engine import Mode, compiles
from sim.engine.learned import is_learnable
from sim.engine.variant import Variant
from sim.inputs.files import UserFile
from sim.runs.compute import Compute
from sim.runs.writing import write_whole
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.course import FEWEST_BATCHES, Course
from sim.studies.training.teaching import prepare_learning, teach

# The folder in which a study keeps them.
PLAYERS = "players"
SHORTEST_TRAINING_SECONDS, FEWEST_TRAINING_GAMES = 0.3, 200
# A game takes at least so many times as long when it is learned from.
LEARNING_COST = 2.5
# The trial training that finds the pace has the less of these.
PILOT_SHARE, PILOT_SECONDS = 0.1, 1.0
# Each batch costs a few thousandths of a second besides its games, so a short training has one in this time.
BATCH_SECONDS = 0.01


def can_train(variant: Variant, mode: Mode) -> bool:
    return compiles(mode) and is_learnable(variant.game, variant.values)


def train(step: Step, courses: Sequence[Course], games: int | None = None) -> list[UserFile]:
    """Each course's player. They share the step's budget, or else have so many `games` each."""
    budget, compute, mode = step.budget, step.compute, step.compute.mode
    at_once = trainings_at_once(compute, len(courses))
    seconds = max(budget.left / math.ceil(len(courses) / at_once), SHORTEST_TRAINING_SECONDS)
    games = games or _counted_games(budget, len(courses))

    def teach_alone(course: Course) -> tuple[UserFile, int]:
        outcome = teach(course, Budget.of(seconds, games), Compute.on_this_thread(mode))
        return outcome.file, outcome.games

    trainer = step if at_once > 1 else Step(step.seed, budget, compute.here)
    variants = [variant for course in courses for variant in course.variants]
    trainer.compile(variants)
    trainer.compile(variants, prepare_learning)
    with budget.enforced():
        if at_once > 1:
            taught = compute.map(teach_alone, courses)
        else:
            outcomes = (teach(course, Budget.of(seconds, games), compute) for course in courses)
            taught = [(outcome.file, outcome.games) for outcome in outcomes]
    budget.count(sum(played for _, played in taught))
    return [file for file, _ in taught]


def train_and_keep(step: Step, courses: Mapping[Path, Course], games: int | None = None) -> None:
    """Write each course's player to its path. A resumed study finds it there, and trains it no more."""
    if missing := {path: course for path, course in courses.items() if not path.exists()}:
        for path, file in zip(missing, train(step, list(missing.values()), games), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, file.content)
    else:
        each = games or _counted_games(step.budget, len(courses)) or 0
        step.budget.charge_for_stored(each * len(courses))


def size_to_fit(step: Step, courses: Sequence[Course]) -> tuple[int, int]:
    """The games and the batches for each course, where all must have the same and there is a clock.

    What learning costs depends on the game, so the first course is tried for a moment.
    """
    if not step.affords([course.variants[0] for course in courses], FEWEST_TRAINING_GAMES * LEARNING_COST):
        raise OutOfTimeError
    pilot = step.step_with("pilot", step.budget.part(min(PILOT_SHARE * step.budget.left, PILOT_SECONDS)))
    train(pilot, courses[:1])
    at_once = trainings_at_once(step.compute, len(courses))
    cores = step.compute.here.worker_count if at_once > 1 else 1
    games_a_second = pilot.budget.games / pilot.budget.spent / cores
    seconds = step.budget.left / math.ceil(len(courses) / at_once)
    games = max(int(games_a_second * seconds), FEWEST_TRAINING_GAMES)
    return games, min(math.ceil(games / games_a_second / BATCH_SECONDS), FEWEST_BATCHES)


def trainings_at_once(compute: Compute, count: int) -> int:
    """Each of several trainings gets a worker of the cluster, if that keeps as many cores busy."""
    at_once = min(count, compute.worker_count)
    return at_once if compute.backend.is_remote and at_once >= compute.here.worker_count else 1


def _counted_games(budget: Budget, courses: int) -> int | None:
    return max(int(budget.size / courses), FEWEST_TRAINING_GAMES) if budget.counts_games else None
