"""Where games are played: on threads, or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from sim.authoring.scripts.leaks.search import refuse_leaks
from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.inputs.syntax import parse_count
from sim.runs.backend import Answer, Backend, Item, Task, ThisThread, Threads, cores
from sim.runs.progress import Progress
from sim.runs.timing import Timings

MAX_WORKERS = 1_024


@dataclass(frozen=True)
class Compute:
    backend: Backend
    # This process's own threads. They are the backend too, unless that is a cluster.
    threads: Backend
    timings: Timings
    progress: Progress = field(default_factory=Progress)
    # What the steps of a study have had compiled so far.
    compiled: set[object] = field(default_factory=set)

    @classmethod
    def on_this_thread(cls, mode: Mode) -> "Compute":
        return cls(ThisThread(), ThisThread(), Timings(mode))

    @property
    def mode(self) -> Mode:
        return self.timings.mode

    @property
    def worker_count(self) -> int:
        """How many games are played at once. Asking connects to a cluster."""
        count = self.backend.worker_count
        return count if self.backend.is_remote else min(count, cores())

    @property
    def here(self) -> "Compute":
        """For work that shares this process's memory."""
        return replace(self, backend=self.threads)

    def prepare(self, variants: Sequence[Variant]) -> None:
        """The first step of any command that plays. It refuses a script that gives away what is hidden."""
        self.backend.accept(variants)
        self.progress.begin(f"Preparing {variants[0].game.name} (a first run has to compile it)")
        refuse_leaks(variants, self.mode)

    def map(self, work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
        tasks = (Task(partial(_without_progress, work, item)) for item in items)
        with closing(self.backend.run(tasks, self.progress)) as answers:
            by_place = dict(answers)
        return [by_place[place] for place in range(len(by_place))]


def _without_progress(work: Callable[[Item], Answer], item: Item, progress: Progress) -> Answer:
    return work(item)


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
    size = None if workers is None else parse_count(workers, "workers", 1, MAX_WORKERS)
    usual = min(size or cores(), cores()) if jit else 1
    count = usual if threads is None else parse_count(threads, "threads", 1, MAX_WORKERS)
    with ThreadPoolExecutor(count) as pool:
        own = Threads(pool, count) if jit or count > 1 else ThisThread()
        compute = Compute(own, own, Timings(Mode.of(jit, unchecked)), progress or Progress())
        if workers is None and scheduler is None:
            yield compute
            return
        from sim.runs.cluster import open_cluster

        with open_cluster(size, scheduler) as cluster:
            yield replace(compute, backend=cluster)
