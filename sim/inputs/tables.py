"""Finds a table in its file, which is text or a workbook: the header, and the rows below it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from sim.inputs.cells import Unreadable, error_at
from sim.inputs.decoding import encoding_guess
from sim.inputs.files import UserFile, is_workbook
from sim.inputs.table_header import MAX_TITLE_ROWS, columns_named_by, find_header, likeliest_header
from sim.inputs.table_lines import Line, split_lines, table_text
from sim.inputs.workbooks.opening import choose_sheet
from sim.inputs.workbooks.sheets import Sheet

MAX_ROWS = 100_000


@dataclass
class Table:
    # For a workbook, it has the sheet that was read, even if none was named.
    file: UserFile
    header: Line
    body: list[Line]
    # A sheet has none.
    separator: str = ""
    # Sentences for the table's note, and those that are warnings.
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def find_table(file: UserFile, known: Mapping[str, str], required: Sequence[str]) -> Table:
    """`known` maps folded titles to the game's columns."""
    if is_workbook(file):
        return _in_workbook(file, known, required)
    text, separators = table_text(file)
    separator, header = find_header(file, text, separators, known, required)
    below = (line for line in split_lines(file, text, separator) if line.number > header.number)
    guess = encoding_guess(file)
    return Table(file, header, _body(file, header, below), separator, doubts=[guess] if guess else [])


def _in_workbook(file: UserFile, known: Mapping[str, str], required: Sequence[str]) -> Table:
    def fits(sheet: Sheet) -> bool:
        named = (columns_named_by(line, known) for line in sheet.lines[: MAX_TITLE_ROWS + 1])
        return any(columns and columns.issuperset(required) for columns in named)

    noun = "columns" if len(required) > 1 else "column"
    need = f"the {noun} {', '.join(required)}" if required else "a known column"
    sheet, remarks = choose_sheet(file, fits, need)
    file = replace(file, sheet=sheet.name)
    header = sheet.lines[likeliest_header(file, sheet.lines[: MAX_TITLE_ROWS + 1], known, required)]
    for place, title in enumerate(header.cells):
        if isinstance(title, Unreadable):
            raise error_at(file, header.number, f"the column's title {title.problem}", place)
    below, doubts = sheet.below(header)
    return Table(file, header, _body(file, header, below), remarks=remarks, doubts=doubts)


def _body(file: UserFile, header: Line, below: Iterable[Line]) -> list[Line]:
    lines = list(islice((line for line in below if line.cells != header.cells), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise error_at(file, lines[-1].number, f"a table may have {MAX_ROWS:,} rows.")
    return lines
