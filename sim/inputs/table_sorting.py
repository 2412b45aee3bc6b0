"""Tells a table's rows from the totals, headings and comments among them."""

import re
from collections import Counter
from collections.abc import Sequence

from sim.inputs.cells import Unreadable, error_at
from sim.inputs.marks import is_dash, is_word, says_no
from sim.inputs.numerals import readings_of
from sim.inputs.quantities import surely_names_copies
from sim.inputs.spelling import fold
from sim.inputs.table_header import is_usual_title
from sim.inputs.table_lines import Line
from sim.inputs.table_totals import check_sums_at_the_ends, skip_labelled_totals, skip_unlabelled_totals
from sim.inputs.tables import SAMPLE_ROWS, Table, words_in

_MARKED_HEADING = re.compile(r"(#+ |//|--|==|\*\*|—).*|.*:")
# What Markdown draws under a header, and people between groups.
_RULED_CELL = re.compile(r"(:?[-=_]{2,}:?|:-:?|-:)?")


def sort_rows(table: Table, required: Sequence[int]) -> None:
    """Leave only the rows that count. `required` has the places of the columns that the game demands."""
    header = table.header
    ruled = [line for line in table.lines if all(map(_RULED_CELL.fullmatch, line.cells))]
    table.skip(ruled, "ruled lines", is_sure=True)
    numbers = {header.number, *(line.number for line in (*table.lines, *ruled[:1]))}
    after_gaps = {number for number in numbers if number - 1 not in numbers}
    table.skip([line for line in table.lines if _repeats(line, header)], "the header again", is_sure=True)
    beside = [line for line in table.lines if not any(map(header.cell, line.filled))]
    table.skip(beside, "empty in every titled column", is_sure=False)
    _skip_comments(table, required)
    table.skip([line for line in table.lines if _is_unfilled(line, table)], "not filled in", is_sure=False)
    _skip_units(table)
    skip_labelled_totals(table)
    _skip_headings(table, after_gaps, required)
    for step in (1, -1):
        # A game that names its columns refuses an empty cell itself, if it needs one.
        if (nameless := skip_unlabelled_totals(table, table.lines[::step])) and not required:
            raise error_at(
                table.file,
                nameless[0].number,
                "the row has no name, and does not add up the others. Name it if it is a card, or delete it.",
                table.name_place,
            )
    check_sums_at_the_ends(table)
    _check_further_headers(table, after_gaps)
    table.doubt([line for line in table.lines if line.may_be_comment], "they start with '# '")


def _repeats(line: Line, header: Line) -> bool:
    places = line.filled
    return places == header.filled and all(
        line.cells[place].casefold() == header.cells[place].casefold() for place in places
    )


def _skip_comments(table: Table, required: Sequence[int]) -> None:
    """A line that starts with "# " is a comment, unless it has the cells of a row."""
    plain = [line for line in (table.header, *table.lines) if not line.may_be_comment] or [table.header]
    least_width = min(len(line.cells) for line in plain)

    def is_comment(line: Line) -> bool:
        # A sentence has a space after each comma, which a row has only if the whole table is typed so.
        if len(line.cells) > 1 and ", ".join(line.cells) == line.text.strip():
            return ", " not in table.header.text or len(words_in(line)) == len(line.cells) != least_width
        if least_width <= len(line.cells) <= len(table.header.cells):
            return len(line.filled) == 1 and not _fills(line, required)
        return len(words_in(line)) == len(line.filled)

    table.skip([line for line in table.lines if line.may_be_comment and is_comment(line)], "comments", True)


def _fills(line: Line, required: Sequence[int]) -> bool:
    """Whether the game has said which cells a row needs, and the line has them."""
    return bool(required) and all(map(line.cell, required))


def _is_unfilled(line: Line, table: Table) -> bool:
    """Tick boxes and formulas are often copied down, far below the last row."""
    cells = [cell for cell in line.cells if cell]
    if len(table.header.filled) > 1 and all(cell.casefold() == "false" for cell in cells):
        return True
    has_no_name = table.name_place is not None and not line.cell(table.name_place)
    return has_no_name and all(isinstance(cell, Unreadable) or says_no(cell) for cell in cells)


def _skip_units(table: Table) -> None:
    """A nameless first row of signs, or of words over numbers, such as "$" and "grams"."""
    if len(table.lines) < 2 or table.name_place is None:
        return
    first, *others = table.lines
    numeric = _places_of_numbers(others)
    if not first.cell(table.name_place) and all(
        is_dash(first.cells[place]) or (place in numeric and is_word(first.cells[place]))
        for place in first.filled
    ):
        table.skip([first], "units", is_sure=False)


def _places_of_numbers(lines: Sequence[Line]) -> set[int]:
    """The columns in which most of the filled cells of the first rows are numbers."""
    balance: Counter[int] = Counter()
    for line in lines[:SAMPLE_ROWS]:
        balance.update({place: 1 if readings_of(line.cells[place]) else -1 for place in line.filled})
    return {place for place, lead in balance.items() if lead > 0}


def _check_further_headers(table: Table, after_gaps: set[int]) -> None:
    """A row at the top, or after a gap, that has words in every column of numbers may start a table."""
    advice = " Give each table a file or a sheet of its own, and one header."
    titles = {fold(title) for title in table.header.cells if title}
    numeric = _places_of_numbers(table.lines)
    worded = [line for line in table.lines if numeric and all(is_word(line.cell(p)) for p in numeric)]
    for line in worded + [line for line in table.lines if line.number in after_gaps]:
        cells = [line.cells[place] for place in line.filled]
        are_titles = [fold(cell) in titles or is_usual_title(cell) for cell in cells]
        if sum(are_titles) > max(1, len(cells) / 2) and all(map(is_word, cells)):
            raise error_at(table.file, line.number, f"this is a second header, with other columns.{advice}")
    starts = [line for line in worded if line is table.lines[0] or line.number in after_gaps]
    table.doubt(starts, "they may be headers", advice)


def _skip_headings(table: Table, after_gaps: set[int], required: Sequence[int]) -> None:
    """A word alone in its row is a heading, or a row whose other cells are all blank."""
    titled = set(table.header.filled)
    lone = [line for line in table.lines if len(line.filled) == 1 and words_in(line)]
    lone = [line for line in lone if not line.may_be_comment]
    full = [line for line in table.lines if len(line.filled) > 1]
    if not lone or not full or len(titled) == 1:
        return
    uses = Counter(place for line in full for place in line.filled)
    worded = {place for place in titled if any(is_word(line.cell(place)) for line in full)}
    always = {place for place in titled if uses[place] == len(full)}
    in_capitals = {place for place in worded if any(line.cell(place).isupper() for line in full)}
    headings, rows, divides_the_table = [], [], _are_placed_like_headings(lone, full)
    for line in lone:
        (place,), text = line.filled, line.first_filled_cell
        is_shouted = text.isupper() and len(text) > 3 and place not in in_capitals
        is_set_apart = line.number in after_gaps
        if _MARKED_HEADING.fullmatch(text) or (is_shouted and not _fills(line, required)):
            headings.append(line)
            continue
        if required:
            # The game has a default for the other cells, or else it refuses the row itself.
            continue
        lacks = always - {place}
        lacks_copies = any(surely_names_copies(table.header.cells[other]) for other in lacks)
        is_misplaced = place != table.name_place and (place not in worded or table.name_place in lacks)
        # A heading has rows below it, so there are no more headings than rows.
        is_one_of_few = len(lone) <= len(full) + 1
        is_unlike_rows = lacks & worded or (lacks and is_set_apart) or (lacks_copies and len(lacks) > 1)
        may_be_a_heading = divides_the_table or is_set_apart or len(lacks) > 1
        if (table.name_place is None or len(titled) == 2) and not is_set_apart:
            # A joker has only a suit or a rank, and in a list of two columns one blank is nothing odd.
            is_unlike_rows = False
        elif lacks and line.number < full[-1].number:
            may_be_a_heading = True
        if is_misplaced or (is_one_of_few and is_unlike_rows):
            headings.append(line)
        elif is_one_of_few and may_be_a_heading:
            raise error_at(
                table.file,
                line.number,
                f"{text!r:.80} is alone in its row, so it may be a card or a heading. If it is a card, fill "
                "in another cell, if only with 0. If it is a heading, end it with a colon.",
                place,
            )
        elif is_one_of_few:
            rows.append(line)
    table.skip(headings, "headings or notes", is_sure=False)
    table.doubt(rows, "their other cells are blank")


def _are_placed_like_headings(lone: Sequence[Line], full: Sequence[Line]) -> bool:
    """There are several, one of them at the top, and each has a full row right below it."""
    below = {line.number - 1 for line in full}
    return len(lone) > 1 and lone[0].number < full[0].number and all(line.number in below for line in lone)
