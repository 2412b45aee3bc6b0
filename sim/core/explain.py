"""Turns numba's compilation errors into a user's line and a likely cure."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def explained_compilation() -> Iterator[None]:
    yield
