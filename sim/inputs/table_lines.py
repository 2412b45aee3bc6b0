"""Splits a table's text into lines of cells, and tells comments from rows."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sim.errors import InputError
from sim.inputs.cells import error_at
from sim.inputs.decoding import decode
from sim.inputs.files import WORKBOOK_SUFFIXES, UserFile

MAX_COLUMNS = 20_000
SEPARATORS = ",;\t|"


class Line(NamedTuple):
    """A row's cells, with the number and the text of its first line in the file."""

    number: int
    cells: list[str]
    text: str

    @property
    def may_be_comment(self) -> bool:
        return self.text.startswith("# ")

    @property
    def filled(self) -> list[int]:
        """The places of the cells that hold anything."""
        return [place for place, cell in enumerate(self.cells) if cell]

    @property
    def first_filled_cell(self) -> str:
        return next(filter(None, self.cells))

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


def table_text(file: UserFile) -> tuple[str, str]:
    """The text without Excel's `sep=;` line but with its line numbers, and the separators it may use."""
    is_mislabelled = file.name.lower().endswith(WORKBOOK_SUFFIXES)
    refusal = InputError(
        f"{file.name} is named like a workbook, but is not one, or is damaged. "
        "Open it in a spreadsheet, and save it as .xlsx or CSV."
    )
    try:
        text = decode(file)
    except InputError as error:
        raise (refusal if is_mislabelled else error) from None
    # Web sites export CSV, HTML and XML under such names, and only the first is a table here.
    if is_mislabelled and text.lstrip().startswith("<"):
        raise refusal
    if re.match(r"\s*(<[?!]|<(html|table)\b|\{\\rtf)", text, re.IGNORECASE):
        raise InputError(f"{file} is XML, a web page or rich text. Save its table as CSV, or as a workbook.")
    if declared := re.match(r'"?sep=([^\w\n" ])"?[,;\t ]*(?=\n)', text, re.IGNORECASE):
        return text[declared.end() :], declared[1]
    return text, SEPARATORS


def split_lines(file: UserFile, text: str, separator: str, is_strict: bool = True) -> Iterator[Line]:
    """Each row that holds anything."""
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
            if any(cells):
                yield Line(number, cells, spanned[0])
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


@lru_cache(maxsize=8)
def sheet_rows(file: UserFile, separator: str) -> dict[int, int]:
    """By its first line, each row's number in a spreadsheet. A cell of several lines takes only one row."""
    reader = csv.reader(io.StringIO(table_text(file)[0]), delimiter=separator, skipinitialspace=True)
    first_lines = [1, *(reader.line_num + 1 for _ in reader)]
    return {line: row for row, line in enumerate(first_lines, 1)}
