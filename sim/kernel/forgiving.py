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


def hush(is_wanted: int) -> int:
    """While a thread is hushed, a script's faults cost no call of Python. Each must end in an `attempt` that
    forgives it. Returns how it was, to be set again afterwards."""
    return 0
