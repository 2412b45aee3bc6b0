"""Changes numbers in a workbook. Only those cells are touched, so its looks and other sheets stay."""

import io
import zipfile
from collections.abc import Mapping
from xml.etree import ElementTree

from sim.errors import InputError
from sim.inputs.workbooks import ods_editing, xlsx_editing


def with_numbers(content: bytes, sheet: str, numbers: Mapping[tuple[int, int], float]) -> bytes:
    """The keys are a row from 1 and a column from 0. Raises InputError where that cannot be done."""
    target = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(target, "w") as copy:
            editing = ods_editing if ods_editing.CONTENT in book.namelist() else xlsx_editing
            path, changed = editing.changed_part(book, sheet, numbers)
            for item in book.infolist():
                copy.writestr(item, changed if item.filename == path else book.read(item))
    except (zipfile.BadZipFile, KeyError, StopIteration, ElementTree.ParseError):
        raise InputError("Only an .xlsx, .xlsm or .ods workbook can be changed in place.") from None
    return target.getvalue()
