"""Expressions over the kernel's numbers. They are built with Python's operators, as in `index + 1 < count`.

`==` compares two expressions as they are written, so a test of equality is `first.equals(second)`.
"""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

from sim.script.runtime import basics


class Code:
    __slots__ = ()

    @property
    def operands(self) -> tuple["Code", ...]:
        return ()

    def walk(self) -> Iterator["Code"]:
        waiting: list[Code] = [self]
        while waiting:
            yield (own := waiting.pop())
            waiting += own.operands

    def slots(self) -> Iterator["Slot"]:
        return (own for own in self.walk() if isinstance(own, Slot))

    def equals(self, other: "Operand") -> "Code":
        return operation("==", self, other)

    def differs(self, other: "Operand") -> "Code":
        return operation("!=", self, other)

    def __lt__(self, other: "Operand") -> "Code":
        return operation("<", self, other)

    def __gt__(self, other: "Operand") -> "Code":
        return operation(">", self, other)

    def __ge__(self, other: "Operand") -> "Code":
        return operation(">=", self, other)

    def __add__(self, other: "Operand") -> "Code":
        return operation("+", self, other)

    def __sub__(self, other: "Operand") -> "Code":
        return operation("-", self, other)

    def __mul__(self, other: "Operand") -> "Code":
        return operation("*", self, other)

    def __getitem__(self, index: "Operand | tuple[Operand, ...]") -> "Item":
        return Item(self, tuple(map(as_code, index if isinstance(index, tuple) else [index])))


Operand = Code | int | float


@dataclass(frozen=True, slots=True)
class Constant(Code):
    """A number. What serves only plain Python may have any other constant."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and (type(self.value), self.value) == (
            type(other.value),
            other.value,
        )

    def __hash__(self) -> int:
        return hash(self.value)


@dataclass(frozen=True, slots=True)
class Slot(Code):
    """A variable of a function. `Version.slots` has its type."""

    name: str


@dataclass(frozen=True, slots=True)
class Given(Code):
    """What every function has at hand, such as the state. Its attributes are its fields."""

    given_name: str

    def __getattr__(self, name: str) -> "Field":
        if name.startswith("__"):
            raise AttributeError(name)
        return Field(self, name)


@dataclass(frozen=True, slots=True)
class Table(Code):
    """A constant array, by its place in `Analysis.tables`."""

    number: int


@dataclass(frozen=True, slots=True)
class Routine(Code):
    """Another of the functions that are generated."""

    name: str


@dataclass(frozen=True, slots=True)
class Field(Code):
    owner: Code
    name: str

    @property
    def operands(self) -> tuple[Code, ...]:
        return (self.owner,)


@dataclass(frozen=True, slots=True)
class Item(Code):
    array: Code
    indexes: tuple[Code, ...]

    @property
    def operands(self) -> tuple[Code, ...]:
        return (self.array, *self.indexes)


@dataclass(frozen=True, slots=True)
class Operation(Code):
    """`sign` is one of Python's operators; "if" for a test and two results; or "," for a tuple."""

    sign: str
    arguments: tuple[Code, ...]
    # True for the designer's own arithmetic, which is checked.
    may_overflow: bool = False

    @property
    def operands(self) -> tuple[Code, ...]:
        return self.arguments


@dataclass(frozen=True, slots=True)
class ZoneAt(Code):
    """A zone's number, with who sees its cards. `seat` is its owner, where that is plain from its number."""

    number: Code
    seen_by: str
    seat: Code | None

    @property
    def operands(self) -> tuple[Code, ...]:
        return (self.number,)


@dataclass(frozen=True, slots=True)
class Call(Code):
    """Of a function of the runtime or of Python, or of one that another expression gives."""

    function: Any
    arguments: tuple[Code, ...]

    @property
    def operands(self) -> tuple[Code, ...]:
        return self.arguments


STATE, RULES, RNG, ME, SEATING, POSITION, FACTS, HEAP, TEXTS, PEOPLE = _GIVEN = tuple(
    Given(name)
    for name in ("state", "rules", "rng", "me", "seating", "position", "facts", "heap", "texts", "people")
)
TRUE, FALSE, ZERO, NONE = Constant(True), Constant(False), Constant(0), Constant(basics.NONE)


def as_code(operand: Operand) -> Code:
    if isinstance(operand, Code):
        return operand
    return Constant(operand if isinstance(operand, bool | float) else int(operand))


def operation(sign: str, *operands: Operand, may_overflow: bool = False) -> Code:
    return Operation(sign, tuple(map(as_code, operands)), may_overflow)


def call(function: Any, *arguments: Operand) -> Code:
    """Leave out what is Given: a function of the runtime gets those by the names of its parameters."""
    codes = list(map(as_code, arguments))
    for place, given in _given_parameters(function) if isinstance(function, FunctionType) else ():
        codes.insert(place, given)
    return Call(function, tuple(codes))


@cache
def _given_parameters(function: FunctionType) -> list[tuple[int, Given]]:
    by_name = {given.given_name: given for given in _GIVEN}
    names = inspect.signature(function).parameters
    return [(place, by_name[name]) for place, name in enumerate(names) if name in by_name]


def several(operands: Iterable[Operand]) -> Code:
    return operation(",", *operands)


def negation(test: Code) -> Code:
    return FALSE if test == TRUE else TRUE if test == FALSE else operation("not", test)


def all_of(tests: Iterable[Code]) -> Code:
    return operation("and", *(list(tests) or [TRUE]))


def any_of(tests: Iterable[Code]) -> Code:
    return operation("or", *(list(tests) or [FALSE]))


def either(test: Code, then: Operand, otherwise: Operand) -> Code:
    return operation("if", test, then, otherwise)
