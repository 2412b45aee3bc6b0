"""The one reader of users' tables. Card lists and `read_table` are two views of what it finds."""

from dataclasses import replace
from itertools import islice

from sim.inputs.cells import error_at, line_word, typed_cell
from sim.inputs.decoding import encoding_guess
from sim.inputs.documents import read_document
from sim.inputs.files import UserFile, is_document, is_workbook
from sim.inputs.spilt_cells import refuse_extra_cells
from sim.inputs.table_columns import place_columns, refuse_mistaken_header, settle_copies
from sim.inputs.table_header import (
    MAX_TITLE_ROWS,
    columns_named_by,
    find_header,
    likeliest_separator,
    name_rank,
    two_row_header,
)
from sim.inputs.table_lines import Line, split_lines, table_text
from sim.inputs.table_notes import listed
from sim.inputs.table_sorting import sort_rows
from sim.inputs.table_totals import skip_labelled_totals
from sim.inputs.tables import MAX_ROWS, Table, Wanted
from sim.inputs.workbooks.opening import choose_sheet
from sim.inputs.workbooks.sheets import Sheet


def find_table(file: UserFile, wanted: Wanted) -> Table:
    """The header, the places of the wanted columns, and at least one row that counts."""
    if is_workbook(file):
        table = _in_workbook(file, wanted)
    else:
        table = read_document(file, wanted) if is_document(file) else _in_text(file, wanted)
        table.doubts += filter(None, [encoding_guess(file)])
    if len(table.lines) > MAX_ROWS:
        raise error_at(table.file, table.lines[MAX_ROWS].number, f"a table may have {MAX_ROWS:,} rows.")
    if wanted.most_cells and len(table.lines) * len(table.header.cells) > wanted.most_cells:
        raise error_at(table.file, None, f"a card list may have {wanted.most_cells:,} cells.")
    place_columns(table, wanted)
    if is_document(file):
        # It has no headings or comments among its entries, but one that was exported may have totals.
        skip_labelled_totals(table)
    else:
        sort_rows(table, [table.places[column] for column in wanted.required if column in table.places])
    settle_copies(table, wanted)
    refuse_mistaken_header(table, wanted)
    if not table.lines:
        noun = "rows" if wanted.known else "cards"
        raise error_at(table.file, table.header.number, f"there are no {noun} below the header.")
    if table.separator:
        refuse_extra_cells(table)
    return table


def _in_text(file: UserFile, wanted: Wanted) -> Table:
    text, separators = table_text(file)
    separator = likeliest_separator(file, text, separators, wanted)
    lines = islice(split_lines(file, text, separator), MAX_TITLE_ROWS + MAX_ROWS + 3)
    typed = [line._replace(cells=list(map(typed_cell, line.cells))) for line in lines]
    return _below_header(file, typed, separator, wanted)


def _in_workbook(file: UserFile, wanted: Wanted) -> Table:
    need = "a known column" if wanted.known else "a table"
    if wanted.required:
        need = f"the {'columns' if len(wanted.required) > 1 else 'column'} {', '.join(wanted.required)}"
    sheet, remarks = choose_sheet(file, lambda sheet: _has_table(sheet, wanted), need)
    table = _below_header(replace(file, sheet=sheet.name), sheet.lines, "", wanted)
    table.lines, doubts = sheet.below(table.header)
    return replace(table, remarks=remarks + table.remarks, doubts=table.doubts + doubts)


def _has_table(sheet: Sheet, wanted: Wanted) -> bool:
    if (index := find_header(sheet.lines, wanted)) is None:
        return False
    if wanted.known:
        named = columns_named_by(sheet.lines[index], wanted)
        return bool(named) and named.issuperset(wanted.required)
    # A single column is taken for notes, unless it is one of names.
    first, *others = filter(None, sheet.lines[index].cells)
    return index < len(sheet.lines) - 1 and (bool(others) or name_rank(first) is not None)


def _below_header(file: UserFile, lines: list[Line], separator: str, wanted: Wanted) -> Table:
    if not lines:
        raise error_at(
            file, None, f"the {'sheet' if file.sheet else 'file'} is empty. {wanted.header_advice}"
        )
    if (index := find_header(lines, wanted)) is None:
        raise error_at(file, None, f"no row looks like a header. {wanted.header_advice}")
    table = Table(file, lines[index], lines[index + 1 :], separator)
    above, word = lines[:index], line_word(file)
    if pair := two_row_header(lines, index):
        lower, titles = pair
        joined = lines[lower]._replace(cells=titles)
        if columns_named_by(joined, wanted) >= columns_named_by(table.header, wanted):
            above, table.header, table.lines = lines[: lower - 1], joined, lines[lower + 1 :]
            table.remarks.append(f"The header is {word}s {lines[lower - 1].number} and {joined.number}.")
    if above:
        row_width = max(len(table.header.filled) - 1, 2)
        may_be_rows = any(len(line.filled) >= row_width and not line.may_be_comment for line in above)
        (table.doubts if may_be_rows else table.remarks).append(
            f"Skipped above the header: {word}{'s' if len(above) > 1 else ''} "
            f"{listed([line.number for line in above])}."
        )
    return table
