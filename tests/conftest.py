import gc
import os

import pytest

# As in the command, the collector would otherwise keep scanning the objects of numba and SciPy.
gc.set_threshold(200_000)
# Each core has a worker already, which numpy's spinning threads would only hold up.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path_factory, monkeypatch):
    """Commands write below the working folder. It is not `tmp_path`, so that files there lie elsewhere."""
    monkeypatch.chdir(tmp_path_factory.mktemp("working"))


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing takes most of a small study's time, so the charts are planned but left undrawn."""
    monkeypatch.setattr("sim.report.charts.draw", lambda plot: b"")
