"""Figures that several reports share."""

from collections.abc import Sequence

from sim.analysis.estimates import Estimate
from sim.report import words
from sim.report.page import Bars, Curves, Figure, Grid, Intervals
from sim.results.charts import AveragesData, ChartData, DistributionData, Profile, WinChanceData
from sim.results.profiles import Bin, Histogram
from sim.results.summary import VariantSummary
from sim.runs.manifest import ColumnRecord

# A point known less closely than this is left to the table, since its bar would swamp the chart.
WIDEST_DRAWN = 0.1


def shares_figure(
    title: str,
    rows: Sequence[tuple[str, Estimate]],
    axis: str,
    marks: Sequence[tuple[float, str]] = (),
    note: str = "",
    highlighted: Sequence[str] = (),
) -> Figure:
    numbers = Grid(["", axis], [[label, words.figure(estimate, 100)] for label, estimate in rows])
    return Figure(title, Intervals(rows, axis, 100, marks, highlighted), numbers, note)


def seats_figure(summary: VariantSummary) -> Figure:
    fair, best = 1 / summary.players, summary.best
    rows = [
        (
            f"Seat {s.seat}" + ("" if summary.same_players else f": {words.person(s.agent, s.skill)}"),
            s.win_share,
        )
        for s in summary.seats
    ]
    title = f"Seat {best.seat} wins most, {words.percent(best.win_share)}, with {words.who_played(summary)}"
    if summary.gap.low == 0:
        title = f"No seat is clearly ahead with {words.who_played(summary)}"
    return shares_figure(title, rows, "Win share (%)", [(fair, f"Fair share, {words.plain_percent(fair)}")])


def endings_figure(summary: VariantSummary) -> Figure:
    commonest, share = next(iter(summary.endings.items()))
    rows = list(({**summary.endings} | {"stalled": summary.stalls}).items())
    title = f"{words.percent(share)} of games end as “{commonest}”"
    note = f"The win is shared in {words.percent(summary.ties)} of games."
    return shares_figure(title, rows, "Share of games (%)", note=note)


def histogram_figure(subject: str, histogram: Histogram, unit: str) -> Figure:
    def span(bin: Bin) -> str:
        if not histogram.is_whole:
            return f"{bin.start:g} to under {bin.stop:g}"
        return f"{bin.start:g}" if bin.stop - bin.start == 1 else f"{bin.start:g} to {bin.stop - 1:g}"

    title = f"{subject}: {words.amount(histogram.mean, unit)} on average" if histogram.mean else subject
    if len(histogram.bins) == 1 and histogram.is_whole:
        title = f"{subject}: {span(histogram.bins[0])} {unit} in every game played"
    numbers = Grid(
        [unit, "Share of games"], [[span(bin), words.percent(bin.share)] for bin in histogram.bins]
    )
    return Figure(title, Bars(histogram, f"{subject} ({unit})"), numbers)


def length_figures(profile: Profile) -> list[Figure]:
    return [histogram_figure("Game length", profile.length, profile.length_unit)] if profile.length else []


def game_figures(profile: Profile) -> list[Figure]:
    """The charts that the game declared."""

    def figure(data: ChartData) -> Figure:
        if isinstance(data, DistributionData):
            return histogram_figure(data.chart.title, data.histogram, data.chart.unit)
        return _averages(data) if isinstance(data, AveragesData) else _win_chance(data)

    return [figure(data) for data in profile.charts]


def _name(column: ColumnRecord, among: list[ColumnRecord]) -> str:
    is_alone = len({other.family for other in among}) == 1 and (column.label or column.seat)
    parts = [
        None if is_alone else column.family.replace("_", " "),
        column.label,
        column.seat and f"seat {column.seat}",
    ]
    return ", ".join(part for part in parts if part)


def _averages(data: AveragesData) -> Figure:
    chart, rows = data.chart, [(_name(column, data.columns), mean) for column, mean in data.means]
    name, most = max(rows, key=lambda row: row[1].value)
    axis = f"Mean a game ({chart.unit})"
    numbers = Grid(["", axis], [[label, words.figure(mean)] for label, mean in rows])
    title = f"{chart.title}: most is {name}, {words.amount(most, chart.unit)} a game"
    return Figure(title, Intervals(rows, axis, scale=1), numbers)


def _win_chance(data: WinChanceData) -> Figure:
    chart = data.chart
    found = {_name(column, data.columns).capitalize(): curve for column, curve in data.curves}
    rows = [(name, x, games, share) for name, curve in found.items() for x, games, share in curve]
    drawn = [row for row in rows if row[3].half_width <= WIDEST_DRAWN] or rows
    series = {name: [(x, share) for own, x, _, share in drawn if own == name] for name, *_ in drawn}
    name, curve = next(iter(series.items()))
    # The title quotes values that each hold a twentieth of the games, not the thin tails.
    common = [(x, share) for x, games, share in found[name] if games >= data.games / 20] or curve
    ends = dict.fromkeys(f"{words.percent(share)} at {x:g}" for x, share in (common[0], common[-1]))
    fair = 1 / data.players
    numbers = [[name, f"{x:g}", f"{games:,}", words.percent(share)] for name, x, games, share in rows]
    return Figure(
        f"{chart.title}: {name.lower()} wins {' and '.join(ends)}",
        Curves(
            dict(series), chart.unit[:1].upper() + chart.unit[1:], "Win share (%)", [(fair, "Fair share")]
        ),
        Grid(["", f"{chart.unit}, from", "Games", "Win share"], numbers),
        "Values seen in too few games to draw are in the table." if len(drawn) < len(rows) else "",
    )
