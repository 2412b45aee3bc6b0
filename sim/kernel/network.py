"""The learned player. It scores each option, and draws one by the softmax of the scores.

A score is the policy's, plus a bonus if the player's adviser would take the option, plus a multiple of its
outcome's value if the player looks ahead. `layers.py` has the networks.
"""

import math
from typing import Any

import numpy as np

from sim.kernel import foresight, tape
from sim.kernel.forgiving import attempt, hush
from sim.kernel.hooks import hook, inline
from sim.kernel.inputs import LISTS_FOR_MEASURES, MOST_ROWS, first_row, note_row, note_value
from sim.kernel.layers import WORKING_ROWS, score_option, take_view, value_of_view
from sim.kernel.memory import copy_state
from sim.kernel.moves import PAYOFF_PARTS, ask, legal_actions, resample
from sim.kernel.sides import count_sides
from sim.kernel.streams import STREAM, Rng, start_stream, uniform
from sim.kernel.vectors import BY_ADDRESS, WIDTH, floats_at
from sim.model.agent import Me
from sim.model.game import MAX_ACTIONS, Rules, State

# see_state(state, rules, seat, seen) tells what the seat to move sees.
_see_state = hook("see_state")
# see_option(state, rules, action, seen) tells an option's own inputs, and returns the place of its kind.
_see_option = hook("see_option")

# Working space for a script's sets of cards.
MOST_CARD_WORDS = 65_536
_NO_ADVICE = -(2**63)


def _a_state(state: np.dtype) -> np.dtype:
    return state


def _some_states(state: np.dtype) -> tuple[np.dtype, int]:
    return state, foresight.MOST_DEPTH


TABLES = {
    **dict.fromkeys(("weights", "judge", "places", "layout", "tape", "tape_fractions"), BY_ADDRESS),
    **dict.fromkeys(
        ("first_place", "place_count", "first_own_place", "is_recording", "game_number"), np.int64
    ),
    **dict.fromkeys(("knows_script", "has_measures", "has_adviser", "hides_from_adviser"), np.bool_),
    **dict.fromkeys(("looks_ahead", "wants_only_kind"), np.bool_),
    # These lie outside the record, since they change from batch to batch in training.
    "settings": BY_ADDRESS,
    **dict.fromkeys(("sharpness", "points_weight"), np.float64),
    # A player that has these is asked for the payoffs that it expects, and not for an action.
    **dict.fromkeys(("payoff_mean", "payoff_spread"), np.float64),
    "guess": _a_state,
    "trials": _some_states,
    "outcomes_left": np.int64,
    "luck": STREAM,
    "advice": np.int64,
    # The rows that have been noted. Among the view's are those of the cards.
    **dict.fromkeys(("row_count", "cards_start", "cards_end"), np.int64),
    "work": (np.float32, WORKING_ROWS * WIDTH),
    "units": (np.int32, WIDTH + 1),
    "activities": (np.float32, WIDTH + 1),
    "rows": (np.int32, MOST_ROWS),
    "factors": (np.float32, MOST_ROWS),
    **dict.fromkeys(("odds", "values", "priors"), (np.float64, MAX_ACTIONS)),
    **dict.fromkeys(("option_entries", "outcome_starts", "outcome_ends"), (np.int32, MAX_ACTIONS)),
    # For a script's inputs.
    **dict.fromkeys(("cards", "later_cards", "of_rows"), (np.int64, MOST_CARD_WORDS)),
    **dict.fromkeys(("filled_groups", "watched_zones"), np.int64),
    "list_starts": (np.int64, LISTS_FOR_MEASURES),
    "classes": (np.int64, 256),
    **dict.fromkeys(("key", "result"), np.int64),
    **dict.fromkeys(("keys", "results"), (np.int64, 16_384)),
}
# What the advice, the outcomes' values and the points scored so far are multiplied by.
ADVICE_WEIGHT, VALUE_WEIGHT, POINTS_WEIGHT = range(3)


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    count = legal_actions(state, rules, me.actions)
    if count == 1 and not me.payoff_spread:
        return me.actions[0]
    needs_a_guess = me.looks_ahead or me.hides_from_adviser or (me.knows_script and me.has_measures)
    if needs_a_guess:
        # With a fixed stream, the guess depends only on what the seat sees.
        copy_state(me.guess, state)
        start_stream(me.luck, 0)
        resample(me.guess, rules, state.seat, me.luck)
    known = me.guess if needs_a_guess else state
    was_hushed = hush(1)
    chosen = attempt(False, 0, _choose_among, (known, rules, me, count, rng))
    hush(was_hushed)
    return chosen if me.payoff_spread else me.actions[chosen]


def _choose_among(state: State, rules: Rules, me: Me, count: int, rng: Rng) -> int:
    weights, settings = floats_at(me.weights), floats_at(me.settings)
    me.advice = attempt(True, _NO_ADVICE, _advice, (state, rules, me, rng)) if me.has_adviser else _NO_ADVICE
    me.row_count = me.cards_start = me.cards_end = 0
    _see_state(state, rules, state.seat, me)
    take_view(me.work, weights, me.rows, me.factors, 0, me.row_count)
    decision, view_end = tape.record_view(me, state.seat, count), me.row_count
    expected = value_of_view(me.work, weights) if decision or me.payoff_spread else 0.0
    if me.payoff_spread and not me.looks_ahead:
        return _as_payoffs(state, rules, me, expected)
    # Among few options the bonus is smaller, or the others would hardly be tried.
    bonus = float(settings[ADVICE_WEIGHT]) * (count - 1) / (count + 3)
    for index in range(count):
        kind_row = first_row(me, _see_option(state, rules, me.actions[index], me)) + 1
        note_row(me, kind_row - 1, 1.0)
        note_value(me, me.first_own_place + foresight.Own.ADVISED, int(me.actions[index] == me.advice))
        me.odds[index] = score_option(me.work, weights, kind_row, me.rows, me.factors, view_end, me.row_count)
        me.priors[index] = bonus if me.actions[index] == me.advice else 0.0
        me.odds[index] += me.priors[index]
        if decision:
            me.option_entries[index] = tape.record_option(me, kind_row, view_end)
        me.row_count = view_end
    if me.looks_ahead:
        me.points_weight = settings[POINTS_WEIGHT]
        foresight.value_options(state, rules, me, count)
        for index in range(count):
            me.odds[index] += settings[VALUE_WEIGHT] * me.values[index]
            me.priors[index] += settings[VALUE_WEIGHT] * me.values[index]
    total = _turn_into_odds(me.odds, count, me.temperature / me.sharpness)
    if me.payoff_spread:
        return _as_payoffs(state, rules, me, _sum_by_odds(me, count) / total)
    chosen, left = 0, uniform(rng) * total
    for index in range(count):
        if left >= 0 and me.odds[index] > 0:
            chosen = index
        left -= me.odds[index]
    if decision and me.looks_ahead:
        _record_outcome(state, rules, me, chosen)
        expected = _sum_by_odds(me, count) / total
    if decision:
        tape.record_choice(me, decision, count, chosen, total, expected)
    return chosen


def _advice(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    return ask(me.adviser, state, rules, rng)


def _record_outcome(state: State, rules: Rules, me: Me, chosen: int) -> None:
    if not foresight.was_tried(me, chosen):
        foresight.value_option(state, rules, me, chosen)
    tape.record_outcome(me, me.outcome_starts[chosen], me.outcome_ends[chosen])


def _sum_by_odds(me: Me, count: int) -> float:
    total = 0.0
    for index in range(count):
        total += me.odds[index] * me.values[index]
    return total


def _as_payoffs(state: State, rules: Rules, me: Me, value: float) -> int:
    """What one side gains beside the mean, the others are taken to lose in equal parts."""
    rivals = count_sides(state, rules, (1 << rules.players) - 1) - 1
    gain = value * me.payoff_spread
    own, others = _in_parts(me.payoff_mean + gain), _in_parts(me.payoff_mean - gain / max(rivals, 1))
    return own * (PAYOFF_PARTS + 1) + others


@inline
def _in_parts(payoff: float) -> int:
    return round(min(max(payoff, 0.0), 1.0) * PAYOFF_PARTS)


def _turn_into_odds(scores: Any, count: int, temperature: float) -> float:
    """A softmax, left unscaled. Returns the sum of the odds."""
    best, total = scores[0], 0.0
    for index in range(1, count):
        best = max(best, scores[index])
    for index in range(count):
        scores[index] = _falling_exponential((best - scores[index]) / max(temperature, 1e-9))
        total += scores[index]
    return total


_FALLS = np.array([round(math.exp(-step / 4), 12) for step in range(81)])


@inline
def _falling_exponential(depth: float) -> float:
    """e to the power of -depth, by sums and products alone, since libraries differ in their last digits."""
    if not depth < 20:
        return 0.0
    step = int(4 * depth)
    rest = depth - step / 4
    return _FALLS[step] * (1 - rest * (1 - rest / 2 * (1 - rest / 3 * (1 - rest / 4))))
