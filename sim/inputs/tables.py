"""What a game wants of a table, and the table that was found, with what is to be said of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sim.inputs.cells import Unreadable, lines_called
from sim.inputs.files import UserFile
from sim.inputs.marks import is_word
from sim.inputs.table_lines import Line
from sim.inputs.table_notes import listed

MAX_ROWS = 100_000
# How many rows are looked at to see what kind of values a column holds.
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Wanted:
    """The columns that a game reads. A card list names none, since it may have any."""

    # Each column by its folded titles.
    known: Mapping[str, str] = field(default_factory=dict)
    required: Sequence[str] = ()
    # What the game calls the number of copies, if it has a use for that.
    copies: str | None = None
    most_cells: int | None = None

    @property
    def header_advice(self) -> str:
        if self.required:
            return f"The table needs a header row with: {', '.join(self.required)}."
        return "Put a title above each column, such as: name, cost, copies."


@dataclass
class Table:
    # For a workbook, it has the sheet that was read, even if none was named.
    file: UserFile
    header: Line
    # Once they are sorted, only the rows that count.
    lines: list[Line]
    # Only CSV has one.
    separator: str = ""
    # The place of each wanted column that the table has, and of the column that names the rows.
    places: dict[str, int] = field(default_factory=dict)
    name_place: int | None = None
    # Sentences for the table's note, and those that are warnings.
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def column(self, place: int) -> list[str]:
        return [line.cell(place) for line in self.lines]

    def describe(self, lines: Sequence[Line]) -> str:
        labels = [f"{line.number} ({line.first_filled_cell[:40]!r})" for line in lines]
        return f"{lines_called(self.file, len(lines))} {listed(labels)}"

    def skip(self, lines: Sequence[Line], what: str, is_sure: bool) -> None:
        if lines:
            numbers = {line.number for line in lines}
            self.lines = [line for line in self.lines if line.number not in numbers]
            (self.remarks if is_sure else self.doubts).append(f"Skipped as {what}: {self.describe(lines)}.")

    def doubt(self, lines: Sequence[Line], objection: str, advice: str = "") -> None:
        """Warn that these rows were read, though they may not be meant to."""
        if lines:
            self.doubts.append(f"Read like the others, though {objection}: {self.describe(lines)}.{advice}")

    def is_bare(self, line: Line) -> bool:
        """Whether a row lacks both words and the name that the table has a column for."""
        return self.name_place is not None and not line.cell(self.name_place) and not words_in(line)


def words_in(line: Line) -> list[str]:
    return [cell for cell in line.cells if is_word(cell) and not isinstance(cell, Unreadable)]
