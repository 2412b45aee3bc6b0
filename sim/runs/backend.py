"""A backend is handed tasks, and hands back their answers. Threads are one, and `cluster.py` is another."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar

from sim.engine.faults import AbandonedError
from sim.engine.variant import Variant
from sim.engine.watchdog import abandoned_when, abandoning_condition
from sim.runs.progress import Progress

Answer = TypeVar("Answer")
Item = TypeVar("Item")
# Each answer comes with its task's place.
Answers = Generator[tuple[int, Answer], None, None]


@dataclass(frozen=True)
class Task(Generic[Answer]):
    """On a cluster the call gets a copy of all that it holds, so only its answer may matter."""

    call: Callable[[Progress], Answer]
    # What it will report to its progress in all, which a worker of a cluster cannot do as it plays.
    games: int = 0


class Backend(Protocol):
    @property
    def is_remote(self) -> bool:
        """Whether tasks run in other processes."""

    @property
    def worker_count(self) -> int: ...

    def accept(self, variants: Sequence[Variant]) -> None:
        """Refuse a game that cannot be played here."""

    def run(self, tasks: Iterable[Task[Answer]], progress: Progress) -> Answers[Answer]:
        """In any order. Where the calling thread's play is abandoned, so are the tasks."""

    def run_in_other_processes(self, call: Callable[[], object]) -> None:
        """Once in each, which is how they compile before a clock starts."""


class ThisThread:
    """For a debugger, which then stops in the thread that the user started."""

    is_remote = False
    worker_count = 1

    def accept(self, variants: Sequence[Variant]) -> None:
        """Any game can be played in this process."""

    def run(self, tasks: Iterable[Task[Answer]], progress: Progress) -> Answers[Answer]:
        return ((place, task.call(progress)) for place, task in enumerate(tasks))

    def run_in_other_processes(self, call: Callable[[], object]) -> None:
        """There are none."""


class Threads(ThisThread):
    def __init__(self, pool: ThreadPoolExecutor, count: int) -> None:
        self._pool, self.worker_count = pool, count

    def run(self, tasks: Iterable[Task[Answer]], progress: Progress) -> Answers[Answer]:
        is_abandoned, stopped, unfinished = abandoning_condition(), threading.Event(), set[Future[Answer]]()

        def call(task: Task[Answer]) -> Answer:
            with abandoned_when(is_abandoned), abandoned_when(stopped.is_set):
                return task.call(progress)

        def submit(task: Task[Answer]) -> Future[Answer]:
            unfinished.add(future := self._pool.submit(call, task))
            future.add_done_callback(unfinished.discard)
            return future

        try:
            yield from in_window(submit, tasks, self.worker_count)
        finally:
            stopped.set()
            wait(unfinished.copy())


def in_window(
    submit: Callable[[Item], Future[Any]],
    tasks: Iterable[Item],
    worker_count: int,
    while_waiting: Callable[[], None] = lambda: None,
) -> Answers[Any]:
    """Keep only a few tasks under way for each worker, so that their answers cannot pile up in memory."""
    waiting, is_abandoned = enumerate(tasks), abandoning_condition()
    under_way: dict[Future[Any], int] = {}
    try:
        while True:
            for place, task in islice(waiting, max(0, 3 * worker_count - len(under_way))):
                under_way[submit(task)] = place
            if not under_way:
                return
            # Windows delivers Ctrl-C only between waits.
            finished, _ = wait(under_way, timeout=0.5, return_when=FIRST_COMPLETED)
            for future in finished:
                yield under_way.pop(future), future.result()
            if under_way and is_abandoned():
                raise AbandonedError
            if not finished:
                while_waiting()
    finally:
        for future in under_way:
            future.cancel()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
