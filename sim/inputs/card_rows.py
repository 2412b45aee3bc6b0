"""The rows of a card list while they are being sorted, with what is to be said of those that are skipped."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sim.inputs.card_cells import is_word
from sim.inputs.cells import Unreadable, line_word
from sim.inputs.files import UserFile
from sim.inputs.table_lines import Line
from sim.inputs.table_notes import listed


@dataclass
class CardRows:
    """The rows that are cards, with sentences on the others."""

    file: UserFile
    header: Line
    name_place: int | None
    lines: list[Line]
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def describe(self, lines: Sequence[Line]) -> str:
        labels = [f"{line.number} ({line.first_filled_cell[:40]!r})" for line in lines]
        return f"{line_word(self.file)}{'s' if len(lines) > 1 else ''} {listed(labels)}"

    def skip(self, lines: Sequence[Line], what: str, is_sure: bool) -> None:
        if lines:
            numbers = {line.number for line in lines}
            self.lines = [line for line in self.lines if line.number not in numbers]
            (self.remarks if is_sure else self.doubts).append(f"Skipped as {what}: {self.describe(lines)}.")


def words_in(line: Line) -> list[str]:
    return [cell for cell in line.cells if is_word(cell) and not isinstance(cell, Unreadable)]


def is_bare(line: Line, name_place: int | None) -> bool:
    """Whether a row lacks both words and the name that the list has a column for."""
    return name_place is not None and not line.cell(name_place) and not words_in(line)
