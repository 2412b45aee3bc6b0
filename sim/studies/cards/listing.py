"""What the card list says of each card: its kind, its cost, and which cards the rules cannot tell apart."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.engine.variant import Variant
from sim.errors import InputError, unknown
from sim.inputs.cell_keys import CARDS
from sim.inputs.spelling import fold, matching
from sim.model.contents import CardSet, NotedCard
from sim.studies.cards.families import colour_columns, families_of

_KIND_TITLES = ("kind", "type", "card_type", "class", "category", "tipo", "categoria")
# A link costs its length, which is never 0.
LENGTH = "length"
_COST_WORDS = {"cost", "costs", "price", "mana", "custo", "preço", "preco"}
NO_COLUMN = "none"


@dataclass(frozen=True)
class Listed:
    number: int
    name: str
    kind: str = ""
    cost: float | None = None
    # The same for cards that the rules cannot tell apart. None where that is not known.
    likeness: object = None
    groups: Mapping[str, str] = field(default_factory=dict)
    # How far below the header it stands, in the designer's sheet.
    sheet_row: int | None = None
    # By column, its numbers that the rules read, but for its costs and its zeros.
    numbers: Mapping[str, float] = field(default_factory=dict)
    # Whatever else the rules can tell of it, such as its texts.
    marks: frozenset[object] = frozenset()
    copies: int = 1
    # The same for cards that differ only by a colour or a suit.
    family: Hashable = None
    # What --set and plans call it, where that is only its number and `name` was made from its columns.
    listed_name: str | None = None
    # In how many columns it has a cost.
    cost_parts: int = 0
    sheet: str = ""


@dataclass(frozen=True)
class Columns:
    """Those of the card list that say which cards are comparable."""

    kind: str | None = None
    # Their sum is the cost.
    costs: tuple[str, ...] = ()


def card_set_of(variant: Variant) -> CardSet:
    return variant.game.card_set(variant.values)


def choose_columns(variant: Variant, kind: str | None, cost: str | None) -> Columns:
    """As the designer has named them, and otherwise by their titles."""
    cards = card_set_of(variant)
    if not cards.columns:
        if kind or cost:
            raise InputError(f"{variant.game.name} has no card list, so it takes no --kind and no --cost.")
        return Columns()
    kinds = (
        [name for name in _KIND_TITLES if cards.cells_in(name)]
        if kind is None
        else named_column(cards, kind, "kind")
    )
    costs = [name for name in cards.numbers_read if _COST_WORDS & set(name.split("_"))]
    has_links = any(board.links for board in variant.game.boards(variant.values))
    costs += [name for name in cards.numbers_read if name == LENGTH and has_links and not costs]
    # Beside a column of colours, one column for each colour is taken for the price in that colour.
    costs = costs or colour_columns(cards)[1]
    if cost is not None:
        costs = [name for title in cost.split(",") for name in named_column(cards, title, "cost")]
    for name in costs:
        if any(isinstance(cell, str) for cell in cards.cells_in(name).values()):
            raise InputError(f"--cost needs a column of numbers, and {name} holds text.")
    return Columns(next(iter(kinds), None), tuple(dict.fromkeys(costs)))


def named_column(cards: CardSet, title: str, flag: str) -> list[str]:
    spellings = {own.title: name for name, own in cards.columns.items()} | {n: n for n in cards.columns}
    if found := matching(title.strip(), spellings):
        if fault := cards.columns[spellings[found[0]]].fault:
            raise InputError(fault, key=CARDS)
        return [spellings[found[0]]]
    if title.strip().casefold() == NO_COLUMN:
        return []
    raise unknown("column", title.strip(), [*cards.columns, NO_COLUMN], f"for --{flag}")


def lists_a_deck(variant: Variant, column: str) -> bool:
    """A column that is named after a role gives that role's copies, and says nothing of what a card does."""
    return fold(column) in map(fold, variant.game.roles)


def list_cards(variant: Variant, columns: Columns) -> list[Listed]:
    """The cards that are in the game."""
    cards = card_set_of(variant)
    numbers = [
        name for name in cards.numbers_read if name not in columns.costs and not lists_a_deck(variant, name)
    ]
    families, made_up = families_of(cards), _names_from_columns(cards)
    return [
        Listed(
            number,
            made_up.get(number, str(card.name)),
            str(card.cells[columns.kind] if columns.kind else card.kind) or card.sheet,
            sum(card.cells[name] for name in columns.costs)
            if any(card.sheet not in cards.columns[name].lacking for name in columns.costs)
            else None,
            (cards.likeness(number), card.copies) if card.is_plain else None,
            card.groups,
            cards.sheet_rows.get(number),
            numbers={name: card.cells[name] for name in numbers if card.cells[name]},
            marks=frozenset(
                own
                for own in enumerate(cards.as_rules_see(number))
                if own[1] and isinstance(own[1], str | bool)
            ),
            copies=card.copies,
            family=families[number],
            listed_name=card.name if number in made_up else None,
            cost_parts=sum(bool(card.cells[name]) for name in columns.costs),
            sheet=card.sheet,
        )
        for number, card in cards.cards.items()
        if card.copies
    ]


def _names_from_columns(cards: CardSet) -> dict[int, str]:
    """For a list whose cards are only numbered, such as "Red (Level 2, Blue 3)"."""

    def described(card: NotedCard) -> str:
        read = {name: card.cells[name] for name, own in cards.columns.items() if own.is_read_by_rules}
        cells = {cards.columns[name].title: cell for name, cell in read.items() if cell and name != "name"}
        texts = " ".join(
            cell if isinstance(cell, str) else title
            for title, cell in cells.items()
            if isinstance(cell, str | bool)
        )
        numbers = ", ".join(
            f"{title} {cell:g}" for title, cell in cells.items() if not isinstance(cell, str | bool)
        )
        return f"{texts} ({numbers})" if texts and numbers else texts or numbers or card.name

    if not all(re.fullmatch(r"card \d+", str(card.name)) for card in cards.cards.values()):
        return {}
    names = {number: described(card) for number, card in cards.cards.items()}
    uses = Counter(names.values())
    return {
        own: name if uses[name] == 1 else f"{name}, {cards.cards[own].name}" for own, name in names.items()
    }


def cards_like(variant: Variant, number: int) -> list[str]:
    """The other cards in the game that the rules cannot tell from this one, however many copies they have."""
    cards = card_set_of(variant)
    likeness = cards.likeness(number)
    return [
        card.listed_name
        for other, card in cards.cards.items()
        if other != number and card.copies and likeness and cards.likeness(other) == likeness
    ]


def has_settable_cells(variant: Variant) -> bool:
    return any(card.set_by for card in card_set_of(variant).cards.values())


def settable_columns(variant: Variant, numbers: Sequence[int]) -> list[str]:
    """The columns of numbers in which rules set the cells of these cards, and no other cell with them."""
    card_set = card_set_of(variant)

    def is_settable(column: str) -> bool:
        rules = {card_set.cards[number].set_by.get(column) for number in numbers}
        return None not in rules and not any(
            rule in rules and not (number in numbers and own == column)
            for number, card in card_set.cards.items()
            for own, rule in card.set_by.items()
        )

    return list(filter(is_settable, card_set.numbers_read)) if numbers else []


def settings_for(variant: Variant, numbers: Sequence[int], column: str, value: Any) -> dict[str, Any]:
    """The rule values that give these cards this value in one of their `settable_columns`."""
    cards = card_set_of(variant).cards
    return {cards[number].set_by[column]: value for number in numbers}
