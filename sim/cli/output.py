"""How every command answers: as text, or as one JSON object."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from sim.api.answer import Result

_JSON_OUTPUT: ContextVar[TextIO | None] = ContextVar("json_output", default=None)


@contextmanager
def only_json() -> Iterator[None]:
    """Send what a user's game prints to standard error, and keep standard output for `answer`."""
    token = _JSON_OUTPUT.set(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _JSON_OUTPUT.reset(token)


def showing_compilations(jit: bool = True) -> AbstractContextManager[object]:
    """For a command that has no bar of its own, but may have to compile a game."""
    # Imported late, since `--help` should not wait for the lab to load.
    from sim.api.computing import showing_progress

    return showing_progress(jit=jit)


def answer(result: "Result", as_json: bool) -> None:
    if as_json:
        print(json.dumps(_finite(result.summary()), indent=1), file=_JSON_OUTPUT.get())
    else:
        result.show()


def _finite(value: Any) -> Any:
    """JSON has no infinity, so it is written as text."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
