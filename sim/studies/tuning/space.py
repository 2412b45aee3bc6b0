"""The values that a search may try."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import InputError, unknown
from sim.inputs.syntax import parse_value, split_list
from sim.model.parameters import Parameter, PerSeat, Real, Values, Whole, WholeList


@dataclass(frozen=True)
class Axis:
    """One value to choose: a parameter, or one `item` of a list. Either `choices`, or `low` to `high`."""

    key: str
    item: int | None
    choices: Sequence[Any] = ()
    low: float = 0
    high: float = 0
    # True where the default follows other values, so that leaving it out would not leave it unchanged.
    follows: bool = False

    @property
    def name(self) -> str:
        return self.key if self.item is None else f"{self.key}[{self.item}]"

    def values(self) -> Sequence[Any] | None:
        """All of them, where they can be listed."""
        if isinstance(self.low, float):
            return None
        return self.choices or range(int(self.low), int(self.high) + 1)

    @property
    def size(self) -> float:
        if isinstance(self.low, float):
            return math.inf
        return len(self.choices) or self.high - self.low + 1

    def suggest(self, trial: Any) -> Any:
        if self.choices:
            return self.choices[trial.suggest_categorical(self.name, range(len(self.choices)))]
        if isinstance(self.low, float):
            # Three digits are all that a rulebook would print.
            number = float(f"{trial.suggest_float(self.name, self.low, self.high):.3g}")
            return min(max(number, self.low), self.high)
        return trial.suggest_int(self.name, self.low, self.high)

    def distance(self, value: Any, printed: Values) -> float:
        """Crossing the whole range counts 1, and so does any other choice that is not a number."""
        start = printed[self.key] if self.item is None else printed[self.key][self.item]
        ends = [start, *(self.choices or (self.low, self.high))]
        if not all(isinstance(end, int | float) and math.isfinite(end) for end in ends):
            return float(value != start)
        return abs(value - start) / (max(ends) - min(ends) or 1)


@dataclass(frozen=True)
class Space:
    axes: list[Axis]
    # The values that the search starts from and stays near.
    printed: Values

    @property
    def size(self) -> float:
        return math.prod(float(axis.size) for axis in self.axes)

    def every_point(self) -> Iterator[tuple[Any, ...]]:
        return itertools.product(*(axis.values() or () for axis in self.axes))

    def changes(self, point: Sequence[Any]) -> dict[str, Any]:
        """Only the values that differ from the printed ones."""
        values: dict[str, Any] = {}
        for axis, value in zip(self.axes, point, strict=True):
            values[axis.key] = value if axis.item is None else [*values.get(axis.key, ()), value]
        changed = {key for key, value in values.items() if value != self.printed[key]}
        pinned = {axis.key for axis in self.axes if axis.follows and changed}
        return {key: value for key, value in values.items() if key in changed | pinned}

    def distance(self, point: Sequence[Any]) -> float:
        return sum(axis.distance(value, self.printed) for axis, value in zip(self.axes, point, strict=True))


def read_space(vary: Mapping[str, Any], parameters: Sequence[Parameter], printed: Values, kind: str) -> Space:
    """Each value is "LOW..HIGH", "A,B,C" or a list. A range for a list parameter holds for each item."""
    declared = {parameter.name: parameter for parameter in parameters}
    if not vary:
        raise InputError(f"Name what to vary, as in --vary KEY=1..5. Choose from: {', '.join(declared)}.")
    axes = []
    for key, given in vary.items():
        if key not in declared:
            raise unknown(kind, key, declared)
        parameter = declared[key]
        span = (
            re.fullmatch(r"\s*([-+\d][\d_.e+-]*?)\s*\.\.\s*([-+\d][\d_.e+-]*)\s*", given)
            if isinstance(given, str)
            else None
        )
        if span:
            found = _range_axes(parameter, parse_value(span[1]), parse_value(span[2]), printed)
        else:
            found = [_listed_axis(parameter, given, printed)]
        axes += [replace(axis, follows=callable(parameter.default)) for axis in found]
    return Space(axes, printed)


def _listed_axis(parameter: Parameter, given: Any, printed: Values) -> Axis:
    given = given.tolist() if isinstance(given, np.ndarray) else given
    listed = [parse_value(item) for item in split_list(given)] if isinstance(given, str) else given
    if not isinstance(listed, list | tuple | range) or not listed or listed[1_000:]:
        raise InputError(
            f'Vary {parameter.name} over a range, as "1..5", or over a list of 1 to 1,000 values.'
        )
    return Axis(parameter.name, None, [parameter.check(value, printed, Path()) for value in listed])


def _range_axes(parameter: Parameter, low: Any, high: Any, printed: Values) -> list[Axis]:
    if not isinstance(parameter, Whole | Real):
        raise InputError(f"{parameter.name} is not a number. List its values, as in {parameter.name}=A,B.")
    kind = Whole if isinstance(parameter, Whole) else Real
    low, high = (kind.check(parameter, end, printed, Path()) for end in (low, high))  # type: ignore[arg-type]
    if not low < high < math.inf:
        raise InputError(f"The range of {parameter.name} must run from a lower to a higher finite number.")
    if isinstance(parameter, PerSeat | WholeList):
        return [Axis(parameter.name, item, (), low, high) for item in range(len(printed[parameter.name]))]
    return [Axis(parameter.name, None, (), low, high)]
