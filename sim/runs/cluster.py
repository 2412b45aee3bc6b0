"""Hands parts, and the batches and trainings of studies, to Dask workers. `workers.py` is their side."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, partial
from typing import Any, TypeVar

from sim.engine.variant import Variant
from sim.errors import InputError, missing_extra
from sim.experiments.purpose import Purpose
from sim.loading.registry import is_restorable
from sim.model.game import Game
from sim.runs import fingerprints
from sim.runs.backend import Played, Work, in_window
from sim.runs.manifest import InputNotes, PartRecord
from sim.runs.parcels import Parcel
from sim.runs.parts import PartFiles
from sim.runs.progress import Progress
from sim.runs.staging import open_inbox
from sim.runs.workers import call_remotely, play_remotely

Answer = TypeVar("Answer")

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60
# A terminal sends Ctrl-C to our workers too, and each would print a traceback. We close them ourselves.
_IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"


@contextmanager
def open_cluster(workers: int | None, scheduler: str | None) -> Iterator["Cluster"]:
    try:
        import distributed
    except ImportError:
        raise missing_extra("cluster", "Playing on a cluster") from None
    with ExitStack() as stack:
        yield Cluster(distributed, stack, workers, scheduler)


class Cluster:
    """Connects when first needed, so that bad input is refused before any process starts."""

    def __init__(self, distributed: Any, stack: ExitStack, size: int | None, scheduler: str | None) -> None:
        self._distributed, self._stack, self._size, self._scheduler = distributed, stack, size, scheduler
        self._client: Any = None
        self._workers = 0

    @property
    def workers(self) -> int:
        if self._client is None:
            self._client = self._connect()
            self._workers = max(1, sum(self._client.nthreads().values()))
        return self._workers

    def accept(self, variants: Sequence[Variant]) -> None:
        if not all(map(is_restorable, variants)):
            raise InputError(
                "Workers can be sent a file, but not a Game or an Agent object. Give the file's path."
            )

    def play(self, work: Work, parts: Sequence[PartRecord], progress: Progress) -> Played:
        @cache
        def fingerprints_of(index: int) -> fingerprints.Fingerprints:
            return fingerprints.of_variant(work.job.variants[index])

        def submit(part: PartRecord) -> Future[PartFiles]:
            indexes = sorted({index for index, _, _ in part.segments})
            variants = [work.manifest.variants[index] for index in indexes]
            excerpt = work.manifest.model_copy(update={"variants": variants, "parts": [], "study": Purpose()})
            excerpt.input_notes = InputNotes()
            wanted = {index: fingerprints_of(index) for index in indexes}
            task = (excerpt.model_dump_json(), wanted, part.model_dump_json(), work.job.mode.value)
            return self._submit(play_remotely, *task, dict(work.files), inbox and str(inbox))

        watch = _WorkerWatch(self._client, progress, work.manifest.game.name, sum(p.rows for p in parts))
        with self._explaining_failure(), open_inbox(work.folder) if work.folder else nullcontext() as inbox:
            for part, content in in_window(submit, parts, self, watch.check):
                watch.advance(part.rows)
                yield part, content

    def spread(self, work: Callable[[int], Answer], numbers: Sequence[int], game: Game) -> list[Answer]:
        """Call a function for each number. It may hold variants of the game, but what it returns may not."""
        parcel, watch = Parcel.of(work, game), _WorkerWatch(self._client, Progress(), game.name, 0)
        with self._explaining_failure():
            answers = dict(
                in_window(partial(self._submit, call_remotely, parcel), numbers, self, watch.check)
            )
        return [answers[number] for number in numbers]

    def _submit(self, function: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        task = partial(function, *arguments, installation=fingerprints.of_installation())
        # As one argument, they are not searched for keys and tasks of Dask's own.
        with warnings.catch_warnings():
            # A learned player's weights are large, and must be sent all the same.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.get_executor(pure=False).submit(task)

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        # A worker with other code may not even be able to load its task, or to call it.
        except (self._distributed.KilledWorker, CancelledError, ImportError, TypeError, ValueError) as error:
            # Dask's executor fails to unpack a result that is lost just as it arrives.
            is_lost_result = "unpack" in str(error) and not isinstance(error, InputError)
            if isinstance(error, ValueError) and not is_lost_result:
                raise
            raise InputError(
                f"The cluster could not play a part ({type(error).__name__}: {error}). "
                "Check that it is still up, and that every worker has this version of Evenhand."
            ) from None

    def _connect(self) -> Any:
        address: Any = self._scheduler
        if address is None:
            address = self._stack.enter_context(
                self._distributed.LocalCluster(
                    n_workers=self._size,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    # With its dashboard off, a scheduler still serves HTTP, by default on every interface.
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
                    silence_logs=logging.CRITICAL,
                    preload=[_IGNORE_CTRL_C],
                )
            )
        try:
            client = self._distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self._stack.enter_context(client).wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot use the Dask scheduler at {address}: {error}. "
                "Start `dask scheduler` and a `dask worker`, each with --dashboard-address 127.0.0.1:0, "
                "and give an address like tcp://HOST:8786."
            ) from None
        return client


class _WorkerWatch:
    """Ends the wait for a cluster that has no workers left, where Dask would hold the parts for ever."""

    def __init__(self, client: Any, progress: Progress, game: str, games_left: int) -> None:
        self._client, self._progress, self._game, self._games_left = client, progress, game, games_left
        self._deadline: float | None = None

    def advance(self, games: int) -> None:
        self._carry_on()
        self._games_left -= games
        self._progress.advance(games)

    def check(self) -> None:
        if self._has_workers():
            self._carry_on()
        elif self._deadline is None:
            self._deadline = time.monotonic() + WORKER_WAIT_SECONDS
            self._progress.begin(f"The cluster has no workers left. Waiting {WORKER_WAIT_SECONDS} s for one")
        elif time.monotonic() >= self._deadline:
            raise InputError(
                f"The cluster lost all its workers, and none joined within {WORKER_WAIT_SECONDS} s. "
                "Start some again, or go on without the cluster."
            )

    def _carry_on(self) -> None:
        if self._deadline is not None:
            self._deadline = None
            self._progress.begin(f"Playing {self._game}", self._games_left)

    def _has_workers(self) -> bool:
        try:
            return self._client.status == "running" and bool(
                self._client.nthreads(callback_timeout=CONNECT_SECONDS)
            )
        except OSError:
            # The workers of a scheduler that does not answer are out of reach too.
            return False
