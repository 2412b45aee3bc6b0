"""What an expression gives: its kind, which is known when compiling, and the LLVM values that hold it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from sim.engine.calling_back import I64, POINTER

FLAG, WHOLE, SINGLE, REAL = NUMBERS = types.boolean, types.int64, types.float32, types.float64
# Only an address has this type, and nothing is computed with it.
ADDRESS = types.uint64
LLVM_TYPES = {FLAG: ir.IntType(1), WHOLE: I64, SINGLE: ir.FloatType(), REAL: ir.DoubleType(), ADDRESS: I64}


class UnsupportedError(Exception):
    """The function is beyond this translator, so numba gets it."""


@dataclass(frozen=True)
class ArrayKind:
    """Its values are its address, and each length that is None in its `shape`."""

    item: Any
    shape: tuple[int | None, ...]
    # Accesses under different names never overlap. None is for memory that may be anything.
    field: str | None = None


@dataclass(frozen=True, eq=False)
class Known:
    """The kind of something that takes no memory, such as a function, a module or None."""

    subject: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and other.subject is self.subject

    def __hash__(self) -> int:
        return id(self.subject)


class Value(NamedTuple):
    """The kind of a number or a record is numba's type for it, and that of a tuple is a tuple of kinds."""

    kind: Any
    leaves: tuple[Any, ...] = ()

    @property
    def llvm(self) -> Any:
        return self.leaves[0]

    @property
    def constant(self) -> Any:
        """The number that it is known to be, or else None."""
        return self.llvm.constant if is_number(self.kind) and isinstance(self.llvm, ir.Constant) else None

    @property
    def parts(self) -> list["Value"]:
        if not isinstance(self.kind, tuple):
            raise UnsupportedError(f"{self.kind} is not a tuple")
        leaves = iter(self.leaves)
        return [taken_from(kind, leaves) for kind in self.kind]


NOTHING = Value(Known(None))


def is_number(kind: Any) -> bool:
    return kind is WHOLE or kind is FLAG or kind is REAL or kind is SINGLE


def number(value: Any) -> Value:
    if isinstance(value, bool | np.bool_):
        kind, value = FLAG, bool(value)
    elif isinstance(value, int | np.integer):
        if not -(2**63) <= value < 2**63:
            raise UnsupportedError(f"{value} is too large")
        kind, value = WHOLE, int(value)
    else:
        kind, value = SINGLE if isinstance(value, np.float32) else REAL, float(value)
    return Value(kind, (ir.Constant(LLVM_TYPES[kind], value),))


def tuple_of(parts: Sequence[Value]) -> Value:
    return Value(tuple(part.kind for part in parts), tuple(leaf for part in parts for leaf in part.leaves))


def leaf_types(kind: Any) -> list[Any]:
    if isinstance(kind, tuple):
        return [leaf for part in kind for leaf in leaf_types(part)]
    if isinstance(kind, ArrayKind):
        return [POINTER, *[I64] * kind.shape.count(None)]
    if isinstance(kind, Known):
        return []
    return [POINTER if isinstance(kind, types.Record) else LLVM_TYPES[kind]]


def taken_from(kind: Any, leaves: Iterator[Any]) -> Value:
    return Value(kind, tuple(next(leaves) for _ in leaf_types(kind)))


def join(first: Any, second: Any) -> Any:
    """The kind that holds the values of both."""
    if first is second or first == second:
        return first
    if is_number(first) and is_number(second):
        return WHOLE if {first, second} == {FLAG, WHOLE} else REAL
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        return tuple(map(join, first, second))
    are_arrays = isinstance(first, ArrayKind) and isinstance(second, ArrayKind)
    if are_arrays and (first.item, len(first.shape)) == (second.item, len(second.shape)):
        shape = tuple(
            one if one == other else None for one, other in zip(first.shape, second.shape, strict=True)
        )
        return ArrayKind(first.item, shape, first.field if first.field == second.field else None)
    raise UnsupportedError(f"{first} meets {second}")


def kind_of(numba_type: Any) -> Any:
    """As in Python, every whole number is as wide as any other."""
    own = types.unliteral(numba_type)
    if own in LLVM_TYPES or isinstance(own, types.Record):
        return next((kind for kind in LLVM_TYPES if kind == own), own)
    if isinstance(own, types.Integer):
        return WHOLE
    if isinstance(own, types.NestedArray):
        return ArrayKind(own.dtype, own.shape)
    if isinstance(own, types.Array) and own.layout == "C":
        return ArrayKind(own.dtype, (None,) * own.ndim)
    if isinstance(own, types.BaseAnonymousTuple):
        return tuple(map(kind_of, own))
    if own == types.none:
        return NOTHING.kind
    raise UnsupportedError(f"{own} is not a number, a record or an array")


def numba_type_of(kind: Any) -> Any:
    if isinstance(kind, tuple):
        return types.Tuple([numba_type_of(part) for part in kind])
    if isinstance(kind, ArrayKind):
        return types.Array(kind.item, len(kind.shape), "C")
    if isinstance(kind, Known) and kind.subject is not None:
        raise UnsupportedError(f"{kind.subject} is passed to numba")
    return types.none if isinstance(kind, Known) else kind
