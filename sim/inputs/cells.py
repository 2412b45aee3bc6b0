"""Every table is read as text. These kinds of text keep what else a workbook knows about a cell."""

import re

from sim.errors import InputError
from sim.inputs.files import UserFile

_ERROR_VALUE = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!)|Err:5\d\d")


class StoredNumber(str):
    """A number that a workbook stores as one, so that its point can only be a decimal point."""


class Unreadable(str):
    """A cell without a usable value. It is refused only if it is used, and `problem` says why."""

    problem: str


def unreadable(shown: str, problem: str) -> Unreadable:
    cell = Unreadable(shown)
    cell.problem = problem
    return cell


def error_value(shown: str) -> Unreadable:
    return unreadable(shown, f"holds the error {shown:.40}. Repair its formula, or type the value.")


def typed_cell(text: str) -> str:
    """An error value stays one when it is exported or pasted as text."""
    return error_value(text) if _ERROR_VALUE.fullmatch(text) else text


def column_letters(place: int) -> str:
    """Places count from 0, so 27 is AB."""
    before, last = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def untitled_column(file: UserFile, place: int) -> str:
    return f"column {column_letters(place) if file.sheet else place + 1} (no title)"


def line_word(file: UserFile) -> str:
    return "row" if file.sheet else "line"


def location(file: UserFile, line: int | None = None, place: int | None = None) -> str:
    """Such as "cards.csv, line 7" or "cards.xlsx, sheet 'Deck', cell D14"."""
    table = f"{file.name}, sheet {file.sheet!r}" if file.sheet else file.name
    if not line:
        return table
    if file.sheet and place is not None:
        return f"{table}, cell {column_letters(place)}{line}"
    return f"{table}, {line_word(file)} {line}"


def error_at(file: UserFile, line: int | None, message: str, place: int | None = None) -> InputError:
    return InputError(f"{location(file, line, place)}: {message}")
