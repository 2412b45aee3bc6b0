"""Turns numba's failure to compile into the user's line and a hint."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core import event

from sim.engine import hints
from sim.engine.code_faults import contract_faults, misspelt_name
from sim.engine.user_code import SourceLine, is_users, start_of
from sim.errors import ExplainedError, unknown
from sim.kernel.streams import STREAM_FIELDS
from sim.model.agent import Agent
from sim.model.game import Game


@contextmanager
def explained_compilation(*declared: Game | Agent) -> Iterator[None]:
    """Replace what numba raises while it compiles the `declared` game and agent."""
    failures: list[tuple[Any, BaseException]] = []

    # Each caller rewrites a callee's error, so it is caught where it first leaves a user's function.
    class Listener(event.Listener):
        def on_start(self, _compilation: Any) -> None:
            pass

        def on_end(self, compilation: Any) -> None:
            function = compilation.data["dispatcher"].py_func
            if compilation._exc_details and is_users(function.__code__.co_filename):
                failures.append((function, compilation._exc_details[1]))

    try:
        with event.install_listener("numba:compile", Listener()):
            yield
    except OSError:
        raise
    except Exception as error:
        for raised in [*(failure for _, failure in failures), error]:
            if refusal := _own_refusal(raised):
                raise refusal from None
        if failures:
            cause = _diagnose(*failures[0])
        else:
            cause = next(contract_faults(*declared), None) or (
                f"{declared[-1].name if declared else 'the game'}: {hints.compiling_hint(str(error))} "
                "Check also that legal_actions, legal_mask, winners and choose return one whole number."
            )
        raise ExplainedError(f"Cannot compile {cause}") from None


def _own_refusal(error: BaseException | None) -> ExplainedError | None:
    """One of our passes refused the function, and numba may have wrapped that in an error of its own."""
    while error is not None and not isinstance(error, ExplainedError):
        error = error.__context__
    return error


def _diagnose(function: Any, error: BaseException) -> str:
    complaint = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    line = _line_of(function, error, complaint)
    if misspelt := misspelt_name(function.__code__, function.__globals__):
        return misspelt
    if missing := re.search(r"Field '(.*?)' was not found in record with fields (.*)", complaint):
        return line.saying(str(unknown("field", missing[1], re.findall(r"\w+", missing[2]))))
    record = _record_in(error)
    if record is None or not isinstance(error, KeyError):
        return line.saying(hints.compiling_hint(complaint))
    if error.args[0] in STREAM_FIELDS:
        return line.saying("A random draw takes rng as its first argument.")
    if tuple(record.fields) == STREAM_FIELDS:
        return line.saying(f"rng has no .{error.args[0]}. {hints.RANDOM} Or are the arguments out of order?")
    return line.saying(f"{unknown('field', error.args[0], record.fields)} Or declare it.")


def _line_of(function: Any, error: BaseException, complaint: str) -> SourceLine:
    """The line that numba names, or else the one that it was working on."""
    file = function.__code__.co_filename
    if named := re.search(rf"{re.escape(file)} \((\d+)\)", complaint):
        return SourceLine(file, int(named[1]))
    holders = [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]
    for holder in [error, *reversed(holders)]:
        location = getattr(holder, "__dict__", {}).get("loc")
        if getattr(location, "filename", None) == file:
            return SourceLine(file, getattr(location, "line", 0))
    return start_of(function)


def _record_in(error: BaseException) -> Any:
    """The record type whose missing field numba reports as a bare KeyError."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    values = frames[-1].f_locals.values() if frames else ()
    return next((value for value in values if isinstance(value, types.Record)), None)
