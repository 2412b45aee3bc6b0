"""Every kind of chart with hundreds of series stays the size of a page, and names only a few."""

import re

import pytest

from sim.analysis.estimates import Estimate
from sim.report import charts
from sim.report.page import Cloud, Curves, Dot, Intervals, Scatter

ROWS = [(f"card {n}", Estimate(n / 700, n / 700 - 0.01, n / 700 + 0.01)) for n in range(700)]
PLOTS = [
    Intervals(ROWS, "Share"),
    Curves({name: [(1, own), (2, own)] for name, own in ROWS}, "Copies", "Share"),
    Scatter([(name, own.shifted(1), own) for name, own in ROWS], "Time", "Share"),
    Cloud(
        [Dot(name, n % 9, own, "fine", n in (0, 699)) for n, (name, own) in enumerate(ROWS)],
        ["fine"],
        "x",
        "y",
    ),
]


@pytest.mark.parametrize("plot", PLOTS, ids=lambda plot: type(plot).__name__)
def test_only_the_extremes_are_named(plot):
    drawn = charts.draw(plot).decode()
    named = re.findall(r">card (\d+)</text>", drawn)
    assert {"0", "699"} <= set(named)
    assert len(named) <= 12
    assert float(re.search(r'height="([\d.]+)pt"', drawn)[1]) < 400
