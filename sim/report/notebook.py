"""A progress bar for Jupyter, which needs no widgets."""

import html
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sim.runs.progress import Progress

REDRAW_SECONDS = 0.2


def is_in_a_notebook() -> bool:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return hasattr(shell, "kernel")


class _Bar(Progress):
    def __init__(self, handle: Any) -> None:
        self._handle, self._lock = handle, threading.Lock()
        self._doing, self._games, self._done, self._drawn_at = "", 0, 0, 0.0
        self._compiling: str | None = None

    def begin(self, doing: str, games: int | None = None) -> None:
        self._doing, self._games, self._done, self._drawn_at = doing, games or 0, 0, 0.0
        self.advance(0)

    def advance(self, games: int) -> None:
        with self._lock:
            self._done += games
            if time.monotonic() - self._drawn_at >= REDRAW_SECONDS:
                self._drawn_at = time.monotonic()
                filled = f' max="{self._games}" value="{self._done}"' if self._games else ""
                text = html.escape(self._compiling or self._doing)
                self._handle.update({"text/html": f"<progress{filled}></progress> {text}"}, raw=True)

    def show_compiling(self, line: str | None) -> None:
        self._compiling, self._drawn_at = line, 0.0
        self.advance(0)


@contextmanager
def notebook_bar() -> Iterator[Progress]:
    """It is gone when the work is done."""
    from IPython.display import display

    nothing = {"text/plain": ""}
    handle = display(nothing, raw=True, display_id=True)
    try:
        yield _Bar(handle)
    finally:
        handle.update(nothing, raw=True)
