"""Every kind of chart with hundreds of series stays the size of a page, and names only a few."""

import re

import pytest

from sim.analysis.estimates import Estimate
from sim.analysis.histograms import Bin, Histogram
from sim.report import charts
from sim.report.page import Bars, Cloud, Curves, Dot, Intervals, Scatter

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


@pytest.mark.parametrize(("length", "has_negative_ticks"), [(0, False), (1, False), (-3, True)])
def test_a_lone_bar_brings_no_negative_ticks_of_its_own(length, has_negative_ticks):
    histogram = Histogram(None, [Bin(length, length + 1, Estimate(1, 0.99, 1))], is_whole=True)
    ticks = re.findall(r">([−-]?\d+)</text>", charts.draw(Bars(histogram, "Game length")).decode())
    assert str(length).replace("-", "−") in ticks
    assert any(tick[0] in "−-" for tick in ticks) == has_negative_ticks
