"""One training from start to end: its teachers, its recipe, and the checkpoints that keep its best player."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from sim.engine.engine import Mode
from sim.engine.learned import FILE, LEARNED, fixed_tables
from sim.engine.variant import Variant
from sim.inputs.files import UserFile
from sim.learning.lanes import LEARNER
from sim.learning.learner import Learner
from sim.learning.recipes import AT_A_GLANCE, LOOKING_AHEAD, Recipe
from sim.loading.player_files import Advice, read_player
from sim.results.yardsticks import Yardstick
from sim.runs.compute import Compute
from sim.runs.progress import Progress
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step, seed_for
from sim.studies.training.advisers import Teachers, find_teachers, fits_all, played_by_adviser
from sim.studies.training.checks import is_clearly_weaker, keep_unless_worse
from sim.studies.training.course import FEWEST_BATCHES, Course, Trained, playing_all_seats, snapshot
from sim.studies.training.matches import tables_of
from sim.studies.training.pacing import TICKS, Pace, learn_until

# How far training has come at each checkpoint.
CHECKPOINTS = (0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0)
# A longer training has more between them, since an interrupt loses what came after the last.
LONGEST_GAP_SECONDS = 60
# The share of a training for the trial of each recipe.
TRIAL = 0.035
# A shorter training tries only the recipe that learns sooner.
FEWEST_SECONDS_TO_TRY, FEWEST_GAMES_TO_TRY = 20, 50_000
# Where something is hidden and a seat has fewer decisions, bluffing matters more than foresight. Assumed.
FEWEST_DECISIONS_TO_LOOK_AHEAD = 8
# With measures, a learner who looks ahead may end its trial so many times the game's margin behind.
SLOW_START = 3.0
# It must be ahead at once where the whole training would give it fewer games than this. Assumed.
FEWEST_GAMES_TO_CATCH_UP = 20_000
# Where plans are its rivals too, a learner plays itself so many times as often.
SELF_PLAY = 1.25
# Against a learned rival, a beginner who follows a plan has this share of the training to get ahead.
BEGINNERS_SHARE = 0.6
# A batch is played in lanes, and their number changes the player. Where games are counted it is therefore
# fixed, so that a seed gives the same player on any number of cores. Each lane costs some time in Python.
COUNTED_LANES = 4
# With more, each would have too few games of a batch to be worth waking.
MOST_LANES = 16


def prepare_learning(variant: Variant, mode: Mode) -> None:
    """Compile what training needs."""
    Learner([variant.played_by(LEARNER)], AT_A_GLANCE, None, None, 0, 1, mode)


def teach(
    course: Course, budget: Budget, compute: Compute, keep: Callable[[UserFile], None] = lambda file: None
) -> Trained:
    """Train for the budget's seconds or games. `keep` is given each player that becomes the best so far.

    The lanes share their weights in memory, so a training is never split between a cluster's workers.
    """
    step, usual, began = Step(course.seed, budget, compute.here), course.variants[0], time.perf_counter()
    compute.progress.begin(f"Training {course.name}", TICKS)
    teachers, earlier = _teachers_of(course, step), None
    if _is_new_against_a_learned_rival(course):
        earlier = _start_against_a_learned_rival(course, teachers, step, keep)
        course = replace(course, start=read_player(earlier.file))
        teachers = _teachers_of(course, step)
    (learner, pace), advice = _best_beginner(course, teachers, step), teachers.advice
    with budget.paused():
        outcome = Trained(snapshot(course, learner))
    for number, checkpoint in enumerate(_checkpoints(course, budget)):
        if learn_until(checkpoint, learner, pace, step, course.fewest_batches) or checkpoint == 1:
            outcome.seconds = time.perf_counter() - began
            is_on_curve = course.draws_curve and checkpoint in CHECKPOINTS
            keep_unless_worse(course, learner, outcome, step, f"checkpoint {number}", is_on_curve)
            keep(outcome.file)
    if advice and course.may_follow and not course.stall_cost:
        adviser = played_by_adviser(usual, advice)
        with suppress(OutOfTimeError):
            if is_clearly_weaker(course, playing_all_seats(usual, outcome.file), adviser, step, "adviser"):
                outcome.file = _as_follower(outcome.file)
                keep(outcome.file)
    outcome.games, outcome.seconds = learner.games, time.perf_counter() - began
    return outcome.after(earlier) if earlier else outcome


def best_recipe(course: Course, step: Step) -> Recipe:
    """For several trainings, so that they need not each try the recipes. The step is as large as all."""
    if not _has_time_to_try(step.budget):
        return AT_A_GLANCE
    return _best_beginner(course, _teachers_of(course, step), step)[0].recipe


def _has_time_to_try(budget: Budget) -> bool:
    return budget.size >= (FEWEST_GAMES_TO_TRY if budget.counts_games else FEWEST_SECONDS_TO_TRY)


def _is_new_against_a_learned_rival(course: Course) -> bool:
    is_new = not (course.start or course.teachers)
    return course.is_response and is_new and course.variants[0].line_up[0].agent is LEARNED


def _teachers_of(course: Course, step: Step) -> Teachers:
    if not (course.start or course.teachers):
        to_beat = course.variants[0] if _is_new_against_a_learned_rival(course) else None
        return find_teachers(course.variants, step, to_beat)
    given = course.teachers or Teachers(None)
    advice = course.start.training.advice if course.start else given.advice
    return replace(given, advice=advice if advice and fits_all(advice, course.variants) else None)


def _start_against_a_learned_rival(
    course: Course, teachers: Teachers, step: Step, keep: Callable[[UserFile], None]
) -> Trained:
    """A beginner never wins against such a rival, and so learns nothing. A copy of it keeps to its ways.

    So a beginner who has a plan to follow gets its chance first, and the copy goes on only if that fails.
    """
    usual, budget = course.variants[0], step.budget.share(BEGINNERS_SHARE)
    with suppress(OutOfTimeError):
        if teachers.advice and teachers.advice.plan:
            own = replace(course, teachers=teachers, may_follow=False)
            pupil = teach(own, budget, replace(step.compute, progress=Progress()), keep)
            # In the end it follows its plan if that is the stronger, so either of them will do.
            players = playing_all_seats(usual, pupil.file), played_by_adviser(usual, teachers.advice)
            if not all(is_clearly_weaker(course, player, usual, step, "rival") for player in players):
                return pupil
    return Trained(usual.line_up[0].options[FILE], games=budget.games)


def _best_beginner(course: Course, teachers: Teachers, step: Step) -> tuple[Learner, Pace]:
    """A short trial of each recipe shows which suits the game. The better learner then carries on."""
    budget, usual, advice = step.budget, course.variants[0], teachers.advice
    tables = [table for variant in course.variants for table in _tables(variant, course)]
    if teachers.rivals and not course.is_response and Yardstick.of(usual).sides > 1:
        alone = usual.played_by(course.restrict(LEARNER))
        rivals = [played_by_adviser(usual, Advice(plan=text)) for text in teachers.rivals]
        against = [table for rival in rivals for table in tables_of(alone, rival)]
        tables = tables * math.ceil(SELF_PLAY * len(against) / len(tables)) + against
    lanes = COUNTED_LANES if budget.counts_games else min(step.compute.worker_count, MOST_LANES)

    def begin(recipe: Recipe) -> Learner:
        with budget.paused():
            learner = Learner(
                tables,
                recipe,
                advice,
                course.start,
                seed_for(course.seed, "training"),
                lanes,
                step.compute.mode,
                course.stall_cost,
            )
            playing = playing_all_seats(usual, snapshot(course, learner))
        step.compile([playing, usual])
        return learner

    if course.start or course.recipe or not _has_time_to_try(budget):
        own = course.start and (LOOKING_AHEAD if course.start.judge else AT_A_GLANCE)
        learner = begin(own or course.recipe or AT_A_GLANCE)
        return learner, Pace(lanes, budget.used)

    def tried(recipe: Recipe) -> Learner:
        learner, trial = begin(recipe), replace(step, budget=budget.part(TRIAL * budget.size))
        with suppress(OutOfTimeError):
            learn_until(1.0, learner, Pace(lanes, shows_progress=False), trial, FEWEST_BATCHES // 4)
        return learner

    learners = [winner := tried(AT_A_GLANCE)]
    if not course.can_be_exploited or winner.decisions_a_seat >= FEWEST_DECISIONS_TO_LOOK_AHEAD:
        learners.append(tried(LOOKING_AHEAD))
        with suppress(OutOfTimeError):
            winner = learners[_does_looking_ahead_pay(course, learners[0], learners[1], step)]
    winner.games = sum(learner.games for learner in learners)
    winner.begin_again()
    return winner, Pace(lanes, budget.used)


def _does_looking_ahead_pay(course: Course, glancing: Learner, looking: Learner, step: Step) -> bool:
    """It starts more slowly and goes further, most of all where a script has measures to tell it.

    Without those it must keep up in its trial. It also mixes its play less, so where a rival could exploit
    that, it must be clearly better. So it must where it is too slow to get far.
    """
    usual = course.variants[0]
    first, second = (playing_all_seats(usual, snapshot(course, own)) for own in (glancing, looking))
    if looking.games / TRIAL < FEWEST_GAMES_TO_CATCH_UP:
        return is_clearly_weaker(course, first, second, step, "trials")
    if fixed_tables(usual.game, usual.values).get("has_measures"):
        return not is_clearly_weaker(course, second, first, step, "trials", margins=SLOW_START)
    if course.can_be_exploited:
        return is_clearly_weaker(course, first, second, step, "trials")
    return not is_clearly_weaker(course, second, first, step, "trials")


def _checkpoints(course: Course, budget: Budget) -> list[float]:
    if not course.draws_curve:
        return [1.0]
    minutes = 0 if budget.counts_games else int(budget.size // LONGEST_GAP_SECONDS)
    return sorted({*CHECKPOINTS, *(minute / minutes for minute in range(1, minutes))})


def _tables(variant: Variant, course: Course) -> list[Variant]:
    alone = variant.played_by(course.restrict(LEARNER))
    return tables_of(alone, variant) if course.is_response else [alone]


def _as_follower(file: UserFile) -> UserFile:
    """The player, made to take its adviser's choice every time."""
    player = read_player(file)
    training = player.training.model_copy(update={"follows_advice": True})
    return UserFile(file.name, replace(player, training=training).content())
