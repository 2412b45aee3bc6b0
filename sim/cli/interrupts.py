"""Makes one Ctrl-C end the command soon, with status 130 and no traceback, whatever it is doing.

Usually KeyboardInterrupt unwinds the command, which stores what it has. But Python raises that only between
its own steps, and libraries swallow it or turn it into other errors. So a thread also hears of the signal,
and ends the process if it is still there after a moment. Every file is written whole, so nothing is lost.
"""

import _thread
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

INTERRUPTED = 130
GRACE_SECONDS = 1.3
_SHOW_CURSOR = "\x1b[?25h"

_interrupted = threading.Event()
_leaving = threading.RLock()


def was_interrupted() -> bool:
    return _interrupted.is_set()


@contextmanager
def ending_on_interrupt() -> Iterator[None]:
    # A shell starts a background job with Ctrl-C ignored, and that stands.
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.fileno())
    signal.signal(signal.SIGINT, _on_signal)
    sys.unraisablehook = _on_unraisable
    threading.Thread(target=_enforce, args=(receiver, sender), daemon=True).start()
    try:
        yield
    finally:
        if was_interrupted():
            leave([])


def leave(notes: Sequence[str]) -> NoReturn:
    """End at once, without waiting for other threads."""
    with _leaving:
        try:
            if sys.stderr.isatty():
                # A progress bar hides the cursor.
                print(_SHOW_CURSOR, file=sys.stderr, end="")
            lines = ("".join(filter(str.isprintable, note)) for note in notes)
            print("Interrupted.", *lines, sep="\n", file=sys.stderr, flush=True)
        finally:
            os._exit(INTERRUPTED)


def _on_signal(_number: int, _frame: Any) -> NoReturn:
    _interrupted.set()
    raise KeyboardInterrupt


def _on_unraisable(unraisable: Any) -> None:
    """An interrupt that lands in a finaliser or a callback is lost, so it is sent again."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        threading.Timer(0.02, _thread.interrupt_main).start()
    elif not was_interrupted():
        sys.__unraisablehook__(unraisable)


def _enforce(receiver: socket.socket, _sender: socket.socket) -> None:
    """Holding the sender keeps it open."""
    with suppress(OSError):
        while True:
            # A debugger takes Ctrl-C for itself, to stop at its prompt.
            if signal.SIGINT in receiver.recv(64) and signal.getsignal(signal.SIGINT) is _on_signal:
                _interrupted.set()
                time.sleep(GRACE_SECONDS)
                leave(
                    ["If a run had begun, its finished games are kept, and `evenhand resume` continues it."]
                )
