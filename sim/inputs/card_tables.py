"""Finds the table of a card list in its file: the header, and the rows below it."""

from dataclasses import replace
from itertools import islice

from sim.inputs.card_header import find_card_header, likeliest_separator, name_rank, two_row_header
from sim.inputs.cells import error_at, line_word, typed_cell
from sim.inputs.decoding import encoding_guess
from sim.inputs.files import UserFile, is_workbook
from sim.inputs.table_header import MAX_TITLE_ROWS
from sim.inputs.table_lines import Line, split_lines, table_text
from sim.inputs.table_notes import listed
from sim.inputs.tables import MAX_ROWS, Table
from sim.inputs.workbooks.opening import choose_sheet
from sim.inputs.workbooks.sheets import Sheet

MAX_CARD_CELLS = 1_000_000


def find_card_table(file: UserFile) -> Table:
    if is_workbook(file):
        sheet, remarks = choose_sheet(file, _has_table, "a table")
        table = _table_in(replace(file, sheet=sheet.name), sheet.lines, "")
        table.body, doubts = sheet.below(table.header)
        return replace(table, remarks=remarks + table.remarks, doubts=table.doubts + doubts)
    text, separators = table_text(file)
    separator = likeliest_separator(file, text, separators)
    lines = islice(split_lines(file, text, separator), MAX_TITLE_ROWS + MAX_ROWS + 3)
    table = _table_in(
        file, [line._replace(cells=list(map(typed_cell, line.cells))) for line in lines], separator
    )
    if guess := encoding_guess(file):
        table.doubts.append(guess)
    return table


def _has_table(sheet: Sheet) -> bool:
    """A single column is taken for notes, unless it is one of names."""
    index = find_card_header(sheet.lines)
    if index is None or index == len(sheet.lines) - 1:
        return False
    first, *others = filter(None, sheet.lines[index].cells)
    return bool(others) or name_rank(first) is not None


def _table_in(file: UserFile, lines: list[Line], separator: str) -> Table:
    example = "such as: name, cost, copies"
    if not lines:
        raise error_at(file, None, f"it is empty. A card list needs a header row, {example}.")
    index = find_card_header(lines)
    if index is None:
        raise error_at(file, None, f"no row looks like a header. Put a title above each column, {example}.")
    table = Table(file, lines[index], lines[index + 1 :], separator)
    above, word = lines[:index], line_word(file)
    if pair := two_row_header(lines, index):
        lower, titles = pair
        above, table.body = lines[: lower - 1], lines[lower + 1 :]
        table.header = lines[lower]._replace(cells=titles)
        table.remarks.append(f"The header is {word}s {lines[lower - 1].number} and {lines[lower].number}.")
    if above:
        titles_count = len(table.header.filled)
        may_be_cards = any(len(line.filled) >= max(titles_count - 1, 2) for line in above)
        (table.doubts if may_be_cards else table.remarks).append(
            f"Skipped above the header: {word}{'s' if len(above) > 1 else ''} "
            f"{listed([line.number for line in above])}."
        )
    if len(table.body) > MAX_ROWS or len(table.body) * len(table.header.cells) > MAX_CARD_CELLS:
        raise error_at(file, None, f"a card list may have {MAX_ROWS:,} rows, and {MAX_CARD_CELLS:,} cells.")
    return table
