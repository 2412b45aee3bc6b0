"""Changes numbers in an .ods workbook, where one element may stand for several like rows or cells."""

import zipfile
from collections.abc import Iterable, Mapping
from typing import cast
from xml.dom import minidom

from sim.errors import InputError

CONTENT = "content.xml"
_CELLS = ("table:table-cell", "table:covered-table-cell")
# These kinds of number differ only in how they are shown.
_NUMBERS = ("float", "currency", "percentage")


def changed_part(
    book: zipfile.ZipFile, sheet: str, numbers: Mapping[tuple[int, int], float]
) -> tuple[str, bytes]:
    """Its path in the archive, and its new content."""
    # Unlike ElementTree, minidom keeps the prefixes of names, by which some readers go.
    document = minidom.parseString(book.read(CONTENT))
    tables = document.getElementsByTagName("table:table")
    table = next(own for own in tables if own.getAttribute("table:name") == sheet)
    for (row, column), number in numbers.items():
        line = _singled_out(table.getElementsByTagName("table:table-row"), "rows", row - 1)
        for _ in range(column + 1 - sum(_repeats(own, "columns") for own in _cells_of(line))):
            line.appendChild(document.createElement(_CELLS[0]))
        _put(_singled_out(_cells_of(line), "columns", column), f"{number:.10g}", document)
    return CONTENT, document.toxml("utf-8")


def _cells_of(line: minidom.Element) -> list[minidom.Element]:
    return [own for own in line.childNodes if isinstance(own, minidom.Element) and own.tagName in _CELLS]


def _repeats(element: minidom.Element, lines: str) -> int:
    return int(element.getAttribute(f"table:number-{lines}-repeated") or 1)


def _singled_out(elements: Iterable[minidom.Element], lines: str, place: int) -> minidom.Element:
    """The row or cell at this place from 0, as an element of its own."""
    attribute = f"table:number-{lines}-repeated"
    for element in elements:
        if place < (count := _repeats(element, lines)):
            parent, sibling = element.parentNode, cast("minidom.Element | None", element.nextSibling)
            assert isinstance(parent, minidom.Element)
            for repeats, following in ((place, element), (count - place - 1, sibling)):
                if repeats and (copy := element.cloneNode(deep=True)):
                    copy.setAttribute(attribute, str(repeats))
                    parent.insertBefore(copy, following)
            if count > 1:
                element.removeAttribute(attribute)
            return element
        place -= count
    raise InputError("The sheet has no such cell.")


def _put(cell: minidom.Element, number: str, document: minidom.Document) -> None:
    """The cell keeps its style and its comment."""
    if cell.hasAttribute("table:formula"):
        raise InputError("The cell holds a formula.")
    if cell.getAttribute("office:value-type") not in _NUMBERS:
        for name in filter(cell.hasAttribute, ("office:string-value", "calcext:value-type")):
            cell.removeAttribute(name)
        cell.setAttribute("office:value-type", "float")
    cell.setAttribute("office:value", number)
    for shown in [own for own in cell.childNodes if own.nodeName == "text:p"]:
        cell.removeChild(shown)
    cell.appendChild(document.createElement("text:p")).appendChild(document.createTextNode(number))
