"""Variants ranked by fairness, and their differences from the baseline."""

import math
from collections.abc import Sequence

from sim.experiments.purpose import Sweep
from sim.report import words
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout, Curves, Figure, Grid, HeatMap, Intervals, Section
from sim.results.summary import VariantSummary

MOST_SHOWN = 20
GAP_AXIS = "Best seat less worst (points)"


def lead(variants: Sequence[VariantSummary], margin: float, length_unit: str) -> list[Block]:
    shown, baseline = _leaders(variants), variants[0]
    blocks: list[Block] = [_headline(variants, shown[0], margin)]
    blocks.append(_ranking(shown, length_unit, "Ranked by the gap between the best and worst seats"))
    if compared := [variant for variant in shown if variant.versus_baseline]:
        blocks.append(_differences(compared, length_unit, f"Differences from “{baseline.name}”"))
    if len(shown) < len(variants):
        blocks.append(
            f"{len(variants) - len(shown):,} more variants are in the report and in `evenhand export`."
        )
    return blocks


def _headline(variants: Sequence[VariantSummary], fairest: VariantSummary, margin: float) -> Callout:
    stalling = words.stalling_sentence(variants)
    if fairest.mostly_stalls:
        why = "A stalled game is scored as it stood, so no variant can be called the fairest."
        return Callout("stalls", "undecided", stalling, why)
    ending = [variant for variant in variants if not variant.mostly_stalls]
    if not stalling:
        subject = f"The fairest of {words.counted(len(variants), 'variant')} is"
    elif len(ending) > 1:
        subject = f"{stalling} The fairest of the other {len(ending):,} is"
    else:
        subject = f"{stalling} That leaves"
    text = (
        f"{subject} “{fairest.name}”: with {words.who_played(fairest)}, the best and worst seats are "
        f"{words.points(fairest.gap)} apart, against a margin of {margin * 100:g}."
    )
    if change := fairest.versus_baseline:
        text += f" From “{variants[0].name}” that is a change of {words.points(change.gap, signed=True)}."
    rivals = sum(variant.gap.low <= fairest.gap.high for variant in ending) - 1
    detail = f"Its interval overlaps those of {words.counted(rivals, 'other variant')}." if rivals else ""
    if not all(variant.same_players for variant in variants):
        detail += " Where the players differ by seat, the gap measures them as well as the seats."
    return Callout(fairest.verdict, fairest.verdict, text, detail.strip())


def sections(
    variants: Sequence[VariantSummary], margin: float, length_unit: str, sweep: Sweep | None = None
) -> list[Section]:
    shown = _leaders(variants)
    fair = sum(variant.verdict == "fair" for variant in variants)
    title = f"Clearly within the margin: {fair:,} of {words.counted(len(variants), 'variant')}"
    gaps = [(v.name + (" (stalls)" if v.mostly_stalls else ""), v.gap) for v in shown]
    blocks: list[Block] = [
        "Intervals of gaps, and those of differences, are widened to hold for all variants together.",
        shares_figure(
            title, gaps, GAP_AXIS, [(margin, "Margin")], highlighted=[gaps[shown.index(variants[0])][0]]
        ),
        *(_sweep_figures(variants, sweep) if sweep else ()),
        *_difference_figures(shown, length_unit),
    ]
    if len(shown) < len(variants):
        ranked = sorted(variants, key=lambda variant: variant.rank)
        blocks.append(_ranking(ranked, length_unit, "All variants", folded=True))
        blocks.append(_differences(ranked, length_unit, "All differences", folded=True))
    return [Section("How the variants compare", blocks)]


def _leaders(variants: Sequence[VariantSummary]) -> list[VariantSummary]:
    """The fairest few, and the baseline wherever it ranks."""
    return sorted((v for v in variants if v.rank <= MOST_SHOWN or v is variants[0]), key=lambda v: v.rank)


def _ranking(variants: Sequence[VariantSummary], unit: str, caption: str, folded: bool = False) -> Grid:
    rows = [
        [
            str(v.rank),
            v.name,
            f"{v.games:,}",
            words.figure(v.gap, 100),
            words.seat_badge(v),
            f"{v.best.seat}: {words.percent(v.best.win_share)}",
            words.figure(v.length),
        ]
        for v in variants
    ]
    return Grid(
        ["Rank", "Variant", "Games", "Gap (points)", "Verdict", "Best seat", f"Length ({unit})"],
        rows,
        caption,
        folded,
    )


def _differences(variants: Sequence[VariantSummary], unit: str, caption: str, folded: bool = False) -> Grid:
    rows = [
        [
            variant.name if change.paired else f"{variant.name} (other deals: not paired)",
            *(words.figure(e, 100, signed=True) for e in (change.gap, change.first_seat)),
            words.figure(change.length, signed=True),
            *(words.figure(e, 100, signed=True) for e in (change.ties, change.stalls)),
        ]
        for variant in variants
        if (change := variant.versus_baseline)
    ]
    header = [
        "Variant",
        "Gap (points)",
        "Seat 1 (points)",
        f"Length ({unit})",
        "Ties (points)",
        "Stalls (points)",
    ]
    return Grid(header, rows, caption, folded)


def _difference_figures(variants: Sequence[VariantSummary], unit: str) -> list[Figure]:
    changes = [(variant.name, variant.versus_baseline) for variant in variants if variant.versus_baseline]
    if not changes:
        return []
    marks = [(0.0, "Baseline")]
    seats = [(name, change.first_seat) for name, change in changes]
    name, most = max(seats, key=lambda row: abs(row[1].value))
    title = f"“{name}” moves seat 1’s advantage most, by {words.points(most, signed=True)}"
    seat_figure = shares_figure(title, seats, "Change in seat 1’s advantage (points)", marks)
    lengths = [(name, change.length) for name, change in changes]
    name, most = max(lengths, key=lambda row: abs(row[1].value))
    axis = f"Change in length ({unit})"
    numbers = Grid(["", axis], [[label, words.figure(length, signed=True)] for label, length in lengths])
    title = f"“{name}” moves the length most, by {words.amount(most, unit, signed=True)}"
    return [seat_figure, Figure(title, Intervals(lengths, axis, 1, marks), numbers)]


def _sweep_figures(variants: Sequence[VariantSummary], sweep: Sweep) -> list[Figure]:
    by_name = {variant.name: variant for variant in variants}
    cells = [by_name.get(name) for name in sweep.cells]
    played = [cell for cell in cells if cell]
    axes = [(key, values) for key, values in sweep.axes if len(values) > 1]
    if not played or len(axes) not in (1, 2):
        return []
    fairest = min(played, key=lambda cell: cell.rank)
    title = f"The seats are closest at {fairest.name}: {words.points(fairest.gap)} apart"
    if fairest.mostly_stalls:
        title = "Most games stall at every value"
    elif any(cell.mostly_stalls for cell in played):
        title += ", leaving out the values at which most games stall"
    if len(axes) == 1:
        return [_curve(title, *axes[0], cells)]
    (row_key, rows), (column_key, columns) = axes
    gaps = [cell.gap if cell else None for cell in cells]
    grid = [gaps[start : start + len(columns)] for start in range(0, len(gaps), len(columns))]
    numbers = Grid(["Variant", GAP_AXIS], [[cell.name, words.figure(cell.gap, 100)] for cell in played])
    return [Figure(title, HeatMap(grid, rows, columns, row_key, column_key, GAP_AXIS), numbers)]


def _curve(title: str, key: str, values: list[str], cells: Sequence[VariantSummary | None]) -> Figure:
    try:
        places = [float(value) for value in values]
    except ValueError:
        places = [math.inf]
    is_numeric = all(map(math.isfinite, places))
    points = zip(places if is_numeric else range(len(values)), values, cells, strict=True)
    played = sorted(((x, value, cell) for x, value, cell in points if cell), key=lambda point: point[0])
    sizes = {cell.players for _, _, cell in played}
    series = {
        f"Seat {seat + 1}": [(x, cell.seats[seat].win_share) for x, _, cell in played if seat < cell.players]
        for seat in range(max(sizes))
    }
    marks = [(1 / max(sizes), "Fair share")] if len(sizes) == 1 else []
    rows = [
        [value, str(seat.seat), words.percent(seat.win_share)]
        for _, value, cell in played
        for seat in cell.seats
    ]
    plot = Curves(dict(series), key, "Win share (%)", marks, () if is_numeric else values)
    return Figure(title, plot, Grid([key, "Seat", "Win share"], rows))
