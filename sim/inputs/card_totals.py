"""Finds the rows of a card list that add up or average the others, with or without a label."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from sim.inputs.card_cells import number_readings
from sim.inputs.card_rows import CardRows, is_bare, words_in
from sim.inputs.cells import error_at
from sim.inputs.quantities import surely_names_copies
from sim.inputs.spelling import fold
from sim.inputs.table_lines import Line
from sim.inputs.table_totals import is_labelled_total

_AVERAGE = re.compile("average|averages|avg|mean|media|moyenne|mittelwert|durchschnitt|promedio")
_TOTAL_OF = re.compile(r"(sub_?)?totals?_.+|.+_(sub_?)?totals?")
# Each row of totals is checked against the whole list, so their number bounds the work.
_MOST_TOTALS = 200
# A spreadsheet may show a fraction rounded to one decimal.
_ROUNDING = 0.051


def _label(line: Line) -> str:
    """Whether a row calls itself a "total" or an "average", or "may be" a total, like "Total War"."""
    if is_labelled_total(line):
        return "total"
    folded = fold(line.first_filled_cell[:200])
    return "average" if _AVERAGE.fullmatch(folded) else "may be" if _TOTAL_OF.fullmatch(folded) else ""


def skip_labelled_totals(rows: CardRows) -> None:
    labels = {line.number: label for line in rows.lines if (label := _label(line))}
    if not labels or len(labels) == len(rows.lines):
        return
    labelled = [line for line in rows.lines if line.number in labels]
    if len(labelled) > _MOST_TOTALS:
        raise error_at(rows.file, labelled[-1].number, f"a list may have {_MOST_TOTALS} rows of totals.")
    sections: list[list[Line]] = [[]]
    for line in rows.lines:
        if line.number in labels:
            sections.append([])
        elif not is_bare(line, rows.name_place):
            sections[-1].append(line)
    whole = _Sums([line for section in sections for line in section], rows.header)
    parts = [_Sums(section, rows.header) for section in sections]
    totals, unsure = [], []
    for index, line in enumerate(labelled):
        label, has_other_words = labels[line.number], len(words_in(line)) > 1
        if label == "may be":
            # One number of a card may well be a sum by chance, so all of them must be.
            adds_up = any(sums.share_in(line) == 1 for sums in (whole, parts[index]) if sums.rows > 1)
        else:
            scopes = (whole, parts[index], parts[index + 1])
            adds_up = any(sums.share_in(line, label == "average") for sums in scopes)
        has_numbers = any(map(number_readings, line.cells))
        if label == "total" and not has_other_words and has_numbers and not adds_up:
            raise error_at(
                rows.file,
                line.number,
                f"{line.first_filled_cell!r} looks like a row of totals, but adds up no column. "
                "Delete it, or give it another name if it is a card.",
            )
        is_grand_total = label == "total" and whole.rows > 1 and whole.share_in(line) == 1
        if is_grand_total or (not has_other_words and (adds_up or label == "total")):
            totals.append(line)
        elif label != "may be" or not has_other_words:
            unsure.append(line)
    rows.skip(totals, "totals", is_sure=True)
    if unsure:
        rows.doubts.append(f"Read as cards, though they may be totals: {rows.describe(unsure)}.")


def skip_unlabelled_totals(rows: CardRows, from_end: Sequence[Line]) -> None:
    """Rows of bare numbers at one end of a list whose cards have words are totals, if they add it up."""
    block = list(takewhile(lambda line: not words_in(line), from_end))
    if rows.name_place is not None:
        block = list(takewhile(lambda line: is_bare(line, rows.name_place), block))
    cards = [line for line in rows.lines if words_in(line)]
    if not block or len(block) > min(len(cards), _MOST_TOTALS):
        return
    block.sort()
    numbers = {line.number for line in block}
    others = [
        line for line in rows.lines if line.number not in numbers and not is_bare(line, rows.name_place)
    ]
    sums = _Sums(others, rows.header)
    totals = [line for line in block if sums.share_in(line) > 0.5]
    if totals:
        rows.skip(totals, "totals", is_sure=rows.name_place is not None)
        rows.skip([line for line in block if line not in totals], "figures beside the totals", is_sure=False)
    elif rows.name_place is not None:
        raise error_at(
            rows.file,
            block[0].number,
            "the row has no name, and does not add up the others. Name it if it is a card, or delete it.",
            rows.name_place,
        )


def doubt_sums_at_the_ends(rows: CardRows) -> None:
    """Totals may go by any name. One number proves little, unless the row also lacks what the cards have."""
    lines = rows.lines
    if len(lines) <= 3:
        return
    for end, others in ((lines[0], lines[1:]), (lines[-1], lines[:-1])):
        numbers = sum(any(number_readings(cell).values()) for cell in end.cells)
        is_sparse = len(end.filled) < min(len(line.filled) for line in others)
        is_nameless = rows.name_place is not None and not end.cell(rows.name_place)
        if (numbers > 1 or is_sparse or is_nameless) and _Sums(others, rows.header).share_in(end) > 0.5:
            rows.doubts.append(f"Read as a card, though it adds up the others: {rows.describe([end])}.")


class _Figures(NamedTuple):
    sums: list[float]
    averages: list[float]


class _Sums:
    """The figures by which a spreadsheet may sum up each column of some rows."""

    def __init__(self, lines: Sequence[Line], header: Line) -> None:
        self.lines, self.rows = lines, len(lines)
        self._known: dict[tuple[int, str], _Figures] = {}
        self._copies = next((p for p, title in enumerate(header.cells) if surely_names_copies(title)), None)

    def share_in(self, line: Line, are_averages: bool = False) -> float:
        """The share of a row's numbers, other than zeros, that sum up their columns."""
        fits = []
        for place, cell in enumerate(line.cells):
            readings = number_readings(cell)
            if any(readings.values()):
                fits.append(any(self._sums_up(place, mark, n, are_averages) for mark, n in readings.items()))
        return sum(fits) / len(fits) if fits else 0

    def _sums_up(self, place: int, mark: str, number: float, is_an_average: bool) -> bool:
        figures = self._figures(place, mark)
        candidates = figures.averages if is_an_average else figures.sums
        tolerance = _ROUNDING if is_an_average or number % 1 else 1e-6
        return any(abs(figure - number) <= tolerance for figure in candidates)

    def _figures(self, place: int, mark: str) -> _Figures:
        """The column's sums and counts, and its averages: by row, and by copy."""
        if (place, mark) not in self._known:
            cells = [line.cell(place) for line in self.lines]
            numbers = [number_readings(cell).get(mark, 0) for cell in cells]
            weightings: list[list[float]] = [[1] * self.rows]
            if (copies := self._copies) is not None:
                weightings.append([number_readings(line.cell(copies)).get(mark, 1) for line in self.lines])
            sums, averages = [], []
            for weights in weightings:
                total = sum(number * weight for number, weight in zip(numbers, weights, strict=True))
                count = sum(weight for cell, weight in zip(cells, weights, strict=True) if cell)
                sums += [total] if any(numbers) else [count]
                averages += [total / among for among in (count, sum(weights)) if among]
            self._known[place, mark] = _Figures(sums, averages)
        return self._known[place, mark]
