"""What threads and clusters have in common: they are handed parts, and hand back their parquet."""

from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from sim.engine.variant import Variant
from sim.runs.manifest import Manifest, PartRecord
from sim.runs.parts import Job, PartFiles
from sim.runs.progress import Progress

Task = TypeVar("Task")
Played = Generator[tuple[PartRecord, PartFiles], None, None]


@dataclass(frozen=True)
class Work:
    job: Job
    manifest: Manifest
    # The user's files by their paths in the run folder.
    files: Mapping[str, bytes]
    # None where the parts are not to be stored.
    folder: Path | None = None


class Backend(Protocol):
    @property
    def workers(self) -> int: ...

    def accept(self, variants: Sequence[Variant]) -> None:
        """Refuse a game that cannot be played here."""

    def play(self, work: Work, parts: Sequence[PartRecord], progress: Progress) -> Played:
        """Each part with its parquet, in any order."""


def in_window(
    submit: Callable[[Task], Future[Any]],
    parts: Sequence[Task],
    backend: Backend,
    while_waiting: Callable[[], None] = lambda: None,
) -> Generator[tuple[Task, Any], None, None]:
    """Keep only a few parts under way for each worker, so that finished ones cannot pile up in memory."""
    waiting = iter(parts)
    under_way: dict[Future[Any], Task] = {}
    try:
        while True:
            room = max(0, 3 * backend.workers - len(under_way))
            under_way |= {submit(part): part for part in islice(waiting, room)}
            if not under_way:
                return
            # Windows delivers Ctrl-C only between waits.
            finished, _ = wait(under_way, timeout=0.5, return_when=FIRST_COMPLETED)
            if not finished:
                while_waiting()
            for future in finished:
                yield under_way.pop(future), future.result()
    finally:
        for future in under_way:
            future.cancel()
