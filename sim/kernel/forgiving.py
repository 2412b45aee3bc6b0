"""Calls that may fail in a game that is only imagined. `engine/native.py` holds the compiled form."""

from typing import Any

from sim.errors import PlayError, StoppedError

# What a mistake in a game raises in plain Python.
MISTAKES = (PlayError, ArithmeticError, LookupError, ValueError)


def attempt(is_forgiven: bool, fallback: int, function: Any, arguments: tuple[Any, ...]) -> int:
    """The function's result. If it meets a fault and that `is_forgiven`, the result is `fallback`."""
    try:
        return function(*arguments)
    except MISTAKES as error:
        if not is_forgiven or isinstance(error, StoppedError):
            raise
        return fallback
