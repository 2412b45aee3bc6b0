"""The cards of one variant: its card list, with the cells that the user has set, and the copies of each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from sim.errors import InputError, blamed_on, unknown
from sim.inputs.card_columns import BLANKS, Kind, Placeholder
from sim.inputs.card_lists import COPIES
from sim.inputs.card_sheets import SHEET, Sheets
from sim.inputs.cell_keys import CARDS, CellKey
from sim.inputs.spelling import matching
from sim.inputs.syntax import format_value
from sim.model.parameters import Custom, Flag, Parameter, Real, Whole
from sim.model.texts import code_of
from sim.script import placeholders
from sim.script.placeholders import EVERY_PLACEHOLDER, LARGEST_CELL, Cell

MAX_CARDS = 10_000
OWN_LIST = "default"

CopiesOf = Callable[[Any, Any], int]


@dataclass
class Deck:
    """Each column has the kind that it has in the game's own list, for which the script was compiled."""

    cards: Sheets | None = None
    columns: dict[str, list[Any]] = field(default_factory=lambda: {"name": []})
    copies: list[int] = field(default_factory=list)
    # By row, the copies that start in the box, and those that wait for the script to create them.
    boxed: list[int] = field(default_factory=list)
    spares: list[int] = field(default_factory=list)
    # Why each of the other columns cannot be used.
    faults: dict[str, str] = field(default_factory=dict)
    # The columns that decided the numbers of copies.
    counted_by: set[str] = field(default_factory=set)
    kinds: dict[str, Kind] = field(default_factory=dict)
    # Every placeholder of the list, and those that have been given no value. Those stay in `columns` too.
    placeholders: dict[Cell, Placeholder] = field(default_factory=dict)
    # By column, the rows or places that its cells may name.
    referable: dict[str, list[str]] = field(default_factory=dict)
    unsettled: dict[Cell, Placeholder] = field(default_factory=dict)
    # Sentences for the list's note, on what the script makes of placeholders.
    remarks: list[str] = field(default_factory=list)
    # If cards were left out for their placeholders, the deck that still has their rows.
    whole: "Deck | None" = None

    @property
    def names(self) -> list[str]:
        return self.columns["name"]

    @property
    def labels(self) -> Sequence[str]:
        return self.cards.labels if self.cards else ()

    @property
    def card_counts(self) -> list[int]:
        """By row, how many cards the game has room for."""
        return [sum(pair) for pair in zip(self.boxed, self.spares, strict=True)]

    def traits(self, columns: Sequence[str]) -> list[tuple[str, Any]]:
        """Each value that these columns have. A clue has a bit for each."""
        return [(column, value) for column in columns for value in dict.fromkeys(self.columns[column])]

    def rows(self) -> list[SimpleNamespace]:
        return [
            SimpleNamespace(**{name: cells[row] for name, cells in self.columns.items()} | {COPIES: copies})
            for row, copies in enumerate(self.copies)
        ]

    def require_readable(self, columns: set[str]) -> None:
        """Refuse a card list in which any of these columns is missing or faulty."""
        if faulty := columns & set(self.faults):
            raise InputError(self.faults[min(faulty)], key=CARDS)

    def require(self, columns: set[str]) -> None:
        """Refuse that, and a placeholder without a value in them or in what makes up the deck."""
        self.require_readable(columns)
        columns = columns | {"name", COPIES} | self.counted_by
        if cells := sorted(pair for pair in self.unsettled.items() if pair[0].column in columns):
            assert self.cards is not None
            with blamed_on(CARDS):
                raise placeholders.refusal(self.cards, cells)

    def selection(self, key: CellKey) -> "Selection":
        """What a key such as cards.Gold.cost, cards.?.cost or cards.placeholders.cost names."""
        name, title = key.card, key.column
        if not (name and self.cards):
            raise InputError(f"Name a cell as cards.NAME.COLUMN, such as cards.Gold.cost; not {key!r:.100}.")
        column = placeholders.column_titled(title, self.cards, f"in {self.cards}")
        name, labels = self._on_its_sheet(name)
        texts = {text for cell, text in self.placeholders.items() if column in (cell.column, COPIES)}
        name = name if name in labels or name in texts else name.strip("\"'")
        alike = matching(name, labels)
        if name in texts and (name not in labels or name in self._misspelt_names()):
            return Selection(column, text=name)
        if len(alike) == 1:
            sheet = self.cards.sheet_of[self.labels.index(labels[alike[0]])]
            if column != COPIES and sheet not in self.cards.having(column):
                raise InputError(f"{alike[0]} is on the sheet {sheet}, which has no column {title!r:.80}.")
            return Selection(column, card=labels[alike[0]])
        if name.casefold() == EVERY_PLACEHOLDER:
            return Selection(column)
        if shared := [
            own for own, plain in zip(self.labels, self.names, strict=True) if own != plain == name
        ]:
            raise InputError(
                f"Several sheets have {name!r}. Say which: {' or '.join(dict.fromkeys(shared))}."
            )
        raise unknown("card", name, alike or labels, f"in {self.cards}")

    def _on_its_sheet(self, name: str) -> tuple[str, dict[str, str]]:
        """For routes.Aston, the card's own name and that sheet's labels by their names. Else all labels."""
        assert self.cards is not None
        sheet, _, rest = name.partition(".")
        if rest and name not in self.labels and sheet and (found := matching(sheet, self.cards.rows)):
            return rest, {self.cards.names[row]: self.labels[row] for row in self.cards.rows[found[0]]}
        return name, {label: label for label in self.labels}

    def _misspelt_names(self) -> set[str]:
        return {text for cell, text in self.placeholders.items() if cell.column == "name"}

    def rows_of(self, selection: "Selection", columns: set[str]) -> list[int]:
        """The rows that have the selection's name, or its placeholder in one of these columns."""
        assert self.cards is not None
        if selection.card is not None:
            return [row for row, name in enumerate(self.labels) if name == selection.card]
        cells = (cell for cell, text in self.placeholders.items() if selection.text in (None, text))
        return sorted({cell.row for cell in cells if cell.column in columns})

    def parameter(self, key: CellKey, used: set[str]) -> Parameter:
        """A cell as a rule, whose default is its present value."""
        if self.whole:
            return self.whole.parameter(key, used)
        selection = self.selection(key)
        column, used = selection.column, used | self.counted_by
        rows = self.rows_of(selection, {column})
        cards = (
            selection.card or f"the cards with {repr(selection.text) if selection.text else 'a placeholder'}"
        )
        about = f"The {column} of {cards}, in the card list."
        if column == COPIES:
            return Whole(key, self.copies[rows[0]] if rows else 1, about, "printed", low=0, high=MAX_CARDS)
        is_fixed = column == "name" or (column == SHEET and self.cards and self.cards.are_named)
        if (is_fixed and selection.card is not None) or column not in used | {"name"}:
            cause = f"A card's {column} cannot be set" if is_fixed else f"The rules never read {column}"
            raise InputError(f"{cause}, so {key} would change nothing. Edit the card list itself.")
        kind = self.kinds[column]
        value = self.columns[column][rows[0]] if rows else BLANKS[kind]
        if kind == "text":
            known = list(dict.fromkeys(map(str, [*self.referable.get(column, ()), *self.columns[column]])))
            return Custom(
                key, str(value), about, "printed", accepts="text", parse=lambda new: _text(new, known, key)
            )
        value = value.example if isinstance(value, Placeholder) else value
        if kind == "flag":
            return Flag(key, value, about, "printed")
        number = Whole if kind == "whole" else Real
        return number(key, value, about, "printed", low=-LARGEST_CELL, high=LARGEST_CELL)


@dataclass(frozen=True)
class Selection:
    """A column's cells: those of one card, those that hold one placeholder, or those that hold any."""

    column: str
    card: str | None = None
    text: str | None = None


def _text(given: object, known: list[str], key: str) -> str:
    """A value that no card has is more likely misspelt than meant."""
    if alike := matching(format_value(given) if isinstance(given, bool) else str(given), [*known, ""]):
        return alike[0]
    raise InputError(
        f"{unknown('value', given, list(filter(None, known)), f'for {key}')} For a new "
        f"value, edit the card list."
    )


def name_list(names: list[str] | str, everything: list[str]) -> list[int]:
    """A NameList's value as a script's list."""
    chosen = everything if names == "all" else names
    return [len(chosen), *map(code_of, chosen)]


def match_names(parameter: str, names: list[str], known: Mapping[str, object] | list[str]) -> list[str]:
    """Each name as the game spells it."""
    found = [matching(name, known) for name in names]
    for name, alike in zip(names, found, strict=True):
        if len(alike) != 1:
            raise InputError(str(unknown("name", name, alike or known, f"in {parameter}")), key=parameter)
    return [alike[0] for alike in found]
