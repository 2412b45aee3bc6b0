"""The one reader of users' tables: CSV in all the forms that spreadsheets save and people type."""

import sys
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path

from sim.errors import InputError
from sim.inputs.cells import error_at
from sim.inputs.decoding import decode, encoding_guess
from sim.inputs.files import UserFile
from sim.inputs.numerals import decimal_marks, readings_of
from sim.inputs.quantities import copies_column, surely_names_copies
from sim.inputs.spelling import fold
from sim.inputs.spilt_cells import find_spills, refuse_extra_cells
from sim.inputs.table_header import find_header, is_for_people, place_columns, refuse_mistaken_header
from sim.inputs.table_lines import Line, comments_among, declared_separator, split_lines
from sim.inputs.table_notes import Copies, Reader, Reading, UnusedColumn, listed, remember
from sim.inputs.table_rows import Row
from sim.inputs.table_totals import ends_with_totals, is_labelled_total

MAX_ROWS = 100_000

_MOST_COPIES = 10**9


def read_table(
    file: UserFile,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> list[Row]:
    """The rows below the header, of which there is at least one. `aliases` maps other headers to columns.

    A column called `count`, `copies` or the like is also found under the other usual names for it. Results
    say how many rows were read, and which of the file's columns were not used.
    """
    caller = sys._getframe(1)
    reader = Reader(Path(caller.f_code.co_filename), caller.f_lineno)
    return read_rows(file, required, optional, aliases or {}, reader)[0]


def read_rows(
    file: UserFile,
    required: Sequence[str],
    optional: Sequence[str],
    aliases: Mapping[str, str],
    reader: Reader,
) -> tuple[list[Row], Reading]:
    """The rows, and the account of them that is remembered for the results."""
    known = {fold(alias): column for alias, column in aliases.items()}
    known |= {fold(column): column for column in (*required, *optional)}
    text, separators = declared_separator(decode(file))
    separator, header = find_header(file, text, separators, known, required)
    lines = _lines_below(file, text, separator, header)
    # Comments and totals would hide what kind of values a column holds.
    plain = [line for line in lines if not line.may_be_comment and not is_labelled_total(line)]
    places = place_columns(file, header, plain or lines, known)
    refuse_mistaken_header(file, header, plain or lines, places, known, required)

    comments = [line.number for line in comments_among(lines, header, [places[name] for name in required])]
    skipped = set(comments)
    lines = [line for line in lines if line.number not in skipped]
    if not lines:
        raise error_at(file, header.number, "there are no rows below the header.")
    refuse_extra_cells(file, header.cells, lines, separator)
    remarks = [f"Lines skipped as comments: {listed(comments)}."] if comments else []
    if ends_with_totals(file, lines):
        remarks.append(f"Line {lines.pop().number} was skipped as a row of totals.")

    unused = _unused_columns(header, lines, places)
    reading = Reading(file.name, len(lines), unused, skipped=remarks, doubts=_doubts(file, lines))
    spills = find_spills(header, lines, places, reading) if separator == "," else {}
    table = {
        line.number: {
            column: line.cells[place] for column, place in places.items() if place < len(line.cells)
        }
        for line in lines
    }
    marks = decimal_marks([cell for cells in table.values() for cell in cells.values()], separator)
    rows = [
        Row(file, number, cells, marks, spills.get(number, {}), reading.defaults)
        for number, cells in table.items()
    ]
    if copies := copies_column(known):
        title = header.cells[places[copies]] if copies in places else None
        reading.copies = _count_copies(rows, copies, title)
        if title and fold(title) not in known and not surely_names_copies(title):
            reading.doubts["copies"] = (
                f"{title!r:.80} was taken for the number of copies. If it is, call it {copies!r}; "
                "if not, give it another name."
            )
    remember(reading, file, reader)
    return rows, reading


def _lines_below(file: UserFile, text: str, separator: str, header: Line) -> list[Line]:
    below = (line for line in split_lines(file, text, separator) if line.number > header.number)
    lines = list(islice((line for line in below if line.cells != header.cells), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise error_at(file, lines[-1].number, f"a table may have {MAX_ROWS:,} rows.")
    return lines


def _unused_columns(
    header: Line, lines: Sequence[Line], places: Mapping[str, int]
) -> dict[str, UnusedColumn]:
    cells: dict[int, set[str]] = {}
    for line in lines:
        for place, cell in enumerate(line.cells):
            if cell:
                cells.setdefault(place, set()).add(cell)
    return {
        repr(title[:80]) if title else f"column {place + 1} (no title)": UnusedColumn(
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


def _doubts(file: UserFile, lines: Sequence[Line]) -> dict[str, str]:
    doubts = {}
    if hashed := [line.number for line in lines if line.may_be_comment]:
        doubts["comments"] = f"Lines that start with '# ' but were read as rows: {listed(hashed)}."
    if totals := [line.number for line in lines if is_labelled_total(line)]:
        doubts["totals"] = f"Lines that look like totals but were read as rows: {listed(totals)}."
    if guess := encoding_guess(file):
        doubts["encoding"] = guess
    return doubts
