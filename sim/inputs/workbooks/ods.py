"""The survey of an .ods workbook, in which a few bytes can repeat a row or a cell without limit."""

import re

from sim.inputs.cells import error_value, is_error_value
from sim.inputs.workbooks.archives import Archive, Attributes
from sim.inputs.workbooks.survey import ENCRYPTED, NO_STORED_VALUE, Area, Refusal, SizeGuard

_MANIFEST = "META-INF/manifest.xml"
_CELLS = ("table-cell", "covered-table-cell")
_VALUES = frozenset(f"office:{kind}value" for kind in ("", "string-", "boolean-", "date-", "time-"))
_LIKE_AN_ERROR = re.compile(r"#[^\d#].*|\D+: ?5\d\d")


def is_ods(archive: Archive) -> bool:
    return "mimetype" in archive and b"opendocument.spreadsheet" in archive.read("mimetype")


def survey_ods(archive: Archive) -> SizeGuard:
    if _MANIFEST in archive and archive.elements(_MANIFEST, "encryption-data"):
        raise Refusal(ENCRYPTED)
    walk = _Walk()
    archive.parse("content.xml", walk.start, walk.end, walk.text)
    return walk.survey


class _Walk:
    def __init__(self) -> None:
        # Calamine gives the merged cells of the other formats only.
        self.survey = SizeGuard(finds_merged_cells=True)
        self.rows = self.columns = range(0)
        self.is_in_sheet = False
        self.cell: Attributes = {}
        # The elements that are open in the present cell, starting with the cell itself.
        self.open: list[str] = []
        # The cell's text, or None if it has no paragraph.
        self.shown: str | None = None
        self.spaces = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        if self.open:
            self.open.append(tag)
            # The paragraphs of a comment or a drawing lie deeper than the cell's own.
            if self.open[1] == "p" and tag in ("p", "s", "tab", "line-break"):
                self.shown = f"{self.shown or ''} "
                self.spaces += _count(attributes, "text:c")
        elif tag == "table" and "table:name" in attributes:
            self.survey.add_sheet(attributes["table:name"])
            self.rows, self.is_in_sheet = range(0), True
        elif tag == "table-row" and self.is_in_sheet:
            self.rows = _following(self.rows, _count(attributes, "table:number-rows-repeated"))
            self.columns = range(0)
            if attributes.get("table:visibility") in ("collapse", "filter"):
                self.survey.sheets[-1].hidden_rows.append(self.rows)
        elif tag in _CELLS and self.is_in_sheet:
            self.columns = _following(self.columns, _count(attributes, "table:number-columns-repeated"))
            self.cell, self.open, self.shown, self.spaces = attributes, [tag], None, 0

    def text(self, text: str) -> None:
        if self.open[1:2] == ["p"]:
            self.shown = f"{self.shown}{text}"

    def end(self, tag: str) -> None:
        if self.open:
            self.open.pop()
            if not self.open:
                self._end_cell()
        elif tag == "table":
            self.is_in_sheet = False

    def _end_cell(self) -> None:
        cell, sheet, shown = self.cell, self.survey.sheets[-1], (self.shown or "").strip()
        area = Area(self.rows[0], self.columns[0], self.rows[-1], self.columns[-1])
        kind, formula = cell.get("office:value-type"), cell.get("table:formula", "")
        has_value = not _VALUES.isdisjoint(cell)
        if not (kind or formula or shown or has_value):
            return
        self.survey.reach(area.bottom, area.right)
        length = len(shown) + self.spaces + len(formula) + len(cell.get("office:string-value", ""))
        self.survey.count_text(length * area.size)
        height, width = (_count(cell, f"table:number-{lines}-spanned") for lines in ("rows", "columns"))
        if height * width > 1:
            sheet.merged += [
                Area(row, column, row + height - 1, column + width - 1)
                for row in self.rows
                for column in self.columns
            ]
        # A formula that gives empty text has no type, but it has an empty paragraph.
        has_text = self.shown is not None and (kind == "string" or not (kind or shown))
        # Older writers store an error as the number 0, and only show what it is. A narrow column shows ###.
        shows_error = is_error_value(shown) and (set(shown) != {"#"} or not has_value)
        is_unknown_error = formula and cell.get("office:value") == "0" and _LIKE_AN_ERROR.fullmatch(shown)
        if "error" in (kind, cell.get("calcext:value-type")) or shows_error or is_unknown_error:
            sheet.corrections.append((area, error_value(shown or "#N/A")))
        elif formula and not (has_value or has_text):
            sheet.corrections.append((area, NO_STORED_VALUE))
        elif shown and not has_value and kind != "string":
            sheet.corrections.append((area, shown))


def _count(attributes: Attributes, name: str) -> int:
    count = int(attributes.get(name, 1))
    if not 0 < count < 2**31:
        raise ValueError(f"{name} is {count}")
    return count


def _following(previous: range, count: int) -> range:
    return range(previous.stop, previous.stop + count)
