"""A sweep of one value as curves, and of two as a heat map."""

import math
from collections.abc import Sequence

from sim.analysis.estimates import Estimate
from sim.experiments.aims import GAPS
from sim.experiments.purpose import Sweep
from sim.report import words
from sim.report.figures import even_mark
from sim.report.page import Curves, Figure, Grid, HeatMap
from sim.report.terms import Terms, result_term
from sim.results.variant_summary import VariantSummary


def sweep_figures(variants: Sequence[VariantSummary], sweep: Sweep, terms: Terms) -> list[Figure]:
    measure = terms.shown_measure
    by_name = {variant.name: variant for variant in variants if variant.measure(measure)}
    cells = [by_name.get(name) for name in sweep.cells]
    played = [cell for cell in cells if cell]
    axes = [(key, values) for key, values in sweep.axes if len(values) > 1]
    if not played or len(axes) not in (1, 2):
        return []
    title, term = _title(played, terms), terms.of(measure)
    if len(axes) == 1:
        return [_curves(title, *axes[0], cells, terms)]
    (row_key, rows), (column_key, columns) = axes
    estimates = [cell.measure(measure) if cell else None for cell in cells]
    grid = [estimates[start : start + len(columns)] for start in range(0, len(estimates), len(columns))]
    numbers = Grid(["Variant", term.axis], [[cell.name, term.cell(cell.measure(measure))] for cell in played])
    return [
        Figure(title, HeatMap(grid, rows, columns, row_key, column_key, term.axis, scale=term.scale), numbers)
    ]


def _title(played: Sequence[VariantSummary], terms: Terms) -> str:
    goal, best = terms.aims.goal, min(played, key=lambda cell: cell.rank)
    term, estimate = terms.of(terms.shown_measure), best.measure(terms.shown_measure)
    if best.is_barred_by_stalls(terms.aims):
        return "Too many games stall at every value"
    if not (goal and estimate) or best.broken_limits:
        return f"{words.capital(term.subject)} at each value"
    title = f"For the goal {goal}, {best.name} is best: {term.value(estimate)}"
    if goal.is_fairness:
        title = f"The {terms.among(goal.measure)} are closest at {best.name}: {term.value(estimate)} apart"
    if any(cell.is_barred_by_stalls(terms.aims) for cell in played):
        return f"{title}, leaving out the values at which too many games stall"
    return f"{title}, within the limits" if any(cell.broken_limits for cell in played) else title


def _curves(
    title: str, key: str, values: list[str], cells: Sequence[VariantSummary | None], terms: Terms
) -> Figure:
    """A gap is drawn as the results that it lies between."""
    try:
        places = [float(value) for value in values]
    except ValueError:
        places = [math.inf]
    is_numeric, measure = all(map(math.isfinite, places)), terms.shown_measure
    points = zip(places if is_numeric else range(len(values)), values, cells, strict=True)
    played = sorted(((x, value, cell) for x, value, cell in points if cell), key=lambda point: point[0])
    term, marks = terms.of(measure), terms.marks()
    if measure in GAPS:
        term, evens = (
            result_term(terms.scoring),
            {even_mark(cell, terms.among(measure)) for _, _, cell in played},
        )
        marks = list(evens) if len(evens) == 1 else []

    def drawn(cell: VariantSummary) -> dict[str, Estimate | None]:
        if measure not in GAPS:
            return {words.capital(term.name): cell.measure(measure)}
        among = terms.among(measure)
        prefix = "Seat " if among == "seats" else ""
        return {prefix + name: result for name, result in cell.results(among).items()}

    series: dict[str, list[tuple[float, Estimate]]] = {}
    rows = []
    for x, value, cell in played:
        for name, estimate in drawn(cell).items():
            if estimate:
                series.setdefault(name, []).append((x, estimate))
                rows.append([value, name, term.cell(estimate)])
    plot = Curves(dict(series), key, term.axis, marks, () if is_numeric else values, term.scale)
    return Figure(title, plot, Grid([key, "", term.axis], rows))
