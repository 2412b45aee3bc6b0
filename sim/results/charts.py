"""The figures behind one variant's charts, the game's own among them."""

from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.analysis.histograms import Histogram
from sim.results import profiles, queries
from sim.results.curves import Progression, read_progression
from sim.results.measures import own_columns
from sim.results.yardsticks import Yardstick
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
    # None unless the sides share out one win.
    fair_share: float | None


ChartData = DistributionData | AveragesData | WinChanceData


@dataclass(frozen=True)
class Closeness:
    """How near seats that play together came to the other outcome."""

    # Of the yardstick's `scored_games`.
    scores: Histogram | None
    score_unit: str
    # The means of the game's own columns in the games that were won, and in those that were lost.
    when_won: list[tuple[ColumnRecord, Estimate]]
    when_lost: list[tuple[ColumnRecord, Estimate]]


@dataclass(frozen=True)
class Profile:
    length: Histogram | None
    length_unit: str
    charts: list[ChartData]
    # How often each of the game's own yes-or-no columns is yes.
    flags: list[tuple[ColumnRecord, Estimate]]
    closeness: Closeness | None
    progression: Progression | None
    score_unit: str


def read_profile(run: StoredRun, index: int) -> Profile:
    game = run.manifest.game
    flags = [c for c in run.manifest.columns if c.type == "bool" and not (c.seat or c.label)]
    return Profile(
        length=profiles.histogram(run, index, ["length"], is_whole=True),
        length_unit=game.length_unit,
        charts=[data for chart in game.charts if (data := _chart_data(run, index, chart))],
        flags=profiles.averages(run, index, flags),
        closeness=_closeness(run, index),
        progression=read_progression(run, index),
        score_unit=game.score_unit,
    )


def _closeness(run: StoredRun, index: int) -> Closeness | None:
    manifest = run.manifest
    if not (scored_games := Yardstick.of(manifest.variants[index]).scored_games):
        return None
    (score,) = profiles.side_scores(run, index)
    is_whole, unit = run.family("score")[0].type != "double", manifest.game.score_unit
    if scored_games == "all":
        return Closeness(profiles.histogram(run, index, [score], is_whole), unit, [], [])
    own = [column for column in manifest.columns if column.name in own_columns(manifest.columns)]
    columns = [column for column in own if (column.seat or 0) <= manifest.variants[index].players]
    when_won, when_lost = (profiles.averages(run, index, columns, f"win_1 = {won}") for won in (1, 0))
    return Closeness(
        profiles.histogram(run, index, [score], is_whole, "win_1 = 0"), unit, when_won, when_lost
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
    record = run.manifest.variants[index]
    fair_share = None if record.scoring.can_all_lose else 1 / record.scoring.side_count(record.players)
    return WinChanceData(chart, columns, curves, run.counts[index], fair_share) if curves else None
