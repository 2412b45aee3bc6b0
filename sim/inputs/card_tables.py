"""Finds the table of a card list in its file: the header, and the rows below it."""

from dataclasses import dataclass, field
from itertools import islice

from sim.inputs.card_header import find_card_header, likeliest_separator, two_row_header
from sim.inputs.cells import error_at, line_word
from sim.inputs.decoding import decode, encoding_guess
from sim.inputs.files import UserFile
from sim.inputs.spreadsheet import MAX_ROWS
from sim.inputs.table_header import MAX_TITLE_ROWS
from sim.inputs.table_lines import Line, declared_separator, split_lines
from sim.inputs.table_notes import listed

MAX_CARD_CELLS = 1_000_000


@dataclass
class CardTable:
    file: UserFile
    header: Line
    body: list[Line]
    # A sheet has none.
    separator: str
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def find_card_table(file: UserFile) -> CardTable:
    text, separators = declared_separator(decode(file))
    separator = likeliest_separator(file, text, separators)
    lines = list(islice(split_lines(file, text, separator), MAX_TITLE_ROWS + MAX_ROWS + 3))
    table = _table_in(file, lines, separator)
    if guess := encoding_guess(file):
        table.doubts.append(guess)
    return table


def _table_in(file: UserFile, lines: list[Line], separator: str) -> CardTable:
    example = "such as: name, cost, copies"
    if not lines:
        raise error_at(file, None, f"it is empty. A card list needs a header row, {example}.")
    index = find_card_header(lines)
    if index is None:
        raise error_at(file, None, f"no row looks like a header. Put a title above each column, {example}.")
    table = CardTable(file, lines[index], lines[index + 1 :], separator)
    above, word = lines[:index], line_word(file)
    if pair := two_row_header(lines, index):
        lower, titles = pair
        above, table.body = lines[: lower - 1], lines[lower + 1 :]
        table.header = lines[lower]._replace(cells=titles)
        table.remarks.append(f"The header is {word}s {lines[lower - 1].number} and {lines[lower].number}.")
    if above:
        titles_count = sum(map(bool, table.header.cells))
        may_be_cards = any(sum(map(bool, line.cells)) >= max(titles_count - 1, 2) for line in above)
        (table.doubts if may_be_cards else table.remarks).append(
            f"Skipped above the header: {word}{'s' if len(above) > 1 else ''} "
            f"{listed([line.number for line in above])}."
        )
    if len(table.body) > MAX_ROWS or len(table.body) * len(table.header.cells) > MAX_CARD_CELLS:
        raise error_at(file, None, f"a card list may have {MAX_ROWS:,} rows, and {MAX_CARD_CELLS:,} cells.")
    return table
