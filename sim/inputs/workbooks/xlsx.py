"""The survey of an .xlsx workbook."""

import posixpath
from functools import cache

from sim.inputs.workbooks.archives import Archive, Attributes
from sim.inputs.workbooks.survey import NO_STORED_VALUE, Area, SheetSurvey, SizeGuard

WORKBOOK = "xl/workbook.xml"

_SHARED_STRINGS = "xl/sharedStrings.xml"
_TRUE = ("1", "true")


def survey_xlsx(archive: Archive) -> SizeGuard:
    survey, lengths = SizeGuard(), _shared_string_lengths(archive)
    links = archive.elements("xl/_rels/workbook.xml.rels", "Relationship")
    paths = {link["Id"]: posixpath.normpath(posixpath.join("xl", link["Target"])) for link in links}
    walks = []
    for sheet in archive.elements(WORKBOOK, "sheet"):
        (link,) = (value for key, value in sheet.items() if key.endswith(":id"))
        walk = _SheetWalk(survey, survey.add_sheet(sheet["name"]), lengths)
        # A sheet of macros may have no part of its own.
        if link:
            archive.parse(paths[link], walk.start, walk.end, walk.text)
        walks.append(walk)
    # Libraries that cannot calculate, such as XlsxWriter, store 0 for each formula and set this flag.
    asks = any(setting.get("fullCalcOnLoad") in _TRUE for setting in archive.elements(WORKBOOK, "calcPr"))
    if asks and not any(walk.has_results for walk in walks):
        for walk in walks:
            walk.sheet.corrections += [(area, NO_STORED_VALUE) for area in walk.zero_formulas]
    return survey


def _shared_string_lengths(archive: Archive) -> list[int]:
    lengths: list[int] = []

    def add(text: str) -> None:
        if lengths:
            lengths[-1] += len(text)

    if _SHARED_STRINGS in archive:
        archive.parse(_SHARED_STRINGS, lambda tag, _: lengths.append(0) if tag == "si" else None, text=add)
    return lengths


class _SheetWalk:
    def __init__(self, survey: SizeGuard, sheet: SheetSurvey, string_lengths: list[int]) -> None:
        self.survey, self.sheet, self.string_lengths = survey, sheet, string_lengths
        self.zero_formulas: list[Area] = []
        # Whether any formula has a stored value other than 0.
        self.has_results = False
        self.row = self.column = -1
        self.kind = ""
        self.value: str | None = None
        self.is_in_value = False
        # The cells that the present cell's formula fills, if it has one.
        self.formula: Area | None = None

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "c":
            name = attributes.get("r")
            self.row, self.column = _position(name) if name else (self.row, self.column + 1)
            self.kind, self.value, self.formula = attributes.get("t", "n"), None, None
        elif tag in ("v", "is"):
            self.value, self.is_in_value = "", True
        elif tag == "f":
            own = Area(self.row, self.column, self.row, self.column)
            self.formula = _area(attributes["ref"]) if attributes.get("t") == "array" else own
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            if attributes.get("hidden") in _TRUE:
                self.sheet.hidden_rows.append(range(self.row, self.row + 1))

    def text(self, text: str) -> None:
        if self.is_in_value:
            self.value = f"{self.value}{text}"

    def end(self, tag: str) -> None:
        if tag in ("v", "is"):
            self.is_in_value = False
        elif tag == "c" and (self.value is not None or self.formula or self.kind == "e"):
            self._end_cell(self.value or "")

    def _end_cell(self, value: str) -> None:
        self.survey.reach(self.row, self.column)
        self.survey.count_text(self.string_lengths[int(value)] if value and self.kind == "s" else len(value))
        if self.kind == "e":
            self.sheet.mark_error(self.row, self.column, value or "#N/A")
        if self.formula is None:
            return
        self.survey.reach(self.formula.bottom, self.formula.right)
        is_empty_text = self.value == "" and self.kind in ("str", "inlineStr")
        if value == "0" and self.kind == "n":
            self.zero_formulas.append(self.formula)
        elif value:
            self.has_results = True
        elif not is_empty_text:
            self.sheet.corrections.append((self.formula, NO_STORED_VALUE))


def _area(reference: str) -> Area:
    first, _, last = reference.replace("$", "").partition(":")
    return Area(*_position(first), *_position(last or first))


def _position(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    row = int(name[len(letters) :]) - 1
    if row < 0:
        raise ValueError(f"No cell is called {name}")
    return row, _column(letters)


@cache
def _column(letters: str) -> int:
    if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
        raise ValueError(f"No column is called {letters}")
    return sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters.upper()))) - 1
