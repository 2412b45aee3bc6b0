"""Reads one column of a card list as whole numbers, real numbers, flags or text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from sim.errors import InputError
from sim.inputs.cells import Unreadable, error_at, location
from sim.inputs.files import UserFile
from sim.inputs.marks import flag_meanings, is_dash, stands_for_no_value
from sim.inputs.numerals import ambiguity, currency_of, possible_numbers, read_as_sentence, readings_of

Kind = Literal["whole", "real", "flag", "text"]

BLANKS: dict[str, Any] = {"whole": 0, "real": 0.0, "flag": False, "text": ""}

# Above this, a spreadsheet no longer keeps every digit of a whole number.
_LARGEST_WHOLE = 10**15
_MOST_NAMED = 5


class Placeholder(str):
    """A cell such as "?" or "$8*", for which the designer must say what it stands for before it is used."""

    # What is wrong with it, in words that follow the cell, and a value that it may stand for.
    problem: str
    example: object


def placeholder(cell: str, problem: str, example: object) -> Placeholder:
    made = Placeholder(cell)
    made.problem, made.example = problem, example
    return made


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
        has_percentages = any(cell.endswith("%") and readings_of(cell) for cell in self._filled.values())
        for row, cell in self._filled.items():
            possible = possible_numbers(cell, self.decimal_marks)
            # Beside 50%, a bare 25 would count fifty times as much.
            if possible and not (has_percentages and not cell.endswith("%") and possible[0] > 1):
                # Two currencies in one column are two resources, which one number cannot stand for.
                currency = currency or currency_of(cell)
                if currency_of(cell) in ("", currency):
                    numbers[row] = possible
        return numbers

    @cached_property
    def _flags(self) -> dict[int, bool]:
        """By row, each cell that means yes or no, if the game asks for that."""
        meanings = flag_meanings(set(self._filled.values()), is_expected=True)
        return {row: meanings[cell] for row, cell in self._filled.items() if cell in meanings}

    @property
    def _kind_of_numbers(self) -> Kind:
        return "whole" if all(_is_whole(numbers[0]) for numbers in self._numbers.values()) else "real"

    @cached_property
    def kind(self) -> Kind:
        if len(self._numbers) == len(self._filled):
            return self._kind_of_numbers
        texts = set(self._filled.values())
        return "flag" if len(flag_meanings(texts)) == len(texts) else "text"

    @cached_property
    def computed_kind(self) -> Kind | None:
        """For numbers or flags that a few odd cells make text, their kind if a script computes with them."""
        if self.kind != "text":
            return None
        # Among numbers, an X is a variable and no tick.
        words = {self.cells[row].casefold() for row in self._flags.keys() - self._numbers.keys()}
        has_flags = bool(words - {"x", "×"} if self._numbers else words)
        are_flags = has_flags and len(self._flags) >= len(self._numbers)
        fitting = self._flags if are_flags else self._numbers
        odd = [cell for row, cell in self._filled.items() if row not in fitting]
        if len(odd) <= 2 * len(fitting) or all(map(_may_stand_for_a_number, odd)):
            return "flag" if are_flags else self._kind_of_numbers
        return None

    def why_text(self) -> str:
        fitting = self._flags if self.computed_kind == "flag" else self._numbers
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

    def guesses(self, kind: Kind, has_decimal_commas: bool) -> list[str]:
        """Sentences on the readings that the user should check, such as "3+" as 3 and "3,4" as 3.4."""
        guesses = []
        read_as_numbers = {} if kind == "text" else self._numbers
        for row, numbers in read_as_numbers.items():
            cell = self.cells[row]
            if cell.endswith("+") or ("," in cell and numbers[0] % 1 and not has_decimal_commas):
                guesses.append(read_as_sentence(self.title, cell, numbers[0]))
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
        """Each cell as `kind`, or as a Placeholder if it is none."""
        for row, cell in enumerate(self.cells):
            if isinstance(cell, Unreadable):
                raise self.error(row, cell.problem)
        if kind == "text":
            return tuple(map(str, self.cells))
        values = [BLANKS[kind]] * len(self.cells)
        for row in self._filled:
            values[row] = self._flag(row) if kind == "flag" else self._number(row, kind)
        return tuple(values)

    def _flag(self, row: int) -> bool | Placeholder:
        if row in self._flags:
            return self._flags[row]
        return placeholder(self.cells[row], "which is neither yes nor no", example=False)

    def _number(self, row: int, kind: str) -> float | Placeholder:
        cell, numbers = self.cells[row], self._numbers.get(row)
        if not numbers:
            digits = re.search(r"-?\d{1,9}", cell)
            problem = (
                "whose unit is not that of the other cells" if readings_of(cell) else "which is not a number"
            )
            return placeholder(cell, problem, example=int(digits[0]) if digits else 0)
        if len(numbers) > 1:
            raise self.error(row, ambiguity(cell, numbers))
        if kind == "whole" and not _is_whole(numbers[0]):
            raise self.error(row, f"must be a whole number, not {cell!r:.80}.")
        return int(numbers[0]) if kind == "whole" else numbers[0]


def _may_stand_for_a_number(cell: str) -> bool:
    """Such as "?", "TBD", "X", "$8*" or "2-4"."""
    return stands_for_no_value(cell) or bool(re.fullmatch(r"[\W\d_xX]+", cell))


def _is_whole(number: float) -> bool:
    return number.is_integer() and abs(number) < _LARGEST_WHOLE
