"""Arguments that several commands take, and the way that all of them answer."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

from typer import Argument, Option

from sim.errors import InputError
from sim.inputs.syntax import parse_assignments, parse_value, split_assignment, split_list

if TYPE_CHECKING:
    from sim.api.answer import Result

Game = Annotated[str, Argument(metavar="GAME", help="A game's name, or a .py file.", show_default=False)]
Folder = Annotated[Path, Argument(metavar="DIR", help="A run folder.", show_default=False)]
Players = Annotated[int | None, Option(metavar="N", help="Seats at the table.")]
Agents = Annotated[
    str | None,
    Option(metavar="A,B", help="One for each seat, or one for all: NAME[:option=value] or a .py file."),
]
Skills = Annotated[
    str | None, Option(metavar="A,B", help="One for each seat, or one for all: NAME[:trait=value].")
]
SkillsFile = Annotated[Path | None, Option(metavar="FILE", help="Your own skills, as CSV or TOML.")]
Set = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a rule. May be repeated.")
]
Games = Annotated[str | None, Option(metavar="N", help="Games a variant; also 1e6 or 1_000_000.")]
Seed = Annotated[str | None, Option(metavar="S", help="Without it, one is drawn, shown and stored.")]
Margin = Annotated[
    float | None, Option(metavar="X", help="The gap between seats that counts as fair: 0.05 unless set.")
]
Threads = Annotated[int | None, Option(metavar="T", help="All cores unless set.")]
Workers = Annotated[int | None, Option(metavar="N", help="Start a local Dask cluster of N processes.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Join a running Dask cluster.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="A new or empty folder; one under results/ unless set.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html.")]
NoJit = Annotated[bool, Option("--no-jit", help="Play the same games in plain Python, for a debugger.")]
TrustCode = Annotated[
    bool, Option("--trust-code", help="Run the folder's own copies of users' game and agent files.")
]


def rules_from(assignments: list[str] | None) -> dict[str, Any]:
    return parse_assignments(assignments or ())


def texts_by_key(assignments: list[str] | None, flag: str) -> dict[str, str]:
    pairs = [split_assignment(text) for text in assignments or ()]
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"{flag} names a key twice. Give all its values in one.")
    return dict(pairs)


def values_from(text: str) -> list[Any]:
    return [parse_value(item) for item in split_list(text)]


def where(
    threads: int | None, workers: int | None, scheduler: str | None, no_jit: bool = False
) -> dict[str, Any]:
    return {
        "threads": threads,
        "workers": workers,
        "scheduler": scheduler,
        "jit": not no_jit,
        "progress": True,
    }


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
