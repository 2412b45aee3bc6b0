"""What a designer judges variants by: a margin, a target, a goal and limits. docs/goals.md describes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from sim.errors import InputError
from sim.experiments.purpose import Purpose
from sim.experiments.tolerances import check_margin
from sim.model.scoring import Scoring

# Measures that are gaps, so that the smallest is meant where no value is named.
GAPS = ("gap", "seats", "teams", "roles")
_NUMBER = r"[-+]?(?:\d{1,12}(?:\.\d+)?|\.\d+)\s*%?"

TargetRange = tuple[float, float]


@dataclass(frozen=True)
class Goal:
    measure: str
    aim: float | Literal["min", "max"] = "min"

    @property
    def is_fairness(self) -> bool:
        """Whether it asks for a small gap."""
        return self.measure in GAPS and self.aim == "min"

    def __str__(self) -> str:
        if self.is_fairness:
            return self.measure
        return f"{self.measure}={self.aim if isinstance(self.aim, str) else _text(self.aim)}"


@dataclass(frozen=True)
class Limit:
    measure: str
    is_ceiling: bool
    bound: float

    def __str__(self) -> str:
        return f"{self.measure}{'<=' if self.is_ceiling else '>='}{_text(self.bound)}"


@dataclass(frozen=True)
class Aims:
    """Whatever is None is left to the game's kind."""

    margin: float | None = None
    # The range in which a solo or co-operative game's win rate, or its score, should lie.
    target: TargetRange | None = None
    goal: Goal | None = None
    limits: tuple[Limit, ...] = ()

    @classmethod
    def read(cls, margin: Any = None, target: Any = None, goal: Any = None, limits: Any = ()) -> "Aims":
        """From a user's arguments. Whether they fit a game is checked by `results.measures.check_aims`."""
        texts = [limits] if isinstance(limits, str) else limits or ()
        return cls(
            None if margin is None else check_margin(margin, below=None),
            None if target is None else read_target(target),
            None if goal is None else read_goal(goal),
            tuple(map(read_limit, texts)),
        )

    @classmethod
    def of(cls, purpose: Purpose) -> "Aims":
        return cls.read(purpose.margin, purpose.target, purpose.goal, purpose.limits)

    def names(self, measure: str) -> bool:
        """Whether the goal or a limit is on this measure, and so replaces the lab's own limit on it."""
        return any(aim and aim.measure == measure for aim in (self.goal, *self.limits))

    def over(self, stored: "Aims") -> "Aims":
        """These, and the stored ones where these say nothing."""
        return Aims(
            self.margin or stored.margin,
            self.target or stored.target,
            self.goal or stored.goal,
            self.limits or stored.limits,
        )

    def margin_for(self, scoring: Scoring) -> float:
        return self.margin or scoring.margin

    def stored(self) -> dict[str, Any]:
        """As keys of a Purpose, which are also those of an experiment file."""
        values = {
            "margin": self.margin,
            "target": self.target and "..".join(map(_text, self.target)),
            "goal": self.goal and str(self.goal),
            "limits": list(map(str, self.limits)),
        }
        return {key: value for key, value in values.items() if value}

    def flags(self) -> list[str]:
        single = {key: value for key, value in self.stored().items() if key != "limits"}
        pairs = [*single.items(), *(("limit", limit) for limit in self.limits)]
        return [word for key, value in pairs for word in (f"--{key}", str(value))]


def read_goal(text: object) -> Goal:
    match = re.fullmatch(rf"\s*(\w+)\s*(?:=\s*(min|max|{_NUMBER})\s*)?", str(text), re.IGNORECASE)
    if not match or (match[2] is None and match[1].lower() not in GAPS):
        raise InputError(
            f"Write a goal as win=0.6, length=40, roles, or COLUMN=min, max or a number; not {text!r:.100}.",
            key="goal",
        )
    aim = (match[2] or "min").lower()
    measure = match[1].lower() if match[1].lower() in GAPS else match[1]
    return Goal(measure, "min" if aim == "min" else "max" if aim == "max" else _number(aim))


def read_limit(text: object) -> Limit:
    match = re.fullmatch(rf"\s*(\w+)\s*([<>])=?\s*({_NUMBER}|\d{{1,12}}\.)\s*", str(text))
    if not match:
        raise InputError(
            f"Write a limit as 'length<=60' or 'stalls<=0.01', in quotes; not {text!r:.100}.", key="limits"
        )
    return Limit(match[1], match[2] == "<", _number(match[3]))


def read_target(given: object) -> TargetRange:
    ends: Sequence[Any] = given if isinstance(given, list | tuple) else ()
    if match := re.fullmatch(rf"\s*({_NUMBER})\s*\.\.\s*({_NUMBER})\s*", str(given)):
        # In 50..70% the sign belongs to both.
        low = f"{match[1]}%" if "%" in match[2] and "%" not in match[1] else match[1]
        ends = [_number(low), _number(match[2])]
    if len(ends) != 2 or not all(isinstance(end, Real) for end in ends) or not ends[0] < ends[1]:
        raise InputError(
            f"Write a target as LOW..HIGH, with the lower first, such as 0.5..0.7; not {given!r:.100}.",
            key="target",
        )
    return float(ends[0]), float(ends[1])


def _number(text: str) -> float:
    return round(float(text.rstrip("% ")) / 100, 12) if "%" in text else float(text)


def _text(number: float) -> str:
    return f"{number:.12f}".rstrip("0").rstrip(".")
