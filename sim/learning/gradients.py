"""Reads a tape, and improves the weights: policy gradient with a learned value as the baseline, and RMSProp.

These two kernels know no game, so they are compiled once a machine. tests/learning/test_gradients.py checks
them against finite differences.
"""

import math
from typing import Any

import numpy as np

from sim.kernel.hooks import inline
from sim.kernel.layers import (
    ACTIVE_OPTION,
    ACTIVE_VIEW,
    HIDDEN_BIAS,
    OPTION,
    OWN_ROWS,
    SCORE,
    VALUE,
    VALUE_BIAS,
    VIEW,
    WORKING_ROWS,
    judged_value,
    score_option,
    take_view,
)
from sim.kernel.tape import (
    CHANCE,
    CHOSEN,
    DECISION_ENTRIES,
    GAME,
    KIND_ROW,
    OPTION_ENTRIES,
    OPTION_ROWS,
    OPTIONS,
    OUTCOME_ENTRIES,
    OUTCOME_VALUE,
    PRIOR,
    SEAT,
    TAPE_START,
    VIEW_ROWS,
)
from sim.kernel.vectors import WIDTH, Rows, add_row, copy_row, dot_rows, mask_row, scatter_row
from sim.model.game import MAX_SEATS

# More rows of working space, after the network's own: the slopes by the view's sum, and by an option's.
_VIEW_SLOPE, _OPTION_SLOPE, _ZERO = range(WORKING_ROWS, WORKING_ROWS + 3)
# An option's part in the gradient is left out when it is this small. Most options of a wide turn are.
_NEGLIGIBLE = 2e-4

LESSON = np.dtype(
    [
        ("first_game", np.int64),
        # Where the judge's rows begin, or 0 if there is none; and its second layer among those.
        ("judge_row", np.int64),
        ("second_layer", np.int64),
        # How far an outcome is credited back through a seat's decisions: λ.
        ("trace", np.float64),
        # What each of the three terms is multiplied by.
        ("advantage_weight", np.float64),
        ("entropy_weight", np.float64),
        ("value_weight", np.float64),
        # Filled in: sums over the decisions.
        ("squared_advantages", np.float64),
        ("work", np.float32, (WORKING_ROWS + 3) * WIDTH),
        ("units", np.int32, WIDTH + 1),
        ("activities", np.float32, WIDTH + 1),
        # For each seat, the best estimate of its reward from its next decision on.
        ("returns", np.float64, MAX_SEATS),
    ],
    align=True,
)
STEP = np.dtype(
    [
        (name, np.float64)
        for name in ("rate", "judge_rate", "judge_row", "judge_floor", "scale", "memory", "floor")
    ],
    align=True,
)
# The types of the two kernels' arrays.
LEARN_ARRAYS = LESSON, np.float32, np.float32, np.uint8, np.int32, np.float32, np.float64, np.int32
IMPROVE_ARRAYS = STEP, np.float32, np.float64, np.float32, np.uint8


def learn(
    lessons: Any, weights: Rows, slopes: Rows, used: Any, tape: Any, fractions: Any, rewards: Any, starts: Any
) -> int:
    """Add the tape's gradient to `slopes`, mark the rows that are `used`, and return the number of decisions.

    `rewards` has MAX_SEATS for each game. `starts` is working space.
    """
    lesson, count, place = lessons[0], 0, TAPE_START
    while place < tape[0]:
        starts[count] = place
        count += 1
        place = _option_at(tape, place, tape[place + OPTIONS])
        if lesson.judge_row:
            place += OUTCOME_ENTRIES + tape[place]
    lesson.squared_advantages, game, judge = 0.0, -1, lesson.judge_row * WIDTH
    for index in range(count - 1, -1, -1):
        start = starts[index]
        if tape[start + GAME] != game:
            game = tape[start + GAME]
            for seat in range(MAX_SEATS):
                lesson.returns[seat] = rewards[(game - lesson.first_game) * MAX_SEATS + seat]
        seat, expected = tape[start + SEAT], fractions[start]
        foreseen = expected
        if judge:
            foreseen = fractions[_option_at(tape, start, tape[start + CHOSEN]) + OUTCOME_VALUE]
        surprise = lesson.returns[seat] - foreseen
        outcome = _option_at(tape, start, tape[start + OPTIONS])
        is_a_part = judge != 0 and tape[outcome] == 0
        lesson.returns[seat] = expected + (1.0 if is_a_part else lesson.trace) * surprise
        lesson.squared_advantages += surprise * surprise
        _learn_decision(lesson, weights, slopes, used, tape, fractions, start, surprise)
        if judge and not is_a_part:
            own_used = used[lesson.judge_row :]
            _learn_outcome(
                lesson, weights[judge:], slopes[judge:], own_used, tape, fractions, outcome, surprise
            )
    for row in range(OWN_ROWS):
        used[row] = used[lesson.judge_row + row] = 1
    return count


@inline
def _option_at(tape: Any, decision: int, index: int) -> int:
    place = decision + DECISION_ENTRIES + tape[decision + VIEW_ROWS]
    for _ in range(index):
        place += OPTION_ENTRIES + tape[place + OPTION_ROWS]
    return place


def _learn_outcome(
    lesson: Any,
    weights: Rows,
    slopes: Rows,
    used: Any,
    tape: Any,
    fractions: Any,
    start: int,
    surprise: float,
) -> None:
    """The outcome's value is drawn towards itself plus the surprise."""
    work, first, end = lesson.work, start + OUTCOME_ENTRIES, start + OUTCOME_ENTRIES + tape[start]
    take_view(work, weights, tape, fractions, first, end)
    judged_value(work, weights, lesson.second_layer, lesson.units, lesson.activities)
    slope = lesson.value_weight * surprise
    add_row(slopes, SCORE, work, ACTIVE_OPTION, slope)
    copy_row(work, _OPTION_SLOPE, work, _ZERO)
    add_row(work, _OPTION_SLOPE, weights, SCORE, slope)
    mask_row(work, _OPTION_SLOPE, work, OPTION)
    add_row(slopes, lesson.second_layer, work, _OPTION_SLOPE, 1.0)
    used[lesson.second_layer] = 1
    _learn_value(work, weights, slopes, slope)
    active = 0
    while lesson.units[active]:
        row = lesson.units[active]
        work[_VIEW_SLOPE * WIDTH + row - lesson.second_layer - 1] += dot_rows(
            weights, row, work, _OPTION_SLOPE
        )
        active += 1
    _spread(slopes, used, work, _OPTION_SLOPE, lesson.units, lesson.activities, 0, active)
    add_row(slopes, HIDDEN_BIAS, work, _VIEW_SLOPE, 1.0)
    _spread(slopes, used, work, _VIEW_SLOPE, tape, fractions, first, end)


@inline
def _learn_value(work: Rows, weights: Rows, slopes: Rows, slope: float) -> None:
    """For `value_of_view`. The slope by the view's sum begins with this."""
    add_row(slopes, VALUE, work, ACTIVE_VIEW, slope)
    slopes[VALUE_BIAS * WIDTH] += slope
    copy_row(work, _VIEW_SLOPE, work, _ZERO)
    add_row(work, _VIEW_SLOPE, weights, VALUE, slope)
    mask_row(work, _VIEW_SLOPE, work, VIEW)


def _learn_decision(
    lesson: Any,
    weights: Rows,
    slopes: Rows,
    used: Any,
    tape: Any,
    fractions: Any,
    start: int,
    surprise: float,
) -> None:
    work, first_row = lesson.work, start + DECISION_ENTRIES
    first_option = first_row + tape[start + VIEW_ROWS]
    take_view(work, weights, tape, fractions, first_row, first_option)
    # The entropy is relative to the priors, so where nothing is to be gained the policy defers to them.
    entropy, place = 0.0, first_option
    for _ in range(tape[start + OPTIONS]):
        if fractions[place + CHANCE] > 0:
            entropy -= fractions[place + CHANCE] * (
                math.log(fractions[place + CHANCE]) - fractions[place + PRIOR]
            )
        place += OPTION_ENTRIES + tape[place + OPTION_ROWS]

    # Where there is a judge, the policy's own value is not used.
    _learn_value(work, weights, slopes, 0.0 if lesson.judge_row else lesson.value_weight * surprise)
    place = first_option
    for index in range(tape[start + OPTIONS]):
        chance, end = fractions[place + CHANCE], place + OPTION_ENTRIES + tape[place + OPTION_ROWS]
        gain = surprise * (int(index == tape[start + CHOSEN]) - chance)
        if lesson.judge_row:
            gain += chance * (fractions[place + OUTCOME_VALUE] - fractions[start])
        slope = lesson.advantage_weight * gain
        if chance > 0:
            slope -= lesson.entropy_weight * chance * (math.log(chance) - fractions[place + PRIOR] + entropy)
        if abs(slope) > _NEGLIGIBLE:
            _learn_option(work, weights, slopes, used, tape, fractions, place, end, slope)
        place = end
    add_row(slopes, HIDDEN_BIAS, work, _VIEW_SLOPE, 1.0)
    _spread(slopes, used, work, _VIEW_SLOPE, tape, fractions, first_row, first_option)


@inline
def _learn_option(
    work: Rows,
    weights: Rows,
    slopes: Rows,
    used: Any,
    tape: Any,
    fractions: Any,
    place: int,
    end: int,
    slope: float,
) -> None:
    kind_row = tape[place + KIND_ROW]
    score_option(work, weights, kind_row, tape, fractions, place + OPTION_ENTRIES, end)
    add_row(slopes, SCORE, work, ACTIVE_OPTION, slope)
    add_row(slopes, kind_row, work, ACTIVE_VIEW, slope)
    used[kind_row] = 1
    copy_row(work, _OPTION_SLOPE, weights, kind_row)
    mask_row(work, _OPTION_SLOPE, work, VIEW)
    add_row(work, _VIEW_SLOPE, work, _OPTION_SLOPE, slope)
    copy_row(work, _OPTION_SLOPE, work, _ZERO)
    add_row(work, _OPTION_SLOPE, weights, SCORE, slope)
    mask_row(work, _OPTION_SLOPE, work, OPTION)
    add_row(work, _VIEW_SLOPE, work, _OPTION_SLOPE, 1.0)
    _spread(slopes, used, work, _OPTION_SLOPE, tape, fractions, place + OPTION_ENTRIES, end)


@inline
def _spread(
    slopes: Rows, used: Any, work: Rows, row: int, tape: Any, fractions: Any, start: int, stop: int
) -> None:
    scatter_row(slopes, work, row, tape, fractions, start, stop)
    for entry in range(start, stop):
        used[tape[entry]] = 1


def improve(settings: Any, weights: Rows, squares: Any, slopes: Rows, used: Any, lanes: int) -> int:
    """One step of RMSProp on the rows that some lane has used. Each lane's slopes and marks are then cleared.

    A row has one mean square for all its weights, so that units which matter little move little. There is
    no momentum, with which self-play circles ever further from a mixed strategy.
    """
    step, rows = settings[0], len(squares)
    for row in range(rows):
        is_used = used[row]
        for lane in range(1, lanes):
            if used[lane * rows + row]:
                add_row(slopes, row, slopes, lane * rows + row, 1.0)
                add_row(slopes, lane * rows + row, slopes, lane * rows + row, -1.0)
                is_used, used[lane * rows + row] = 1, 0
        if is_used:
            square = dot_rows(slopes, row, slopes, row) * step.scale**2 / WIDTH
            squares[row] = max(squares[row] + (1 - step.memory) * (square - squares[row]), square / 4)
            rate = step.rate if row < step.judge_row else step.judge_rate
            floor = step.floor if row < step.judge_row + OWN_ROWS else step.floor + step.judge_floor
            add_row(weights, row, slopes, row, rate * step.scale / (math.sqrt(squares[row]) + floor))
            add_row(slopes, row, slopes, row, -1.0)
            used[row] = 0
    return 0
