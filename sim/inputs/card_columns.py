"""Reads one column of a card list as whole numbers, real numbers, flags or text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from sim.errors import InputError
from sim.inputs.card_cells import currency_of, flag_meanings, is_dash, number_readings
from sim.inputs.cells import Unreadable, error_at, location
from sim.inputs.files import UserFile
from sim.inputs.numerals import ambiguity, possible_numbers
from sim.inputs.spelling import without_accents

Kind = Literal["whole", "real", "flag", "text"]

BLANKS: dict[str, Any] = {"whole": 0, "real": 0.0, "flag": False, "text": ""}

# Above this, a spreadsheet no longer keeps every digit of a whole number.
_LARGEST_WHOLE = 10**15
_MOST_NAMED = 5
_KIND_WORDS = {"whole": "a whole number", "real": "a number", "flag": "yes or no"}


@dataclass(frozen=True)
class ColumnCells:
    """A column as the file has it."""

    file: UserFile
    title: str
    # None for names that were made up.
    place: int | None
    line_numbers: Sequence[int]
    cells: Sequence[str]
    decimal_marks: str

    def location(self, row: int) -> str:
        return location(self.file, self.line_numbers[row], self.place)

    def error(self, row: int, message: str) -> InputError:
        return error_at(self.file, self.line_numbers[row], f"{self.title!r:.80} {message}", self.place)

    @cached_property
    def _filled(self) -> dict[int, str]:
        return {
            row: cell
            for row, cell in enumerate(self.cells)
            if cell and not is_dash(cell) and not isinstance(cell, Unreadable)
        }

    @cached_property
    def _numbers(self) -> dict[int, list[float]]:
        """By row, what each cell that holds a number could mean."""
        numbers, currency = {}, ""
        for row, cell in self._filled.items():
            if possible := possible_numbers(number_readings(cell), self.decimal_marks):
                # Two currencies in one column are two resources, which one number cannot stand for.
                currency = currency or currency_of(cell)
                if currency_of(cell) in ("", currency):
                    numbers[row] = possible
        return numbers

    @cached_property
    def kind(self) -> Kind:
        if len(self._numbers) == len(self._filled):
            return "whole" if all(_is_whole(numbers[0]) for numbers in self._numbers.values()) else "real"
        texts = set(self._filled.values())
        return "flag" if len(flag_meanings(texts)) == len(texts) else "text"

    def why_text(self) -> str:
        flags = flag_meanings(set(self._filled.values()))
        fitting = self._numbers or {row for row, cell in self._filled.items() if cell in flags}
        odd = [row for row in self._filled if row not in fitting]
        if self.kind != "text" or not (fitting and odd):
            return ""
        first, *others = odd
        text = f"{self.location(first)} holds {self.cells[first]!r:.80}"
        if not others:
            return text
        named = ", ".join(f"{self.cells[row]!r:.40}" for row in others[:_MOST_NAMED])
        more = f" and {len(others) - _MOST_NAMED:,} more" if len(others) > _MOST_NAMED else ""
        return f"{text}. Further down it also has {named}{more}"

    def guesses(self, has_decimal_commas: bool) -> list[str]:
        """Sentences on the readings that the user should check, such as "3+" as 3 and "3,4" as 3.4."""
        guesses = []
        read_as_numbers = {} if self.kind == "text" else self._numbers
        for row, numbers in read_as_numbers.items():
            cell = self.cells[row]
            if cell.endswith("+") or ("," in cell and numbers[0] % 1 and not has_decimal_commas):
                guesses.append(f"In {self.title!r:.80}, {cell!r} was read as {numbers[0]:g}.")
                break
        if self._may_label_groups():
            guesses.append(
                f"The blanks in {self.title!r:.80} were not taken to repeat the cell above. "
                "If they do, fill them in."
            )
        return guesses

    def _may_label_groups(self) -> bool:
        """A leading column often gives a level or a suit only in the first row of each group."""
        filled = list(self._filled.values())
        is_sparse = 0 in self._filled and 1 < len(filled) <= len(self.cells) // 2
        always_changes = all(above != below for above, below in pairwise(filled))
        return self.place in (0, 1) and self.kind != "flag" and is_sparse and always_changes

    def values(self, kind: str) -> tuple[Any, ...]:
        """Each cell as `kind`, or an error at the first that is not one."""
        for row, cell in enumerate(self.cells):
            if isinstance(cell, Unreadable):
                raise self.error(row, cell.problem)
        if kind == "text":
            return tuple(map(str, self.cells))
        flags = flag_meanings(set(self._filled.values()), is_expected=True)
        values = [BLANKS[kind]] * len(self.cells)
        for row, cell in self._filled.items():
            values[row] = flags[cell] if kind == "flag" and cell in flags else self._number(row, kind)
        return tuple(values)

    def _number(self, row: int, kind: str) -> float:
        cell, numbers = self.cells[row], self._numbers.get(row, [])
        if len(numbers) > 1:
            raise self.error(row, ambiguity(cell, numbers))
        if not numbers or kind == "flag" or (kind == "whole" and not _is_whole(numbers[0])):
            raise self.error(row, f"must be {_KIND_WORDS[kind]}, not {cell!r:.80}.")
        return int(numbers[0]) if kind == "whole" else numbers[0]

    def refuse_near_twins(self) -> None:
        """A script that compares with "Attack" would quietly miss the cards that say "attack"."""
        first_rows: dict[str, int] = {}
        for row, cell in self._filled.items():
            first = first_rows.setdefault(without_accents(cell.casefold()), row)
            if self.cells[first] != cell:
                raise self.error(
                    row,
                    f"is {cell!r:.80}, but {self.cells[first]!r:.80} in {self.location(first)}. "
                    "Spell them alike if they are the same, or else less alike.",
                )


def _is_whole(number: float) -> bool:
    return number.is_integer() and abs(number) < _LARGEST_WHOLE
