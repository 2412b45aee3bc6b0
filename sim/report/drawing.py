"""Has charts drawn by a second process, which loads matplotlib while this one plays and writes replays."""

import atexit
import json
import pickle
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from sim.report.page import Intervals, Plot

_SERVE = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from sim.report.drawing import serve; serve()"
)


class _Helper:
    def __init__(self) -> None:
        # In a session of its own it does not hear Ctrl-C. It ends when its input does.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, json.dumps(list(map(str, sys.path)))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._pool = ThreadPoolExecutor(1)
        self.orders: dict[str, Future[bytes | None]] = {}
        atexit.register(self._close)

    def order(self, plot: Plot) -> None:
        if repr(plot) not in self.orders:
            self.orders[repr(plot)] = self._pool.submit(self._ask, plot)

    def _ask(self, plot: Plot) -> bytes | None:
        """None if the process has failed. The chart is then drawn here, where any error shows."""
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(plot, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.PickleError):
            return None

    def _close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


_helper: _Helper | None = None


def start_helper() -> None:
    """For a command that will write a report, before its other work."""
    global _helper
    if _helper is None and "sim.report.charts" not in sys.modules:
        with suppress(OSError):
            _helper = _Helper()


def order(plots: Iterable[Plot]) -> None:
    """These will be wanted soon."""
    for plot in plots if _helper else ():
        assert _helper
        _helper.order(plot)


def as_svg(plot: Plot) -> bytes:
    if _helper:
        _helper.order(plot)
        if image := _helper.orders.pop(repr(plot)).result():
            return image
    # matplotlib is slow to load, and a replay's page has no chart.
    from sim.report.charts import draw

    return draw(plot)


def serve() -> None:
    from sim.analysis.estimates import ZERO
    from sim.report.charts import draw

    # The first chart also loads the fonts.
    draw(Intervals([("", ZERO)], ""))
    with suppress(EOFError):
        while True:
            pickle.dump(draw(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
