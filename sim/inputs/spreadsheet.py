"""The one reader of users' tables: CSV in all the forms that spreadsheets save and people type."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice
from typing import Any, TypeVar

from sim.errors import InputError, unknown
from sim.inputs.decoding import decode, error_at, fold
from sim.inputs.files import UserFile
from sim.inputs.numerals import decimal_marks, is_sum, readings_of

MAX_ROWS = 100_000
MAX_COLUMNS = 20_000
MAX_TITLE_ROWS = 50

T = TypeVar("T")
Line = tuple[int, list[str]]

_REQUIRED: Any = object()
_SEPARATORS = ",;\t|"
# Decoded text never holds this character, so splitting at it keeps a one-column table's lines whole.
_NO_SEPARATOR = "\x1f"
_TOTAL = ("total", "totals", "totais", "sum", "soma", "grand_total", "total_geral")
_FLAGS = {
    **dict.fromkeys(("yes", "true", "1", "y", "t", "x", "sim", "s", "verdadeiro"), True),
    **dict.fromkeys(("no", "false", "0", "n", "f", "não", "falso"), False),
}


@dataclass(frozen=True)
class Row:
    """One row of a table. An empty cell or an absent column gives `default`, or an error without one."""

    file: UserFile
    line: int
    cells: Mapping[str, str]
    # The decimal marks that the file may be using.
    decimal_marks: str = field(default=".,", repr=False)

    def error(self, message: str) -> InputError:
        return error_at(self.file, self.line, message)

    def has(self, column: str) -> bool:
        """Whether the cell holds anything."""
        return bool(self.cells.get(column))

    def text(self, column: str, default: Any = _REQUIRED) -> str:
        return self.cells[column] if self.has(column) else self._default(column, default)

    def number(self, column: str, low: float, high: float, default: Any = _REQUIRED) -> float:
        if not self.has(column):
            return self._default(column, default)
        return self._number(column, low, high, is_whole=False)

    def whole(self, column: str, low: int, high: int, default: Any = _REQUIRED) -> int:
        if not self.has(column):
            return self._default(column, default)
        return int(self._number(column, low, high, is_whole=True))

    def flag(self, column: str, default: Any = _REQUIRED) -> bool:
        try:
            return self.choice(column, _FLAGS, default)
        except InputError:
            raise self.error(f"{column} must be yes or no, not {self.text(column, '')!r:.80}.") from None

    def choice(self, column: str, spellings: Mapping[str, T], default: Any = _REQUIRED) -> T:
        """The value for the cell's spelling, whatever its case and accents."""
        if not self.has(column):
            return self._default(column, default)
        text = self.cells[column]
        if text in spellings:
            return spellings[text]
        # Folding drops signs, and "-1" is no way to write "1".
        signs, folded = re.findall(r"[-+](?=\d)", text[:2]), fold(text)
        for spelling, value in spellings.items():
            if fold(spelling) == folded and re.findall(r"[-+](?=\d)", spelling[:2]) == signs:
                return value
        raise self.error(str(unknown("value", text[:80], spellings, f"for {column}")))

    def _default(self, column: str, default: Any) -> Any:
        if default is _REQUIRED:
            raise self.error(f"{column} is empty. Fill it in, or delete the row.")
        return default

    def _number(self, column: str, low: float, high: float, is_whole: bool) -> float:
        text = self.cells[column]
        readings = readings_of(text)
        if len(set(readings.values())) > 1:
            readings = {mark: readings[mark] for mark in self.decimal_marks}
        fitting = sorted(
            {n for n in readings.values() if low <= n <= high and (n.is_integer() or not is_whole)}
        )
        if len(fitting) > 1:
            raise self.error(
                f"{column} is {text!r}, which could mean {fitting[0]:g} or {fitting[1]:g}. Write it without "
                "a thousands separator, or with more or fewer than three decimals."
            )
        if not fitting:
            kind = "a whole number" if is_whole else "a number"
            raise self.error(f"{column} must be {kind} from {low:.12g} to {high:.12g}, not {text!r:.80}.")
        return fitting[0]


def read_table(
    file: UserFile,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> list[Row]:
    """The rows below the header, of which there is at least one. `aliases` maps other headers to columns."""
    known = {fold(alias): column for alias, column in (aliases or {}).items()}
    known |= {fold(column): column for column in (*required, *optional)}
    text, separators = _declared_separator(decode(file))
    separator, (header_line, header) = _find_header(file, text, separators, known, required)
    places = _place_columns(file, header_line, header, known, required)
    body = (line for line in _lines(file, text, separator) if line[0] > header_line and line[1] != header)
    lines = list(islice(body, MAX_ROWS + 1))
    if not lines:
        raise error_at(file, header_line, "there are no rows below the header.")
    if len(lines) > MAX_ROWS:
        raise error_at(file, lines[-1][0], f"a table may have {MAX_ROWS:,} rows.")
    _refuse_spilt_cells(file, header, lines, separator)
    if _ends_with_totals(file, lines):
        lines.pop()
    table = [
        (number, {column: cells[place] for column, place in places.items() if place < len(cells)})
        for number, cells in lines
    ]
    marks = decimal_marks([cell for _, cells in table for cell in cells.values()], separator)
    return [Row(file, number, cells, marks) for number, cells in table]


def _declared_separator(text: str) -> tuple[str, str]:
    """Take off Excel's `sep=;` line, keeping the line numbers."""
    if declared := re.match(r'"?sep=([^\w\n" ])"?[,;\t ]*(?=\n)', text, re.IGNORECASE):
        return text[declared.end() :], declared[1]
    return text, _SEPARATORS


def _lines(file: UserFile, text: str, separator: str, is_strict: bool = True) -> Iterator[Line]:
    """Each row that holds anything and is no comment, with the number of its first line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    physical = text.split("\n")
    number = 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                raise error_at(file, number, f"a table may have {MAX_COLUMNS:,} columns.")
            spanned = physical[number - 1 : reader.line_num]
            if is_strict and any("\n" in cell for cell in cells) and not _quotes_pair_up(spanned, separator):
                raise error_at(
                    file, number, 'a quote (") opens a cell and is not closed. Close or remove it.'
                )
            cells = [" ".join(cell.split()) for cell in cells]
            if any(cells) and not spanned[0].startswith("# "):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        if is_strict:
            raise error_at(file, number, 'a cell is too long. Is a quote (") left open?') from None


def _quotes_pair_up(lines: list[str], separator: str) -> bool:
    """Whether a row that spans lines is meant to: an open quote would swallow the rows below it."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _find_header(
    file: UserFile, text: str, separators: str, known: Mapping[str, str], required: Sequence[str]
) -> tuple[str, Line]:
    """The separator and row that name the most columns. Ties go to the earlier row, then the wider."""
    candidates = []
    for separator in separators:
        for number, cells in islice(_lines(file, text, separator, is_strict=False), MAX_TITLE_ROWS + 1):
            named = {known.get(fold(cell[:200])) for cell in cells if cell} - {None}
            candidates.append(((len(named), -number, len(cells)), separator, (number, cells)))
    if not candidates:
        raise error_at(file, None, f"the file is empty. It needs a header row with: {', '.join(required)}.")
    (named_count, _, width), separator, line = max(candidates, key=lambda candidate: candidate[0])
    if named_count == 0:
        _, _, line = max(candidates, key=lambda candidate: (candidate[0][2], candidate[0][1]))
    return separator if width > 1 else _NO_SEPARATOR, line


def _place_columns(
    file: UserFile, line: int, header: list[str], known: Mapping[str, str], required: Sequence[str]
) -> dict[str, int]:
    places: dict[str, int] = {}
    others = []
    for place, title in enumerate(header):
        column = known.get(fold(title[:200]))
        if column in places:
            raise error_at(file, line, f"two columns stand for {column}. Remove or rename one.")
        if column:
            places[column] = place
        elif title:
            others.append(title[:200])
    absent = {spelling: column for spelling, column in known.items() if column not in places}
    for title in dict.fromkeys(others):
        if meant := _likely_meaning(fold(title), known, absent):
            raise error_at(
                file,
                line,
                f"the column {title!r} is unknown. Did you mean {meant!r}? "
                "If it is a column of your own, give it a less similar name.",
            )
    if missing := [column for column in required if column not in places]:
        raise error_at(
            file,
            line,
            f"the header has no column {missing[0]!r}; it reads {', '.join(filter(None, header))!r:.200}. "
            f"The table needs a header row with: {', '.join(required)}.",
        )
    return places


def _likely_meaning(title: str, known: Mapping[str, str], absent: Mapping[str, str]) -> str | None:
    """The column that a title misspells, or adds words to, as in "speed (m/s)"."""
    close = get_close_matches(title, absent, 1, 0.75) or get_close_matches(title, known, 1, 0.88)
    close = close or [spelling for spelling in absent if title.startswith(f"{spelling}_")]
    return known[close[0]] if close else None


def _refuse_spilt_cells(file: UserFile, header: list[str], lines: list[Line], separator: str) -> None:
    """An unquoted separator inside a cell, such as a decimal comma, shifts every cell after it."""
    titled = max(place for place, title in enumerate(header) if title) + 1
    is_even = len({len(cells) for _, cells in lines}) == 1
    for number, cells in lines:
        is_shifted = any(cells[len(header) :])
        if separator == "," and len(cells) > titled:
            is_odd = cells[titled].isdigit() or (len(cells) > len(header) and not is_even)
            is_shifted |= is_odd and bool(re.search(r"(^|,)-?\d+,\d+(,|$)", ",".join(cells)))
        if is_shifted:
            raise error_at(
                file,
                number,
                f"the row has {len(cells)} cells, but the header names {titled}. Put quotes around a cell "
                f'that holds {separator!r}, as in "1{separator}5", or give the extra column a header.',
            )


def _ends_with_totals(file: UserFile, lines: list[Line]) -> bool:
    *above, (number, last) = lines
    label = next(cell for cell in last if cell)
    if not above or fold(label[:200]) not in _TOTAL:
        return False
    for place, total in enumerate(last):
        if total and is_sum(total, [cells[place] for _, cells in above if place < len(cells)]):
            return True
    raise error_at(
        file,
        number,
        f"{label!r} looks like a row of totals, but adds up no column. "
        "Delete it, or move it up if it is a real row.",
    )
