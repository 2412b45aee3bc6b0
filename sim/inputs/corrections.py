"""Writes a card list again with some numbers changed, and all else as the designer had it."""

import csv
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from sim.errors import InputError
from sim.inputs.card_lists import CardList, read_card_list
from sim.inputs.card_sheets import Sheets
from sim.inputs.decoding import text_and_encoding
from sim.inputs.files import UserFile, is_document, is_workbook
from sim.inputs.workbooks.editing import with_numbers

# New numbers, by a card's name and a column's.
Corrections = Mapping[tuple[str, str], float]
# The same by row and column, where rows count the cards from 0.
_Cells = dict[tuple[int, str], float]

_NUMBER = re.compile(r"[-−+]?(\d+([.,]\d+)?|[.,]\d+)")
_LINE_END = re.compile(r"\r{1,2}\n|\r|\n")


def corrected(files: Mapping[str, UserFile], corrections: Corrections) -> list[UserFile]:
    """The files of the sheets that change, under new names. Sheets of one workbook stay together."""
    sheets, written = Sheets.read(files), dict[tuple[str, bytes], UserFile]()
    for sheet, rows in sheets.rows.items():
        cells = {
            (row - rows.start, column): value
            for (card, column), value in corrections.items()
            for row in rows
            if sheets.labels[row] == card
        }
        if cells:
            file = files[sheet]
            key = file.name, file.content
            new = _with_cells(replace(file, content=written.get(key, file).content), cells, sheet)
            written[key if is_workbook(new) else (sheet, b"")] = new
    return list(written.values())


def _with_cells(file: UserFile, cells: _Cells, sheet: str) -> UserFile:
    """In the file's own format if that reads back rightly, and otherwise as CSV."""
    cards, name = read_card_list(file, bool(sheet)), PurePath(file.name)
    with suppress(InputError):
        edit = _in_workbook if is_workbook(file) else _in_text
        edited = replace(
            file, name=f"{name.stem}_corrected{name.suffix}", content=edit(cards, cells), origin=""
        )
        if _is_as_meant(read_card_list(edited, bool(sheet)), cards, cells):
            return edited
    stem = f"{name.stem}_{sheet}" if sheet and is_workbook(file) else name.stem
    return UserFile(f"{stem}_corrected.csv", _as_csv(cards, cells))


def _is_as_meant(new: CardList, old: CardList, cells: _Cells) -> bool:
    meant = {
        name: tuple(cells.get((row, name), value) for row, value in enumerate(column.values))
        for name, column in old.columns.items()
    }
    return new.copies == old.copies and {name: own.values for name, own in new.columns.items()} == meant


def _in_workbook(cards: CardList, cells: _Cells) -> bytes:
    numbers = {cards.line_and_place(row, column): value for (row, column), value in cells.items()}
    return with_numbers(cards.file.content, cards.table.file.sheet, numbers)


def _in_text(cards: CardList, cells: _Cells) -> bytes:
    text, encoding = text_and_encoding(cards.file)
    find = _value_in_document if is_document(cards.file) else _cell_in_row
    edits = []
    for (row, column), value in cells.items():
        start, end, padding = find(cards, text, row, column)
        edits.append((start, end, padding + _retyped(text[start:end], value, cards)))
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text.encode(encoding)


def _cell_in_row(cards: CardList, text: str, row: int, column: str) -> tuple[int, int, str]:
    """Where the cell begins and ends, and the separators that a row which stops short of it lacks."""
    separator, (line, place) = cards.table.separator, cards.line_and_place(row, column)
    start = [0, *(end.end() for end in _LINE_END.finditer(text))][line - 1]
    cell = re.compile(rf'( *"(?:[^"]|"")*")?[^{re.escape(separator)}\r\n]*')
    for passed in range(place + 1):
        found = cell.match(text, start)
        assert found is not None
        if passed < place and not text.startswith(separator, found.end()):
            return found.end(), found.end(), separator * (place - passed)
        span, start = found.span(), found.end() + 1
    return *span, ""


def _value_in_document(cards: CardList, text: str, row: int, column: str) -> tuple[int, int, str]:
    """The cards that have a value in the column have their keys in the text in the same order."""
    place, title = cards.line_and_place(row, column)[1], re.escape(cards.title_of(column))
    filled = [own for own, line in enumerate(cards.table.lines) if line.cell(place)]
    found = list(re.finditer(rf"""(?<!\w){title}["']?\s*[:=]\s*["']?({_NUMBER.pattern})""", text))
    if row not in filled or len(found) != len(filled):
        raise InputError(f"The {column} of {cards.names[row]} cannot be changed in place.")
    return *found[filled.index(row)].span(1), ""


def _retyped(cell: str, value: float, cards: CardList) -> str:
    """It keeps whatever stands around its number, such as a currency."""
    old = _NUMBER.search(cell)
    has_comma = "," in old[0] if old and old[2] else cards.table.separator == ";"
    number = f"{value:.10g}".replace(".", "," if has_comma else ".")
    return cell[: old.start()] + number + cell[old.end() :] if old else number


def _as_csv(cards: CardList, cells: _Cells) -> bytes:
    header, text = cards.table.header, io.StringIO()
    lines = [[str(line.cell(place)) for place in range(len(header.cells))] for line in cards.table.lines]
    for (row, column), value in cells.items():
        lines[row][cards.line_and_place(row, column)[1]] = f"{value:.10g}"
    csv.writer(text).writerows([header.cells, *lines])
    return text.getvalue().encode("utf-8-sig")
