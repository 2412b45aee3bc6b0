"""The keyword arguments that say where games are played."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict, cast

from sim.engine.compile_progress import listening
from sim.engine.engine import Mode
from sim.errors import unknown
from sim.report.notebook import is_in_a_notebook, notebook_bar
from sim.runs.compute import Compute, open_compute
from sim.runs.progress import Progress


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
def showing_progress(is_asked: bool = True, jit: bool = True) -> Iterator[Progress]:
    """A bar, which also tells of any long compilation."""
    # A bar would draw over a debugger's prompt.
    if not (is_asked and jit):
        yield Progress()
        return
    from sim.report.terminal import progress_bar

    bar = notebook_bar() if is_in_a_notebook() else progress_bar()
    with bar as progress, listening(progress.show_compiling):
        yield progress


@contextmanager
def computing(where: Where) -> Iterator[Compute]:
    check_keywords(where)
    sizes = where.get("threads"), where.get("workers"), where.get("scheduler")
    jit, unchecked = where.get("jit", True), where.get("unchecked", False)
    with (
        showing_progress(where.get("progress", is_in_a_notebook()), jit) as progress,
        open_compute(*sizes, jit, progress, unchecked) as compute,
    ):
        yield compute
