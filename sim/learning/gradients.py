"""Reads a tape, and improves the weights: policy gradient with a learned value as the baseline, and RMSProp.

These two kernels know no game, so they are compiled once a machine. tests/learning/test_gradients.py checks
them against finite differences.
"""

import math
from typing import Any

import numpy as np

from sim.kernel.hooks import inline
from sim.kernel.network import (
    ACTIVE_OPTION,
    ACTIVE_VIEW,
    CHOSEN,
    DECISION_ENTRIES,
    GAME,
    HIDDEN_BIAS,
    KIND_ROW,
    OPTION,
    OPTION_ENTRIES,
    OPTION_ROWS,
    OPTIONS,
    OWN_ROWS,
    SCORE,
    SEAT,
    TAPE_START,
    VALUE,
    VALUE_BIAS,
    VIEW,
    VIEW_ROWS,
    score_option,
    take_view,
)
from sim.kernel.vectors import WIDTH, Rows, add_row, copy_row, dot_rows, mask_row, scatter_row
from sim.model.game import MAX_SEATS

# More rows of working space, after the network's own: the slopes by the view's sum, and by an option's.
_VIEW_SLOPE, _OPTION_SLOPE, _ZERO = range(4, 7)
# An option's part in the gradient is left out when it is this small. Most options of a wide turn are.
_NEGLIGIBLE = 2e-4

LESSON = np.dtype(
    [
        ("first_game", np.int64),
        # How far an outcome is credited back through a seat's decisions: λ.
        ("trace", np.float64),
        # What each of the three terms is multiplied by.
        ("advantage_weight", np.float64),
        ("entropy_weight", np.float64),
        ("value_weight", np.float64),
        # Filled in: sums over the decisions.
        ("squared_advantages", np.float64),
        ("work", np.float32, 7 * WIDTH),
        # For each seat, at its next decision in the game.
        ("later_values", np.float64, MAX_SEATS),
        ("later_advantages", np.float64, MAX_SEATS),
    ],
    align=True,
)
STEP = np.dtype([(name, np.float64) for name in ("rate", "scale", "memory", "floor")], align=True)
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
        options = tape[place + OPTIONS]
        place += DECISION_ENTRIES + tape[place + VIEW_ROWS]
        for _ in range(options):
            place += OPTION_ENTRIES + tape[place + OPTION_ROWS]
    lesson.squared_advantages, game = 0.0, -1
    for index in range(count - 1, -1, -1):
        start = starts[index]
        if tape[start + GAME] != game:
            game = tape[start + GAME]
            for seat in range(MAX_SEATS):
                lesson.later_values[seat] = rewards[(game - lesson.first_game) * MAX_SEATS + seat]
                lesson.later_advantages[seat] = 0.0
        seat, value = tape[start + SEAT], fractions[start]
        advantage = lesson.later_values[seat] - value + lesson.trace * lesson.later_advantages[seat]
        lesson.later_values[seat], lesson.later_advantages[seat] = value, advantage
        lesson.squared_advantages += advantage * advantage
        _learn_decision(lesson, weights, slopes, used, tape, fractions, start, advantage)
    for row in range(OWN_ROWS):
        used[row] = 1
    return count


def _learn_decision(
    lesson: Any,
    weights: Rows,
    slopes: Rows,
    used: Any,
    tape: Any,
    fractions: Any,
    start: int,
    advantage: float,
) -> None:
    work, first_row = lesson.work, start + DECISION_ENTRIES
    first_option = first_row + tape[start + VIEW_ROWS]
    take_view(work, weights, tape, fractions, first_row, first_option)
    entropy, place = 0.0, first_option
    for _ in range(tape[start + OPTIONS]):
        if fractions[place] > 0:
            entropy -= fractions[place] * math.log(fractions[place])
        place += OPTION_ENTRIES + tape[place + OPTION_ROWS]

    # The value is drawn towards itself plus the advantage.
    surprise = lesson.value_weight * advantage
    add_row(slopes, VALUE, work, ACTIVE_VIEW, surprise)
    slopes[VALUE_BIAS * WIDTH] += surprise
    copy_row(work, _VIEW_SLOPE, work, _ZERO)
    add_row(work, _VIEW_SLOPE, weights, VALUE, surprise)
    mask_row(work, _VIEW_SLOPE, work, VIEW)
    place = first_option
    for index in range(tape[start + OPTIONS]):
        chance, end = fractions[place], place + OPTION_ENTRIES + tape[place + OPTION_ROWS]
        slope = lesson.advantage_weight * advantage * (int(index == tape[start + CHOSEN]) - chance)
        if chance > 0:
            slope -= lesson.entropy_weight * chance * (math.log(chance) + entropy)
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
            add_row(
                weights, row, slopes, row, step.rate * step.scale / (math.sqrt(squares[row]) + step.floor)
            )
            add_row(slopes, row, slopes, row, -1.0)
            used[row] = 0
    return 0
