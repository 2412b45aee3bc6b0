"""The table of all cards, and their chart."""

from collections.abc import Sequence
from dataclasses import replace

from sim.analysis.estimates import ZERO, Estimate
from sim.report import words
from sim.report.cards import sentences
from sim.report.cards.prices import cost_title
from sim.report.page import Catalogue, Cell, Cloud, Dot, Figure, Grid, Intervals
from sim.studies.cards.findings import CardRow, CardStudy

VERDICTS = ("strong", "dead", "weak", "undecided", "fine")
MOST_LABELLED, MOST_CHARTS = 10, 6
BLANK = Cell("")


def catalogue(study: CardStudy, has_links: bool) -> Catalogue:
    """Without the columns that are blank for every card."""
    rows = [_cells(study, row, has_links) for row in study.cards]
    header = [name for name in rows[0] if any(row[name].text for row in rows)]
    menus = [name for name in ("Verdict", "Kind") if name in header]
    return Catalogue(header, [[row[name] for name in header] for row in rows], menus, "Remark")


def _cells(study: CardStudy, row: CardRow, has_links: bool) -> dict[str, Cell]:
    def measured(
        estimate: Estimate | None, scale: float = sentences.scale_of(study), signed: bool = False
    ) -> Cell:
        return Cell(words.figure(estimate, scale, signed=signed), estimate.value) if estimate else BLANK

    def share(estimate: Estimate | None) -> Cell:
        return Cell(sentences.share(estimate), estimate.value) if estimate else BLANK

    methods = {own.method for own in study.cards if own.method}
    met = {"choice": "Offered", "deal": "Dealt", "turn-up": "Turned up"}
    loss = measured(row.adapted_loss or row.barred_loss)
    usual = row.typical_worth
    return {
        "Card": Cell(row.name),
        "Verdict": Cell(row.verdict, VERDICTS.index(row.verdict), tone=sentences.TONES[row.verdict]),
        "Cost": BLANK if row.cost is None else Cell(f"{row.cost:g}", row.cost),
        "Fair cost": Cell(sentences.cost(row.fair_cost), row.fair_cost.value) if row.fair_cost else BLANK,
        "Worth": measured(row.worth, signed=True),
        "Fair line": BLANK if usual is None else Cell(sentences.signed(usual, study.unit), usual),
        "Loss if barred": replace(loss, text=f"{loss.text}, adapted") if row.adapted_loss else loss,
        "Swing": measured(row.swing, 1),
        "Fix": Cell(sentences.change(row.fix) if row.fix else ""),
        "Remark": Cell(". ".join(filter(None, [sentences.remark(row), sentences.for_weaker(row)]))),
        "Kind": Cell(f"option at “{row.decision}”" if row.sort == "option" else row.kind),
        " or ".join(met[own] for own in met if own in methods).capitalize() or "Met": share(row.met),
        "Taken" if "choice" in methods else "Played": share(row.taken),
        "Unanswered": share(row.unanswered),
        "Decides": share(row.decides),
        "Replay": Cell("watch", link=row.replay) if row.replay and has_links else BLANK,
    }


def figures(study: CardStudy) -> list[Figure]:
    """Worth against cost where cards have costs, and otherwise a chart for each sort of thing."""
    priced = [row for row in study.cards if row.worth and row.cost is not None]
    found = [_against_cost(study, priced)] if len({row.cost for row in priced}) > 1 else []
    drawn = {id(row) for row in priced} if found else set()
    sorts: dict[tuple[bool, str], list[CardRow]] = {}
    for row in study.cards:
        if (row.worth or row.swing) and id(row) not in drawn:
            sorts.setdefault((row.swing is not None, _sort_name(row)), []).append(row)
    ranked = sorted(sorts.items(), key=lambda own: len(own[1]))
    return found + [_ranking(study, sort, rows, is_swing) for (is_swing, sort), rows in ranked[:MOST_CHARTS]]


def _sort_name(row: CardRow) -> str:
    if row.sort == "option":
        return "named option"
    return row.kind if row.kind not in ("", row.sheet) and (row.sort == "group" or row.swing) else "card"


def _against_cost(study: CardStudy, rows: Sequence[CardRow]) -> Figure:
    flagged = [row for row in rows if row.is_a_problem]
    strong = [row for row in flagged if row.verdict == "strong"][: MOST_LABELLED // 2 + 1]
    labelled = [*strong, *(row for row in flagged if row.verdict != "strong")][:MOST_LABELLED]
    dots = [
        Dot(
            row.name,
            row.cost or 0,
            row.worth or ZERO,
            "big by design" if row.verdict == "fine" and row.reason in ("big", "staple") else row.verdict,
            row in labelled,
        )
        for row in rows
    ]
    title = "Worth against cost" + (f": {strong[0].name} stands out most" if strong else "")
    groups = ("strong", "dead", "weak", "big by design", "undecided", "fine")
    plot = Cloud(
        dots,
        groups,
        cost_title(study) or "Cost",
        sentences.worth_axis(study),
        sentences.scale_of(study),
        "fair line",
        _fair_lines(study, rows),
    )
    only_worst = "Only the worst cards are labelled. " if labelled else ""
    return Figure(title, plot, Grid([], []), f"{only_worst}The table below names every card.")


def _fair_lines(
    study: CardStudy, rows: Sequence[CardRow]
) -> list[tuple[tuple[float, float], tuple[float, float]]]:
    """A piece for each kind of card. A stored study that lacks the sheet's titles has no lines."""
    fields: dict[object, list[tuple[float, float]]] = {}
    for row in rows:
        if row.typical_worth is not None and study.titles:
            fields.setdefault((row.method, row.decision, row.kind), []).append(
                (row.cost or 0, row.typical_worth)
            )
    return [(min(points), max(points)) for points in fields.values()]


def _ranking(study: CardStudy, sort: str, rows: Sequence[CardRow], is_swing: bool) -> Figure:
    measured = sorted(
        ((row.name, row.swing or row.worth or ZERO) for row in rows), key=lambda own: -own[1].value
    )
    flagged = [row.name for row in rows if row.is_a_problem]
    if is_swing:
        plot = Intervals(measured, f"Swing ({study.score_unit})", 1, highlighted=flagged)
    else:
        plot = Intervals(
            measured, sentences.worth_axis(study), sentences.scale_of(study), [(0, "No effect")], flagged
        )
    note = "Flagged ones are orange squares." if flagged else ""
    return Figure(f"{'Swing' if is_swing else 'Worth'} by {sort}", plot, Grid([], []), note)
