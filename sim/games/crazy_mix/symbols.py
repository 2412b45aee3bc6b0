"""Symbols as integers in which each trait has bits of its own, so that traits combine with `|`."""

from enum import IntEnum
from itertools import permutations, product

import numpy as np

from sim.kit import Rng, below, inline


class Trait(IntEnum):
    SHAPE = 0
    COLOUR = 1
    SIZE = 2
    FILL = 3
    BACKGROUND = 4


VALUE_NAMES = (
    ("square", "triangle", "circle"),
    ("red", "yellow", "blue"),
    ("large", "small"),
    ("empty", "full"),
    ("white", "light blue"),
)
_VALUE_COUNTS = np.array([len(names) for names in VALUE_NAMES])
_SHIFTS = np.array([0, 2, 4, 5, 6])
_MASKS = np.array([3, 3, 1, 1, 1]) << _SHIFTS
SYMBOL_CODES = 128

# No symbol, card, side or seat.
NONE = -1

SIDES = 4
# Every way to give a decoder's sides (top, right, bottom, left) one trait each.
SIDE_ORDERS = np.array(list(permutations(range(SIDES))), np.int8)


@inline
def trait_part(symbol: int, trait: int) -> int:
    """The symbol with all its other traits blanked."""
    return symbol & _MASKS[trait]


@inline
def trait_value(symbol: int, trait: int) -> int:
    return trait_part(symbol, trait) >> _SHIFTS[trait]


@inline
def with_trait(symbol: int, trait: int, value: int) -> int:
    return symbol & ~_MASKS[trait] | value << _SHIFTS[trait]


@inline
def without_background(symbol: int) -> int:
    return with_trait(symbol, Trait.BACKGROUND, 0)


def mistake_trait(symbol: int, trait: int, rng: Rng) -> int:
    """A symbol that differs in this trait alone."""
    values = _VALUE_COUNTS[trait]
    return with_trait(symbol, trait, (trait_value(symbol, trait) + 1 + below(rng, values - 1)) % values)


def _all_symbols() -> np.ndarray:
    backwards = product(*(range(count) for count in reversed(_VALUE_COUNTS)))
    return np.array([np.sum(np.array(values[::-1]) << _SHIFTS) for values in backwards], np.int8)


# Those on white come first: they are the symbols of the basic game, and of the decoder cards' backs.
SYMBOLS = _all_symbols()
ADVANCED_SYMBOLS = len(SYMBOLS)
BASIC_SYMBOLS = ADVANCED_SYMBOLS // 2


def value_name(symbol: int, trait: int) -> str:
    return VALUE_NAMES[trait][trait_value(symbol, trait)]


def symbol_name(symbol: int, with_background: bool = False) -> str:
    name = " ".join(
        value_name(symbol, trait) for trait in (Trait.SIZE, Trait.FILL, Trait.COLOUR, Trait.SHAPE)
    )
    return f"{name} on {value_name(symbol, Trait.BACKGROUND)}" if with_background else name
