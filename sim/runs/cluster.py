"""The backend that hands tasks to Dask's workers. `parcels.py` packs them, and is the workers' side."""

import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import Any

from sim.engine.variant import Variant
from sim.errors import InputError, missing_extra
from sim.loading.registry import is_restorable
from sim.runs import fingerprints
from sim.runs.backend import Answer, Answers, Task, in_window
from sim.runs.parcels import Parcel, call_remotely
from sim.runs.progress import Progress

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

    is_remote = True

    def __init__(self, distributed: Any, stack: ExitStack, size: int | None, scheduler: str | None) -> None:
        self._distributed, self._stack, self._size, self._scheduler = distributed, stack, size, scheduler

    @cached_property
    def worker_count(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def accept(self, variants: Sequence[Variant]) -> None:
        if not all(map(is_restorable, variants)):
            raise InputError(
                "Workers can be sent a file, but not a Game or an Agent object. Give the file's path."
            )

    def run(self, tasks: Iterable[Task[Answer]], progress: Progress) -> Answers[Answer]:
        listed = list(tasks)
        watch = _WorkerWatch(self._client, progress, sum(task.games for task in listed))
        calls = (partial(task.call, Progress()) for task in listed)
        with self._explaining_failure():
            for place, answer in in_window(self._submit, calls, self.worker_count, watch.check):
                watch.advance(listed[place].games)
                yield place, answer

    def run_in_other_processes(self, call: Callable[[], object]) -> None:
        def submit(address: str) -> Future[object]:
            return self._submit(call, workers=[address], allow_other_workers=True)

        addresses, watch = list(self._client.nthreads()), _WorkerWatch(self._client, Progress())
        with self._explaining_failure():
            list(in_window(submit, addresses, len(addresses), watch.check))

    def _submit(self, call: Callable[[], Answer], **placement: Any) -> Future[Answer]:
        # As one argument, they are not searched for keys and tasks of Dask's own.
        task = partial(call_remotely, Parcel.of(call), fingerprints.of_installation())
        with warnings.catch_warnings():
            # A learned player's weights are large, and must be sent all the same.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.get_executor(pure=False, **placement).submit(task)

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
                f"The cluster could not play ({type(error).__name__}: {error}). "
                "Check that it is still up, and that every worker has this version of Evenhand."
            ) from None

    @cached_property
    def _client(self) -> Any:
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
    """Ends the wait for a cluster that has no workers left, where Dask would hold the tasks for ever."""

    def __init__(self, client: Any, progress: Progress, games_left: int = 0) -> None:
        self._client, self._progress, self._games_left = client, progress, games_left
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
            self._progress.begin("Playing on", self._games_left or None)

    def _has_workers(self) -> bool:
        try:
            return self._client.status == "running" and bool(
                self._client.nthreads(callback_timeout=CONNECT_SECONDS)
            )
        except OSError:
            # The workers of a scheduler that does not answer are out of reach too.
            return False
