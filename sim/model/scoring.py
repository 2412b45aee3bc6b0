"""What kind of result a game has: who plays against whom, in which roles, and for what."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from numbers import Real
from typing import Literal, TypeGuard

from sim.errors import InputError
from sim.model.parameters import Values

MAX_TEAMS = 16
MAX_ROLES = 64
NO_TEAM = NO_ROLE = -1
# The gap between the best and worst sides that counts as fair, as a part of the payoffs' range.
DEFAULT_MARGIN = 0.05

# Each seat for itself, teams of seats, or all seats together against the game.
Sides = Literal["seats", "teams", "together"]


class Contest(Enum):
    """`results/yardsticks.py` says how each kind is counted, and `report/wording.py` how it is told."""

    RIVALS_TO_WIN = auto()
    RIVALS_FOR_POINTS = auto()
    TOGETHER_TO_WIN = auto()
    TOGETHER_FOR_POINTS = auto()


@dataclass(frozen=True)
class Points:
    """Says that a game is played for its score, and gives the lowest and highest that a side can end with.

    `margin` is the gap between seats, in the game's unit, that counts as fair; a twentieth of the range
    unless set. Each of the three may be a function of the rule values.
    """

    low: float | Callable[..., float]
    high: float | Callable[..., float]
    margin: float | Callable[..., float] | None = None

    def for_values(self, values: Values) -> tuple[tuple[float, float], float]:
        """The range and the margin."""
        low, high, margin = (v(values) if callable(v) else v for v in (self.low, self.high, self.margin))
        if not (_is_number(low) and _is_number(high) and low < high):
            raise InputError(
                f"Points(low, high) needs two numbers, the lower first; not {low!r} and {high!r}."
            )
        if margin is None:
            margin = float(f"{DEFAULT_MARGIN * (high - low):.2g}")
        if not (_is_number(margin) and 0 < margin < high - low):
            raise InputError(
                f"The margin of Points(…) must lie between 0 and {high - low:g}, not {margin!r}."
            )
        return (float(low), float(high)), float(margin)


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True)
class Unit:
    """What payoffs are counted in. Estimates are made on a scale from 0 for `worst` to 1 for `best`."""

    # None for shares of the win.
    name: str | None = None
    worst: float = 0.0
    best: float = 1.0

    @property
    def is_share(self) -> bool:
        return self.name is None

    @property
    def has_odds(self) -> bool:
        """Whether its mean is a chance, which causes multiply the odds of, where they would add to points."""
        return self.is_share

    @property
    def span(self) -> float:
        return abs(self.best - self.worst)

    @property
    def lowest_is_best(self) -> bool:
        return self.best < self.worst


SHARE = Unit()


@dataclass(frozen=True)
class Scoring:
    """One variant's kind of result, as run.json stores it. By default each seat plays alone, to win."""

    sides: Sides = "seats"
    teams: tuple[str, ...] = ()
    # Whether a side's score is the sum of its seats'. If not, each of them holds the side's.
    adds_scores: bool = False
    # Whether rivals can all lose. Seats that play together always can.
    all_may_lose: bool = False
    unit: Unit = SHARE
    margin: float = DEFAULT_MARGIN
    # The roles in play. Where they are fixed, each seat's in turn.
    roles: tuple[str, ...] = ()
    rotates_roles: bool = False

    @property
    def contest(self) -> Contest:
        if self.has_rivals:
            return Contest.RIVALS_TO_WIN if self.unit.is_share else Contest.RIVALS_FOR_POINTS
        return Contest.TOGETHER_TO_WIN if self.unit.is_share else Contest.TOGETHER_FOR_POINTS

    @property
    def has_rivals(self) -> bool:
        """For deciding whether a thing exists, such as a leader. To count or compare, ask a Yardstick."""
        return self.sides != "together"

    @property
    def can_all_lose(self) -> bool:
        return self.all_may_lose or not self.has_rivals

    @property
    def minds_ties(self) -> bool:
        """A shared win is a fault only where rivals play for the win."""
        return self.contest is Contest.RIVALS_TO_WIN

    @property
    def shares_out_one_win(self) -> bool:
        """Whether the sides' payoffs add up to 1 in every game."""
        return self.contest is Contest.RIVALS_TO_WIN and not self.all_may_lose

    @property
    def result_measure(self) -> Literal["win", "score"]:
        """What the game is played for, by the name that goals, limits and stored columns give it."""
        return "win" if self.unit.is_share else "score"

    @property
    def score_range(self) -> tuple[float, float] | None:
        """The lowest and highest score of a side. Only a game that is played for points declares them."""
        low, high = sorted((self.unit.worst, self.unit.best))
        return None if self.unit.is_share else (low, high)

    @property
    def by_wins(self) -> "Scoring":
        """The same game, judged by who wins it."""
        return replace(self, unit=SHARE, margin=DEFAULT_MARGIN)

    def games_a_deal(self, players: int) -> int:
        """Rotating roles play each deal once from every seat."""
        return players if self.rotates_roles else 1

    def side_count(self, players: int) -> int:
        return {"seats": players, "teams": len(self.teams), "together": 1}[self.sides]
