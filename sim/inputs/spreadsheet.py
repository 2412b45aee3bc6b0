"""The one reader of users' tables: workbooks, and CSV in all the forms that are saved and typed."""

import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from sim.errors import InputError
from sim.inputs.cells import error_at, line_word, untitled_column
from sim.inputs.files import UserFile
from sim.inputs.numerals import decimal_marks, readings_of
from sim.inputs.quantities import copies_column, surely_names_copies, taken_for_copies
from sim.inputs.spelling import fold
from sim.inputs.spilt_cells import find_spills, refuse_extra_cells
from sim.inputs.table_header import is_for_people, place_columns, refuse_mistaken_header
from sim.inputs.table_lines import Line, comments_among
from sim.inputs.table_notes import Copies, Reader, Reading, UnusedColumn, listed, remember
from sim.inputs.table_rows import Row
from sim.inputs.table_totals import ends_with_totals, is_labelled_total
from sim.inputs.tables import find_table
from sim.inputs.workbooks.opening import with_sheet

_MOST_COPIES = 10**9


def read_table(
    file: UserFile,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    *,
    sheet: str = "",
) -> list[Row]:
    """The rows below the header, of which there is at least one. `aliases` maps other headers to columns.

    A column called `count`, `copies` or the like is also found under the other usual names for it. Results
    say how many rows were read, and which of the file's columns were not used. `sheet` names a workbook's
    sheet, for a game that reads several tables from one file.
    """
    caller = sys._getframe(1)
    reader = Reader(Path(caller.f_code.co_filename), caller.f_lineno)
    return read_rows(file, required, optional, aliases or {}, reader, sheet)[0]


def read_rows(
    given: UserFile,
    required: Sequence[str],
    optional: Sequence[str],
    aliases: Mapping[str, str],
    reader: Reader,
    sheet: str = "",
) -> tuple[list[Row], Reading]:
    """The rows, and the account of them that is remembered for the results."""
    known = {fold(alias): column for alias, column in aliases.items()}
    known |= {fold(column): column for column in (*required, *optional)}
    found = find_table(with_sheet(given, sheet) if sheet else given, known, required)
    file, header, lines, separator = found.file, found.header, found.body, found.separator
    # Comments and totals would hide what kind of values a column holds.
    plain = [line for line in lines if not line.may_be_comment and not is_labelled_total(line)]
    places = place_columns(file, header, plain or lines, known)
    refuse_mistaken_header(file, header, plain or lines, places, known, required)

    comments = [line.number for line in comments_among(lines, header, [places[name] for name in required])]
    skipped = set(comments)
    lines = [line for line in lines if line.number not in skipped]
    if not lines:
        raise error_at(file, header.number, "there are no rows below the header.")
    if separator:
        refuse_extra_cells(file, header.cells, lines, separator)
    remarks, word = found.remarks, line_word(file).capitalize()
    if comments:
        remarks.append(f"{word}s skipped as comments: {listed(comments)}.")
    if ends_with_totals(file, lines):
        remarks.append(f"{word} {lines.pop().number} was skipped as a row of totals.")

    unused = _unused_columns(file, header, lines, places)
    doubts = _doubts(word, lines) | {doubt: doubt for doubt in found.doubts}
    reading = Reading(str(file), len(lines), unused, skipped=remarks, doubts=doubts)
    spills = find_spills(header, lines, places, reading) if separator == "," else {}
    table = {
        line.number: {
            column: line.cells[place] for column, place in places.items() if place < len(line.cells)
        }
        for line in lines
    }
    marks = decimal_marks([cell for cells in table.values() for cell in cells.values()], separator)
    rows = [
        Row(file, number, cells, marks, spills.get(number, {}), reading.defaults, places)
        for number, cells in table.items()
    ]
    if copies := copies_column(known):
        title = header.cells[places[copies]] if copies in places else None
        reading.copies = _count_copies(rows, copies, title)
        if title and fold(title) not in known and not surely_names_copies(title):
            reading.doubts["copies"] = taken_for_copies(title, copies)
    remember(reading, given, reader)
    return rows, reading


def _unused_columns(
    file: UserFile, header: Line, lines: Sequence[Line], places: Mapping[str, int]
) -> dict[str, UnusedColumn]:
    cells: dict[int, set[str]] = {}
    for line in lines:
        for place, cell in enumerate(line.cells):
            if cell:
                cells.setdefault(place, set()).add(cell)
    return {
        repr(title[:80]) if title else untitled_column(file, place): UnusedColumn(
            _are_numbers(cells.get(place, set())), is_for_people(title)
        )
        for place, title in enumerate(header.cells)
        if place not in places.values() and (title or place in cells)
    }


def _are_numbers(cells: Collection[str]) -> bool:
    return bool(cells) and all(map(readings_of, cells))


def _count_copies(rows: Sequence[Row], column: str, title: str | None) -> Copies | None:
    filled = [row for row in rows if row.has(column)]
    try:
        total = sum(row.whole(column, 0, _MOST_COPIES) for row in filled)
    except InputError:
        # It is for the game to refuse such a cell, or to make its own sense of it.
        return None
    return Copies(column, title, total, empty_cells=len(rows) - len(filled))


def _doubts(word: str, lines: Sequence[Line]) -> dict[str, str]:
    doubts = {}
    if hashed := [line.number for line in lines if line.may_be_comment]:
        doubts["comments"] = f"{word}s that start with '# ' but were read as rows: {listed(hashed)}."
    if totals := [line.number for line in lines if is_labelled_total(line)]:
        doubts["totals"] = f"{word}s that look like totals but were read as rows: {listed(totals)}."
    return doubts
