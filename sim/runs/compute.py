"""Where games are played: on threads, or on a cluster."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sim.authoring.leaks.search import refuse_leaks
from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.inputs.syntax import parse_count
from sim.runs.backend import Backend
from sim.runs.progress import Progress
from sim.runs.threads import ThisThread, Threads

MAX_WORKERS = 1_024


@dataclass(frozen=True)
class Compute:
    backend: Backend
    mode: Mode = Mode.DEFAULT
    progress: Progress = field(default_factory=Progress)

    @property
    def worker_count(self) -> int:
        """How many games are played at once. Asking connects to a cluster."""
        return self.backend.workers

    def prepare(self, variants: Sequence[Variant]) -> None:
        """The first step of any command that plays. It refuses a script that gives away what is hidden."""
        self.progress.begin(f"Preparing {variants[0].game.name} (a first run has to compile it)")
        refuse_leaks(variants, self.mode)


@contextmanager
def open_compute(
    threads: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    jit: bool = True,
    progress: Progress | None = None,
    unchecked: bool = False,
) -> Iterator[Compute]:
    if sum(option is not None for option in (threads, workers, scheduler)) > 1:
        raise InputError("Choose one of --threads, --workers and --scheduler.")
    mode = Mode.of(jit, unchecked)
    progress = progress or Progress()
    if workers is None and scheduler is None:
        usual = cores() if jit else 1
        count = usual if threads is None else parse_count(threads, "threads", 1, MAX_WORKERS)
        yield Compute(Threads(count) if jit or count > 1 else ThisThread(), mode, progress)
        return
    from sim.runs.cluster import open_cluster

    size = None if workers is None else parse_count(workers, "workers", 1, MAX_WORKERS)
    with open_cluster(size, scheduler) as backend:
        yield Compute(backend, mode, progress)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
