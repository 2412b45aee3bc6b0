"""The threads, and any cluster, that train and test players."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from sim.engine.engine import Mode
from sim.engine.watchdog import abandoned_when
from sim.model.game import Game
from sim.runs.cluster import Cluster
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
    cluster: Cluster | None = None

    @property
    def reach(self) -> int:
        """How many calls `spread_far` makes at once."""
        return self.cluster.workers if self.cluster else self.size

    def spread_far(self, work: Callable[[int], Answer], numbers: Sequence[int], game: Game) -> list[Answer]:
        """On the cluster if there is one, so `work` must change nothing, and hold no other game."""
        return self.cluster.spread(work, numbers, game) if self.cluster else self.spread(work, numbers)

    def spread(self, work: Callable[[int], Answer], numbers: Iterable[int]) -> list[Answer]:
        def abandonable(number: int) -> Answer:
            with abandoned_when(self._abandoned.is_set):
                return work(number)

        return list(self._pool.map(abandonable, numbers))


@contextmanager
def crew_for(compute: Compute) -> Iterator[Crew]:
    """One training shares its weights in memory, so it is never split between a cluster's workers."""
    cluster = compute.backend if isinstance(compute.backend, Cluster) else None
    size, abandoned = min(compute.backend.workers, cores(), MOST_THREADS), threading.Event()
    pool = ThreadPoolExecutor(size)
    try:
        yield Crew(size, compute.mode, compute.progress, pool, abandoned, cluster)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
