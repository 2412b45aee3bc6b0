"""The keyword arguments that say where games are played."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TypedDict, cast

from sim.engine.engine import Mode
from sim.errors import unknown
from sim.report.notebook import is_in_a_notebook, notebook_bar
from sim.runs.compute import Compute, open_compute


class Where(TypedDict, total=False):
    threads: int | None
    workers: int | None
    scheduler: str | None
    jit: bool
    unchecked: bool
    progress: bool


def check_keywords(where: Where) -> None:
    for key in where:
        if key not in Where.__annotations__:
            refusal = unknown("argument", key, Where.__annotations__)
            raise TypeError(f"{refusal} Rule values go in rules={{…}}.")


def in_mode(where: Where, mode: Mode) -> Where:
    """A run folder or an experiment file has a mode of its own, which holds unless another is asked for."""
    return where if {"jit", "unchecked"} & set(where) else cast(Where, {**where, **mode.arguments})


@contextmanager
def computing(where: Where) -> Iterator[Compute]:
    check_keywords(where)
    with ExitStack() as stack:
        progress = None
        # A bar would draw over a debugger's prompt.
        is_shown = where.get("progress", is_in_a_notebook()) and where.get("jit", True)
        if is_shown and is_in_a_notebook():
            progress = stack.enter_context(notebook_bar())
        elif is_shown:
            from sim.report.terminal import progress_bar

            progress = stack.enter_context(progress_bar())
        sizes = where.get("threads"), where.get("workers"), where.get("scheduler")
        jit, unchecked = where.get("jit", True), where.get("unchecked", False)
        yield stack.enter_context(open_compute(*sizes, jit, progress, unchecked))
