"""The threads that train and test a player."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from sim.engine.engine import Mode
from sim.engine.watchdog import abandoned_on
from sim.runs.compute import Compute, cores
from sim.runs.progress import Progress

Answer = TypeVar("Answer")
# With more, each would have too few games of a batch to be worth waking.
MOST_THREADS = 16


@dataclass(frozen=True)
class Crew:
    size: int
    mode: Mode
    progress: Progress
    _pool: ThreadPoolExecutor
    _abandoned: threading.Event

    def spread(self, work: Callable[[int], Answer], numbers: Iterable[int]) -> list[Answer]:
        def abandonable(number: int) -> Answer:
            with abandoned_on(self._abandoned):
                return work(number)

        return list(self._pool.map(abandonable, numbers))


@contextmanager
def crew_for(compute: Compute) -> Iterator[Crew]:
    """Training shares its weights in memory, so it stays on this machine even where games go to a cluster."""
    size, abandoned = min(compute.backend.workers, cores(), MOST_THREADS), threading.Event()
    pool = ThreadPoolExecutor(size)
    try:
        yield Crew(size, compute.mode, compute.progress, pool, abandoned)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
