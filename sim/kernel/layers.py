"""The arithmetic of a learned player's two networks. Both have a row of weights for each row of the inputs.

The *policy* scores options at a glance. What the seat sees adds up to one row. An option's own inputs are
added to a copy of that, and a fixed row of weights scores the result. Each kind of option also scores the
seat's view by a row of its own.

The *judge* values the outcome of an option. Its inputs add up to one row too, which feeds a second layer.
"""

from typing import Any

from sim.kernel.hooks import inline
from sim.kernel.vectors import WIDTH, Rows, copy_row, dot_rows, gather_rows, rectify_row

# The rows of weights that belong to no input. The first number of VALUE_BIAS is all that counts.
HIDDEN_BIAS, SCORE, VALUE, VALUE_BIAS = range(4)
OWN_ROWS = 4
# The rows of working space. The judge has its first layer where the policy has the view.
VIEW, ACTIVE_VIEW, OPTION, ACTIVE_OPTION, SHARED = range(5)
WORKING_ROWS = 5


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


@inline
def judged_value(work: Rows, weights: Rows, second_layer: int, units: Any, activities: Any) -> float:
    """From the first layer, in ACTIVE_VIEW. The second has a row for its bias, and then one for each unit.

    `units` and `activities` are working space. They are left with the active units' rows, and then a 0.
    """
    count = 0
    for unit in range(WIDTH):
        units[count], activities[count] = second_layer + 1 + unit, work[ACTIVE_VIEW * WIDTH + unit]
        count += int(activities[count] > 0)
    units[count] = 0
    copy_row(work, OPTION, weights, second_layer)
    gather_rows(work, OPTION, weights, units, activities, 0, count)
    rectify_row(work, ACTIVE_OPTION, work, OPTION)
    return value_of_view(work, weights) + dot_rows(work, ACTIVE_OPTION, weights, SCORE)
