"""The cards of one variant: its card list, with the cells that the user has set, and the copies of each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from types import SimpleNamespace
from typing import Any

from sim.errors import InputError, blamed_on, unknown
from sim.inputs.card_lists import CardList, read_as, read_card_list
from sim.inputs.files import UserFile
from sim.inputs.spelling import matching
from sim.model.parameters import Custom, Flag, Parameter, Real, Values, Whole
from sim.script.records import MAX_CARDS
from sim.script.texts import code_of

CARDS = "cards"
OWN_LIST = "default"
COPIES = "copies"
_LARGEST_CELL = 10**9

CopiesOf = Callable[[Any, Any], int]


def is_cell(key: object) -> bool:
    """Whether a rule's name is that of a cell, such as cards.Smithy.cost."""
    return isinstance(key, str) and key.casefold().startswith(f"{CARDS}.")


@dataclass
class Deck:
    """Each column has the kind that it has in the game's own list, for which the script was compiled."""

    cards: CardList | None = None
    columns: dict[str, list[Any]] = field(default_factory=lambda: {"name": []})
    copies: list[int] = field(default_factory=list)
    # Why each of the other columns cannot be used.
    faults: dict[str, str] = field(default_factory=dict)
    # The columns that decided the numbers of copies.
    counted_by: set[str] = field(default_factory=set)

    @property
    def names(self) -> list[str]:
        return self.columns["name"]

    def rows(self) -> list[SimpleNamespace]:
        return [
            SimpleNamespace(**{name: cells[row] for name, cells in self.columns.items()} | {COPIES: copies})
            for row, copies in enumerate(self.copies)
        ]

    def require(self, columns: set[str]) -> None:
        """Refuse a card list in which any of these columns cannot be used."""
        if faulty := columns & set(self.faults):
            raise InputError(self.faults[min(faulty)], key=CARDS)

    def cell(self, key: str) -> tuple[list[int], str]:
        """The rows and the column that a key names."""
        name, dot, column = key[len(CARDS) + 1 :].rpartition(".")
        name = name.strip("\"'")
        if not (dot and self.cards):
            raise InputError(f"Name a cell as cards.NAME.COLUMN, such as cards.Gold.cost; not {key!r:.100}.")
        alike = matching(name, dict.fromkeys(self.names))
        if len(alike) != 1:
            raise unknown("card", name, alike or dict.fromkeys(self.names), f"in {self.cards.file}")
        spellings = self.cards.titles | {own: own for own in (*self.cards.columns, COPIES)}
        if not (found := matching(column, spellings)):
            raise unknown("column", column, [*self.cards.columns, COPIES], f"in {self.cards.file}")
        return [row for row, own in enumerate(self.names) if own == alike[0]], spellings[found[0]]

    def parameter(self, key: str, used: set[str]) -> Parameter:
        """A cell as a rule, whose default is its present value."""
        (row, *_), column = self.cell(key)
        about = f"The {column} of {self.names[row]}, in the card list."
        if column == COPIES:
            return Whole(key, self.copies[row], about, "printed", low=0, high=MAX_CARDS)
        if column == "name" or column not in used | self.counted_by:
            cause = "A card's name cannot be set" if column == "name" else f"The rules never read {column}"
            raise InputError(f"{cause}, so {key} would change nothing. Edit the card list itself.")
        value, low, high = self.columns[column][row], -_LARGEST_CELL, _LARGEST_CELL
        if isinstance(value, str):
            known = list(dict.fromkeys(self.columns[column]))
            return Custom(
                key, value, about, "printed", accepts="text", parse=lambda new: _text(new, known, key)
            )
        if isinstance(value, bool):
            return Flag(key, value, about, "printed")
        return (Whole if isinstance(value, int) else Real)(key, value, about, "printed", low=low, high=high)


def _text(given: object, known: list[str], key: str) -> str:
    """A value that no card has is more likely misspelt than meant."""
    if alike := matching(str(given), known):
        return alike[0]
    raise InputError(f"{unknown('value', given, known, f'for {key}')} For a new value, edit the card list.")


def read_deck(own: CardList | None, values: Values, copies_of: CopiesOf | None) -> Deck:
    if own is None:
        return Deck()
    with blamed_on(CARDS):
        cards = read_card_list(values[CARDS]) if isinstance(values[CARDS], UserFile) else own
        deck = Deck(cards, {})
        for name, column in own.columns.items():
            try:
                if name not in cards.columns:
                    raise InputError(
                        f"{cards.file} has no column {column.title!r}, which the game reads. Add it."
                    )
                deck.columns[name] = list(read_as(cards, name, column.kind))
            except InputError as fault:
                deck.faults[name] = str(fault)
        deck.require({"name"})
    set_copies: dict[int, int] = {}
    for key in filter(is_cell, values):
        rows, name = deck.cell(key)
        for row in rows:
            if name == COPIES:
                set_copies[row] = values[key]
            else:
                deck.columns[name][row] = values[key]
    rules = SimpleNamespace(**{key: value for key, value in values.items() if not is_cell(key)})
    counts = [_copies(deck, row, copies_of, rules) for row in range(len(deck.names))]
    deck.copies = [set_copies.get(row, count) for row, count in enumerate(counts)]
    if max(sum(deck.copies), len(deck.copies)) > MAX_CARDS:
        raise InputError(
            f"That makes {sum(deck.copies):,} cards in {len(deck.copies):,} rows; the limit is {MAX_CARDS:,}."
        )
    return deck


class _Row:
    """A row of the card list, as a game's `copies` function sees it."""

    def __init__(self, deck: Deck, row: int) -> None:
        self._deck, self._row = deck, row

    def __getattr__(self, name: str) -> Any:
        deck = self._deck
        assert deck.cards is not None
        if name == COPIES:
            return deck.cards.copies[self._row]
        deck.require({name})
        if name not in deck.columns:
            raise unknown("column", name, [*deck.columns, COPIES], f"in {deck.cards.file}")
        deck.counted_by.add(name)
        return deck.columns[name][self._row]


def _copies(deck: Deck, row: int, copies_of: CopiesOf | None, rules: SimpleNamespace) -> int:
    assert deck.cards is not None
    listed = deck.cards.copies
    if copies_of:
        count = copies_of(_Row(deck, row), rules)
        if not isinstance(count, Integral) or count < 0:
            raise InputError(
                f"copies gave {count!r:.50} for {deck.names[row]}. It must give a whole number from 0."
            )
        return int(count)
    if (given := listed[row]) is None and any(count is not None for count in listed):
        raise InputError(
            f"{deck.cards.place(row, COPIES)}: the number of copies is blank. Write 1, or 0 for none."
        )
    return 1 if given is None else given


def name_list(names: list[str] | str, everything: list[str]) -> list[int]:
    """A NameList's value as a script's list."""
    listed = everything if names == "all" else names
    return [len(listed), *map(code_of, listed)]


def match_names(parameter: str, names: list[str], known: Mapping[str, object] | list[str]) -> list[str]:
    """Each name as the game spells it."""
    found = [matching(name, known) for name in names]
    for name, alike in zip(names, found, strict=True):
        if len(alike) != 1:
            raise InputError(str(unknown("name", name, alike or known, f"in {parameter}")), key=parameter)
    return [alike[0] for alike in found]
