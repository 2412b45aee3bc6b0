"""How long simulated people take, in games that are races. docs/games/people.md gives the equations.

A game lists TIMING_TRAITS among its skills' traits. In the kernels, `person` is `rules.skills[seat]`.
"""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from sim.kit import Real, Rng, inline, normal

Person = Any

SPEED = Real(
    "speed",
    1.0,
    "How fast the player thinks and looks: 2 halves those times.",
    unit="× average",
    low=0.05,
    high=20.0,
)
HAND_SPEED = Real(
    "hand_speed",
    1.0,
    "How fast the player's hand moves: 2 halves a reach.",
    unit="× average",
    low=0.05,
    high=20.0,
)
TIME_SPREAD = Real(
    "time_spread",
    0.3,
    "How much one player's times vary from one try to the next.",
    unit="log-normal σ",
    readings=(0.2, 0.45),
    low=0.0,
    high=1.5,
)
PACE_SPREAD = Real(
    "pace_spread",
    0.15,
    "How much players of one skill differ in pace. Drawn once a game.",
    unit="log-normal σ",
    readings=(0.05, 0.25),
    low=0.0,
    high=1.5,
)
REACH_START = Real(
    "reach_start",
    0.1,
    "The part of a reach that does not depend on distance (Fitts's a).",
    unit="s",
    readings=(0.2,),
    low=0.01,
    high=5.0,
)
REACH_PER_BIT = Real(
    "reach_per_bit",
    0.1,
    "What each doubling of distance over target width adds to a reach (Fitts's b).",
    unit="s a bit",
    readings=(0.05, 0.2),
    low=0.0,
    high=5.0,
)
TIMING_TRAITS = (SPEED, HAND_SPEED, TIME_SPREAD, PACE_SPREAD, REACH_START, REACH_PER_BIT)


# A lookup table of exp(x) in steps of 1/64, out to eight standard deviations of the widest spread.
# Decimal computes it, because that gives the same digits on every system.
_MAX_POWER, _STEPS = 12, 64
_EXPONENTIALS = np.array(
    [float((Decimal(step) / _STEPS - _MAX_POWER).exp()) for step in range(2 * _MAX_POWER * _STEPS + 1)]
)


@inline
def _exp(power: float) -> float:
    """exp to 12 digits. Unlike `math.exp`, it can be inlined and is the same on every system."""
    step = min(max(int(power * _STEPS + (_MAX_POWER * _STEPS + 0.5)), 0), 2 * _MAX_POWER * _STEPS)
    rest = power - (step / _STEPS - _MAX_POWER)
    square = rest * rest
    return _EXPONENTIALS[step] * (1 + rest + square * (0.5 + rest * (1 / 6) + square * (1 / 24)))


@inline
def duration(rng: Rng, mean: float, spread: float) -> float:
    """A log-normal time with this mean, whose logarithm has the standard deviation `spread`."""
    return mean * _exp(spread * (normal(rng) - 0.5 * spread))


def draw_pace(rng: Rng, person: Person) -> float:
    """What this person's thinking times are multiplied by for a whole game. Its mean is 1 / speed."""
    return duration(rng, 1.0 / person.speed, person.pace_spread)


def reach_bits(distance: float, width: float) -> float:
    """Fitts's index of difficulty, in Shannon's form. `prepare` can tabulate it for a fixed layout."""
    return math.log2(1.0 + distance / width)


@inline
def reach_time_for_bits(person: Person, bits: float) -> float:
    return (person.reach_start + person.reach_per_bit * bits) / person.hand_speed
