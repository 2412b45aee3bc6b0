"""Has a learned player try its options on a guess at the position, and value the outcome of each."""

from enum import IntEnum

from sim.kernel.forgiving import attempt
from sim.kernel.hooks import hook, inline
from sim.kernel.inputs import MOST_ROWS, first_row, note_row, note_value
from sim.kernel.layers import ACTIVE_VIEW, HIDDEN_BIAS, SHARED, VIEW, judged_value
from sim.kernel.memory import scratch
from sim.kernel.sides import PLAYS_FOR_POINTS, payoff, winners
from sim.kernel.vectors import copy_row, floats_at, gather_rows, rectify_row
from sim.model.agent import Me
from sim.model.game import Rules, State

_see_option = hook("see_option")
# try_option(trial, state, rules, action, seen) plays it in `trial`, and says whether chance kept out of it.
_try_option = hook("try_option")
# see_outcome(trial, rules, seat, seen) tells what the seat sees then. Cards may be told as changes.
_see_outcome = hook("see_outcome")
_see_variables = hook("see_variables")
# further_actions(trial, rules, state, action) gives a range of actions to try next, or else an end of 0.
_further_actions = hook("further_actions")

# Of more options, those that the policy likes best are tried.
MOST_TRIED = 16
PAYOFF_STEPS = 12
# So many decisions in a row are looked into, and until so many outcomes have been valued.
MOST_DEPTH, MOST_OUTCOMES = 8, 96
_UNTRIED, _NO_VALUE = -1, -1e30


class Own(IntEnum):
    """The places that every game has after its own."""

    ADVISED = 0
    MEETS_CHANCE = 1
    IS_OVER = 2
    PAYOFF = 3
    DECIDES_AGAIN = 4
    # The judge's second layer lies in this place and those after it.
    SECOND_LAYER = 5


def value_options(state: State, rules: Rules, me: Me, count: int) -> None:
    """Fill `me.values`. An option that is not tried gets the lowest of the others'."""
    judge = floats_at(me.judge)
    copy_row(me.work, SHARED, judge, HIDDEN_BIAS)
    gather_rows(me.work, SHARED, judge, me.rows, me.factors, me.cards_start, me.cards_end)
    lowest, me.outcomes_left = _NO_VALUE, MOST_OUTCOMES
    for index in range(count):
        me.outcome_starts[index] = _UNTRIED
    for turn in range(min(count, MOST_TRIED)):
        index = turn if count <= MOST_TRIED else _best_untried(me, count)
        if me.row_count < MOST_ROWS // 2:
            value_option(state, rules, me, index)
            if me.values[index] != _NO_VALUE and (lowest == _NO_VALUE or me.values[index] < lowest):
                lowest = me.values[index]
    for index in range(count):
        if not was_tried(me, index) or me.values[index] == _NO_VALUE:
            me.values[index] = 0.0 if lowest == _NO_VALUE else lowest


@inline
def was_tried(me: Me, index: int) -> bool:
    return me.outcome_starts[index] != _UNTRIED


def _best_untried(me: Me, count: int) -> int:
    best = _UNTRIED
    for index in range(count):
        if not was_tried(me, index) and (best == _UNTRIED or me.odds[index] > me.odds[best]):
            best = index
    return best


def value_option(state: State, rules: Rules, me: Me, index: int) -> None:
    """Its outcome's rows are added to those that have been noted, and stay there for the tape.

    An option that only leads to a further decision of the seat's, as "buy" leads to which card, has no
    rows. It is worth the best outcome that it leaves open.
    """
    trials, depth, best = me.trials, 0, _NO_VALUE
    actions, ends = scratch(MOST_DEPTH), scratch(MOST_DEPTH)
    actions[0], ends[0], me.outcome_starts[index] = me.actions[index], me.actions[index] + 1, me.row_count
    while depth >= 0:
        if actions[depth] >= ends[depth]:
            depth -= 1
            continue
        before, action = trials[depth - 1] if depth else state, actions[depth]
        actions[depth] += 1
        is_certain, trial, first, end = (
            _try_option(trials[depth], before, rules, action, me),
            trials[depth],
            0,
            0,
        )
        if is_certain and trial.ending == 0 and depth + 1 < MOST_DEPTH and me.outcomes_left > 0:
            first, end = _further_actions(trial, rules, before, action)
        if end:
            depth += 1
            actions[depth], ends[depth] = first, end
        else:
            best = max(best, _value_outcome(trial, before, rules, me, action, is_certain))
            me.row_count = me.outcome_starts[index] if depth else me.row_count
    me.values[index], me.outcome_ends[index] = best, me.row_count


def _value_outcome(trial: State, before: State, rules: Rules, me: Me, action: int, is_certain: bool) -> float:
    start, seat, own, judge = me.row_count, before.seat, me.first_own_place, floats_at(me.judge)
    me.outcomes_left -= 1
    # Of the option itself, the judge is told only the kind.
    me.wants_only_kind = True
    kind = _see_option(before, rules, action, me)
    me.wants_only_kind, me.row_count = False, start
    note_row(me, first_row(me, kind), 1.0)
    if not is_certain or trial.ending != 0:
        note_value(me, own + (Own.IS_OVER if is_certain else Own.MEETS_CHANCE), 1)
        # The outcome has no variables, so it is told those from before.
        _see_variables(before, rules, seat, me)
    elif trial.seat == seat:
        note_value(me, own + Own.DECIDES_AGAIN, 1)
    attempt(True, 0, _see_trial, (trial, rules, seat, me))
    copy_row(me.work, VIEW, me.work, SHARED)
    gather_rows(me.work, VIEW, judge, me.rows, me.factors, start, me.row_count)
    rectify_row(me.work, ACTIVE_VIEW, me.work, VIEW)
    value = judged_value(me.work, judge, first_row(me, own + Own.SECOND_LAYER), me.units, me.activities)
    # Points that have been scored need not be learned.
    if PLAYS_FOR_POINTS:
        value += me.points_weight * payoff(trial, rules, 0, seat)
    return value


def _see_trial(trial: State, rules: Rules, seat: int, me: Me) -> int:
    _see_outcome(trial, rules, seat, me)
    if trial.ending != 0 and not PLAYS_FOR_POINTS:
        share = payoff(trial, rules, winners(trial, rules), seat)
        note_value(me, me.first_own_place + Own.PAYOFF, round(PAYOFF_STEPS * share))
    return 0
