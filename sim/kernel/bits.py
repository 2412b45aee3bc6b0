"""Sets of up to 64 things as the bits of one integer.

These bodies run without the compiler. `native.py` holds the processor instructions that replace them.
"""

import struct
from typing import Any

WORD = (1 << 64) - 1


def count_bits(bits: int) -> int:
    return (bits & WORD).bit_count()


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit; 64 when there is none."""
    return (bits & -bits).bit_length() - 1 if bits & WORD else 64


def without_lowest_bit(bits: int) -> int:
    rest = bits & (bits - 1)
    return rest if rest & WORD else 0


def nth_bit(bits: int, n: int) -> int:
    """The position of the set bit that has `n` set bits below it."""
    # Compiled as written where the processor has no bit-deposit instruction.
    for _ in range(n):
        bits = without_lowest_bit(bits)
    return lowest_bit(bits)


def unsigned_shift(bits: int, places: int) -> int:
    """Shift right by 1 to 63 places, filling with zeros where `>>` would copy the sign."""
    return (bits & WORD) >> places


def wrapped(number: int) -> int:
    """The signed 64-bit integer with the same lowest 64 bits."""
    return ((number + (1 << 63)) & WORD) - (1 << 63)


def wrapping_sum(first: int, second: int) -> int:
    """For sums that may overflow. The compiler assumes that a plain `+` or `*` never does."""
    return wrapped(first + second)


def wrapping_product(first: int, second: int) -> int:
    return wrapped(first * second)


def high_product(bits: int, factor: int) -> int:
    """The upper 64 bits of an unsigned product."""
    return ((bits & WORD) * factor) >> 64


def select(test: bool, then: Any, otherwise: Any) -> Any:
    """One of two numbers, without a branch. For a test that a processor could not predict."""
    return then if test else otherwise


def bits_of(fraction: float) -> int:
    """So that a fraction can lie among whole numbers."""
    return struct.unpack("q", struct.pack("d", fraction))[0]


def fraction_of(bits: int) -> float:
    return struct.unpack("d", struct.pack("q", bits))[0]
