"""Trains the players that a study needs, within one of its steps."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from sim.inputs.files import UserFile
from sim.runs.compute import Compute
from sim.runs.writing import write_whole
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step
from sim.studies.training.course import Course, prepare_learning, teach

# The folder in which a study keeps them.
PLAYERS = "players"
SHORTEST_TRAINING_SECONDS, FEWEST_TRAINING_GAMES = 0.3, 200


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


def trainings_at_once(compute: Compute, count: int) -> int:
    """Each of several trainings gets a worker of the cluster, if that keeps as many cores busy."""
    at_once = min(count, compute.worker_count)
    return at_once if compute.backend.is_remote and at_once >= compute.here.worker_count else 1


def _counted_games(budget: Budget, courses: int) -> int | None:
    return max(int(budget.size / courses), FEWEST_TRAINING_GAMES) if budget.counts_games else None
