"""One row of a user's table, and its cells as text, numbers, flags and choices."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sim.errors import InputError, unknown
from sim.inputs.cells import Unreadable, error_at
from sim.inputs.files import UserFile
from sim.inputs.marks import flag_meanings, is_dash
from sim.inputs.numerals import ambiguity, possible_numbers, read_as_sentence
from sim.inputs.spelling import matching
from sim.inputs.spilt_cells import Spill
from sim.inputs.table_notes import TableUse

T = TypeVar("T")

_REQUIRED: Any = object()
_INFINITY = ("inf", "+inf", "infinity", "∞")


@dataclass(frozen=True)
class Row:
    """One row of a table. An empty cell or an absent column gives `default`, or an error without one."""

    file: UserFile
    line: int
    cells: Mapping[str, str]
    # The decimal marks that the file may be using.
    decimal_marks: str = field(default=".,", repr=False)
    # By column, the digits in the next cell that may be this one's decimals.
    _spills: Mapping[str, Spill] = field(default_factory=dict, repr=False, compare=False)
    # The account of the whole table, which grows as the game reads its cells.
    _use: TableUse = field(default_factory=lambda: TableUse("", 0, {}), repr=False, compare=False)
    # Each column's place in the file, counted from 0.
    _places: Mapping[str, int] = field(default_factory=dict, repr=False, compare=False)

    def error(self, message: str, column: str = "") -> InputError:
        """An error that names the row, or in a workbook the cell of `column`."""
        if next(iter(self.cells.values()), "").startswith("# "):
            message += " The line has a row's cells, so it is no comment. If it is not a row, delete it."
        return error_at(self.file, self.line, message, self._places.get(column))

    def has(self, column: str) -> bool:
        """Whether the cell holds anything."""
        return bool(self.cells.get(column))

    def text(self, column: str, default: Any = _REQUIRED) -> str:
        return str(self._cell(column)) if self.has(column) else self._default(column, default)

    def number(self, column: str, low: float, high: float, default: Any = _REQUIRED) -> float:
        if not self.has(column):
            return self._default(column, default)
        if spill := self._spills.get(column):
            if spill.is_likely or not low <= float(self.cells[column]) <= high:
                raise self.error(spill.advice(column))
            self._use.doubts.setdefault(column, f"Check line {self.line}: {spill.advice(column)}")
        return self._number(column, low, high, is_whole=False)

    def whole(self, column: str, low: int, high: int, default: Any = _REQUIRED) -> int:
        if not self.has(column):
            return self._default(column, default)
        return int(self._number(column, low, high, is_whole=True))

    def flag(self, column: str, default: Any = _REQUIRED) -> bool:
        if not self.has(column):
            return self._default(column, default)
        text = self._cell(column)
        if (meaning := False if is_dash(text) else flag_meanings([text], is_expected=True).get(text)) is None:
            raise self.error(f"{column} must be yes or no, not {text!r:.80}.", column)
        return meaning

    def choice(self, column: str, spellings: Mapping[str, T], default: Any = _REQUIRED) -> T:
        """The value for the cell's spelling, whatever its case and accents."""
        if not self.has(column):
            return self._default(column, default)
        text = self._cell(column)
        if text in spellings:
            return spellings[text]
        alike = matching(text, spellings)
        if not alike:
            raise self.error(str(unknown("value", text[:80], spellings, f"for {column}")), column)
        first, *others = alike
        if rivals := [other for other in others if spellings[other] != spellings[first]]:
            raise self.error(
                f"{column} is {text!r}, which could be {first!r} or {rivals[0]!r}. Write one of them.", column
            )
        return spellings[first]

    def _cell(self, column: str) -> str:
        cell = self.cells.get(column, "")
        if isinstance(cell, Unreadable):
            raise self.error(f"{column} {cell.problem}", column)
        return cell

    def _default(self, column: str, default: Any) -> Any:
        if default is _REQUIRED:
            raise self.error(f"{column} is empty. Fill it in, or delete the row.", column)
        self._use.defaults[column] = default
        return default

    def _number(self, column: str, low: float, high: float, is_whole: bool) -> float:
        text = self._cell(column)
        numbers = [0.0] if is_dash(text) else possible_numbers(text, self.decimal_marks)
        numbers = [math.inf] if text.casefold() in _INFINITY else numbers
        fitting = [n for n in numbers if low <= n <= high and (n.is_integer() or not is_whole)]
        if len(fitting) > 1:
            raise self.error(f"{column} {ambiguity(text, fitting)}", column)
        if not fitting:
            kind = "a whole number" if is_whole else "a number"
            raise self.error(
                f"{column} must be {kind} from {low:.12g} to {high:.12g}, not {text!r:.80}.", column
            )
        if text.endswith("+"):
            self._use.doubts.setdefault(column, read_as_sentence(column, text, fitting[0]))
        return fitting[0]
