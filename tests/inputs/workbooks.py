"""Writes small workbooks in each format, from a list of rows for each sheet.

As in a spreadsheet, a text that starts with "=" is a formula, and "#REF!" is an error value.
"""

import io
import zipfile
from datetime import date
from html import escape

import openpyxl
import xlwt

from sim.inputs.files import UserFile

FORMATS = ("xlsx", "ods", "xls")


def workbook(kind, sheets, hidden=(), merged=(), hidden_rows=()):
    """`merged` has (top, bottom, left, right), counted from 0 like `hidden_rows`, for every sheet."""
    content = {"xlsx": _xlsx, "ods": _ods, "xls": _xls}[kind](sheets, hidden, merged, hidden_rows)
    return UserFile(f"book.{kind}", content, is_given=True)


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def edited(file, old, new):
    """The workbook with a change to its XML."""
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    return UserFile(file.name, zipped({name: part.replace(old, new) for name, part in parts.items()}))


def _saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _xlsx(sheets, hidden, merged, hidden_rows):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for top, bottom, left, right in merged:
            sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
        for row in hidden_rows:
            sheet.row_dimensions[row + 1].hidden = True
    return _saved(book)


def _xls(sheets, hidden, merged, hidden_rows):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name in hidden)
        for row, cells in enumerate(rows):
            sheet.row(row).hidden = row in hidden_rows
            for column, cell in enumerate(cells):
                if cell == "#REF!":
                    sheet.row(row).set_cell_error(column, cell)
                elif isinstance(cell, date):
                    sheet.write(row, column, cell, xlwt.easyxf(num_format_str="D-MMM"))
                elif cell is not None:
                    sheet.write(row, column, xlwt.Formula(cell[1:]) if str(cell).startswith("=") else cell)
        sheet.merged_ranges.extend(merged)
    return _saved(book)


def _ods(sheets, hidden, merged, hidden_rows):
    spans = {
        (top, left): f' table:number-rows-spanned="{bottom - top + 1}"'
        f' table:number-columns-spanned="{right - left + 1}"'
        for top, bottom, left, right in merged
    }
    tables = ""
    for name, rows in sheets.items():
        tables += f'<table:table table:name="{escape(name)}" table:style-name="shown_{name not in hidden}">'
        for row, cells in enumerate(rows):
            tables += (
                '<table:table-row table:visibility="filter">' if row in hidden_rows else "<table:table-row>"
            )
            for column, cell in enumerate(cells):
                tables += (
                    f"<table:table-cell{spans.get((row, column), '')} {_ods_cell(cell)}</table:table-cell>"
                )
            tables += "</table:table-row>"
        # LibreOffice fills a sheet up like this.
        tables += (
            '<table:table-row table:number-rows-repeated="1048000">'
            '<table:table-cell table:number-columns-repeated="16384"/></table:table-row></table:table>'
        )
    prefixes = " ".join(
        f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style", "calcext")
    )
    content = (
        f"<office:document-content {prefixes}><office:automatic-styles>"
        '<style:style style:name="shown_False" style:family="table">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def _ods_cell(cell):
    if cell is None:
        return ">"
    if isinstance(cell, bool):
        return f'office:value-type="boolean" office:boolean-value="{str(cell).lower()}">'
    if isinstance(cell, date):
        return f'office:value-type="date" office:date-value="{cell}">'
    if not isinstance(cell, str):
        return f'office:value-type="float" office:value="{cell}">'
    if cell.startswith("="):
        return f'table:formula="of:{cell}">'
    error = ' office:string-value="" calcext:value-type="error"' if cell == "#REF!" else ""
    return f'office:value-type="string"{error}><text:p>{escape(cell)}</text:p>'
