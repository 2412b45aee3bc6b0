"""Runs kernels on a stack that has room for their scratch arrays and their recursion.

Threads usually have that room on Linux and macOS. On Windows they have a quarter of it, or less, so there
each thread hands its calls to one that is started with enough.
"""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

from sim.engine.user_code import SourceLine
from sim.engine.watchdog import TICK_SECONDS, Watch, abandoned_when, abandoning_condition
from sim.errors import ExplainedError

MAX_SCRATCH_ITEMS = 750_000
MAX_RECURSION_BYTES = 1_000_000
# A function with more is never pasted into its callers, whose own frames would then hold its arrays too.
MOST_INLINED_ITEMS = 8_192
# With room for Python's own calls above the kernel.
_NEEDED_BYTES = 8 * MAX_SCRATCH_ITEMS + MAX_RECURSION_BYTES + 1_000_000
_STACK_BYTES = 16 * 2**20

_LOCK = threading.Lock()
_OWN = threading.local()


def check_scratch(items: int, line: SourceLine) -> None:
    """For the scratch arrays along one chain of calls."""
    if items > MAX_SCRATCH_ITEMS:
        message = (
            f"The scratch arrays in use here hold {items:,} items, and the most is {MAX_SCRATCH_ITEMS:,}. "
            "Make them smaller, or use a state field or an agent's tables."
        )
        raise ExplainedError(f"Cannot compile {line.saying(message)}")


def call_with_room(watch: Watch, call: Callable[[], int]) -> int:
    if not watch.is_compiled or _has_room():
        with watch:
            return call()
    is_abandoned, interrupted = abandoning_condition(), threading.Event()

    def watched_call() -> int:
        with abandoned_when(is_abandoned), abandoned_when(interrupted.is_set), watch:
            return call()

    result = _stand_in().submit(watched_call)
    try:
        # On Windows, Ctrl-C cannot interrupt a wait that has no limit.
        while not wait([result], TICK_SECONDS).done:
            pass
    except BaseException:
        interrupted.set()
        wait([result])
        raise
    return result.result()


def _has_room() -> bool:
    of_main, of_others = _usual_sizes()
    is_main = threading.current_thread() is threading.main_thread()
    return (of_main if is_main else of_others) >= _NEEDED_BYTES


@cache
def _usual_sizes() -> tuple[int, int]:
    """At least so many bytes has the stack of the main thread, and that of any other."""
    if sys.platform == "win32":
        return 0, 0
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_STACK)
    with _LOCK:
        # Asking for the size also resets it.
        threading.stack_size(chosen := threading.stack_size())
    # Where there is no limit, a new thread gets only 2 MB.
    return (_STACK_BYTES, chosen) if limit == resource.RLIM_INFINITY else (limit, chosen or limit)


def _stand_in() -> ThreadPoolExecutor:
    if not hasattr(_OWN, "pool"):
        _OWN.pool = ThreadPoolExecutor(1, "evenhand-kernel")
        with _LOCK:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                # A pool starts its thread with the first task.
                _OWN.pool.submit(int).result()
            finally:
                threading.stack_size(usual)
    return _OWN.pool
