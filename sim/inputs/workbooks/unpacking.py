"""A program that turns a workbook's bytes into its sheets. `opening` runs it, and says why it is one."""

import io
import pickle
import sys
from contextlib import suppress
from datetime import date, time, timedelta

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sim.inputs.cells import StoredNumber, stored_cell, unreadable
from sim.inputs.decoding import without_odd_marks
from sim.inputs.files import ZIP_SIGNATURE
from sim.inputs.table_lines import MAX_COLUMNS, Line
from sim.inputs.workbooks.archives import Archive
from sim.inputs.workbooks.ods import is_ods, survey_ods
from sim.inputs.workbooks.sheets import Sheet
from sim.inputs.workbooks.survey import MAX_CELLS, NOT_A_WORKBOOK, Area, Refusal, SheetSurvey, SizeGuard
from sim.inputs.workbooks.xls import survey_xls
from sim.inputs.workbooks.xlsx import WORKBOOK, survey_xlsx

MAX_MEMORY_BYTES = 1_500_000_000


def main() -> None:
    """Write the sheets, or the words of a refusal. Any other failure means that the file is damaged."""
    if sys.platform == "linux":
        import resource

        # It fails only where a lower limit is in force already.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    answer: list[Sheet] | str
    try:
        answer = unpack(sys.stdin.buffer.read())
    except Refusal as refusal:
        answer = str(refusal)
    pickle.dump(answer, sys.stdout.buffer)


def unpack(content: bytes) -> list[Sheet]:
    survey = _survey(content)
    surveyed = {sheet.name: sheet for sheet in survey.sheets}
    sheets, needs_merged_cells = [], not survey.finds_merged_cells
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=needs_merged_cells)
                values = sheet.to_python(skip_empty_area=False)
                if needs_merged_cells:
                    surveyed[about.name].merged += [Area(*a, *b) for a, b in sheet.merged_cell_ranges]
                if not content.startswith(ZIP_SIGNATURE):
                    # The survey of an .xls file does not see its text.
                    survey.count_text(sum(len(v) for row in values for v in row if isinstance(v, str)))
                rows = [list(map(_cell, row)) for row in values]
                sheets.append(_sheet(surveyed[about.name], about.visible != SheetVisibleEnum.Visible, rows))
    return sheets


def _survey(content: bytes) -> SizeGuard:
    if not content.startswith(ZIP_SIGNATURE):
        return survey_xls(content)
    archive = Archive(content)
    if WORKBOOK in archive:
        return survey_xlsx(archive)
    if is_ods(archive):
        return survey_ods(archive)
    raise Refusal(NOT_A_WORKBOOK)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return stored_cell(without_odd_marks(value)) if value else ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date | time | timedelta):
        return unreadable(
            str(value),
            f"is a date or a time ({value}), which is what a spreadsheet makes of 1-2, 3/4 or 2:1. "
            "Format the cell as text or as a number, and type it again.",
        )
    # A spreadsheet shows 15 digits, so that 0.1 * 30 is 3 to its user.
    return StoredNumber(f"{value:.15g}")


def _sheet(survey: SheetSurvey, is_hidden: bool, rows: list[list[str]]) -> Sheet:
    height = max(survey.height, len(rows))
    width = max(survey.width, len(rows[0]) if rows else 0)
    if width > MAX_COLUMNS:
        raise Refusal(f"sheet {survey.name!r:.80} is too wide: a table may have {MAX_COLUMNS:,} columns.")
    merged = [
        area._replace(bottom=min(area.bottom, height - 1), right=min(area.right, width - 1))
        for area in survey.merged
    ]
    merged = [area for area in merged if area.size]
    if max(sum(area.size for area in merged), sum(a.size for a, _ in survey.corrections)) > 2 * MAX_CELLS:
        raise ValueError("Areas overlap.")
    rows += [[] for _ in range(height - len(rows))]
    for row in rows:
        row += [""] * (width - len(row))
    for area, cell in survey.corrections:
        for row in rows[area.top : area.bottom + 1]:
            row[area.left : area.right + 1] = [cell] * (area.right - area.left + 1)
    for area in merged:
        # A spreadsheet may keep the old contents of the cells that a merged one covers.
        for number, row in enumerate(rows[area.top : area.bottom + 1], area.top):
            left = area.left + 1 if number == area.top else area.left
            row[left : area.right + 1] = [""] * (area.right + 1 - left)
    lines = [Line(number, row, str(row[0])) for number, row in enumerate(rows, 1) if any(row)]
    hidden = {
        number + 1
        for span in survey.hidden_rows
        for number in range(span.start, min(span.stop, height))
        if any(rows[number])
    }
    return Sheet(survey.name, is_hidden, lines, merged, sorted(hidden))


if __name__ == "__main__":
    main()
