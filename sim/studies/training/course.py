"""One training from start to end, with the checkpoints that keep its best player."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sim.analysis.estimates import Estimate
from sim.engine.engine import Mode
from sim.engine.variant import Player, Variant
from sim.inputs.files import UserFile
from sim.learning.lanes import LEARNER
from sim.learning.learner import Learner
from sim.learning.recipes import AT_A_GLANCE, LOOKING_AHEAD, Recipe
from sim.loading.adaptation import card_checksums, rules_as_text
from sim.loading.networks import cards_in_play
from sim.loading.player_files import Advice, PlayerFile, Training, read_player
from sim.loading.players import adviser_of, player_of_file
from sim.results.yardsticks import Yardstick
from sim.runs.compute import Compute
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step, seed_for
from sim.studies.training.advisers import Teachers, find_teachers
from sim.studies.training.matches import FEWEST_MATCH_DEALS, Match, play_matches, stronger_by, tables_of

# How far training has come at each checkpoint.
CHECKPOINTS = (0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0)
# A longer training has more between them, since an interrupt loses what came after the last.
LONGEST_GAP_SECONDS = 60
# What each checkpoint's match may cost, as a part of the training.
MATCH_SHARE = 0.003
MOST_MATCH_DEALS, LONGEST_MATCH_SECONDS = 5_000, 1.0
# A point on the curve gets this long at least, or its interval would span the whole chart.
SHORTEST_CURVE_SECONDS = 0.03
# The shares of a training for the trial of each recipe, and for a match between two players.
TRIAL, TRIAL_MATCH = 0.035, 0.01
# Where plans are its rivals too, a learner plays itself so many times as often.
SELF_PLAY = 1.25
# A shorter training tries only the recipe that learns sooner.
FEWEST_SECONDS_TO_TRY, FEWEST_GAMES_TO_TRY = 20, 50_000
# Batches shrink so that even a short training, or one against a slow opponent, has about so many.
FEWEST_BATCHES = 500
SHORTEST_BATCH_SECONDS = 0.004
# Where no rival can exploit a habit, the player's scores are multiplied by this, to end its exploring.
SHARPNESS = 4.0
# A batch is played in lanes, and their number changes the player. Where games are counted it is therefore
# fixed, so that a seed gives the same player on any number of cores. Each lane costs some time in Python.
COUNTED_LANES = 4
# With more, each would have too few games of a batch to be worth waking.
MOST_LANES = 16
_TICKS = 1_000


@dataclass(frozen=True)
class Course:
    """What to train."""

    # One for each number of players. The first is measured, and its line-up is the one to compare with.
    variants: Sequence[Variant]
    name: str
    seed: int
    # Whether the learner plays against the variants' own line-up, and not against itself.
    is_response: bool = False
    start: PlayerFile | None = None
    draws_curve: bool = False
    # Where its games are counted, they come in so many batches at least.
    fewest_batches: int = FEWEST_BATCHES
    # Puts the learner, and the players that it becomes, under orders.
    restrict: Callable[[Player], Player] = lambda player: player
    # For a new player, in place of the adviser that training would find.
    advice: Advice | None = None


@dataclass
class Trained:
    # The best player so far, and how many games it had played.
    file: UserFile
    kept_games: int = 0
    games: int = 0
    seconds: float = 0.0
    # By the games played, the result against the course's line-up.
    curve: list[tuple[int, Match]] = field(default_factory=list)


def playing_all_seats(variant: Variant, file: UserFile) -> Variant:
    return variant.played_by(player_of_file(variant.game, file, variant.values))


def prepare_learning(variant: Variant, mode: Mode) -> None:
    """Compile what training needs."""
    Learner([variant.played_by(LEARNER)], AT_A_GLANCE, None, None, 0, 1, mode)


def teach(
    course: Course, budget: Budget, compute: Compute, keep: Callable[[UserFile], None] = lambda file: None
) -> Trained:
    """Train for the budget's seconds or games. `keep` is given each player that becomes the best so far.

    The lanes share their weights in memory, so a training is never split between a cluster's workers.
    """
    step, began = Step(course.seed, budget, compute.here), time.perf_counter()
    compute.progress.begin(f"Training {course.name}", _TICKS)
    if course.start or course.advice:
        teachers = Teachers(course.start.training.advice if course.start else course.advice)
    else:
        teachers = find_teachers(course.variants[0], step)
    (learner, pace), advice = _best_beginner(course, teachers, step), teachers.advice
    with budget.paused():
        outcome = Trained(_snapshot(course, learner))
    for number, checkpoint in enumerate(_checkpoints(course, budget)):
        if _learn_until(checkpoint, learner, pace, step, course.fewest_batches) or checkpoint == 1:
            outcome.seconds = time.perf_counter() - began
            is_on_curve = course.draws_curve and checkpoint in CHECKPOINTS
            _check(course, learner, outcome, step, f"checkpoint {number}", is_on_curve)
            keep(outcome.file)
    if advice and _is_weaker_than_its_adviser(course, outcome.file, advice, step):
        outcome.file = _as_follower(outcome.file)
        keep(outcome.file)
    outcome.games, outcome.seconds = learner.games, time.perf_counter() - began
    return outcome


def _best_beginner(course: Course, teachers: Teachers, step: Step) -> tuple[Learner, "_Pace"]:
    """A short trial of each recipe shows which suits the game. The better learner then carries on.

    Looking ahead costs games, but takes a player further. So it wins unless it is clearly behind.
    """
    budget, usual, advice = step.budget, course.variants[0], teachers.advice
    tables = [table for variant in course.variants for table in _tables(variant, course)]
    if teachers.rivals and not course.is_response:
        alone = usual.played_by(course.restrict(LEARNER))
        against = [table for rival in teachers.rivals for table in tables_of(alone, rival)]
        tables = tables * math.ceil(SELF_PLAY * len(against) / len(tables)) + against
    lanes = COUNTED_LANES if budget.counts_games else min(step.compute.worker_count, MOST_LANES)

    def begin(recipe: Recipe) -> Learner:
        own = (
            advice if course.start else advice and advice.model_copy(update={"weight": recipe.advice_weight})
        )
        with budget.paused():
            learner = Learner(
                tables, recipe, own, course.start, seed_for(course.seed, "training"), lanes, step.compute.mode
            )
            playing = playing_all_seats(usual, _snapshot(course, learner))
        step.compile([playing, usual])
        return learner

    if course.start or budget.size < (FEWEST_GAMES_TO_TRY if budget.counts_games else FEWEST_SECONDS_TO_TRY):
        learner = begin(LOOKING_AHEAD if course.start and course.start.judge else AT_A_GLANCE)
        return learner, _Pace(lanes, budget.used)
    learners, players = [begin(AT_A_GLANCE), begin(LOOKING_AHEAD)], []
    for learner in learners:
        trial = replace(step, budget=budget.part(TRIAL * budget.size))
        with suppress(OutOfTimeError):
            _learn_until(1.0, learner, _Pace(lanes, shows_progress=False), trial, FEWEST_BATCHES // 4)
        players.append(playing_all_seats(usual, _snapshot(course, learner)).with_each_player(course.restrict))
    is_glance_better = True
    with suppress(OutOfTimeError):
        meeting = _meeting(step, "trials", TRIAL_MATCH * budget.size)
        is_glance_better = (
            _gain(course, players[1], players[0], meeting, _deals(step, usual, TRIAL_MATCH)).high < 0
        )
    winner = learners[0 if is_glance_better else 1]
    winner.games = sum(learner.games for learner in learners)
    winner.begin_again()
    return winner, _Pace(lanes, budget.used)


def _meeting(training: Step, name: str, seconds: float) -> Step:
    """The training's count is of the games that it learns from, so a match then has no limit but its deals."""
    budget = training.budget
    return training.step_with(
        name, Budget(math.inf, counts_games=True) if budget.counts_games else budget.on_top(seconds)
    )


def _deals(training: Step, usual: Variant, share: float) -> int:
    if not training.budget.counts_games:
        return MOST_MATCH_DEALS
    games_a_deal = Yardstick.of(usual).sides * usual.games_a_deal
    return int(min(max(share * training.budget.size / games_a_deal, FEWEST_MATCH_DEALS), MOST_MATCH_DEALS))


def _gain(course: Course, new: Variant, old: Variant, step: Step, deals: int) -> Estimate:
    """How much better the new player is at what the course trains it for."""
    if not course.is_response:
        return stronger_by(new, old, step, deals)
    match, earlier = play_matches([(new, course.variants[0]), (old, course.variants[0])], step, deals)
    return match.gain_over(earlier)


def _is_weaker_than_its_adviser(course: Course, file: UserFile, advice: Advice, step: Step) -> bool:
    usual = course.variants[0]
    adviser = usual.played_by(adviser_of(usual.game, advice, usual.values))
    players = (own.with_each_player(course.restrict) for own in (playing_all_seats(usual, file), adviser))
    meeting = _meeting(step, "adviser", min(TRIAL_MATCH * step.budget.size, 2 * LONGEST_MATCH_SECONDS))
    try:
        return _gain(course, *players, meeting, _deals(step, usual, TRIAL_MATCH)).high < 0
    except OutOfTimeError:
        return False


def _as_follower(file: UserFile) -> UserFile:
    """The player, made to take its adviser's choice every time."""
    player = read_player(file)
    training = player.training.model_copy(update={"follows_advice": True})
    return UserFile(file.name, replace(player, training=training).content())


@dataclass
class _Pace:
    lanes: int
    # The share of the budget that was spent before this learning began.
    spent_before: float = 0.0
    shows_progress: bool = True
    # How far it has come since, from 0 to 1, and the games a second of its last batch.
    done: float = 0.0
    games_a_second: float = 0.0
    ticks: int = 0


def _learn_until(checkpoint: float, learner: Learner, pace: _Pace, step: Step, fewest_batches: int) -> bool:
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


def _learn_from_a_batch(learner: Learner, pace: _Pace, step: Step, fewest_batches: int) -> None:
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
        step.compute.progress.advance((ticks := int(budget.used * _TICKS)) - pace.ticks)
        pace.ticks = ticks


def _checkpoints(course: Course, budget: Budget) -> list[float]:
    if not course.draws_curve:
        return [1.0]
    minutes = 0 if budget.counts_games else int(budget.size // LONGEST_GAP_SECONDS)
    return sorted({*CHECKPOINTS, *(minute / minutes for minute in range(1, minutes))})


def _tables(variant: Variant, course: Course) -> list[Variant]:
    alone = variant.played_by(course.restrict(LEARNER))
    return tables_of(alone, variant) if course.is_response else [alone]


def _snapshot(course: Course, learner: Learner) -> UserFile:
    first = course.variants[0]
    can_be_exploited = first.game.resample and first.scoring.has_rivals and not course.is_response
    training = Training(
        game=first.game.name,
        rules_version=first.game.version,
        players=sorted({variant.players for variant in course.variants}),
        rules=rules_as_text(first.values),
        cards=list(dict.fromkeys(card for v in course.variants for card in cards_in_play(v.game, v.values))),
        card_checksums={v.players: card_checksums(v.game, v.values) for v in course.variants},
        against=first.line_up[0].label if course.is_response else None,
        seed=course.seed,
        games=learner.games + (course.start.training.games if course.start else 0),
        sharpness=1.0 if can_be_exploited else SHARPNESS,
    )
    return UserFile(course.name, learner.as_file(training).content())


def _check(
    course: Course, learner: Learner, outcome: Trained, training: Step, name: str, is_on_curve: bool
) -> None:
    """The latest player has learned from the most games, so it is kept unless it is shown to be worse."""
    usual, latest, budget = course.variants[0], _snapshot(course, learner), training.budget
    new, old = (
        playing_all_seats(usual, file).with_each_player(course.restrict) for file in (latest, outcome.file)
    )
    seconds = min(MATCH_SHARE * budget.size, LONGEST_MATCH_SECONDS)
    if budget.counts_games:
        seconds = MATCH_SHARE * outcome.seconds * budget.size / learner.games
    step, deals = _meeting(training, name, seconds), _deals(training, usual, MATCH_SHARE)
    has_one_rival, is_worse = course.is_response or not usual.scoring.has_rivals, False
    # A rival may be too slow for any match.
    with suppress(OutOfTimeError):
        if has_one_rival:
            match, earlier = play_matches([(new, usual), (old, usual)], step, deals)
            is_worse = match.gain_over(earlier).high < 0
        else:
            (match,) = play_matches([(new, old)], step, deals)
            # Where strategies beat each other in a circle, even a sound mix loses a little to an earlier one.
            is_worse = match.shown.high < match.yardstick.even - usual.scoring.margin
        if is_on_curve and not has_one_rival:
            # The curve changes no choice, so the clock may cut it short even where games are counted.
            clock = Budget(math.inf) if budget.counts_games else budget
            step = training.step_with(name, clock.on_top(max(seconds, SHORTEST_CURVE_SECONDS)))
            (match,) = play_matches([(new, usual)], step, MOST_MATCH_DEALS)
        if is_on_curve:
            outcome.curve.append((learner.games, match))
    if not (is_worse and (outcome.kept_games or course.start)):
        outcome.file, outcome.kept_games = latest, learner.games
