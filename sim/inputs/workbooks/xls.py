"""The survey of an .xls workbook: a stream of binary records, as Microsoft's [MS-XLS] describes them."""

import io
from collections.abc import Iterator
from struct import unpack_from

import olefile

from sim.inputs.workbooks.survey import (
    ENCRYPTED,
    NO_STORED_VALUE,
    NOT_A_WORKBOOK,
    Refusal,
    SheetSurvey,
    SizeGuard,
)

_BOF, _EOF, _PASSWORD, _SHEET, _ROW = 0x809, 0x0A, 0x2F, 0x85, 0x208
_FORMULA, _FLAG_OR_ERROR, _RUN_OF_NUMBERS = 0x06, 0x205, 0xBD
# Number, RK, LabelSst, Label and RString.
_PLAIN_CELLS = (0x203, 0x27E, 0xFD, 0x204, 0xD6)
_EXCEL_97 = 0x600
_ROW_IS_HIDDEN = 0x20
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}
# A formula's result is a float, unless it ends with these bytes. Its first byte then gives its kind.
_NO_FLOAT = b"\xff\xff"
_ERROR_RESULT, _EMPTY_RESULT = 2, 3


def survey_xls(content: bytes) -> SizeGuard:
    with olefile.OleFileIO(io.BytesIO(content)) as container:
        # An .xlsx file with a password is wrapped in the same kind of container.
        if container.exists("EncryptedPackage"):
            raise Refusal(ENCRYPTED)
        if not container.exists("Workbook"):
            raise Refusal(NOT_A_WORKBOOK)
        stream = container.openstream("Workbook").read()
        is_from_a_spreadsheet = container.exists("\x05SummaryInformation")
    if unpack_from("<H2xH", stream) != (_BOF, _EXCEL_97):
        raise Refusal(NOT_A_WORKBOOK)
    survey = SizeGuard()
    results: list[tuple[SheetSurvey, int, int, bytes]] = []
    for kind, data in _records(stream, 0):
        if kind == _PASSWORD:
            raise Refusal(ENCRYPTED)
        if kind == _SHEET:
            start, length, is_wide = unpack_from("<I2xBB", data)
            name = data[8:].decode("utf-16-le" if is_wide & 1 else "latin-1")[:length]
            sheet = survey.add_sheet(name)
            results += [(sheet, *result) for result in _survey_sheet(survey, sheet, stream, start)]
    # The format cannot leave a result out, so libraries that do not calculate store 0 or empty text for all.
    if not is_from_a_spreadsheet and all(_may_be_placeholder(result) for *_, result in results):
        for sheet, row, column, _ in results:
            sheet.correct(row, column, NO_STORED_VALUE)
    return survey


def _survey_sheet(
    survey: SizeGuard, sheet: SheetSurvey, stream: bytes, start: int
) -> list[tuple[int, int, bytes]]:
    """It returns the row, column and stored result of each formula."""
    results = []
    for kind, data in _records(stream, start):
        if kind in (*_PLAIN_CELLS, _FORMULA, _FLAG_OR_ERROR, _RUN_OF_NUMBERS):
            row, column = unpack_from("<HH", data)
            survey.reach(row, unpack_from("<H", data[-2:])[0] if kind == _RUN_OF_NUMBERS else column)
            if kind == _FLAG_OR_ERROR and data[7]:
                sheet.mark_error(row, column, _ERRORS.get(data[6], "#N/A"))
            elif kind == _FORMULA:
                result = data[6:14]
                results.append((row, column, result))
                if result.endswith(_NO_FLOAT) and result[0] == _ERROR_RESULT:
                    sheet.mark_error(row, column, _ERRORS.get(result[2], "#N/A"))
        elif kind == _ROW and data[12] & _ROW_IS_HIDDEN:
            (row,) = unpack_from("<H", data)
            sheet.hidden_rows.append(range(row, row + 1))
    return results


def _may_be_placeholder(result: bytes) -> bool:
    return not any(result) or (result.endswith(_NO_FLOAT) and result[0] == _EMPTY_RESULT)


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """The records of the workbook's own part or of one sheet, without those of the charts inside it."""
    depth = 0
    while True:
        kind, length = unpack_from("<HH", stream, position)
        depth += (kind == _BOF) - (kind == _EOF)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, stream[position + 4 : position + 4 + length]
        position += 4 + length
