"""Recognises the rows in which a spreadsheet adds up its columns, which would otherwise be read as cards."""

import re

from sim.inputs.cells import Unreadable, error_at
from sim.inputs.files import UserFile
from sim.inputs.numerals import is_sum
from sim.inputs.spelling import fold
from sim.inputs.table_lines import Line

_LABEL = re.compile(
    r"(grand_|sub_?|deck_)?(total|totals|totais|totale|totaal|sum|soma|suma|summe|gesamt)"
    r"(_geral|(_of|_de)?_(cards|cartas|cartes|copies))?"
)


def is_labelled_total(line: Line) -> bool:
    return bool(_LABEL.fullmatch(fold(line.first_filled_cell[:200])))


def ends_with_totals(file: UserFile, lines: list[Line]) -> bool:
    *above, last = lines
    if not above or not is_labelled_total(last):
        return False
    for place, total in enumerate(last.cells):
        if total and is_sum(total, [line.cell(place) for line in above]):
            return True
    for place, total in enumerate(last.cells):
        if isinstance(total, Unreadable):
            raise error_at(file, last.number, f"the total {total.problem}", place)
    raise error_at(
        file,
        last.number,
        f"{last.first_filled_cell!r} looks like a row of totals, but adds up no column. "
        "Delete it, or move it up if it is a real row.",
    )
