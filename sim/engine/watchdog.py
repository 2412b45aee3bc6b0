"""Watches the calls into kernels, so that Ctrl-C gets through and a game that is stuck is reported.

Compiled code runs without Python, which then cannot interrupt it. So it polls two flags: one in users' loops,
and one after each move. When a call has run for a while, a thread here raises both. The kernel then calls
`listen`, where Python handles a pending Ctrl-C, and where any other exception can be thrown into the kernel.
"""

import ctypes
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sim.engine.faults import AbandonedError, CheckFailedError, Fault, NoProgressError
from sim.engine.user_code import SourceLine, note_line
from sim.errors import InputError
from sim.kernel.faults import NumberedError

TICK_SECONDS = 0.2
PULSE_SECONDS = 0.01
# Processor time without a move, real or imagined, after which a game is taken to be stuck.
PATIENCE_SECONDS = 10.0
# A user's agent may think without playing moves, and plain Python is slow.
LONG_PATIENCE_SECONDS = 60.0
# A numbered fault and its subject travel as one number, of which the fault is the remainder by this.
NUMBERED_FAULTS = 256

LOOP_FLAG, MOVE_FLAG = ctypes.c_int32(), ctypes.c_int32()

# For each compiled function, by its symbol: the user's lines, in the order in which kernels number them.
Lines = Mapping[str, list[SourceLine]]

_CALLS: dict[int, "Watch"] = {}
_LOCK = threading.Lock()
_THREAD_STATE = threading.local()
_watchdog: threading.Thread | None = None


def patience(is_long: bool) -> float:
    text = os.environ.get("EVENHAND_PATIENCE")
    if not text:
        return LONG_PATIENCE_SECONDS if is_long else PATIENCE_SECONDS
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"EVENHAND_PATIENCE must be a number of seconds, such as 300, not {text!r:.50}.")


@contextmanager
def abandoned_when(condition: Callable[[], bool]) -> Iterator[None]:
    """Once this condition or an outer one holds, the thread's calls into kernels end with AbandonedError."""
    outer = abandoning_condition()
    _THREAD_STATE.is_abandoned = lambda: condition() or outer()
    try:
        yield
    finally:
        _THREAD_STATE.is_abandoned = outer


def abandoning_condition() -> Callable[[], bool]:
    """This thread's, to be handed to the threads that play for it."""
    return getattr(_THREAD_STATE, "is_abandoned", _never)


def _never() -> bool:
    return False


class Watch:
    """Entered around each call into a kernel. `seconds` is its patience, or None to wait for ever."""

    def __init__(self, lines: Lines, seconds: float | None, is_compiled: bool) -> None:
        self.lines, self.seconds, self.is_compiled = lines, seconds, is_compiled

    def __enter__(self) -> None:
        self.ticks, self.idle_seconds = 0, 0.0
        self.has_moved = self.has_listened = False
        self.stop: type[Exception] | None = None
        self.line: SourceLine | None = None
        self.is_abandoned = abandoning_condition()
        # The watchdog sees only the calls that last, so short ones are stopped here.
        if self.is_abandoned():
            raise AbandonedError
        _CALLS[threading.get_ident()] = self
        if _watchdog is None or not _watchdog.is_alive():
            _start_watchdog()

    def __exit__(self, _kind: Any, error: BaseException | None, _traceback: Any) -> None:
        with _LOCK:
            _CALLS.pop(threading.get_ident(), None)
            if self.stop and not self.is_compiled:
                # The exception may still be on its way, and must not land in other code.
                _throw(threading.get_ident(), None)
        if isinstance(error, NoProgressError):
            error.args = (
                f"No move was made in {self.seconds:g} seconds, so this is probably in a loop that never "
                "ends. If it only needs longer, set the variable EVENHAND_PATIENCE to more seconds.",
            )
        if error is not None and self.line:
            note_line(error, self.line)


def report_move() -> None:
    """What the poll after each move does in plain Python."""
    if watch := _CALLS.get(threading.get_ident()):
        watch.has_moved = True


def listen(message: bytes, a: int, b: int) -> None:
    """Called by compiled code, with `kind|function|line|subject`. An exception ends the kernel's call."""
    kind, function, rank, subject = message.decode().split("|", 3)
    watch = _CALLS.get(threading.get_ident()) or Watch({}, None, True)
    if kind in ("loop", "move"):
        _answer_poll(watch, has_moved=kind == "move")
        return
    if kind == "forgiven":
        watch.line = None
        return
    if kind == "numbered":
        subject_number, fault = divmod(a, NUMBERED_FAULTS)
        raise NumberedError(fault, subject_number, b)
    # The first line to be named is the innermost.
    if function in watch.lines and watch.line is None:
        watch.line = watch.lines[function][int(rank)]
    # "failed" only names the line of an exception that is on its way out already.
    if kind != "failed":
        raise CheckFailedError(Fault[kind], subject, a, b)


def _answer_poll(watch: Watch, has_moved: bool) -> None:
    watch.has_listened = True
    watch.has_moved |= has_moved
    overdue = [other for other in list(_CALLS.values()) if other.ticks > 1 and other.is_compiled]
    if all(other.has_listened for other in overdue):
        LOOP_FLAG.value = 0
    if all(other.has_moved for other in overdue):
        MOVE_FLAG.value = 0
    if watch.stop:
        raise watch.stop


def _start_watchdog() -> None:
    global _watchdog
    with _LOCK:
        if _watchdog is None or not _watchdog.is_alive():
            _watchdog = threading.Thread(target=_keep_watch, name="evenhand-watchdog", daemon=True)
            _watchdog.start()


def _keep_watch() -> None:
    while True:
        began, processor_began = time.monotonic(), time.process_time()
        time.sleep(PULSE_SECONDS)
        LOOP_FLAG.value = 0
        time.sleep(TICK_SECONDS)
        # A sleeping laptop, a debugger's prompt and a crowded machine use up no patience.
        worked = min(time.monotonic() - began, (time.process_time() - processor_began) / max(len(_CALLS), 1))
        with _LOCK:
            is_overdue = [_inspect(thread, watch, worked) for thread, watch in list(_CALLS.items())]
        LOOP_FLAG.value = MOVE_FLAG.value = any(is_overdue)


def _inspect(thread: int, watch: Watch, worked: float) -> bool:
    """Stop the call if need be. Returns whether it is compiled, and has run for a whole tick."""
    watch.ticks += 1
    watch.idle_seconds = 0.0 if watch.has_moved or watch.ticks == 1 else watch.idle_seconds + worked
    watch.has_moved = watch.has_listened = False
    if watch.is_abandoned():
        watch.stop = AbandonedError
    elif watch.seconds and watch.idle_seconds > watch.seconds:
        watch.stop = NoProgressError
    if watch.stop and not watch.is_compiled:
        _throw(thread, watch.stop)
    return watch.is_compiled and watch.ticks > 1


def _throw(thread: int, error: type[Exception] | None) -> None:
    """Raise the error in a thread that runs plain Python; None withdraws one."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), error and ctypes.py_object(error))
