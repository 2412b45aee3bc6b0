"""Every table is read as text. These kinds of text keep what else a workbook knows about a cell."""

from sim.errors import InputError
from sim.inputs.files import UserFile


class StoredNumber(str):
    """A number that a workbook stores as one, so that its point can only be a decimal point."""


class Unreadable(str):
    """A cell without a usable value. It is refused only if it is used, and `problem` says why."""

    problem: str


def unreadable(shown: str, problem: str) -> Unreadable:
    cell = Unreadable(shown)
    cell.problem = problem
    return cell


def column_letters(place: int) -> str:
    """Places count from 0, so 27 is AB."""
    before, last = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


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
