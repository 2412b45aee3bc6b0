"""Finds the rows of a table that add up, count or average the others, with or without a label."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import takewhile
from statistics import median
from typing import NamedTuple

from sim.inputs.cells import error_at
from sim.inputs.marks import says_no
from sim.inputs.numerals import readings_of
from sim.inputs.quantities import surely_names_copies
from sim.inputs.spelling import fold
from sim.inputs.table_lines import Line
from sim.inputs.tables import Table, words_in


class _Figure(Enum):
    """How a spreadsheet may sum up a column. For a column of marks, a sum is their count."""

    SUM = auto()
    # For a column of marks, it is the share of the rows that have one.
    AVERAGE = auto()
    COUNT = auto()
    MEDIAN = auto()
    LOWEST = auto()
    HIGHEST = auto()


_TOTAL = re.compile(
    r"(grand_|sub_?|deck_)?(total|totals|totais|totale|totaal|totalt|sum|soma|suma|somme|summe|gesamt|insgesamt"
    r"|gesamtsumme|zwischensumme|razem|celkem|toplam|osszesen|yhteensa|итого|всего|合計|合计|总计|σ)"
    r"(_geral|(_of|_de)?_(cards|cartas|cartes|copies))?"
)
_AVERAGE = re.compile("averages?|avg|mean|media|moyenne|mittelwert|durchschnitt|promedio")
# These may as well be names, like "Total War", "Count" and "Max".
_TOTAL_OF = re.compile(r"(sub_?)?totals?_.+|.+_(sub_?)?totals?")
_STATISTICS = {
    _Figure.AVERAGE: f"shares?|percent|%|{_AVERAGE.pattern}",
    _Figure.COUNT: "counts?|anzahl",
    _Figure.MEDIAN: "mediana?",
    _Figure.LOWEST: "min|minimum|lowest",
    _Figure.HIGHEST: "max|maximum|highest",
}
# Each row of totals is checked against the whole table, so their number bounds the work.
_MOST_TOTALS = 200
# A spreadsheet may show a fraction rounded to one decimal, and rounded shares add up a little wrongly.
_ROUNDING, _RELATIVE_ROUNDING = 0.051, 0.005
# A card seldom equals the sum of this many other cells by chance.
_CONVINCING_CELLS = 8


class _Label(NamedTuple):
    figure: _Figure
    may_be_a_name: bool

    @property
    def is_statistic(self) -> bool:
        return self.may_be_a_name and self.figure != _Figure.SUM


_LABELS = {
    _TOTAL: _Label(_Figure.SUM, may_be_a_name=False),
    _AVERAGE: _Label(_Figure.AVERAGE, may_be_a_name=False),
    _TOTAL_OF: _Label(_Figure.SUM, may_be_a_name=True),
    **{re.compile(f"({words})(_.+)?"): _Label(figure, True) for figure, words in _STATISTICS.items()},
}


def _label(line: Line) -> _Label | None:
    folded = fold(line.first_filled_cell[:200])
    return next((label for pattern, label in _LABELS.items() if pattern.fullmatch(folded)), None)


def skip_labelled_totals(table: Table) -> None:
    labels = {line.number: label for line in table.lines if (label := _label(line))}
    if sum(not label.is_statistic for label in labels.values()) > _MOST_TOTALS:
        raise error_at(table.file, max(labels), f"a table may have {_MOST_TOTALS} rows of totals.")
    _skip_statistics(table, labels)
    labels = {number: label for number, label in labels.items() if not label.is_statistic}
    if not labels or len(labels) == len(table.lines):
        return
    labelled = [line for line in table.lines if line.number in labels]
    sections: list[list[Line]] = [[]]
    for line in table.lines:
        if line.number in labels:
            sections.append([])
        elif not table.is_bare(line):
            sections[-1].append(line)
    rows = [line for section in sections for line in section]
    whole, parts = _Sums(rows, table.header), [_Sums(section, table.header) for section in sections]
    # A card whose name only looks like a label is among the rows that the totals add up.
    namesakes = [line for line in labelled if labels[line.number].may_be_a_name or len(words_in(line)) > 1]
    wholes = [whole, _Sums([*rows, *namesakes], table.header)]
    numbers = {line.number for line in rows}
    always = [place for place in table.header.filled if all(line.cell(place) for line in rows)]
    totals: list[Line] = []
    likely_totals: list[Line] = []
    unsure: list[Line] = []
    for index, line in enumerate(labelled):
        (figure, may_be_a_name), has_other_words = labels[line.number], len(words_in(line)) > 1
        neighbours = len({line.number - 1, line.number + 1} & numbers)
        is_like_a_row = all(map(line.cell, always)) and len(labelled) == 1
        if may_be_a_name:
            fits = any(sums.explain_all_of(line, [figure]) for sums in (whole, parts[index]))
            if not has_other_words:
                (likely_totals if fits else unsure).append(line)
            continue
        scopes = [*([whole] if has_other_words else wholes), *parts[index : index + 2]]
        is_total = figure == _Figure.SUM
        is_grand_total = is_total and whole.explain_all_of(line, [figure])
        blends_in = is_like_a_row and neighbours == 2 and "sub" not in line.first_filled_cell.casefold()
        if blends_in or (is_like_a_row and not is_total):
            fits = any(sums.explain_all_of(line, [figure, _Figure.SUM]) for sums in scopes)
        else:
            fits = any(sums.share_in(line, [figure]) for sums in scopes)
        if is_grand_total or (fits and (not has_other_words or (is_total and line is table.lines[-1]))):
            totals.append(line)
        elif not is_total or has_other_words or blends_in:
            unsure.append(line)
        elif not any(map(readings_of, line.cells)):
            totals.append(line)
        else:
            raise error_at(
                table.file,
                line.number,
                f"{line.first_filled_cell!r} looks like a row of totals, but adds up no column. "
                "Delete it, or give it another name if it is a real row.",
            )
    table.skip(totals, "totals", is_sure=True)
    table.skip(likely_totals, "totals", is_sure=False)
    table.doubt(unsure, "they may be totals")


def _skip_statistics(table: Table, labels: Mapping[int, _Label]) -> None:
    """The dearest card may be called Max, so such a row must also be unlike the others, or have a Min."""
    rows = [line for line in table.lines if line.number not in labels and not table.is_bare(line)]
    if len(rows) < 2 or not any(label.is_statistic for label in labels.values()):
        return
    sums = _Sums(rows, table.header)
    fitting = [
        line
        for line in table.lines
        if (label := labels.get(line.number)) and label.is_statistic and len(words_in(line)) == 1
        if not rows[0].number < line.number < rows[-1].number and sums.share_in(line, [label.figure]) == 1
    ]
    always = [place for place in table.header.filled if all(line.cell(place) for line in rows)]
    numbers = {table.header.number, *(line.number for line in table.lines)}
    figures = {labels[line.number].figure for line in fitting}
    if {_Figure.LOWEST, _Figure.HIGHEST} <= figures or any(
        line.number - 1 not in numbers or not all(map(line.cell, always)) or sums.unlike_places(line)
        for line in fitting
    ):
        table.skip(fitting, "statistics", is_sure=False)


def skip_unlabelled_totals(table: Table, from_end: Sequence[Line]) -> list[Line]:
    """Rows of bare numbers at one end of a table whose rows have words are totals, if they sum it up.

    It returns the nameless rows at that end that are none.
    """
    block = list(takewhile(lambda line: not words_in(line), from_end))
    if table.name_place is not None:
        block = list(takewhile(table.is_bare, block))
    if not block or len(block) > min(sum(bool(words_in(line)) for line in table.lines), _MOST_TOTALS):
        return []
    block.sort()
    numbers = {line.number for line in block}
    sums = _Sums([o for o in table.lines if o.number not in numbers and not table.is_bare(o)], table.header)
    totals = [line for line in block if sums.share_in(line) > 0.5 or _holds_averages(line, sums, table)]
    if table.name_place is not None and not totals:
        # Figures that no card could have are none, even if they sum up nothing, as targets do not.
        if any(len(sums.unlike_places(line)) < len(line.filled) for line in block):
            return block
    elif not totals:
        return []
    table.skip(totals, "totals", is_sure=table.name_place is not None)
    table.skip([line for line in block if line not in totals], "figures beside the totals", is_sure=False)
    return []


def _holds_averages(line: Line, sums: "_Sums", table: Table) -> bool:
    """A nameless card may well have one average cell, so more than that must speak for it."""
    share = sums.share_in(line, [_Figure.SUM, _Figure.AVERAGE])
    has_several = share == 1 and len(line.filled) > 1 and table.name_place is not None
    return has_several or (share > 0.5 and bool(sums.unlike_places(line)))


def check_sums_at_the_ends(table: Table) -> None:
    """Totals may go by any name. One number proves little, unless the row also lacks what the others have."""
    lines = table.lines
    if len(lines) <= 3:
        return
    for end, others in ((lines[0], lines[1:]), (lines[-1], lines[:-1])):
        places = [place for place, cell in enumerate(end.cells) if any(readings_of(cell).values())]
        is_sparse = len(end.filled) < min(len(line.filled) for line in others)
        is_nameless = table.name_place is not None and not end.cell(table.name_place)
        share = _Sums(others, table.header).share_in(end)
        added = (line.cell(place) for place in places for line in others)
        is_all_sums = share == 1 and len(places) > 1 and len(words_in(end)) < 2
        if is_all_sums and _count_above_zero(added) >= _CONVINCING_CELLS:
            table.skip([end], "totals", is_sure=False)
        elif share > 0.5 and (len(places) > 1 or is_sparse or is_nameless):
            table.doubt([end], "it adds up the others")


def _count_above_zero(cells: Iterable[str]) -> int:
    """It is 0 if any is negative, since a small sum then proves nothing."""
    numbers = [min(readings_of(cell).values(), default=0) for cell in cells]
    return 0 if min(numbers) < 0 else sum(number > 0 for number in numbers)


class _Sums:
    """The figures by which a spreadsheet may sum up each column of some rows."""

    def __init__(self, lines: Sequence[Line], header: Line) -> None:
        self.lines, self.rows = lines, len(lines)
        self._known: dict[tuple[int, str], dict[_Figure, list[float]]] = {}
        self._copies = next((p for p, title in enumerate(header.cells) if surely_names_copies(title)), None)

    def share_in(self, line: Line, figures: Collection[_Figure] = (_Figure.SUM,)) -> float:
        """The share of a row's numbers, other than zeros, that sum up their columns."""
        fits = [
            self._fits(line, place, figures)
            for place, cell in enumerate(line.cells)
            if any(readings_of(cell).values())
        ]
        return sum(fits) / len(fits) if fits else 0

    def explain_all_of(self, line: Line, figures: Collection[_Figure]) -> bool:
        """One number of a card may well be such a figure by chance, so all must be, and of several rows."""
        if self.rows < 2 or self.share_in(line, figures) < 1:
            return False
        numbers = {place: readings_of(line.cells[place]) for place in line.filled}
        zeros = [place for place, readings in numbers.items() if readings and not any(readings.values())]
        # A spreadsheet sums a column of words to 0, so only a zero below numbers can speak against it.
        return all(
            self._fits(line, place, figures)
            for place in zeros
            if any(readings_of(row.cell(place)) for row in self.lines)
        )

    def unlike_places(self, line: Line) -> list[int]:
        """Where a row has a fraction in a column that has none, or a number in a column of marks."""

        def is_unlike(place: int) -> bool:
            cells = [other.cell(place) for other in self.lines]
            if not any(map(readings_of, cells)):
                return any(cells)
            return _is_fraction(line.cells[place]) and not any(map(_is_fraction, cells))

        return [place for place in line.filled if readings_of(line.cells[place]) and is_unlike(place)]

    def _fits(self, line: Line, place: int, figures: Collection[_Figure]) -> bool:
        cell = line.cells[place]
        return any(
            self._sums_up(place, cell, mark, figure) for mark in readings_of(cell) for figure in figures
        )

    def _sums_up(self, place: int, cell: str, mark: str, figure: _Figure) -> bool:
        number = readings_of(cell)[mark]
        for candidate in self._figures(place, mark)[figure]:
            is_rounded = figure == _Figure.AVERAGE or number % 1 or candidate % 1
            tolerance = max(_ROUNDING, _RELATIVE_ROUNDING * abs(number)) if is_rounded else 0
            if abs(candidate - number) <= (_RELATIVE_ROUNDING + 1e-9 if cell.endswith("%") else tolerance):
                return True
        return False

    def _figures(self, place: int, mark: str) -> dict[_Figure, list[float]]:
        """Sums and averages are both by row and by copy."""
        if (place, mark) in self._known:
            return self._known[place, mark]
        cells = [line.cell(place) for line in self.lines]
        numbers = [readings_of(cell)[mark] for cell in cells if mark in readings_of(cell)]
        has_numbers = any(numbers)
        values = [readings_of(c).get(mark, 0) if has_numbers else bool(c) and not says_no(c) for c in cells]
        weightings: list[list[float]] = [[1] * self.rows]
        if (copies := self._copies) is not None and copies != place:
            weightings.append([readings_of(line.cell(copies)).get(mark, 1) for line in self.lines])
        figures: dict[_Figure, list[float]] = {figure: [] for figure in _Figure}
        for weights in weightings:
            total = sum(value * weight for value, weight in zip(values, weights, strict=True))
            filled = sum(weight for cell, weight in zip(cells, weights, strict=True) if cell)
            figures[_Figure.SUM] += [total] if has_numbers else [total, filled]
            figures[_Figure.AVERAGE] += [total / among for among in (filled, sum(weights)) if among]
            figures[_Figure.COUNT] += [
                filled,
                sum(weight for value, weight in zip(values, weights, strict=True) if value),
            ]
        if numbers:
            figures |= {
                _Figure.LOWEST: [min(numbers)],
                _Figure.HIGHEST: [max(numbers)],
                _Figure.MEDIAN: [median(numbers)],
            }
        else:
            figures[_Figure.AVERAGE] += [100 * share for share in figures[_Figure.AVERAGE]]
        self._known[place, mark] = figures
        return figures


def _is_fraction(cell: str) -> bool:
    return any(number % 1 for number in readings_of(cell).values())
