"""Plays parts on the threads of this process."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from sim.engine.faults import AbandonedError
from sim.engine.variant import Variant
from sim.engine.watchdog import abandoned_when
from sim.runs.backend import Played, Work, in_window
from sim.runs.manifest import PartRecord
from sim.runs.parts import PartFiles, play_part
from sim.runs.progress import Progress


class ThisThread:
    """For a debugger, which then stops in the thread that the user started."""

    workers = 1

    def accept(self, variants: Sequence[Variant]) -> None:
        pass

    def play(self, work: Work, parts: Sequence[PartRecord], progress: Progress) -> Played:
        return ((part, play_part(work.job, part, progress.advance)) for part in parts)


@dataclass
class Threads:
    workers: int

    def accept(self, variants: Sequence[Variant]) -> None:
        pass

    def play(self, work: Work, parts: Sequence[PartRecord], progress: Progress) -> Played:
        abandoned = threading.Event()

        def on_games(count: int) -> None:
            if abandoned.is_set():
                raise AbandonedError
            progress.advance(count)

        def play(part: PartRecord) -> PartFiles:
            with abandoned_when(abandoned.is_set):
                return play_part(work.job, part, on_games)

        pool = ThreadPoolExecutor(self.workers)
        try:
            yield from in_window(lambda part: pool.submit(play, part), parts, self)
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
