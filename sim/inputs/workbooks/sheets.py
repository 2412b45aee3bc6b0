"""One sheet of a workbook, as lines of cells."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from sim.inputs.cells import unreadable
from sim.inputs.table_lines import Line
from sim.inputs.table_notes import listed
from sim.inputs.workbooks.survey import Area


@dataclass(frozen=True)
class Sheet:
    name: str
    is_hidden: bool
    # The rows that hold anything, all of one length.
    lines: list[Line]
    merged: list[Area]
    hidden_rows: list[int]

    def below(self, header: Line) -> tuple[list[Line], list[str]]:
        """The rows below a header with their merged cells filled in, and the warnings that they call for."""
        lines = [line._replace(cells=list(line.cells)) for line in self.lines if line.number > header.number]
        numbers = [line.number for line in lines]
        # A heading that is merged across a table stays alone in its row.
        is_heading = [len(line.filled) == 1 for line in lines]
        spread = []
        for area in self.merged:
            first, stop = bisect_left(numbers, area.top + 1), bisect_right(numbers, area.bottom + 1)
            if first == stop or numbers[first] != area.top + 1 or not lines[first].cell(area.left):
                continue
            if stop - first > 1:
                spread.append(area)
            if stop - first > 1 or not is_heading[first]:
                _fill(area, lines[first:stop])
        doubts = []
        if spread:
            doubts.append(f"Merged cells were read in each of their rows: {listed(sorted(spread))}.")
        if hidden := [number for number in self.hidden_rows if number > header.number]:
            doubts.append(f"Hidden rows were read like the others: {listed(hidden)}.")
        return lines, doubts


def _fill(area: Area, lines: Sequence[Line]) -> None:
    value = lines[0].cells[area.left]
    # A number that spans two columns may belong to each, or to both together.
    covered = unreadable("…", f"is part of the merged cells {area}. Unmerge them, and fill in each.")
    for line in lines:
        width = len(line.cells[area.left : area.right + 1])
        line.cells[area.left : area.left + width] = [value, *[covered] * (width - 1)]
