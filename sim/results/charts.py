"""The figures behind one variant's charts, the game's own among them."""

from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.results import profiles, queries
from sim.results.profiles import Histogram
from sim.runs.manifest import ChartRecord, ColumnRecord
from sim.runs.stored import StoredRun


@dataclass(frozen=True)
class DistributionData:
    chart: ChartRecord
    histogram: Histogram


@dataclass(frozen=True)
class AveragesData:
    chart: ChartRecord
    columns: list[ColumnRecord]
    means: list[tuple[ColumnRecord, Estimate]]


@dataclass(frozen=True)
class WinChanceData:
    chart: ChartRecord
    columns: list[ColumnRecord]
    # For each seat's column: a value or the start of its bin, the games there, and the seat's win share.
    curves: list[tuple[ColumnRecord, list[tuple[float, int, Estimate]]]]
    games: int
    players: int


ChartData = DistributionData | AveragesData | WinChanceData


@dataclass(frozen=True)
class Profile:
    length: Histogram | None
    length_unit: str
    charts: list[ChartData]
    # How often each of the game's own yes-or-no columns is yes.
    flags: list[tuple[ColumnRecord, Estimate]]


def read_profile(run: StoredRun, index: int) -> Profile:
    game = run.manifest.game
    flags = [c for c in run.manifest.columns if c.type == "bool" and not (c.seat or c.label)]
    return Profile(
        length=profiles.histogram(run, index, ["length"], is_whole=True),
        length_unit=game.length_unit,
        charts=[data for chart in game.charts if (data := _chart_data(run, index, chart))],
        flags=profiles.averages(run, index, flags),
    )


def _chart_data(run: StoredRun, index: int, chart: ChartRecord) -> ChartData | None:
    """None where the variant has nothing to draw."""
    if not (columns := profiles.columns_of(run, index, chart.columns)):
        return None
    if chart.kind == "Distribution":
        terms = [f"{queries.quoted(column.name)}::DOUBLE * {float(chart.scale)!r}" for column in columns]
        histogram = profiles.histogram(run, index, terms, columns[0].type != "double" and chart.scale == 1)
        return DistributionData(chart, histogram) if histogram else None
    if chart.kind == "Averages":
        means = profiles.averages(run, index, columns)
        return AveragesData(chart, columns, means) if means else None
    curves = [(c, curve) for c in columns if c.seat and (curve := profiles.win_chance(run, index, c))]
    players = run.manifest.variants[index].players
    return WinChanceData(chart, columns, curves, run.counts[index], players) if curves else None
