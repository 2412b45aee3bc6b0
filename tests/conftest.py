import gc
import os

import pytest

# As in the command, the collector would otherwise keep scanning the objects of numba and SciPy.
gc.set_threshold(200_000)
# Each core has a worker already, which numpy's spinning threads would only hold up.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# With glibc, the workers then keep the memory that they free, since asking the system for it again is slow.
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(256 << 20))
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))


@pytest.fixture(autouse=True, scope="module")
def spare_the_collector():
    """What has been imported and compiled lives to the end, so the collector need not look at it again."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing takes most of a small study's time, so the charts are planned but left undrawn."""
    monkeypatch.setattr("sim.report.charts.draw", lambda plot: b"")
