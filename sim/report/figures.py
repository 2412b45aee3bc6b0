"""Figures that several reports share."""

from collections.abc import Sequence
from statistics import fmean

from sim.analysis.estimates import Estimate
from sim.analysis.histograms import Bin, Histogram
from sim.report import words
from sim.report.endings import has_ties, ties_clause
from sim.report.page import Bars, Block, Curves, Figure, Grid, HeatMap, Intervals
from sim.report.terms import Term, result_term
from sim.report.wording import wording_of
from sim.results.charts import AveragesData, ChartData, DistributionData, Profile, WinChanceData
from sim.results.variant_summary import VariantSummary
from sim.results.yardsticks import Yardstick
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
    scale: float = 100,
) -> Figure:
    numbers = Grid(["", axis], [[label, words.figure(estimate, scale)] for label, estimate in rows])
    return Figure(title, Intervals(rows, axis, scale, marks, highlighted), numbers, note)


def results_figure(summary: VariantSummary, among: str) -> Figure:
    """What each of the seats, the teams or the roles gets."""
    gap, results, term = summary.gaps[among], summary.results(among), result_term(summary.scoring)
    names = {name: words.capital(words.member_name(summary, among, name)) for name in results}
    labels = names if among == "seats" else {name: name for name in results}
    if among == "seats" and not summary.same_players:
        labels = {
            str(s.seat): f"{names[str(s.seat)]}: {words.person(s.agent, s.skill)}" for s in summary.seats
        }
    wording, who = wording_of(summary.scoring), words.who_played(summary)
    title = f"{names[gap.best]} {wording.does_best}, {term.value(results[gap.best])}, with {who}"
    if gap.estimate.low == 0:
        title = f"No {among[:-1]} is clearly ahead with {who}"
    rows = [(labels[name], result) for name, result in results.items()]
    note = wording.rotation_note if among == "roles" else ""
    return shares_figure(title, rows, term.axis, [even_mark(summary, among)], note, scale=term.scale)


def even_mark(summary: VariantSummary, among: str) -> tuple[float, str]:
    scoring, results = summary.scoring, summary.results(among)
    is_every_side = all(team.games == summary.games for team in summary.teams)
    if scoring.shares_out_one_win and is_every_side and (among == summary.sides or not scoring.teams):
        fair = 1 / scoring.side_count(summary.players)
        return fair, f"Fair share, {words.plain_percent(fair)}"
    return fmean(result.value for result in results.values()), "Their average"


def matchup_figures(summary: VariantSummary) -> list[Figure]:
    if not (summary.matchups and "roles" in summary.gaps):
        return []
    wording, yardstick, table = wording_of(summary.scoring), Yardstick.of(summary), summary.matchups
    names = [role.name for role in summary.roles]
    cells = [(row, column, cell) for row, own in table.items() for column, cell in own.items()]
    sign = -1 if yardstick.unit.lowest_is_best else 1
    row, column, best = max(cells, key=lambda cell: sign * cell[2].value)
    term = Term(wording.matchup, yardstick.unit)
    title = wording.matchup_title.format(row=row, column=column, best=term.value(best))
    grid = [[table.get(row, {}).get(column) for column in names] for row in names]
    numbers = Grid(
        ["", *names], [[name, *map(term.cell, own)] for name, own in zip(names, grid, strict=True)], term.axis
    )
    note = wording.matchup_note + (wording.matchup_note_among_many if yardstick.sides > 2 else "")
    plot = HeatMap(grid, names, names, *wording.matchup_axes, term.axis, yardstick.even_matchup, term.scale)
    return [Figure(title, plot, numbers, note)]


def outcome_figures(summary: VariantSummary) -> list[Figure]:
    return [*(results_figure(summary, among) for among in summary.gaps), *matchup_figures(summary)]


def closeness_blocks(summary: VariantSummary, profile: Profile) -> list[Block]:
    """For seats that play together: how games are lost, and by how much."""
    closeness, together = profile.closeness, summary.together
    if not (closeness and together):
        return []
    blocks: list[Block] = []
    if len(together.losses) > 1:
        commonest, share = next(iter(together.losses.items()))
        title = f"{words.percent(share)} of the lost games end as “{commonest}”"
        blocks.append(shares_figure(title, list(together.losses.items()), "Share of the lost games (%)"))
    if closeness.scores and together.score.low < together.score.high:
        wording = wording_of(summary.scoring)
        blocks.append(
            histogram_figure(wording.scores_title, closeness.scores, closeness.score_unit, wording.scores_of)
        )
    won, lost = (
        {column.name: mean for column, mean in own} for own in (closeness.when_won, closeness.when_lost)
    )
    columns = {column.name: column for column, _ in (*closeness.when_won, *closeness.when_lost)}
    rows = [
        [name, *(_column_value(column, own.get(name)) for own in (won, lost)), column.about]
        for name, column in columns.items()
    ]
    header = ["Column", "In games won", "In games lost", "Meaning"]
    return blocks + ([Grid(header, rows, "At the end, on average")] if rows else [])


def _column_value(column: ColumnRecord, mean: Estimate | None) -> str:
    return "" if mean is None else words.percent(mean) if column.type == "bool" else words.figure(mean)


def endings_figure(summary: VariantSummary) -> Figure:
    commonest, share = next(iter(summary.endings.items()))
    rows = list(({**summary.endings} | {"stalled": summary.stalls}).items())
    title = f"{words.percent(share)} of games end as “{commonest}”"
    note = f"{words.capital(ties_clause(summary))}." if has_ties(summary) else ""
    return shares_figure(title, rows, "Share of games (%)", note=note)


def histogram_figure(subject: str, histogram: Histogram, unit: str, games: str = "games") -> Figure:
    def span(bin: Bin) -> str:
        if not histogram.is_whole:
            return f"{bin.start:g} to under {bin.stop:g}"
        return f"{bin.start:g}" if bin.stop - bin.start == 1 else f"{bin.start:g} to {bin.stop - 1:g}"

    title = f"{subject}: {words.amount(histogram.mean, unit)} on average" if histogram.mean else subject
    if len(histogram.bins) == 1 and histogram.is_whole:
        title = f"{subject}: {span(histogram.bins[0])} {unit} in every game played"
    numbers = Grid(
        [unit, f"Share of {games}"], [[span(bin), words.percent(bin.share)] for bin in histogram.bins]
    )
    return Figure(title, Bars(histogram, f"{subject} ({unit})", f"Share of {games} (%)"), numbers)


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
    title = f"{chart.title}: most is {name}, {words.amount(most, chart.unit)} a game"
    return shares_figure(title, rows, axis, scale=1)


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
    numbers = [[name, f"{x:g}", f"{games:,}", words.percent(share)] for name, x, games, share in rows]
    return Figure(
        f"{chart.title}: {name.lower()} wins {' and '.join(ends)}",
        Curves(
            dict(series),
            words.capital(chart.unit),
            "Win share (%)",
            [(data.fair_share, "Fair share")] if data.fair_share else [],
        ),
        Grid(["", f"{chart.unit}, from", "Games", "Win share"], numbers),
        "Values seen in too few games to draw are in the table." if len(drawn) < len(rows) else "",
    )
