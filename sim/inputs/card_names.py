"""Makes up names for the cards of a list that has no column of names."""

import re
from collections import Counter
from collections.abc import Sequence

from sim.inputs.card_columns import ColumnCells
from sim.inputs.cells import Unreadable
from sim.inputs.marks import is_word
from sim.inputs.spelling import fold
from sim.inputs.table_header import is_for_people

_SUITS = ("suit", "naipe", "palo", "farbe", "couleur", "seme", "colour", "color", "cor")
_RANKS = ("rank", "value", "valor", "wert", "valeur", "valore", "number", "face")
_ENDS = (("from", "to"), ("start", "end"), ("origin", "destination"))
_LONGEST_NAME = 40
_NEVER_NAMES = re.compile("effe[ck]t|efe[ic]to|abilit|rule|flavo|image|img|icon|file|url|art|illustrat")


def made_up_names(columns: Sequence[ColumnCells], rows: int) -> tuple[list[str], list[str]]:
    """A name for each row, and the titles of the columns that they come from."""
    usable = [column for column in columns if _may_name(column)]
    by_title = {fold(column.title): column for column in usable}
    suit = next((by_title[title] for title in _SUITS if title in by_title), None)
    rank = next((by_title[title] for title in _RANKS if title in by_title), None)
    worded = [column for column in usable if column.kind == "text"][:1]
    choices = [[suit, rank]] if suit and rank else []
    # One column that tells the cards apart, such as "Building" after "Faction", is better than two.
    later = [c for c in usable[:4] if all(map(is_word, c.cells)) and not _NEVER_NAMES.match(fold(c.title))]
    if worded:
        choices += [worded, *([column] for column in later)]
        choices += [[*worded, other] for other in usable[:3] if other not in worded]
    for parts in choices:
        names = [" ".join(filter(None, cells)) for cells in zip(*(part.cells for part in parts), strict=True)]
        if all(names) and (parts == [suit, rank] or len(set(names)) == rows):
            return names, [part.title for part in parts]
    return [f"card {row + 1}" for row in range(rows)], []


def names_from_ends(columns: Sequence[ColumnCells]) -> tuple[list[str], list[str]] | None:
    """Like `made_up_names`, for routes and tickets. None if the sheet has no such columns."""
    by_title = {fold(column.title): column for column in columns if _may_name(column) and all(column.cells)}
    for start, end in (pair for pair in _ENDS if by_title.keys() >= set(pair)):
        names = [
            f"{one} to {other}" for one, other in zip(by_title[start].cells, by_title[end].cells, strict=True)
        ]
        return distinct_names(names), [by_title[start].title, by_title[end].title]
    return None


def distinct_names(names: Sequence[str]) -> list[str]:
    """Rows that share a name are numbered, from the second on. A number is skipped if a row is called so."""
    given, uses, numbered = set(names), Counter[str](), []
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in given:
            uses[name] += 1
        numbered.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return numbered


def _may_name(column: ColumnCells) -> bool:
    is_fit = all(len(cell) <= _LONGEST_NAME and not isinstance(cell, Unreadable) for cell in column.cells)
    return is_fit and column.kind != "flag" and any(column.cells) and not is_for_people(column.title)
