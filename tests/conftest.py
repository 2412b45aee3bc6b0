import pytest


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing takes most of a small study's time, so the charts are planned but left undrawn."""
    monkeypatch.setattr("sim.report.charts.draw", lambda plot: b"")
