"""Random streams. Each is SplitMix64 (Steele, Lea and Flood, 2014): a hash of a counter.

A stream starts from a hash of (seed, game, purpose), so no game depends on what was played before it.
"""

import math
from typing import Any

import numpy as np

from sim.kernel.bits import high_product, unsigned_shift, wrapped, wrapping_product, wrapping_sum
from sim.kernel.hooks import inline

Rng = Any
STREAM_FIELDS = ("counter", "ahead")
STREAM = np.dtype([(name, np.int64) for name in STREAM_FIELDS], align=True)

_STEP = wrapped(0x9E3779B97F4A7C15)
_FIRST_FACTOR = wrapped(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = wrapped(0x94D049BB133111EB)


@inline
def scramble(bits: int) -> int:
    bits = wrapping_product(bits ^ unsigned_shift(bits, 30), _FIRST_FACTOR)
    bits = wrapping_product(bits ^ unsigned_shift(bits, 27), _SECOND_FACTOR)
    return bits ^ unsigned_shift(bits, 31)


@inline
def derive(key: int, index: int) -> int:
    """A key of its own for each index."""
    return scramble(wrapping_sum(key, wrapping_product(wrapping_sum(index, 1), _STEP)))


@inline
def start_stream(rng: Rng, key: int) -> None:
    """The next draw is hashed ahead, so that the processor need not wait for it when it is wanted."""
    rng.counter = wrapping_sum(key, _STEP)
    rng.ahead = scramble(rng.counter)


@inline
def random_bits(rng: Rng) -> int:
    """64 random bits, as a signed integer."""
    bits = rng.ahead
    start_stream(rng, rng.counter)
    return bits


@inline
def below(rng: Rng, limit: int) -> int:
    """Uniform from 0 to `limit` - 1. The bias is under limit / 2**64."""
    return high_product(random_bits(rng), limit)


@inline
def choose_below(rng: Rng, limit: int) -> int:
    """Like `below`, but a limit of 1 leaves the stream as it is."""
    bits = rng.ahead
    rng.counter = wrapping_sum(rng.counter, _STEP & -int(limit > 1))
    rng.ahead = scramble(rng.counter)
    return high_product(bits, limit)


@inline
def uniform(rng: Rng) -> float:
    """Uniform on [0, 1)."""
    return unsigned_shift(random_bits(rng), 11) * 2.0**-53


@inline
def chance(rng: Rng, probability: float) -> bool:
    return uniform(rng) < probability


def exponential(rng: Rng) -> float:
    """Exponential with mean 1."""
    return -math.log(1.0 - uniform(rng))


def shuffle(rng: Rng, items: Any, count: int) -> None:
    """Shuffle the first `count` items of an array."""
    for last in range(count - 1, 0, -1):
        other = below(rng, last + 1)
        items[last], items[other] = items[other], items[last]


# The ziggurat of Marsaglia and Tsang (2000), with their constants for 256 layers of equal area.
_TAIL_START = 3.6541528853610088
_LAYER_AREA = 0.00492867323399


def _layer_widths() -> np.ndarray:
    widths = [_LAYER_AREA / math.exp(-0.5 * _TAIL_START**2), _TAIL_START]
    while len(widths) < 256:
        widths.append(math.sqrt(-2 * math.log(_LAYER_AREA / widths[-1] + math.exp(-0.5 * widths[-1] ** 2))))
    # Rounded so that the last digit of a platform's logarithm cannot change the table.
    return np.array([*widths, 0.0]).round(10)


_WIDTHS = _layer_widths()
_HEIGHTS = np.exp(-0.5 * _WIDTHS**2).round(10)


@inline
def normal(rng: Rng) -> float:
    """Standard normal."""
    bits = random_bits(rng)
    value = _across_layer(bits)
    return value if abs(value) < _WIDTHS[(bits & 255) + 1] else _normal_at_edge(rng, bits)


@inline
def _across_layer(bits: int) -> float:
    return (bits >> 11) * 2.0**-52 * _WIDTHS[bits & 255]


def _normal_at_edge(rng: Rng, bits: int) -> float:
    """One draw in seventy falls where its layer sticks out beyond the curve."""
    while True:
        layer, value = bits & 255, _across_layer(bits)
        if abs(value) < _WIDTHS[layer + 1]:
            return value
        if layer == 0:
            return math.copysign(_normal_tail(rng), value)
        height = _HEIGHTS[layer] + uniform(rng) * (_HEIGHTS[layer + 1] - _HEIGHTS[layer])
        if height < math.exp(-0.5 * value * value):
            return value
        bits = random_bits(rng)


def _normal_tail(rng: Rng) -> float:
    while True:
        excess = exponential(rng) / _TAIL_START
        if 2 * exponential(rng) > excess * excess:
            return _TAIL_START + excess
