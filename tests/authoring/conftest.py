import pytest


@pytest.fixture
def uncompiled(monkeypatch):
    """Most faults show in plain Python too, which spares a compilation for each."""
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
