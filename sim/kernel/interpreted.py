"""Records and arrays as plain Python sees them, for debuggers, replays and tests.

They hand out Python numbers, since numpy's small integers overflow where compiled ones are widened, and
they refuse a value that its field cannot hold.
"""

from functools import cache
from typing import Any

import numpy as np

from sim.errors import unknown
from sim.kernel.bits import wrapped

# These are called millions of times, and `super()` takes as long as they do.
_get_item: Any = np.ndarray.__getitem__
_set_item: Any = np.ndarray.__setitem__
# These convert several times as quickly as a numpy number's `item`.
_PYTHON_TYPES = {
    np.dtype(code).type: kind
    for codes, kind in ((np.typecodes["AllInteger"], int), ("fd", float), ("?", bool))
    for code in codes
}


class Array(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        item = _get_item(self, index)
        if convert := _PYTHON_TYPES.get(type(item)):
            return convert(item)
        if type(item) is np.void and self.dtype.names:
            return Record(np.asarray(self)[index, ...])
        return item.item() if isinstance(item, np.generic) else item

    def __setitem__(self, index: Any, value: Any) -> None:
        _set_item(self, index, _storable(value, self.dtype))

    def __iter__(self) -> Any:
        return (self[index] for index in range(len(self)))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if array.ndim == 0 else array.view(Array)


class Record:
    """Attribute access to a structured array of no dimensions."""

    _data: np.ndarray
    _scalars: dict[str, np.ndarray]

    def __new__(cls, data: np.ndarray, **extras: Any) -> "Record":
        return object.__new__(_class_for(data.dtype))

    def __init__(self, data: np.ndarray, **extras: Any) -> None:
        scalars = {}
        for name in data.dtype.names or ():
            field = data[name]
            if field.ndim:
                self.__dict__[name] = field.view(Array)
            elif field.dtype.names:
                self.__dict__[name] = Record(field)
            else:
                scalars[name] = field
        self.__dict__.update(extras, _data=data, _scalars=scalars)

    def __getattr__(self, name: str) -> Any:
        return self._field(name).item()

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._scalars[name] if name in self._scalars else self._field(name)
        field[()] = _storable(value, field.dtype)

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {getattr(self, name)}" for name in self._data.dtype.names or ())

    def _field(self, name: str) -> np.ndarray:
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in self._scalars:
            names = self._data.dtype.names or ()
            if name in names:
                raise AttributeError(f"{name} is an array: assign to its items, as in {name}[index] = value")
            raise AttributeError(str(unknown("field", name, names)).removesuffix("."))
        return self._scalars[name]


class _Scalar:
    """Reads one field. Python comes to `__getattr__` only by way of an exception, which takes far longer."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, record: Record, owner: type) -> Any:
        return record._scalars[self._name].item()


@cache
def _class_for(dtype: np.dtype) -> type[Record]:
    scalars = [name for name in dtype.names or () if not (dtype[name].ndim or dtype[name].names)]
    return type("Record", (Record,), {name: _Scalar(name) for name in scalars})


def bytes_of(record: Record) -> np.ndarray:
    """The record's memory, writable."""
    return record._data.reshape(1).view(np.uint8)


def snapshot(record: Record) -> Record:
    """A copy that later moves leave alone."""
    return Record(bytes_of(record).copy().view(record._data.dtype).reshape(()))


def _storable(value: Any, dtype: np.dtype) -> Any:
    if type(value) is int and -(2**63) <= value < 2**63:
        return value
    if dtype.kind in "iu" and isinstance(value, float) and not value.is_integer():
        raise OverflowError(f"{value} does not fit a field of whole numbers")
    return wrapped(value) if dtype == np.int64 and isinstance(value, int) else value
