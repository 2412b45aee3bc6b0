"""Every table is read as text. These kinds of text keep what else a workbook knows about a cell."""

import re

from sim.errors import InputError
from sim.inputs.files import UserFile, is_document

# Spreadsheets translate their errors, but keep their form: #DIV/0!, #¡VALOR!, #NOM?, #ЗНАЧ!. Only the errors
# for a missing value, such as #N/A, lack a closing mark, and only LibreOffice numbers some.
_ERROR_VALUE = re.compile(
    r"#[¡¿]?[^\W\d_][\w./ ]{1,25}[!?]|#\w[/.]\w\.?|#{3,}"
    r"|#(NV|NB|NA|SAKNAS|HIÁNYZIK|YOK|PUUTTUU|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA|ERROR|DIV/0|REF|VALUE|NAME)"
)
_NUMBERED_ERROR = re.compile(
    r"(Err\w{0,3}|Fehler|Fout|Fe[ji]?l|Virhe|Błąd|Chyba|Hiba|Hata|[^\x00-ɏ]{2,8}) ?: ?5\d\d"
)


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


def is_error_value(text: str) -> bool:
    return bool((_ERROR_VALUE.fullmatch(text) and text == text.upper()) or _NUMBERED_ERROR.fullmatch(text))


def typed_cell(text: str) -> str:
    """An error value stays one when it is exported or pasted as text."""
    return error_value(text) if is_error_value(text) else text


def stored_cell(text: str) -> str:
    """The cell for a text that a workbook or a document stores."""
    return typed_cell(" ".join(text.split()))


def column_letters(place: int) -> str:
    """Places count from 0, so 27 is AB."""
    before, last = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def untitled_column(file: UserFile, place: int) -> str:
    return f"column {column_letters(place) if file.sheet else place + 1} (no title)"


def line_word(file: UserFile) -> str:
    return "row" if file.sheet else "entry" if is_document(file) else "line"


def lines_called(file: UserFile, count: int) -> str:
    word = line_word(file)
    return word if count == 1 else "entries" if word == "entry" else f"{word}s"


def location(file: UserFile, line: int | None = None, place: int | None = None) -> str:
    """Such as "cards.csv, line 7" or "cards.xlsx, sheet 'Deck', cell D14"."""
    table = f"{file.name}, sheet {file.sheet!r}" if file.sheet else file.name
    if not line:
        return table
    if file.sheet and place is not None:
        return f"{table}, cell {column_letters(place)}{line}"
    return f"{table}, {line_word(file)} {line}"


def error_in_text(file: UserFile, line: int | None, message: str) -> InputError:
    """An error at a line of the file's text, whatever its rows are called."""
    return InputError(f"{file.name}, line {line}: {message}" if line else f"{file.name}: {message}")


def error_at(file: UserFile, line: int | None, message: str, place: int | None = None) -> InputError:
    return InputError(f"{location(file, line, place)}: {message}")
