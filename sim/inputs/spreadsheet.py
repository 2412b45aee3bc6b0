"""A table whose columns the game names, as rows."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from sim.errors import InputError
from sim.inputs.cells import Unreadable, error_at
from sim.inputs.files import UserFile
from sim.inputs.numerals import decimal_marks
from sim.inputs.quantities import copies_column
from sim.inputs.spelling import fold
from sim.inputs.spilt_cells import find_spills
from sim.inputs.table_columns import unused_columns
from sim.inputs.table_notes import CopiesColumn, Reader, TableUse, remember
from sim.inputs.table_reader import find_table
from sim.inputs.table_rows import Row
from sim.inputs.tables import Wanted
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
) -> tuple[list[Row], TableUse]:
    """The rows, and the account of them that is remembered for the results."""
    known = {fold(alias): column for alias, column in aliases.items()}
    known |= {fold(column): column for column in (*required, *optional)}
    copies = copies_column(known)
    table = find_table(with_sheet(given, sheet) if sheet else given, Wanted(known, required, copies))
    file, header = table.file, table.header
    for place, title in enumerate(header.cells):
        if isinstance(title, Unreadable):
            raise error_at(file, header.number, f"the column's title {title.problem}", place)

    places = dict(sorted(table.places.items(), key=lambda item: item[1]))
    unused, doubts = unused_columns(table, set(places.values())), {doubt: doubt for doubt in table.doubts}
    use = TableUse(str(file), len(table.lines), unused, skipped=table.remarks, doubts=doubts)
    cells = {
        line.number: {column: line.cells[at] for column, at in places.items() if at < len(line.cells)}
        for line in table.lines
    }
    marks = decimal_marks((cell for own in cells.values() for cell in own.values()), table.separator)
    spills = find_spills(table, places)
    rows = [Row(file, n, own, marks, spills.get(n, {}), use, places) for n, own in cells.items()]
    if copies:
        use.copies = _count_copies(rows, copies, header.cells[places[copies]] if copies in places else None)
    remember(use, given, reader)
    return rows, use


def _count_copies(rows: Sequence[Row], column: str, title: str | None) -> CopiesColumn | None:
    filled = [row for row in rows if row.has(column)]
    try:
        total = sum(row.whole(column, 0, _MOST_COPIES) for row in filled)
    except InputError:
        # It is for the game to refuse such a cell, or to make its own sense of it.
        return None
    return CopiesColumn(column, title, total, empty_cells=len(rows) - len(filled))
