"""Changes numbers in an Excel workbook, by editing the text of one sheet."""

import posixpath
import re
import zipfile
from collections.abc import Mapping
from xml.etree import ElementTree

from sim.errors import InputError
from sim.inputs.cells import column_letters

_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


def changed_part(
    book: zipfile.ZipFile, sheet: str, numbers: Mapping[tuple[int, int], float]
) -> tuple[str, bytes]:
    """Its path in the archive, and its new content."""
    part = book.read(path := _path_of(book, sheet))
    for (row, column), number in numbers.items():
        part = _with_number(part, row, column, number)
    return path, part


def _path_of(book: zipfile.ZipFile, sheet: str) -> str:
    listed = next(
        own
        for own in ElementTree.fromstring(book.read(_BOOK)).iterfind(".//{*}sheet")
        if own.get("name") == sheet
    )
    link = next(value for key, value in listed.items() if key.endswith("}id"))
    path = next(
        own.attrib["Target"] for own in ElementTree.fromstring(book.read(_LINKS)) if own.get("Id") == link
    )
    return posixpath.normpath(posixpath.join("/xl", path)).lstrip("/")


def _with_number(sheet: bytes, row: int, column: int, number: float) -> bytes:
    """The cell keeps its style. A blank one may be missing, and then goes before the next in its row."""
    name = f"{column_letters(column)}{row}".encode()
    if found := re.search(rb'<c\b([^>]*\br="%s"[^>]*?)(?:/>|>(.*?)</c>)' % name, sheet, re.DOTALL):
        if b"<f" in (found[2] or b""):
            # Other cells may share the formula, and Excel keeps a list of all that have one.
            raise InputError(f"The cell {name.decode()} holds a formula.")
        start, end, attributes = *found.span(), re.sub(rb'\s+t="\w+"', b"", found[1])
    else:
        later = b"|".join(column_letters(own).encode() for own in range(column + 1, column + 200))
        line = re.search(
            rb'<row\b[^>]*\br="%d"[^>]*>.*?(?=<c\b[^>]*\br="(?:%s)%d"|</row>)' % (row, later, row),
            sheet,
            re.DOTALL,
        )
        if not line:
            raise InputError(f"The sheet has no row {row}.")
        start, end, attributes = line.end(), line.end(), b' r="%s"' % name
    return sheet[:start] + b"<c%s><v>%.10g</v></c>" % (attributes, number) + sheet[end:]
