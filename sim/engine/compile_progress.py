"""Tells whoever listens how far a long compilation has come.

Kernels are compiled one at a time, but on any thread, so what is known here belongs to the whole process.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

from sim.engine.variant import Variant
from sim.model.agent import Agent
from sim.model.game import Game

# A shorter compilation, or the loading of a kernel from the cache, passes without a word.
QUIET_SECONDS = 2.0
REPORT_SECONDS = 0.25

# It is told a line of text again and again, and None when the compilation is over.
Listener = Callable[[str | None], None]


class Stage(StrEnum):
    TRANSLATING = "translating"
    OPTIMISING = "optimising"


@dataclass
class _Compilation:
    subject: str
    began: float
    stage: Stage = Stage.TRANSLATING

    def __str__(self) -> str:
        return f"Compiling {self.subject}: {self.stage}, {time.monotonic() - self.began:.0f} s"


@dataclass
class _Plan:
    expected: set[str]
    begun: list[str] = field(default_factory=list)

    def numbered(self, subject: str) -> str:
        if subject not in self.expected or len(self.expected) == 1:
            return subject
        if subject not in self.begun:
            self.begun.append(subject)
        return f"{subject} ({self.begun.index(subject) + 1} of {len(self.expected)})"


_LISTENERS: list[Listener] = []
_PLANS: list[_Plan] = []
_UNDER_WAY: list[_Compilation] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _LISTENERS.append(listener)
    try:
        yield
    finally:
        _LISTENERS.remove(listener)


@contextmanager
def expecting(variants: Iterable[Variant]) -> Iterator[None]:
    """Meanwhile, the kernels of these variants are numbered."""
    expected = set()
    for variant in variants:
        # Random choices are built into the game's loop.
        expected |= {_subject(variant.game), *(_subject(own) for own in variant.agents if own.choose)}
    _PLANS.append(plan := _Plan(expected))
    try:
        yield
    finally:
        _PLANS.remove(plan)


@contextmanager
def reported_compilation(owner: Game | Agent | None = None) -> Iterator[None]:
    if not _LISTENERS:
        yield
        return
    subject = _PLANS[-1].numbered(_subject(owner)) if _PLANS else _subject(owner)
    compilation, is_over = _Compilation(subject, time.monotonic()), threading.Event()
    # The compiling thread cannot report, since it is inside LLVM for many seconds at a time.
    reporter = threading.Thread(target=_report, args=(compilation, _LISTENERS[-1], is_over), daemon=True)
    reporter.start()
    _UNDER_WAY.append(compilation)
    try:
        yield
    finally:
        _UNDER_WAY.remove(compilation)
        is_over.set()
        reporter.join()


def reach(stage: Stage) -> None:
    for compilation in _UNDER_WAY:
        compilation.stage = stage


def _subject(owner: Game | Agent | None) -> str:
    if owner is None:
        return "Evenhand's own code"
    return f"the {'game' if isinstance(owner, Game) else 'agent'} {owner.name}"


def _report(compilation: _Compilation, listener: Listener, is_over: threading.Event) -> None:
    if is_over.wait(QUIET_SECONDS):
        return
    listener(str(compilation))
    while not is_over.wait(REPORT_SECONDS):
        listener(str(compilation))
    listener(None)
