"""Arithmetic on rows of WIDTH single-precision numbers. `engine/native_vectors.py` holds the compiled forms.

Both forms round after every sum and product, and add in the same order. IEEE 754 then fixes every bit of the
result, so a learned player chooses alike on every processor, and in plain Python too.
"""

import math
from typing import Any

import numpy as np

from sim.kernel.interpreted import Array

WIDTH = 64
# The type of an agent's table that stays outside its record, so that seats and threads share it. Compiled
# code holds the array's address.
BY_ADDRESS = np.uintp

# A flat array of float32, in which row r begins at r * WIDTH.
Rows = Any
_CACHE_LINE_BYTES = 64


def zero_rows(*shape: int) -> np.ndarray:
    """Rows that begin where a cache line does. numpy's own do not, and each load would then touch two."""
    size = math.prod(shape) * WIDTH
    spare = np.zeros(size + WIDTH, np.float32)
    start = (-spare.ctypes.data % _CACHE_LINE_BYTES) // spare.itemsize
    return spare[start : start + size].reshape(*shape, WIDTH)


def floats_at(field: Any) -> Rows:
    """The float32 array that a BY_ADDRESS field refers to."""
    return field.view(Array)


def integers_at(field: Any) -> Any:
    """The int32 array that a BY_ADDRESS field refers to."""
    return field.view(Array)


def words_at(field: Any) -> Any:
    """The int64 array that a BY_ADDRESS field refers to."""
    return field.view(Array)


def _table(rows: Rows) -> np.ndarray:
    return np.asarray(rows).reshape(-1, WIDTH)


def copy_row(target: Rows, row: int, source: Rows, other: int) -> None:
    _table(target)[row] = _table(source)[other]


def add_row(target: Rows, row: int, source: Rows, other: int, factor: float) -> None:
    _table(target)[row] += _table(source)[other] * np.float32(factor)


def rectify_row(target: Rows, row: int, source: Rows, other: int) -> None:
    """The target becomes the source, with 0 for all that is below 0."""
    _table(target)[row] = np.maximum(_table(source)[other], 0)


def mask_row(target: Rows, row: int, source: Rows, other: int) -> None:
    """Clear the target wherever the source is not above 0."""
    _table(target)[row][~(_table(source)[other] > 0)] = 0


def dot_rows(first: Rows, row: int, second: Rows, other: int) -> float:
    """The products are added half onto half, until one is left."""
    terms = _table(first)[row] * _table(second)[other]
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return float(terms[0])


def gather_rows(target: Rows, row: int, source: Rows, rows: Any, factors: Any, start: int, stop: int) -> None:
    """Add to one row of the target the source's `rows` from `start` to `stop`, each times its factor."""
    total, table = _table(target)[row], _table(source)
    for other, factor in zip(np.asarray(rows)[start:stop], np.asarray(factors)[start:stop], strict=True):
        total += table[other] * factor


def scatter_row(
    target: Rows, source: Rows, other: int, rows: Any, factors: Any, start: int, stop: int
) -> None:
    """The reverse: add one row of the source to each of the target's `rows`, times its factor."""
    table, addend = _table(target), _table(source)[other]
    for row, factor in zip(np.asarray(rows)[start:stop], np.asarray(factors)[start:stop], strict=True):
        table[row] += addend * factor
