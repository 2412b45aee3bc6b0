"""What must be known of a workbook before python-calamine reads it, or that calamine does not tell.

Calamine gives a blank for an error value and for a formula that was never calculated. It does not say which
rows are hidden, and it reports a password only when it is given a path. It also allocates the whole rectangle
around a sheet's cells. So each format has a survey that finds these first.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from sim.inputs.cells import column_letters, error_value, unreadable

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 2_000_000
MAX_CHARACTERS = 20_000_000
MAX_SHEETS = 200

ENCRYPTED = "it is protected by a password. Save a copy without one."
NOT_A_WORKBOOK = (
    "it is not a workbook of a kind that can be read. In a spreadsheet, save it as .xlsx, .ods, .xls or CSV."
)
NO_STORED_VALUE = unreadable(
    "=…",
    "is a formula with no stored value. Open the workbook in a spreadsheet, recalculate it, and save it.",
)


class Refusal(Exception):
    """Why a workbook cannot be read, in words that follow its name."""


class Area(NamedTuple):
    """Rows and columns count from 0, and the last of each is inside the area."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{column_letters(self.left)}{self.top + 1}:{column_letters(self.right)}{self.bottom + 1}"

    @property
    def size(self) -> int:
        return max(self.bottom - self.top + 1, 0) * max(self.right - self.left + 1, 0)


@dataclass
class SheetSurvey:
    name: str
    # From A1 to the last cells that hold anything.
    height: int = 0
    width: int = 0
    # What to read in the cells that calamine would give as blank, or as a placeholder.
    corrections: list[tuple[Area, str]] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)

    def correct(self, row: int, column: int, cell: str) -> None:
        self.corrections.append((Area(row, column, row, column), cell))

    def mark_error(self, row: int, column: int, shown: str) -> None:
        self.correct(row, column, error_value(shown))


class SizeGuard:
    """The sheets so far. It refuses a workbook as soon as they pass a limit."""

    def __init__(self, finds_merged_cells: bool = False) -> None:
        self.finds_merged_cells = finds_merged_cells
        self.sheets: list[SheetSurvey] = []
        self._cells = 0
        self._characters = 0

    def add_sheet(self, name: str) -> SheetSurvey:
        if len(self.sheets) == MAX_SHEETS:
            raise Refusal(f"a workbook may have {MAX_SHEETS} sheets. Copy the table to a new workbook.")
        self.sheets.append(SheetSurvey(name))
        return self.sheets[-1]

    def reach(self, row: int, column: int) -> None:
        """Record that a cell of the latest sheet holds something."""
        sheet = self.sheets[-1]
        if row < sheet.height and column < sheet.width:
            return
        height, width = max(sheet.height, row + 1), max(sheet.width, column + 1)
        self._cells += height * width - sheet.height * sheet.width
        sheet.height, sheet.width = height, width
        if self._cells > MAX_CELLS:
            raise Refusal(
                f"sheet {sheet.name!r:.80} reaches cell {column_letters(width - 1)}{height}, and a workbook "
                f"may span {MAX_CELLS:,} cells, counted from each sheet's A1. Delete stray cells, or copy "
                "the table to a new workbook."
            )

    def count_text(self, characters: int) -> None:
        """A text that is stored once may fill many cells, and it counts in each."""
        self._characters += characters
        if self._characters > MAX_CHARACTERS:
            raise Refusal(
                f"a workbook may hold {MAX_CHARACTERS:,} characters. Copy the table to a new workbook."
            )
