"""An unquoted separator inside a cell, such as a decimal comma, shifts every cell after it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from sim.inputs.cells import error_at
from sim.inputs.numerals import readings_of
from sim.inputs.table_header import is_for_people
from sim.inputs.table_lines import Line
from sim.inputs.tables import Table


@dataclass(frozen=True)
class Spill:
    """A whole number followed by digits in a column that is not used: 1,5 may have been one number."""

    whole: str
    digits: str
    title: str
    # Whether to refuse the row, or only to add a doubt to the reading.
    is_likely: bool

    def advice(self, column: str) -> str:
        return (
            f"{column} is {self.whole} and {self.title!r:.80} is {self.digits}, which may be one number "
            f'split at its decimal comma. If so, write "{self.whole},{self.digits}" in quotes, or '
            f"{self.whole}.{self.digits}; if not, write {self.whole}.0."
        )


def find_spills(table: Table, places: Mapping[str, int]) -> dict[int, dict[str, Spill]]:
    """By line and column, the spills at a comma that leave a row no longer than its header."""
    header, lines = table.header, table.lines
    spills: dict[int, dict[str, Spill]] = {}
    for column, place in places.items() if table.separator == "," else ():
        title = header.cell(place + 1)
        if not title or place + 1 in places.values():
            continue
        suspects = [line for line in lines if _may_be_split(line, place)]
        others = [line for line in lines if not _may_be_split(line, place)]
        has_decimals = any(re.search(r"[.,]\d", line.cell(place)) for line in others)
        has_numbers = any(readings_of(line.cell(place + 1)) for line in others)
        if has_decimals and has_numbers:
            continue
        holds_words = not (has_numbers or has_decimals) and any(line.cell(place + 1) for line in others)
        is_likely = holds_words or is_for_people(title)
        for line in suspects:
            spill = Spill(line.cell(place), line.cell(place + 1), title, is_likely)
            spills.setdefault(line.number, {})[column] = spill
    return spills


def _may_be_split(line: Line, place: int) -> bool:
    """A number has no space or quote beside its decimal comma."""
    number = f"{line.cell(place)},{line.cell(place + 1)}"
    return bool(re.fullmatch(r"[-+]?\d+,\d+%?", number, re.ASCII)) and number in line.text


def refuse_extra_cells(table: Table) -> None:
    header, lines, separator = table.header.cells, table.lines, table.separator
    titled = max(place for place, title in enumerate(header) if title) + 1
    is_even = len({len(line.cells) for line in lines}) == 1
    for number, cells, _ in lines:
        is_shifted = any(cells[len(header) :])
        if separator == "," and len(cells) > titled:
            is_odd = cells[titled].isdigit() or (len(cells) > len(header) and not is_even)
            is_shifted |= is_odd and bool(re.search(r"(^|,)-?\d+,\d+(,|$)", ",".join(cells)))
        if is_shifted:
            raise error_at(
                table.file,
                number,
                f"the row has {len(cells)} cells, but the header names {titled}. Put quotes around a cell "
                f'that holds {separator!r}, as in "1{separator}5", or give the extra column a header.',
            )
