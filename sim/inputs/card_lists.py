"""A designer's list of cards, whose columns are whatever the designer chose."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from sim.errors import InputError
from sim.inputs.card_cells import bare_number, is_word
from sim.inputs.card_columns import BLANKS, ColumnCells, Kind
from sim.inputs.card_identifiers import script_names
from sim.inputs.card_names import find_name_place, made_up_names
from sim.inputs.card_rows import CardRows
from sim.inputs.card_sorting import sort_rows
from sim.inputs.card_tables import find_card_table
from sim.inputs.cells import Unreadable, error_at, untitled_column
from sim.inputs.files import UserFile
from sim.inputs.numerals import decimal_marks
from sim.inputs.quantities import may_name_copies, resembles_copies, surely_names_copies, taken_for_copies
from sim.inputs.spilt_cells import find_spills, refuse_extra_cells
from sim.inputs.table_header import is_for_people, place_columns
from sim.inputs.table_lines import sheet_rows
from sim.inputs.table_notes import Copies, Reader, Reading, UnusedColumn, remember
from sim.inputs.tables import Table


@dataclass(frozen=True)
class CardColumn:
    # How a script spells it: "Victory Points" is victory_points.
    name: str
    title: str
    kind: Kind
    # One for each row. Blanks are 0, 0.0, False or "".
    values: tuple[Any, ...]
    # For a text column that also holds numbers or flags, the first cells that are not.
    why_text: str
    # A refusal to raise only if a script uses the column. Its values may then be all blank.
    error: str


@dataclass(frozen=True)
class CardList:
    file: UserFile
    # One for each row. Names may repeat.
    names: tuple[str, ...]
    # None where there is no column of copies, or the cell is blank.
    copies: tuple[int | None, ...]
    # Every titled column but that of the copies. There is always one called "name".
    columns: dict[str, CardColumn]
    # By name, the columns as the file has them, with "copies" if there is one.
    _cells: Mapping[str, ColumnCells] = field(repr=False, compare=False)
    # What the note says whichever columns a script uses.
    _reading: Reading = field(repr=False, compare=False)
    # By column, the warnings that apply if a script uses it.
    _guesses: Mapping[str, list[str]] = field(repr=False, compare=False)
    # The titles of the columns that names were made from, where no column gives them.
    _naming_titles: Sequence[str] = field(repr=False, compare=False)

    @property
    def titles(self) -> dict[str, str]:
        """Each column's name by its title in the file, that of the copies included."""
        titled = {str(cells.title): name for name, cells in self._cells.items()}
        return titled | {column.title: name for name, column in self.columns.items()}

    def filled_cells(self, row: int) -> dict[str, str]:
        """A row as the designer typed it, by the columns' titles, without its name."""
        columns = (column for name, column in self._cells.items() if name != "name")
        return {str(column.title): str(column.cells[row]) for column in columns if column.cells[row]}

    def place(self, row: int, column: str) -> str:
        """Where a cell is in the file. Rows count from 0, and `column` may be "copies"."""
        return (self._cells.get(column) or replace(self._cells["name"], place=None)).location(row)


def read_card_list(file: UserFile) -> CardList:
    # Equal files may differ in where they came from, which the note needs to know.
    return replace(_read(file), file=file)


def read_as(cards: CardList, column: str, kind: str) -> tuple[Any, ...]:
    """A column's values as the kind that it has in another list."""
    own = cards.columns[column]
    if own.error:
        raise InputError(own.error)
    return own.values if kind == own.kind else cards._cells[column].values(kind)


def note_use(
    cards: CardList, used: Collection[str], total_cards: int, reader: Reader, doubts: Sequence[str] = ()
) -> None:
    """Remember for the results how the list was read, and which of its columns the game ignores."""
    unused, warnings = {}, [*cards._reading.doubts.values()]
    for name, column in cards.columns.items():
        if name not in used and name != "name" and column.title not in cards._naming_titles:
            holds_numbers = column.kind in ("whole", "real")
            unused[repr(column.title[:80])] = UnusedColumn(holds_numbers, is_for_people(column.title))
        else:
            warnings += cards._guesses.get(name, [])
    reading = replace(
        cards._reading,
        cards=total_cards,
        unused=unused | cards._reading.unused,
        doubts={warning: warning for warning in (*warnings, *doubts)},
    )
    remember(reading, cards.file, reader)


@lru_cache(maxsize=32)
def _read(given: UserFile) -> CardList:
    table = find_card_table(given)
    file, header = table.file, table.header
    rows = sort_rows(file, header, table.body, find_name_place(header, table.body))
    if not rows.lines:
        raise error_at(file, header.number, "there are no cards below the header.")
    if table.separator:
        refuse_extra_cells(file, header.cells, rows.lines, table.separator)

    numbers = [line.number for line in rows.lines]
    marks = decimal_marks([bare_number(c) for line in rows.lines for c in line.cells if c], table.separator)
    titled = {
        place: ColumnCells(file, title, place, numbers, [line.cell(place) for line in rows.lines], marks)
        for place, title in enumerate(header.cells)
        if title
    }
    named = titled.pop(rows.name_place) if rows.name_place is not None else None
    counted = _take_copies(rows, titled)
    names, naming_titles = _names(rows, named, list(titled.values()))
    cells = {
        "name": ColumnCells(file, named.title if named else "name", rows.name_place, numbers, names, marks)
    }
    spelt = script_names({place: column.title for place, column in titled.items()})
    cells |= {spelt[place]: column for place, column in titled.items()}
    uses = Counter(title.casefold() for title in header.cells)
    reading = Reading(str(file), len(numbers), _untitled_columns(rows))
    columns = {}
    for name, column in cells.items():
        error = _spill(table, rows, column, reading)
        if name != "name" and uses[column.title.casefold()] > 1:
            message = f"two columns are called {column.title!r:.80}. Remove or rename one."
            error = str(error_at(file, header.number, message, column.place))
        if isinstance(column.title, Unreadable):
            error = str(error_at(file, header.number, f"the title {column.title.problem}", column.place))
        columns[name] = _column(name, column, error)

    copies = _copies(counted) if counted else (None,) * len(numbers)
    total = sum(filter(None, copies))
    reading.copies = Copies("copies", counted.title if counted else None, total, copies.count(None))
    reading.skipped = table.remarks + rows.remarks
    reading.doubts = {doubt: doubt for doubt in table.doubts + rows.doubts}
    guesses = {name: cells[name].guesses(table.separator == ";") for name in spelt.values()}
    if counted:
        cells["copies"] = counted
    return CardList(given, tuple(names), copies, columns, cells, reading, guesses, naming_titles)


def _column(name: str, cells: ColumnCells, error: str) -> CardColumn:
    kind: Kind = "text" if name == "name" else cells.kind
    values = (BLANKS[kind],) * len(cells.cells)
    try:
        values = cells.values(kind)
        if kind == "text":
            cells.refuse_near_twins()
    except InputError as refusal:
        error = error or str(refusal)
    return CardColumn(name, str(cells.title), kind, values, "" if name == "name" else cells.why_text(), error)


def _take_copies(rows: CardRows, titled: dict[int, ColumnCells]) -> ColumnCells | None:
    """Take the column of copies out of `titled`."""

    def may_be_copies(column: ColumnCells) -> bool:
        # A column called "Cards" that has blanks or zeros says how many cards to draw.
        return surely_names_copies(column.title) or all(cell not in ("", "0") for cell in column.cells)

    titles = [
        "" if may_name_copies(title) and not (place in titled and may_be_copies(titled[place])) else title
        for place, title in enumerate(rows.header.cells)
    ]
    places = place_columns(rows.file, rows.header._replace(cells=titles), rows.lines, {"copies": "copies"})
    if not places:
        for column in titled.values():
            if resembles_copies(column.title) and not any(map(is_word, column.cells)):
                rows.doubts.append(
                    f"{column.title!r:.80} was not taken for the number of copies. "
                    "If it is, call it 'copies'."
                )
        return None
    column = titled.pop(places["copies"])
    if not surely_names_copies(column.title):
        rows.doubts.append(taken_for_copies(column.title, "copies"))
    return column


def _copies(column: ColumnCells) -> tuple[int | None, ...]:
    times = [re.fullmatch(r"[x×] ?(\d+)|(\d+) ?[x×]", cell, re.IGNORECASE) for cell in column.cells]
    cells = [
        (match[1] or match[2]) if match else cell for match, cell in zip(times, column.cells, strict=True)
    ]
    counts = replace(column, cells=cells).values("whole")
    for row, cell in enumerate(cells):
        if counts[row] < 0 or bare_number(cell) != cell:
            raise column.error(row, f"must be a whole number of copies, from 0 up, not {cell!r:.80}.")
    return tuple(count if cell else None for count, cell in zip(counts, cells, strict=True))


def _names(
    rows: CardRows, named: ColumnCells | None, others: Sequence[ColumnCells]
) -> tuple[list[str], list[str]]:
    """The names, and the titles of any other columns that they were made from."""
    if named is None:
        names, titles = made_up_names(others, len(rows.lines))
        source = " and ".join(repr(title[:80]) for title in titles) or "their order"
        rows.remarks.append(f"No column gives names, so the cards are named by {source}, as in {names[0]!r}.")
        return names, titles
    given = named.values("text")
    names = [name or f"card {row + 1}" for row, name in enumerate(given)]
    if nameless := [line for line, name in zip(rows.lines, given, strict=True) if not name]:
        example = names[given.index("")]
        rows.doubts.append(
            f"Read as cards without a name, and called {example!r} and so on: {rows.describe(nameless)}."
        )
    return names, []


def _spill(table: Table, rows: CardRows, column: ColumnCells, reading: Reading) -> str:
    """The refusal of a decimal comma that has pushed its decimals into a column of notes."""
    if (
        table.separator != ","
        or column.place is None
        or not is_for_people(rows.header.cell(column.place + 1))
    ):
        return ""
    for number, spills in find_spills(rows.header, rows.lines, {"": column.place}, reading).items():
        return str(error_at(rows.file, number, spills[""].advice(repr(column.title[:80]))))
    return ""


def _untitled_columns(rows: CardRows) -> dict[str, UnusedColumn]:
    filled = {place for line in rows.lines for place in line.filled}
    return {
        untitled_column(rows.file, place): UnusedColumn(holds_numbers=False, is_for_people=False)
        for place in sorted(filled)
        if not rows.header.cell(place)
    }


def rows_below_header(cards: CardList) -> list[int]:
    """How far below the header each card stands, in the designer's spreadsheet."""
    table = find_card_table(cards.file)
    rows = sheet_rows(table.file, table.separator) if table.separator else {}
    header, *lines = (rows.get(n, n) for n in (table.header.number, *cards._cells["name"].line_numbers))
    return [line - header for line in lines]
