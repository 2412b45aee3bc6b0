"""A game's card list, which may lie on several sheets. Their rows follow one another, as in one list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from sim.errors import InputError
from sim.inputs.card_columns import BLANKS, Kind
from sim.inputs.card_lists import CardColumn, CardList, read_as, read_card_list
from sim.inputs.files import UserFile

# The column that says which of several sheets a row is on.
SHEET = "sheet"
# The name of a game's only sheet.
ONLY = ""
_KIND_WORDS = {"whole": "numbers", "real": "numbers", "flag": "yes and no", "text": "text"}


@dataclass(frozen=True)
class Sheets:
    # By the names that the script gives them.
    lists: Mapping[str, CardList]

    @classmethod
    def read(cls, files: Mapping[str, UserFile]) -> "Sheets":
        lists = {name: read_card_list(file, names_by_ends=name != ONLY) for name, file in files.items()}
        for name, own in lists.items():
            if name != ONLY and SHEET in own.columns:
                raise InputError(
                    f"{own.file} has a column {own.title_of(SHEET)!r}, but card.{SHEET} is the name of a "
                    "card's sheet. Give the column another title."
                )
        return cls(lists)

    def __str__(self) -> str:
        files = list(self.files.values())
        return str(files[0]) if len(files) == 1 else " and ".join(dict.fromkeys(own.name for own in files))

    @property
    def are_named(self) -> bool:
        return ONLY not in self.lists

    @property
    def files(self) -> dict[str, UserFile]:
        return {name: own.file for name, own in self.lists.items()}

    @cached_property
    def rows(self) -> dict[str, range]:
        """Each sheet's."""
        ends = list(accumulate((len(own.names) for own in self.lists.values()), initial=0))
        return {name: range(*ends[place : place + 2]) for place, name in enumerate(self.lists)}

    @cached_property
    def sheet_of(self) -> tuple[str, ...]:
        """By row."""
        return tuple(name for name, rows in self.rows.items() for _ in rows)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for own in self.lists.values() for name in own.names)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The names for people. One that is on several sheets has its sheet added."""
        sheets = Counter(name for own in self.lists.values() for name in set(own.names))
        pairs = zip(self.names, self.sheet_of, strict=True)
        return tuple(name if sheets[name] == 1 else f"{name} ({sheet})" for name, sheet in pairs)

    @cached_property
    def columns(self) -> dict[str, CardColumn]:
        """A row's cell is blank in a column that its sheet lacks."""
        names = dict.fromkeys(name for own in self.lists.values() for name in own.columns)
        columns = {name: self._joined(name) for name in names}
        if self.are_named:
            columns[SHEET] = CardColumn(SHEET, SHEET, "text", self.sheet_of, "", "", None)
        return columns

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each column's name by its title."""
        return {title: name for own in self.lists.values() for title, name in own.titles.items()}

    def having(self, column: str) -> list[str]:
        """The sheets that have it."""
        return [name for name, own in self.lists.items() if column in own.columns or column == SHEET]

    def title_of(self, column: str) -> str:
        return next((title for title, name in self.titles.items() if name == column), column)

    def place(self, row: int, column: str) -> str:
        """Where a cell is in its file."""
        sheet = self.sheet_of[row]
        return self.lists[sheet].place(row - self.rows[sheet].start, column)

    def cells_as(self, column: str, kind: str) -> tuple[Any, ...]:
        """As `card_lists.read_as` gives them."""
        if column == SHEET and self.are_named:
            return self.sheet_of
        return tuple(
            cell
            for own in self.lists.values()
            for cell in (read_as(own, column, kind) if column in own.columns else _blanks(own, kind))
        )

    def computing_with(self, kinds: Mapping[str, Kind]) -> "Sheets":
        """With these text columns as numbers or flags."""
        return Sheets(
            {
                name: own.computing_with({column: kinds[column] for column in kinds if column in own.columns})
                for name, own in self.lists.items()
            }
        )

    def keeping(self, rows: Sequence[int]) -> "Sheets":
        return Sheets(
            {
                name: self.lists[name].keeping([row - own.start for row in rows if row in own])
                for name, own in self.rows.items()
            }
        )

    def _joined(self, name: str) -> CardColumn:
        parts = {sheet: self.lists[sheet].columns[name] for sheet in self.having(name)}
        # A column that is all blank suits any kind.
        filled = {sheet: own for sheet, own in parts.items() if any(own.values)} or parts
        kinds = {own.kind for own in filled.values()}
        computed = {own.computed_kind or own.kind for own in filled.values()}
        kind = _common(kinds) or "text"
        first = next((own for own in filled.values() if own.kind == kind), next(iter(filled.values())))
        error = next((own.error for own in parts.values() if own.error), "")
        if not (_common(kinds) or _common(computed)):
            held = " and ".join(
                f"{_KIND_WORDS[own.kind]} in {self.lists[s].file}" for s, own in filled.items()
            )
            error = error or f"The column {first.title!r:.80} holds {held}. Give one of them another title."
        values = (
            value
            for sheet, own in self.lists.items()
            for value in (_as_kind(parts[sheet], kind) if sheet in filled else _blanks(own, kind))
        )
        computed_kind = _common(computed) if kind == "text" and computed != {"text"} else None
        return replace(first, kind=kind, values=tuple(values), error=error, computed_kind=computed_kind)


def _common(kinds: set[Kind]) -> Kind | None:
    return "real" if kinds == {"whole", "real"} else next(iter(kinds)) if len(kinds) == 1 else None


def _blanks(cards: CardList, kind: str) -> tuple[Any, ...]:
    return (BLANKS[kind],) * len(cards.names)


def _as_kind(column: CardColumn, kind: Kind) -> tuple[Any, ...]:
    return column.values if column.kind == kind else tuple(map(type(BLANKS[kind]), column.values))
