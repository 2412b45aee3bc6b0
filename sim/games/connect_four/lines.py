"""Finds lines on a board of any size with one machine word.

A seat's discs are stored four times, as a 16-bit set for each column, row and diagonal. The four sets through
a new disc fit side by side in one word, so a few shifts test all directions at once. One bitboard for the
whole board would be no quicker, and would stop at 64 cells.
"""

import numpy as np

from sim.kit import Rules, State, inline

# The top bit of each set stays empty, so that no run crosses into the next set.
MAX_SIDE = 15
FOLDS = 3
MAX_LINE = 2**FOLDS

# Room for the 29 diagonals. The four arrays have one size, so the compiler shares their index arithmetic.
_SETS = 32
STATE = {
    "upright": (np.uint16, (2, _SETS)),
    "level": (np.uint16, (2, _SETS)),
    "rising": (np.uint16, (2, _SETS)),
    "falling": (np.uint16, (2, _SETS)),
}
TABLES = {"folds": (np.int64, FOLDS)}


def folds_for(line: int) -> list[int]:
    """Shifts that add up to `line` - 1, each at most the length of the runs found so far."""
    return [max(0, min(2**fold, line - 2**fold)) for fold in range(FOLDS)]


@inline
def add_disc(state: State, seat: int, column: int, row: int) -> int:
    """Store a disc, and return the seat's four sets that pass through it."""
    # Masking changes no value. It shows the compiler that no index is negative, which saves a test each.
    seat, column, row = seat & 1, column & 15, row & 15
    rising, falling = (column - row + MAX_SIDE - 1) & 31, column + row
    state.upright[seat, column] = up = state.upright[seat, column] | 1 << row
    state.level[seat, row] = across = state.level[seat, row] | 1 << column
    state.rising[seat, rising] = uphill = state.rising[seat, rising] | 1 << column
    state.falling[seat, falling] = downhill = state.falling[seat, falling] | 1 << column
    return up | across << 16 | uphill << 32 | downhill << 48


@inline
def has_run(discs: int, rules: Rules) -> bool:
    """Whether `rules.line` neighbouring bits are set."""
    for fold in range(FOLDS):
        discs &= discs >> rules.folds[fold]
    return discs != 0


def owner(state: State, column: int, row: int) -> int:
    """The seat, from 1, whose disc is in a cell; 0 when it is empty."""
    return (state.upright[0, column] >> row & 1) + 2 * (state.upright[1, column] >> row & 1)
