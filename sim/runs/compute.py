"""Where games are played: on threads, or on a cluster."""

import os
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol

from sim.core.engine import Mode
from sim.core.errors import InputError
from sim.core.game import Game
from sim.core.syntax import parse_count
from sim.runs.manifest import Manifest, PartRecord
from sim.runs.parts import Job, play_part
from sim.runs.progress import Progress

MAX_WORKERS = 1_024

Played = Generator[tuple[PartRecord, bytes], None, None]


@dataclass(frozen=True)
class Work:
    job: Job
    manifest: Manifest
    # The user's files by their paths in the run folder.
    files: Mapping[str, bytes]


class Backend(Protocol):
    @property
    def workers(self) -> int: ...

    def accept(self, game: Game) -> None:
        """Refuse a game that cannot be played here."""

    def play(self, work: Work, parts: Sequence[PartRecord], progress: Progress) -> Played:
        """Each part with its parquet, in any order."""


@dataclass(frozen=True)
class Compute:
    backend: Backend
    mode: Mode = Mode.FAST
    progress: Progress = field(default_factory=Progress)


@contextmanager
def open_compute(
    threads: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    jit: bool = True,
    progress: Progress | None = None,
) -> Iterator[Compute]:
    if sum(option is not None for option in (threads, workers, scheduler)) > 1:
        raise InputError("Choose one of --threads, --workers and --scheduler.")
    mode, progress = Mode.FAST if jit else Mode.PYTHON, progress or Progress()
    if workers is None and scheduler is None:
        count = (
            (cores() if jit else 1) if threads is None else parse_count(threads, "threads", 1, MAX_WORKERS)
        )
        yield Compute(Threads(count) if jit or count > 1 else ThisThread(), mode, progress)
        return
    from sim.runs.cluster import open_cluster

    size = None if workers is None else parse_count(workers, "workers", 1, MAX_WORKERS)
    with open_cluster(size, scheduler) as backend:
        yield Compute(backend, mode, progress)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ThisThread:
    """For a debugger, which then stops in the thread that the user started."""

    workers = 1

    def accept(self, game: Game) -> None:
        pass

    def play(self, work: Work, parts: Sequence[PartRecord], progress: Progress) -> Played:
        return ((part, play_part(work.job, part, progress.advance)) for part in parts)


class _AbandonedError(Exception):
    pass


@dataclass
class Threads:
    workers: int

    def accept(self, game: Game) -> None:
        pass

    def play(self, work: Work, parts: Sequence[PartRecord], progress: Progress) -> Played:
        abandoned = threading.Event()

        def on_games(count: int) -> None:
            if abandoned.is_set():
                raise _AbandonedError
            progress.advance(count)

        pool = ThreadPoolExecutor(self.workers)
        try:
            yield from in_window(lambda part: pool.submit(play_part, work.job, part, on_games), parts, self)
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)


def in_window(
    submit: Callable[[PartRecord], Future[Any]], parts: Sequence[PartRecord], backend: Backend
) -> Played:
    """Keep only a few parts under way for each worker, so that finished ones cannot pile up in memory."""
    waiting = iter(parts)
    under_way: dict[Future[Any], PartRecord] = {}
    try:
        while True:
            room = max(0, 3 * backend.workers - len(under_way))
            under_way |= {submit(part): part for part in islice(waiting, room)}
            if not under_way:
                return
            # Windows delivers Ctrl-C only between waits.
            finished, _ = wait(under_way, timeout=0.5, return_when=FIRST_COMPLETED)
            for future in finished:
                yield under_way.pop(future), future.result()
    finally:
        for future in under_way:
            future.cancel()
