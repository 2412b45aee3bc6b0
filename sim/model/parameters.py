"""Declared parameters: the one source for validation, `evenhand rules`, the docs and the ledger."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import EnumType, IntEnum
from numbers import Integral
from numbers import Real as AnyNumber
from pathlib import Path
from typing import Any, Literal

import numpy as np

from sim.errors import InputError, blamed_on, unknown
from sim.inputs.files import UserFile

Values = Mapping[str, Any]
Provenance = Literal["printed", "derived", "assumed"]

MAX_NAMES = 1_000


@dataclass(frozen=True)
class Parameter:
    """A rule, a skill's trait or an agent's option.

    `default` may be a function of the values declared before it (and of "players"); `default_text` then
    says it in words. `readings` are the other plausible values, which the assumption ledger re-tests.
    """

    name: str
    default: Any
    about: str = ""
    provenance: Provenance = "assumed"
    unit: str = ""
    readings: tuple[Any, ...] = ()
    default_text: str = ""
    # A new value as the rulebook would say it: "play {} games", or a function of the value.
    reads: str | Callable[[Any], str] = dataclasses.field(default="", kw_only=True)

    def allowed(self) -> str:
        """The accepted values, in words."""
        raise NotImplementedError

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        """The value in its one stored form. File paths are relative to `folder`."""
        raise NotImplementedError

    def field(self, seats: int) -> Any:
        """The numpy type of the kernel's field, or None when the game's `prepare` deals with the value."""
        return np.int64

    def encode(self, value: Any) -> Any:
        """The value as the kernel reads it."""
        return value

    def default_for(self, values: Values) -> Any:
        return self.default(values) if callable(self.default) else self.default

    def refusal(self, value: Any) -> InputError:
        return InputError(f"{self.name} must be {self.allowed()}, not {value!r:.200}.")


@dataclass(frozen=True, kw_only=True)
class Whole(Parameter):
    low: int
    high: int

    def allowed(self) -> str:
        if self.low == self.high:
            return f"{self.low:,}"
        return f"a whole number from {self.low:,} to {self.high:,}"

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
        if isinstance(value, bool) or not is_whole or not self.low <= value <= self.high:
            raise self.refusal(value)
        return int(value)


@dataclass(frozen=True, kw_only=True)
class WholeList(Whole):
    """A list of `length` whole numbers."""

    length: int

    def allowed(self) -> str:
        return f"a list of {self.length} whole numbers from {self.low:,} to {self.high:,}"

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        if not isinstance(value, list | tuple) or len(value) != self.length:
            raise self.refusal(value)
        return [Whole.check(self, item, values, folder) for item in value]

    def field(self, seats: int) -> Any:
        return (np.int64, self.length)


@dataclass(frozen=True, kw_only=True)
class PerSeat(Whole):
    """A whole number for each seat; a single number fills all seats."""

    def allowed(self) -> str:
        return f"{super().allowed()}, or a list with one for each seat"

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        players = values["players"]
        items = value if isinstance(value, list | tuple) else [value] * players
        if len(items) != players:
            raise InputError(f"{self.name} lists {len(items)} seats, but there are {players} players.")
        return [Whole.check(self, item, values, folder) for item in items]

    def field(self, seats: int) -> Any:
        return (np.int64, seats)


@dataclass(frozen=True, kw_only=True)
class Real(Parameter):
    """A number. With `unlimited`, `inf` is accepted besides the range."""

    low: float
    high: float
    unlimited: bool = False

    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}" + (", or inf" if self.unlimited else "")

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        if self.unlimited and value in (math.inf, "inf", "unlimited"):
            return math.inf
        is_number: bool = isinstance(value, AnyNumber) and not isinstance(value, bool)
        if not is_number or not self.low <= value <= self.high:
            raise self.refusal(value)
        return float(value)

    def field(self, seats: int) -> Any:
        return np.float64


@dataclass(frozen=True)
class Flag(Parameter):
    def allowed(self) -> str:
        return "true or false"

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        if not isinstance(value, bool | np.bool_):
            raise self.refusal(value)
        return bool(value)

    def field(self, seats: int) -> Any:
        return np.bool_


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    """One of several names: those of a list, or in lower case those of an IntEnum's members.

    The kernel reads the name's place in the list, or the member.
    """

    among: type[IntEnum] | Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.among, EnumType):
            is_sound = issubclass(self.among, IntEnum)
        else:
            names = self.among if isinstance(self.among, list | tuple) else ()
            folded = {name.strip().lower() for name in names if isinstance(name, str) and name.strip()}
            is_sound = 0 < len(folded) == len(names)
            # A parameter must be hashable.
            object.__setattr__(self, "among", tuple(names) if is_sound else self.among)
        if not is_sound:
            raise InputError(
                f'The Choice {self.name!r} needs different names, as in among=["short", "long"], or an '
                f"IntEnum; not {self.among!r:.80}. For a number, use Whole."
            )

    def numbers(self) -> dict[str, int]:
        """What the kernel reads for each name."""
        if isinstance(self.among, Sequence):
            return {name: place for place, name in enumerate(self.among)}
        return {member.name.lower(): int(member) for member in self.among}

    def names(self) -> list[str]:
        return list(self.numbers())

    def allowed(self) -> str:
        return "one of " + ", ".join(self.names())

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        given = (value.name if type(value) is self.among else str(value)).strip().lower()
        for name in self.names():
            if name.strip().lower() == given:
                return name
        raise unknown("value", value, self.names(), f"for {self.name}")

    def encode(self, value: Any) -> Any:
        return self.numbers()[value]


@dataclass(frozen=True)
class NameList(Parameter):
    """For scripts: some names of cards or options, or "all"."""

    def allowed(self) -> str:
        return f"a list of up to {MAX_NAMES:,} names, or all"

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        if value == "all":
            return value
        names = [value] if isinstance(value, str) else value
        is_a_list = isinstance(names, list | tuple) and len(names) <= MAX_NAMES
        # On the command line a card called 7 is read as a number.
        if not is_a_list or not all(type(name) in (str, int) for name in names):
            raise self.refusal(value)
        return [str(name) for name in names]

    def field(self, seats: int) -> Any:
        return None


@dataclass(frozen=True, kw_only=True)
class DataFile(Parameter):
    """One of the `built_in` names, or a file. `prepare` gets the name, or the file as a `UserFile`."""

    built_in: tuple[str, ...]

    def allowed(self) -> str:
        return " or ".join([*self.built_in, "the path of a file"])

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        if isinstance(value, UserFile):
            return replace(value, is_given=True)
        if not isinstance(value, str | Path):
            raise self.refusal(value)
        if str(value).strip().lower() in self.built_in:
            return str(value).strip().lower()
        if not any(mark in str(value) for mark in "./\\"):
            raise InputError(f"{unknown('value', value, self.built_in, f'for {self.name}')} Or name a file.")
        # Files typed on Windows are shared with people on other systems.
        return replace(UserFile.read(folder / str(value).strip().replace("\\", "/")), is_given=True)

    def field(self, seats: int) -> Any:
        return None


@dataclass(frozen=True, kw_only=True)
class Custom(Parameter):
    """A value of the game's own shape. `parse` checks it and returns text, numbers or lists of them."""

    accepts: str
    parse: Callable[[Any], Any]

    def allowed(self) -> str:
        return self.accepts

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        return self.parse(value)

    def field(self, seats: int) -> Any:
        return None


def resolve(
    parameters: Sequence[Parameter],
    given: Values,
    kind: str,
    where: str,
    known: Values | None = None,
    folder: Path = Path(),
) -> dict[str, Any]:
    """Every parameter's checked value, after the `known` ones, with defaults for those not `given`."""
    values = dict(known or {})
    names = [parameter.name for parameter in parameters]
    for key in given:
        if key not in names:
            with blamed_on(key):
                raise unknown(kind, key, [*values, *names], where)
    for parameter in parameters:
        value = given[parameter.name] if parameter.name in given else parameter.default_for(values)
        # A notebook's values often come from numpy.
        value = value.tolist() if isinstance(value, np.ndarray) else value
        with blamed_on(parameter.name):
            values[parameter.name] = parameter.check(value, values, folder)
    return values
