"""The learned player: a network with one hidden layer, which scores each option and draws one.

What the seat sees adds up to one row. An option's own inputs are added to a copy of that, and a fixed row of
weights scores the result. Each kind of option also scores the seat's view by a row of its own. While it
trains, the player keeps all this on a tape, which `learning/gradients.py` reads.
"""

import math
from typing import Any

import numpy as np

from sim.kernel.hooks import hook, inline
from sim.kernel.inputs import MOST_ROWS, first_row, note_row
from sim.kernel.moves import legal_actions
from sim.kernel.streams import STREAM, Rng, uniform
from sim.kernel.vectors import (
    BY_ADDRESS,
    WIDTH,
    Rows,
    copy_row,
    dot_rows,
    floats_at,
    gather_rows,
    integers_at,
    rectify_row,
)
from sim.model.agent import Me
from sim.model.game import MAX_ACTIONS, Rules, State

# see_state(state, rules, seat, seen) tells what the seat to move sees.
_see_state = hook("see_state")
# see_option(state, rules, action, seen) tells an option's own inputs, and returns the place of its kind.
_see_option = hook("see_option")

# The rows of weights that belong to no input. The first number of VALUE_BIAS is all that counts.
HIDDEN_BIAS, SCORE, VALUE, VALUE_BIAS = range(4)
OWN_ROWS = 4
# The rows of working space.
VIEW, ACTIVE_VIEW, OPTION, ACTIVE_OPTION = range(4)

# A tape is two arrays, of whole numbers and of fractions, whose entries go together. Entry 0 is its length,
# and entry 1 its room. A decision is these entries, then the seat's rows, and then each option.
GAME, SEAT, CHOSEN, OPTIONS, VIEW_ROWS = range(5)
DECISION_ENTRIES = 5
# An option is these entries, and then its rows. The fraction of the first is the option's chance.
KIND_ROW, OPTION_ROWS = range(2)
OPTION_ENTRIES = 2
TAPE_START = 2

# Working space for a script's sets of cards.
MOST_CARD_WORDS = 65_536

TABLES = {
    **dict.fromkeys(("weights", "places", "layout", "tape", "tape_fractions"), BY_ADDRESS),
    **dict.fromkeys(("first_place", "place_count", "row_count", "is_recording", "game_number"), np.int64),
    "sharpness": np.float64,
    "luck": STREAM,
    "work": (np.float32, 4 * WIDTH),
    "rows": (np.int32, MOST_ROWS),
    "factors": (np.float32, MOST_ROWS),
    "odds": (np.float64, MAX_ACTIONS),
    "cards": (np.int64, MOST_CARD_WORDS),
    "filled_groups": np.int64,
    "option_entries": (np.int32, MAX_ACTIONS),
}


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    count = legal_actions(state, rules, me.actions)
    if count == 1:
        return me.actions[0]
    weights, work = floats_at(me.weights), me.work
    me.row_count = 0
    _see_state(state, rules, state.seat, me)
    take_view(work, weights, me.rows, me.factors, 0, me.row_count)
    decision = _record_view(me, state.seat, count)
    for index in range(count):
        me.row_count = 0
        kind = first_row(me, _see_option(state, rules, me.actions[index], me))
        note_row(me, kind, 1.0)
        me.odds[index] = score_option(work, weights, kind + 1, me.rows, me.factors, 0, me.row_count)
        if decision:
            me.option_entries[index] = _record_option(me, kind + 1)
    total = _turn_into_odds(me.odds, count, me.temperature / me.sharpness)
    chosen, left = 0, uniform(rng) * total
    for index in range(count):
        if left >= 0 and me.odds[index] > 0:
            chosen = index
        left -= me.odds[index]
    if decision:
        _record_choice(me, decision, count, chosen, total)
    return me.actions[chosen]


@inline
def take_view(work: Rows, weights: Rows, rows: Any, factors: Any, start: int, stop: int) -> None:
    copy_row(work, VIEW, weights, HIDDEN_BIAS)
    gather_rows(work, VIEW, weights, rows, factors, start, stop)
    rectify_row(work, ACTIVE_VIEW, work, VIEW)


@inline
def value_of_view(work: Rows, weights: Rows) -> float:
    """The reward that the seat expects."""
    return dot_rows(work, ACTIVE_VIEW, weights, VALUE) + weights[VALUE_BIAS * WIDTH]


@inline
def score_option(
    work: Rows, weights: Rows, kind_row: int, rows: Any, factors: Any, start: int, stop: int
) -> float:
    copy_row(work, OPTION, work, VIEW)
    gather_rows(work, OPTION, weights, rows, factors, start, stop)
    rectify_row(work, ACTIVE_OPTION, work, OPTION)
    return dot_rows(work, ACTIVE_OPTION, weights, SCORE) + dot_rows(work, ACTIVE_VIEW, weights, kind_row)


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


def _record_view(me: Me, seat: int, options: int) -> int:
    """Returns where the decision begins; 0 if it is not recorded."""
    if not me.is_recording:
        return 0
    tape = integers_at(me.tape)
    start = tape[0]
    if not _has_room(me, DECISION_ENTRIES):
        return 0
    tape[start + GAME], tape[start + SEAT], tape[start + OPTIONS] = me.game_number & 0x7FFFFFFF, seat, options
    tape[start + VIEW_ROWS] = me.row_count
    floats_at(me.tape_fractions)[start] = value_of_view(me.work, floats_at(me.weights))
    _record_rows(me, start + DECISION_ENTRIES)
    return start


def _record_option(me: Me, kind_row: int) -> int:
    """Returns where the option begins; 0 if the tape is full."""
    tape = integers_at(me.tape)
    start = tape[0]
    if not _has_room(me, OPTION_ENTRIES):
        return 0
    tape[start + KIND_ROW], tape[start + OPTION_ROWS] = kind_row, me.row_count
    _record_rows(me, start + OPTION_ENTRIES)
    return start


@inline
def _has_room(me: Me, entries: int) -> bool:
    tape = integers_at(me.tape)
    return tape[0] + entries + me.row_count <= tape[1]


@inline
def _record_rows(me: Me, start: int) -> None:
    tape, fractions = integers_at(me.tape)[start:], floats_at(me.tape_fractions)[start:]
    for index in range(me.row_count):
        tape[index], fractions[index] = me.rows[index], me.factors[index]
    integers_at(me.tape)[0] = start + me.row_count


def _record_choice(me: Me, decision: int, count: int, chosen: int, total: float) -> None:
    """A decision that has not fitted whole is taken off the tape, and so is all that follows."""
    tape, fractions = integers_at(me.tape), floats_at(me.tape_fractions)
    tape[decision + CHOSEN] = chosen
    for index in range(count):
        if me.option_entries[index] == 0:
            tape[0] = tape[1] = decision
            return
        fractions[me.option_entries[index]] = me.odds[index] / total
