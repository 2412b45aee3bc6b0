"""A designer's list of cards, whose columns are whatever the designer chose."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from sim.errors import InputError
from sim.inputs.card_columns import BLANKS, ColumnCells, Kind, Placeholder, placeholder
from sim.inputs.card_identifiers import script_names
from sim.inputs.card_names import made_up_names, names_from_ends
from sim.inputs.cells import Unreadable, error_at
from sim.inputs.files import UserFile
from sim.inputs.marks import is_dash
from sim.inputs.numerals import count_in, decimal_marks
from sim.inputs.spilt_cells import find_spills
from sim.inputs.table_columns import unused_columns
from sim.inputs.table_header import is_for_people, name_rank
from sim.inputs.table_lines import sheet_rows
from sim.inputs.table_notes import CopiesColumn, Reader, TableUse, UnusedColumn, remember
from sim.inputs.table_reader import find_table
from sim.inputs.tables import Table, Wanted

COPIES = "copies"
MAX_CARD_CELLS = 1_000_000

_ANY_COLUMNS = Wanted(copies=COPIES, most_cells=MAX_CARD_CELLS)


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
    # For numbers or flags that a few odd cells make text, their kind if a script computes with them.
    computed_kind: Kind | None


@dataclass(frozen=True)
class CardList:
    file: UserFile
    # One for each row. Names may repeat.
    names: tuple[str, ...]
    # None where there is no column of copies, or the cell is blank.
    copies: tuple[int | Placeholder | None, ...]
    # Every titled column but that of the copies. There is always one called "name".
    columns: dict[str, CardColumn]
    # By name, the columns as the file has them, with "copies" if there is one.
    _cells: Mapping[str, ColumnCells] = field(repr=False, compare=False)
    # What the note says whichever columns a script uses.
    _use: TableUse = field(repr=False, compare=False)
    table: Table = field(repr=False, compare=False)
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

    def line_and_place(self, row: int, column: str) -> tuple[int, int]:
        """A cell's line in the file, from 1, and its place in that line, from 0."""
        cells = self._cells[column]
        assert cells.place is not None
        return cells.line_numbers[row], cells.place

    def title_of(self, column: str) -> str:
        return str(self._cells[column].title) if column in self._cells else column

    def computing_with(self, kinds: Mapping[str, Kind]) -> "CardList":
        """The list with these text columns as numbers or flags. Their placeholders are blank in `values`."""
        columns = dict(self.columns)
        for name, kind in kinds.items():
            columns[name] = replace(
                _column(name, self._cells[name], kind, ""), why_text="", computed_kind=None
            )
        return replace(self, columns=columns)

    def keeping(self, rows: Sequence[int]) -> "CardList":
        """The list with only these rows."""

        def kept(items: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(items[row] for row in rows)

        return replace(
            self,
            names=kept(self.names),
            copies=kept(self.copies),
            columns={name: replace(own, values=kept(own.values)) for name, own in self.columns.items()},
            _cells={
                name: replace(own, line_numbers=kept(own.line_numbers), cells=kept(own.cells))
                for name, own in self._cells.items()
            },
        )


def read_card_list(file: UserFile, names_by_ends: bool = False) -> CardList:
    """With `names_by_ends`, nameless rows that go from one place to another are called "A to B"."""
    # Equal files may differ in where they came from, which the note needs to know.
    return replace(_read(file, names_by_ends), file=file)


def read_as(cards: CardList, column: str, kind: str) -> tuple[Any, ...]:
    """A column's values as the kind that the script reads, with a Placeholder for each cell that is none."""
    own = cards.columns[column]
    if own.error:
        raise InputError(own.error)
    return cards._cells[column].values(kind)


def note_use(
    cards: CardList,
    used: Mapping[str, Kind],
    total_cards: int,
    reader: Reader,
    doubts: Sequence[str] = (),
    remarks: Sequence[str] = (),
) -> None:
    """Remember for the results how the list was read. `used` has the kind of each column that is read."""
    unused, warnings = {}, [*cards._use.doubts.values()]
    for name, column in cards.columns.items():
        if name in used and name != "name":
            warnings += cards._cells[name].guesses(used[name], cards.table.separator == ";")
        elif name != "name" and column.title not in cards._naming_titles:
            holds_numbers = column.kind in ("whole", "real")
            unused[repr(column.title[:80])] = UnusedColumn(holds_numbers, is_for_people(column.title))
    use = replace(
        cards._use,
        cards=total_cards,
        unused=unused | cards._use.unused,
        skipped=[*cards._use.skipped, *remarks],
        doubts={warning: warning for warning in (*warnings, *doubts)},
    )
    remember(use, cards.file, reader)


@lru_cache(maxsize=32)
def _read(given: UserFile, names_by_ends: bool) -> CardList:
    table = find_table(given, _ANY_COLUMNS)
    file, header = table.file, table.header
    numbers = [line.number for line in table.lines]
    marks = decimal_marks((cell for line in table.lines for cell in line.cells), table.separator)
    titled = {
        place: ColumnCells(file, header.cells[place], place, numbers, table.column(place), marks)
        for place in header.filled
    }
    counted = titled.pop(table.places[COPIES]) if COPIES in table.places else None
    named = titled[table.name_place] if table.name_place is not None else None
    has_names = named and name_rank(named.title) is not None
    by_ends = names_from_ends(list(titled.values())) if names_by_ends and not has_names else None
    names, naming_titles = by_ends or _names(table, named, list(titled.values()))
    # A column such as "Front Name" gives the names, and is also a property like the others.
    if table.name_place is not None and has_names:
        del titled[table.name_place]
    cells = {
        "name": ColumnCells(file, named.title, table.name_place, numbers, names, marks)
        if named and not by_ends
        else ColumnCells(file, "name", None, numbers, names, marks)
    }
    spelt = script_names({place: column.title for place, column in titled.items()})
    cells |= {spelt[place]: column for place, column in titled.items()}
    uses = Counter(title.casefold() for title in header.cells)
    columns = {}
    for name, column in cells.items():
        error = _spill(table, column)
        if name != "name" and uses[column.title.casefold()] > 1:
            message = f"two columns are called {column.title!r:.80}. Remove or rename one."
            error = str(error_at(file, header.number, message, column.place))
        if isinstance(column.title, Unreadable):
            error = str(error_at(file, header.number, f"the title {column.title.problem}", column.place))
        columns[name] = _column(name, column, "text" if name == "name" else column.kind, error)

    copies = _copies(counted) if counted else (None,) * len(numbers)
    total = sum(count for count in copies if isinstance(count, int))
    use = TableUse(
        str(file),
        len(numbers),
        unused_columns(table, set(header.filled)),
        CopiesColumn(COPIES, counted.title if counted else None, total, copies.count(None)),
        skipped=table.remarks,
        doubts={doubt: doubt for doubt in table.doubts},
    )
    if counted:
        cells[COPIES] = counted
    return CardList(given, tuple(names), copies, columns, cells, use, table, naming_titles)


def _column(name: str, cells: ColumnCells, kind: Kind, error: str) -> CardColumn:
    values = (BLANKS[kind],) * len(cells.cells)
    try:
        values = tuple(BLANKS[kind] if isinstance(v, Placeholder) else v for v in cells.values(kind))
    except InputError as refusal:
        error = error or str(refusal)
    if name == "name":
        return CardColumn(name, str(cells.title), kind, values, "", error, None)
    return CardColumn(name, str(cells.title), kind, values, cells.why_text(), error, cells.computed_kind)


def _copies(column: ColumnCells) -> tuple[int | Placeholder | None, ...]:
    counts = []
    for cell, count in zip(column.cells, column.values("whole"), strict=True):
        if cell and not is_dash(cell) and count_in(cell) is None:
            count = placeholder(cell, "which is not a whole number of copies, from 0 up", example=1)
        counts.append(count if cell else None)
    return tuple(counts)


def _names(
    table: Table, named: ColumnCells | None, others: Sequence[ColumnCells]
) -> tuple[list[str], list[str]]:
    """The names, and the titles of the columns that they come from."""
    if named is None:
        names, titles = made_up_names(others, len(table.lines))
        source = " and ".join(repr(title[:80]) for title in titles) or "their order"
        table.remarks.append(
            f"No column gives names, so the cards are named by {source}, as in {names[0]!r}."
        )
        return names, titles
    given = named.values("text")
    names = [name or f"card {row + 1}" for row, name in enumerate(given)]
    if name_rank(named.title) is None:
        table.remarks.append(f"The cards are named by {named.title!r:.80}.")
    if nameless := [line for line, name in zip(table.lines, given, strict=True) if not name]:
        example = names[given.index("")]
        table.doubts.append(
            f"Read as cards without a name, and called {example!r} and so on: {table.describe(nameless)}."
        )
    return names, [named.title]


def _spill(table: Table, column: ColumnCells) -> str:
    """The refusal of a decimal comma that has pushed its decimals into a column of notes."""
    if column.place is None or not is_for_people(table.header.cell(column.place + 1)):
        return ""
    for number, spills in find_spills(table, {"": column.place}).items():
        return str(error_at(table.file, number, spills[""].advice(repr(column.title[:80]))))
    return ""


def rows_below_header(cards: CardList) -> list[int]:
    """How far below the header each card stands, in the designer's spreadsheet."""
    table = cards.table
    rows = sheet_rows(table.file, table.separator) if table.separator else {}
    header, *lines = (rows.get(n, n) for n in (table.header.number, *cards._cells["name"].line_numbers))
    return [line - header for line in lines]
