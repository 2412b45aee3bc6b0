"""Finds the column that names a list's cards, or makes names up from the other columns."""

from collections.abc import Sequence

from sim.inputs.card_cells import is_word
from sim.inputs.card_columns import ColumnCells
from sim.inputs.card_header import name_rank
from sim.inputs.cells import Unreadable
from sim.inputs.spelling import fold
from sim.inputs.table_header import is_for_people
from sim.inputs.table_lines import Line

_SUITS = ("suit", "naipe", "palo", "farbe", "couleur", "seme", "colour", "color", "cor")
_RANKS = ("rank", "value", "valor", "wert", "valeur", "valore", "number", "face")
_LONGEST_NAME = 40


def find_name_place(header: Line, body: Sequence[Line]) -> int | None:
    """A column called "Card" may as well number the cards, so a less sure title must stand over words."""
    ranked = [
        (rank, place)
        for place, title in enumerate(header.cells)
        if (rank := name_rank(title)) is not None
        and (cells := [c for line in body if (c := line.cell(place))])
        if rank == 0 or 2 * sum(map(is_word, cells)) > len(cells)
    ]
    return min(ranked)[1] if ranked else None


def made_up_names(columns: Sequence[ColumnCells], rows: int) -> tuple[list[str], list[str]]:
    """A name for each row, and the titles of the columns that they come from."""
    usable = [column for column in columns if _may_name(column)]
    by_title = {fold(column.title): column for column in usable}
    suit = next((by_title[title] for title in _SUITS if title in by_title), None)
    rank = next((by_title[title] for title in _RANKS if title in by_title), None)
    worded = [column for column in usable if column.kind == "text"][:1]
    choices = [[suit, rank]] if suit and rank else []
    choices += [worded, *([*worded, other] for other in usable[:3] if other not in worded)] if worded else []
    for parts in choices:
        names = [" ".join(filter(None, cells)) for cells in zip(*(part.cells for part in parts), strict=True)]
        if all(names) and (parts == [suit, rank] or len(set(names)) == rows):
            return names, [part.title for part in parts]
    return [f"card {row + 1}" for row in range(rows)], []


def _may_name(column: ColumnCells) -> bool:
    is_fit = all(len(cell) <= _LONGEST_NAME and not isinstance(cell, Unreadable) for cell in column.cells)
    return is_fit and column.kind != "flag" and any(column.cells) and not is_for_people(column.title)
