"""Tells a card list's cards from the totals, headings and comments among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from sim.inputs.card_cells import is_dash, is_word, number_readings
from sim.inputs.cells import Unreadable, error_at, line_word
from sim.inputs.files import UserFile
from sim.inputs.quantities import surely_names_copies
from sim.inputs.spelling import fold
from sim.inputs.table_lines import Line
from sim.inputs.table_notes import listed
from sim.inputs.table_totals import is_labelled_total

_AVERAGE = re.compile("average|averages|avg|mean|media|moyenne|mittelwert|durchschnitt|promedio")
_TOTAL_OF = re.compile(r"(sub_?)?totals?_.+|.+_(sub_?)?totals?")
_MARKED_HEADING = re.compile(r"(#+ |//|--|==|\*\*|—).*|.*:")
# Each row of totals is checked against the whole list, so their number bounds the work.
_MOST_TOTALS = 200
_SAMPLE_ROWS = 200


@dataclass
class CardRows:
    """The rows that are cards, with sentences on the others."""

    file: UserFile
    header: Line
    name_place: int | None
    lines: list[Line]
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def describe(self, lines: Sequence[Line]) -> str:
        labels = [f"{line.number} ({_first_cell(line)[:40]!r})" for line in lines]
        return f"{line_word(self.file)}{'s' if len(lines) > 1 else ''} {listed(labels)}"

    def skip(self, lines: Sequence[Line], what: str, is_sure: bool) -> None:
        if lines:
            numbers = {line.number for line in lines}
            self.lines = [line for line in self.lines if line.number not in numbers]
            (self.remarks if is_sure else self.doubts).append(f"Skipped as {what}: {self.describe(lines)}.")


def sort_rows(file: UserFile, header: Line, body: Sequence[Line], name_place: int | None) -> CardRows:
    rows = CardRows(file, header, name_place, list(body))
    titles = _trimmed(header.cells)
    rows.skip([line for line in body if _trimmed(line.cells) == titles], "the header again", is_sure=True)
    numbers = {header.number, *(line.number for line in body)}
    beside = [line for line in rows.lines if not any(map(all, zip(line.cells, titles, strict=False)))]
    rows.skip(beside, "empty in every titled column", is_sure=False)
    rows.skip([line for line in rows.lines if _is_comment(line, header)], "comments", is_sure=True)
    rows.skip([line for line in rows.lines if _is_unfilled(line, name_place)], "not filled in", is_sure=False)
    _skip_units(rows)
    _skip_labelled_totals(rows)
    after_gaps = {number for number in numbers if number - 1 not in numbers}
    _skip_headings(rows, after_gaps)
    for end in (rows.lines, rows.lines[::-1]):
        _skip_unlabelled_totals(rows, end)
    _doubt_sums_at_the_ends(rows)
    _doubt_further_headers(rows, after_gaps)
    if hashed := [line for line in rows.lines if line.may_be_comment]:
        rows.doubts.append(f"Read as cards in spite of the '# ': {rows.describe(hashed)}.")
    return rows


def _trimmed(cells: Sequence[str]) -> list[str]:
    return list(cells[: max(place for place, cell in enumerate(cells) if cell) + 1])


def _first_cell(line: Line) -> str:
    return next(filter(None, line.cells))


def _filled(line: Line) -> list[int]:
    return [place for place, cell in enumerate(line.cells) if cell]


def _words_in(line: Line) -> list[str]:
    return [cell for cell in line.cells if is_word(cell) and not isinstance(cell, Unreadable)]


def _is_comment(line: Line, header: Line) -> bool:
    if not line.may_be_comment:
        return False
    is_sentence = ", ".join(line.cells) == line.text.strip() and ", " not in header.text
    is_short = len(line.cells) < len(header.cells) and len(_words_in(line)) == len(_filled(line))
    return len(_filled(line)) == 1 or is_sentence or is_short


def _is_unfilled(line: Line, name_place: int | None) -> bool:
    """Tick boxes and formulas are often copied down, far below the last card."""
    cells = {cell.casefold() for cell in line.cells if cell}
    return cells == {"false"} or (_is_bare(line, name_place) and cells <= {"false", "0"})


def _skip_units(rows: CardRows) -> None:
    """A nameless first row of signs, or of words over numbers, such as "$" and "grams"."""
    if len(rows.lines) < 2 or rows.name_place is None:
        return
    first, *others = rows.lines
    numeric = _places_of_numbers(others)
    if not first.cell(rows.name_place) and all(
        is_dash(first.cells[place]) or (place in numeric and is_word(first.cells[place]))
        for place in _filled(first)
    ):
        rows.skip([first], "units", is_sure=False)


def _places_of_numbers(lines: Sequence[Line]) -> set[int]:
    """The columns in which most of the filled cells of the first rows are numbers."""
    balance: Counter[int] = Counter()
    for line in lines[:_SAMPLE_ROWS]:
        balance.update({place: 1 if number_readings(line.cells[place]) else -1 for place in _filled(line)})
    return set(+balance)


def _doubt_further_headers(rows: CardRows, after_gaps: set[int]) -> None:
    """A row at the top, or after a gap, that has words in every column of numbers may start a table."""
    numeric = _places_of_numbers(rows.lines)
    starts = [line for line in rows.lines if line is rows.lines[0] or line.number in after_gaps]
    if numeric and (found := [line for line in starts if all(is_word(line.cell(p)) for p in numeric)]):
        rows.doubts.append(
            f"Read as cards, though they may be headers: {rows.describe(found)}. "
            "Give each table a file or a sheet of its own, and one header."
        )


def _doubt_sums_at_the_ends(rows: CardRows) -> None:
    """Totals may go by any name. One number proves little, unless the row also lacks what the cards have."""
    lines = rows.lines
    for end, others in ((lines[0], lines[1:]), (lines[-1], lines[:-1])) if len(lines) > 3 else ():
        numbers = sum(any(number_readings(cell).values()) for cell in end.cells)
        is_sparse = len(_filled(end)) < min(len(_filled(line)) for line in others)
        is_nameless = rows.name_place is not None and not end.cell(rows.name_place)
        if (numbers > 1 or is_sparse or is_nameless) and _Sums(others, rows.header).share_in(end) > 0.5:
            rows.doubts.append(f"Read as a card, though it adds up the others: {rows.describe([end])}.")


def _label(line: Line) -> str:
    """Whether a row calls itself a "total" or an "average", or "may be" a total, like "Total War"."""
    if is_labelled_total(line):
        return "total"
    folded = fold(_first_cell(line)[:200])
    return "average" if _AVERAGE.fullmatch(folded) else "may be" if _TOTAL_OF.fullmatch(folded) else ""


def _skip_labelled_totals(rows: CardRows) -> None:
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
        elif not _is_bare(line, rows.name_place):
            sections[-1].append(line)
    whole = _Sums([line for section in sections for line in section], rows.header)
    parts = [_Sums(section, rows.header) for section in sections]
    totals, unsure = [], []
    for index, line in enumerate(labelled):
        label, has_other_words = labels[line.number], len(_words_in(line)) > 1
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
                f"{_first_cell(line)!r} looks like a row of totals, but adds up no column. "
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


def _is_bare(line: Line, name_place: int | None) -> bool:
    """Whether a row lacks both words and the name that the list has a column for."""
    return name_place is not None and not line.cell(name_place) and not _words_in(line)


def _skip_unlabelled_totals(rows: CardRows, from_end: Sequence[Line]) -> None:
    """Rows of bare numbers at one end of a list whose cards have words are totals, if they add it up."""
    block = list(takewhile(lambda line: not _words_in(line), from_end))
    if rows.name_place is not None:
        block = list(takewhile(lambda line: _is_bare(line, rows.name_place), block))
    cards = [line for line in rows.lines if _words_in(line)]
    if not block or len(block) > min(len(cards), _MOST_TOTALS):
        return
    block.sort()
    numbers = {line.number for line in block}
    others = [
        line for line in rows.lines if line.number not in numbers and not _is_bare(line, rows.name_place)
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


class _Sums:
    """The figures by which a spreadsheet may sum up each column of some rows."""

    def __init__(self, lines: Sequence[Line], header: Line) -> None:
        self.lines, self.rows = lines, len(lines)
        self._known: dict[tuple[int, str], tuple[list[float], list[float]]] = {}
        self._copies = next((p for p, title in enumerate(header.cells) if surely_names_copies(title)), None)

    def share_in(self, line: Line, are_averages: bool = False) -> float:
        """The share of a row's numbers, other than zeros, that sum up their columns."""
        fits = []
        for place, cell in enumerate(line.cells):
            if any((readings := number_readings(cell)).values()):
                fits.append(
                    any(
                        abs(figure - number) <= (0.051 if are_averages or number % 1 else 1e-6)
                        for mark, number in readings.items()
                        for figure in self._figures(place, mark)[are_averages]
                    )
                )
        return sum(fits) / len(fits) if fits else 0

    def _figures(self, place: int, mark: str) -> tuple[list[float], list[float]]:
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
            self._known[place, mark] = sums, averages
        return self._known[place, mark]


def _skip_headings(rows: CardRows, after_gaps: set[int]) -> None:
    """A word alone in its row is a heading, or a card whose other cells are all blank."""
    titled = {place for place, title in enumerate(rows.header.cells) if title}
    lone = [line for line in rows.lines if len(_filled(line)) == 1 and _words_in(line)]
    full = [line for line in rows.lines if len(_filled(line)) > 1]
    if not lone or not full or len(titled) == 1:
        return
    uses = Counter(place for line in full for place in _filled(line))
    worded = {place for place in titled if any(is_word(line.cell(place)) for line in full)}
    always = {place for place in titled if uses[place] == len(full)}
    in_capitals = {place for place in worded if any(line.cell(place).isupper() for line in full)}
    headings, cards = [], []
    for line in lone:
        (place,), text = _filled(line), _first_cell(line)
        lacks = always - {place}
        lacks_copies = any(surely_names_copies(rows.header.cells[other]) for other in lacks)
        is_marked = _MARKED_HEADING.fullmatch(text) or (
            text.isupper() and len(text) > 3 and place not in in_capitals
        )
        is_misplaced = place != rows.name_place and (place not in worded or rows.name_place in lacks)
        # A heading has cards below it, so there are no more headings than cards.
        is_one_of_few = len(lone) <= len(full) + 1
        is_set_apart = line.number in after_gaps
        is_unlike_cards = lacks & worded or (lacks and is_set_apart) or (lacks_copies and len(lacks) > 1)
        if (rows.name_place is None or len(titled) == 2) and not is_set_apart:
            # A joker has only a suit or a rank, and in a list of two columns one blank is nothing odd.
            is_unlike_cards = False
        if is_marked or is_misplaced or (is_one_of_few and is_unlike_cards):
            headings.append(line)
        elif is_one_of_few and (is_set_apart or len(lacks) > 1):
            raise error_at(
                rows.file,
                line.number,
                f"{text!r:.80} is alone in its row, so it may be a card or a heading. If it is a card, fill "
                "in another cell, if only with 0. If it is a heading, end it with a colon.",
                place,
            )
        elif is_one_of_few:
            cards.append(line)
    rows.skip(headings, "headings or notes", is_sure=False)
    if cards:
        rows.doubts.append(f"Read as cards, though their other cells are blank: {rows.describe(cards)}.")
