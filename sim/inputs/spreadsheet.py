"""The one reader of users' tables: CSV in all the forms that spreadsheets save and people type."""

import sys
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path

from sim.errors import InputError
from sim.inputs.decoding import decode, encoding_guess, error_at
from sim.inputs.files import UserFile
from sim.inputs.numerals import decimal_marks, is_sum, readings_of
from sim.inputs.quantities import copies_column
from sim.inputs.spelling import fold
from sim.inputs.spilt_cells import find_spills, refuse_extra_cells
from sim.inputs.table_header import find_header, place_columns, refuse_mistaken_header
from sim.inputs.table_lines import Line, comments_among, declared_separator, split_lines
from sim.inputs.table_notes import Reader, Reading, listed, remember
from sim.inputs.table_rows import Row

MAX_ROWS = 100_000

_MOST_COPIES = 10**9
_TOTAL = ("total", "totals", "totais", "sum", "soma", "grand_total", "total_geral")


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
    plain = [line for line in lines if not line.may_be_comment and not _is_labelled_total(line)]
    places = place_columns(file, header, plain or lines, known)
    refuse_mistaken_header(file, header, places, known, required)

    comments = [line.number for line in comments_among(lines, header, [places[name] for name in required])]
    skipped = set(comments)
    lines = [line for line in lines if line.number not in skipped]
    if not lines:
        raise error_at(file, header.number, "there are no rows below the header.")
    refuse_extra_cells(file, header.cells, lines, separator)
    if _ends_with_totals(file, lines):
        lines.pop()

    reading = Reading(file.name, unused=_unused_columns(header, lines, places))
    spills = find_spills(header, lines, places, reading) if separator == "," else {}
    table = {
        line.number: {
            column: line.cells[place] for column, place in places.items() if place < len(line.cells)
        }
        for line in lines
    }
    marks = decimal_marks([cell for cells in table.values() for cell in cells.values()], separator)
    rows = [Row(file, number, cells, marks, spills.get(number, {})) for number, cells in table.items()]
    reading.summary = _summary(rows, header, places, copies_column(known))
    if comments:
        reading.summary += f" Lines skipped as comments: {listed(comments)}."
    if hashed := [line.number for line in lines if line.may_be_comment]:
        reading.doubts["#"] = f"Lines that start with '# ' but were read as rows: {listed(hashed)}."
    if guess := encoding_guess(file):
        reading.summary += f" {guess}"
    remember(reading, file, reader)
    return rows, reading


def _lines_below(file: UserFile, text: str, separator: str, header: Line) -> list[Line]:
    below = (line for line in split_lines(file, text, separator) if line.number > header.number)
    lines = list(islice((line for line in below if line.cells != header.cells), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise error_at(file, lines[-1].number, f"a table may have {MAX_ROWS:,} rows.")
    return lines


def _is_labelled_total(line: Line) -> bool:
    return fold(next(filter(None, line.cells))[:200]) in _TOTAL


def _ends_with_totals(file: UserFile, lines: list[Line]) -> bool:
    *above, last = lines
    if not above or not _is_labelled_total(last):
        return False
    for place, total in enumerate(last.cells):
        if total and is_sum(total, [line.cell(place) for line in above]):
            return True
    raise error_at(
        file,
        last.number,
        f"{next(filter(None, last.cells))!r} looks like a row of totals, but adds up no column. "
        "Delete it, or move it up if it is a real row.",
    )


def _unused_columns(header: Line, lines: Sequence[Line], places: Mapping[str, int]) -> dict[str, bool]:
    cells: dict[int, set[str]] = {}
    for line in lines:
        for place, cell in enumerate(line.cells):
            if cell:
                cells.setdefault(place, set()).add(cell)
    return {
        repr(title[:80]) if title else f"column {place + 1} (no title)": _are_numbers(cells.get(place, set()))
        for place, title in enumerate(header.cells)
        if place not in places.values() and (title or place in cells)
    }


def _are_numbers(cells: Collection[str]) -> bool:
    return bool(cells) and all(map(readings_of, cells))


def _summary(rows: Sequence[Row], header: Line, places: Mapping[str, int], copies: str | None) -> str:
    read = f"Read {_counted(len(rows), 'row')}"
    if copies is None:
        return f"{read}."
    if copies not in places:
        return f"{read} as {_counted(len(rows), 'card')}, since no column gives a number of copies."
    try:
        cards = sum(row.whole(copies, 0, _MOST_COPIES, default=1) for row in rows)
    except InputError:
        # It is for the game to refuse such a cell, or to make its own sense of it.
        return f"{read}."
    empty = "" if all(row.has(copies) for row in rows) else ", with an empty cell as 1"
    return f"{read} as {_counted(cards, 'card')}, by the column {header.cells[places[copies]]!r:.80}{empty}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
