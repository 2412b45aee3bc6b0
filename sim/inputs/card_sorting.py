"""Tells a card list's cards from the totals, headings and comments among them."""

import re
from collections import Counter
from collections.abc import Sequence

from sim.inputs.card_cells import is_dash, is_word, number_readings
from sim.inputs.card_rows import CardRows, is_bare, words_in
from sim.inputs.card_totals import doubt_sums_at_the_ends, skip_labelled_totals, skip_unlabelled_totals
from sim.inputs.cells import error_at
from sim.inputs.files import UserFile
from sim.inputs.quantities import surely_names_copies
from sim.inputs.table_lines import Line

_MARKED_HEADING = re.compile(r"(#+ |//|--|==|\*\*|—).*|.*:")
_SAMPLE_ROWS = 200


def sort_rows(file: UserFile, header: Line, body: Sequence[Line], name_place: int | None) -> CardRows:
    rows = CardRows(file, header, name_place, list(body))
    titles = _trimmed(header)
    rows.skip([line for line in body if _trimmed(line) == titles], "the header again", is_sure=True)
    numbers = {header.number, *(line.number for line in body)}
    beside = [line for line in rows.lines if not any(map(header.cell, line.filled))]
    rows.skip(beside, "empty in every titled column", is_sure=False)
    rows.skip([line for line in rows.lines if _is_comment(line, header)], "comments", is_sure=True)
    rows.skip([line for line in rows.lines if _is_unfilled(line, name_place)], "not filled in", is_sure=False)
    _skip_units(rows)
    skip_labelled_totals(rows)
    after_gaps = {number for number in numbers if number - 1 not in numbers}
    _skip_headings(rows, after_gaps)
    for end in (rows.lines, rows.lines[::-1]):
        skip_unlabelled_totals(rows, end)
    doubt_sums_at_the_ends(rows)
    _doubt_further_headers(rows, after_gaps)
    if hashed := [line for line in rows.lines if line.may_be_comment]:
        rows.doubts.append(f"Read as cards in spite of the '# ': {rows.describe(hashed)}.")
    return rows


def _trimmed(line: Line) -> list[str]:
    return line.cells[: line.filled[-1] + 1]


def _is_comment(line: Line, header: Line) -> bool:
    if not line.may_be_comment:
        return False
    is_sentence = ", ".join(line.cells) == line.text.strip() and ", " not in header.text
    is_short = len(line.cells) < len(header.cells) and len(words_in(line)) == len(line.filled)
    return len(line.filled) == 1 or is_sentence or is_short


def _is_unfilled(line: Line, name_place: int | None) -> bool:
    """Tick boxes and formulas are often copied down, far below the last card."""
    cells = {cell.casefold() for cell in line.cells if cell}
    return cells == {"false"} or (is_bare(line, name_place) and cells <= {"false", "0"})


def _skip_units(rows: CardRows) -> None:
    """A nameless first row of signs, or of words over numbers, such as "$" and "grams"."""
    if len(rows.lines) < 2 or rows.name_place is None:
        return
    first, *others = rows.lines
    numeric = _places_of_numbers(others)
    if not first.cell(rows.name_place) and all(
        is_dash(first.cells[place]) or (place in numeric and is_word(first.cells[place]))
        for place in first.filled
    ):
        rows.skip([first], "units", is_sure=False)


def _places_of_numbers(lines: Sequence[Line]) -> set[int]:
    """The columns in which most of the filled cells of the first rows are numbers."""
    balance: Counter[int] = Counter()
    for line in lines[:_SAMPLE_ROWS]:
        balance.update({place: 1 if number_readings(line.cells[place]) else -1 for place in line.filled})
    return {place for place, lead in balance.items() if lead > 0}


def _doubt_further_headers(rows: CardRows, after_gaps: set[int]) -> None:
    """A row at the top, or after a gap, that has words in every column of numbers may start a table."""
    numeric = _places_of_numbers(rows.lines)
    starts = [line for line in rows.lines if line is rows.lines[0] or line.number in after_gaps]
    if numeric and (found := [line for line in starts if all(is_word(line.cell(p)) for p in numeric)]):
        rows.doubts.append(
            f"Read as cards, though they may be headers: {rows.describe(found)}. "
            "Give each table a file or a sheet of its own, and one header."
        )


def _skip_headings(rows: CardRows, after_gaps: set[int]) -> None:
    """A word alone in its row is a heading, or a card whose other cells are all blank."""
    titled = set(rows.header.filled)
    lone = [line for line in rows.lines if len(line.filled) == 1 and words_in(line)]
    full = [line for line in rows.lines if len(line.filled) > 1]
    if not lone or not full or len(titled) == 1:
        return
    uses = Counter(place for line in full for place in line.filled)
    worded = {place for place in titled if any(is_word(line.cell(place)) for line in full)}
    always = {place for place in titled if uses[place] == len(full)}
    in_capitals = {place for place in worded if any(line.cell(place).isupper() for line in full)}
    headings, cards = [], []
    for line in lone:
        (place,), text = line.filled, line.first_filled_cell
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
