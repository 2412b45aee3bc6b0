"""The matches within a training, which say whether one player is weaker than another."""

import math
from contextlib import suppress

from sim.analysis.estimates import Estimate
from sim.engine.variant import Variant
from sim.learning.learner import Learner
from sim.results.yardsticks import Yardstick
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.course import Course, Trained, playing_all_seats, snapshot
from sim.studies.training.matches import FEWEST_MATCH_DEALS, play_matches, step_for_a_match, stronger_by

# What each checkpoint's match may cost, as a part of the training.
MATCH_SHARE = 0.003
MOST_MATCH_DEALS, LONGEST_MATCH_SECONDS = 5_000, 1.0
# A point on the curve gets this long at least, or its interval would span the whole chart.
SHORTEST_CURVE_SECONDS = 0.03
# What a match that settles how to go on may cost, as a part of the training.
DECIDING_MATCH, MOST_DECIDING_DEALS = 0.01, 200_000


def keep_unless_worse(
    course: Course, learner: Learner, outcome: Trained, training: Step, name: str, is_on_curve: bool
) -> None:
    """The latest player has learned from the most games, so it is kept unless it is shown to be worse."""
    usual, latest, budget = course.variants[0], snapshot(course, learner), training.budget
    new, old = (
        playing_all_seats(usual, file).with_each_player(course.restrict) for file in (latest, outcome.file)
    )
    seconds = min(MATCH_SHARE * budget.size, LONGEST_MATCH_SECONDS)
    if budget.counts_games:
        seconds = MATCH_SHARE * outcome.seconds * budget.size / learner.games
    step, deals = step_for_a_match(training, name, seconds), _deals(training, usual, MATCH_SHARE)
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
    if course.stall_cost or not (is_worse and (outcome.kept_games or course.start)):
        outcome.file, outcome.kept_games = latest, learner.games


def is_clearly_weaker(
    course: Course, first: Variant, second: Variant, training: Step, name: str, margins: float = 0.0
) -> bool:
    """Each has one player in every seat. Raises OutOfTimeError where they are too slow to meet."""
    step, usual = step_for_a_match(training, name, DECIDING_MATCH * training.budget.size), course.variants[0]
    first, second = (own.with_each_player(course.restrict) for own in (first, second))
    allowed = margins * usual.scoring.margin / Yardstick.of(usual).versus_span
    deals = _deals(training, usual, DECIDING_MATCH, MOST_DECIDING_DEALS)
    return _gain(course, first, second, step, deals).high < -allowed


def _gain(course: Course, new: Variant, old: Variant, step: Step, deals: int) -> Estimate:
    """How much better the new player is at what the course trains it for."""
    if not course.is_response:
        return stronger_by(new, old, step, deals)
    match, earlier = play_matches([(new, course.variants[0]), (old, course.variants[0])], step, deals)
    return match.gain_over(earlier)


def _deals(training: Step, usual: Variant, share: float, most: int = MOST_MATCH_DEALS) -> int:
    if not training.budget.counts_games:
        return most
    games_a_deal = Yardstick.of(usual).sides * usual.games_a_deal
    return int(min(max(share * training.budget.size / games_a_deal, FEWEST_MATCH_DEALS), most))
