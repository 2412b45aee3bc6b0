"""Turns the numbers that a seat sees into rows of a learned player's network.

Each input has a *place*, and each place some rows of weights. A value adds the place's first row, in
proportion to its square root, and the row of its own step. So the network can learn a trend and a threshold.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.errors import PlayError
from sim.kernel.hooks import inline, stays_in_bounds
from sim.kernel.vectors import integers_at

# The learned player's record, as those who fill it see it.
Seen = Any

MOST_ROWS = 32_768
# So many of the lists that a script holds can be handed to its own functions.
LISTS_FOR_MEASURES = 16
_TOO_MANY = "A seat sees too many inputs at one decision. Leave out those that matter least."

# The lowest value of each step. Small values are told apart exactly.
_STEP_STARTS = (
    *range(1, 17),
    *range(17, 33, 2),
    *range(33, 49, 4),
    *range(49, 113, 8),
    113,
    160,
    256,
    512,
    1024,
)
_LARGEST = _STEP_STARTS[-1]
_STEP_OF = np.searchsorted(_STEP_STARTS, np.arange(_LARGEST + 1), side="right")
# Square roots are exact in IEEE 754. The size stops growing where it would drown the other inputs.
_SIZE_OF = (np.sqrt(np.minimum(np.arange(_LARGEST + 1), 144)) / 2).astype(np.float32)
_ONE = np.float32(1)


def steps_up_to(highest: int) -> int:
    """The steps that a place needs for values from 1 to `highest`. A flag needs none."""
    return 0 if highest <= 1 else int(_STEP_OF[min(highest, _LARGEST)])


@inline
def note_row(seen: Seen, row: int, factor: float) -> None:
    count = seen.row_count
    if count == MOST_ROWS:
        raise PlayError(_TOO_MANY)
    seen.rows[count], seen.factors[count] = row, factor
    seen.row_count = count + 1


@inline
def first_row(seen: Seen, place: int) -> int:
    return integers_at(seen.places)[3 * place]


def see(seen: Seen, place: int, value: int) -> None:
    """Tell a learned player a whole number. What is not told is 0, and a place may be told several times."""
    if not 0 <= place < seen.place_count:
        raise PlayError("see(seen, place, value) needs a place from 0 to the game's inputs - 1.")
    note_value(seen, seen.first_place + place, int(value))


@stays_in_bounds
def note_value(seen: Seen, place: int, value: int) -> None:
    """For a place that is known to exist.

    A processor cannot predict a value's sign or size. So both rows are written, and only those that apply
    are counted.
    """
    count, places = seen.row_count, integers_at(seen.places)
    if count + 2 > MOST_ROWS:
        raise PlayError(_TOO_MANY)
    first, above, below = places[3 * place], places[3 * place + 1], places[3 * place + 2]
    size, is_negative = abs(min(max(value, -_LARGEST), _LARGEST)), value < 0
    steps = below if is_negative else above
    # A flag has no steps above 0, and counts as 1.
    positive_factor = _SIZE_OF[size] if above else _ONE
    seen.rows[count] = first
    seen.factors[count] = -_SIZE_OF[size] if is_negative else positive_factor
    seen.rows[count + 1] = first + (above if is_negative else 0) + min(_STEP_OF[size], steps)
    seen.factors[count + 1] = _ONE
    seen.row_count = count + int(value != 0) * (1 + int(steps != 0))


@inline
def note_step(seen: Seen, place: int, value: int, factor: float) -> None:
    """One row alone, for a place that is told many times. Its first row stands for 0."""
    places = integers_at(seen.places)
    first, above, below = places[3 * place], places[3 * place + 1], places[3 * place + 2]
    step = _STEP_OF[abs(min(max(value, -_LARGEST), _LARGEST))]
    note_row(seen, first + (above + min(step, below) if value < 0 else min(step, above)), factor)


def note_change(seen: Seen, place: int, before: int, after: int) -> None:
    """Take back a value that has been told, and tell another."""
    if before != after:
        start = seen.row_count
        note_value(seen, place, before)
        for index in range(start, seen.row_count):
            seen.factors[index] = -seen.factors[index]
        note_value(seen, place, after)


@dataclass(frozen=True)
class Place:
    """A file keeps a place's weights under its name, so that they still fit when a card is added."""

    # None for one that this variant never uses.
    name: str | None
    lowest: int = 0
    highest: int = 1
    # The kind of an option has two rows, and no value.
    is_a_kind: bool = False
    # The others begin with random weights.
    starts_at_zero: bool = False

    @property
    def steps(self) -> tuple[int, int]:
        """Above 0, and below it."""
        return (1, 0) if self.is_a_kind else (steps_up_to(self.highest), steps_up_to(-self.lowest))


ANY = (-_LARGEST, _LARGEST)
# What a place's name holds after this mark is the name of a card.
CARD_MARK = " / card "
# These begin the names of places that a player can do without: those that come of a script's own variables
# and functions, which any edit may change, and those of the network itself.
SCRIPT_MARK, NETWORK_MARK = "script: ", "network: "
