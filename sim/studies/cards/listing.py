"""What the card list says of each card: its kind, its cost, and which cards the rules cannot tell apart."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sim.engine.events import cards_of
from sim.engine.variant import Variant
from sim.errors import InputError, unknown
from sim.inputs.card_lists import rows_below_header
from sim.inputs.spelling import matching
from sim.script.decks import Deck
from sim.script.game import Script
from sim.script.texts import code_of

_KIND_TITLES = ("kind", "type", "card_type", "class", "category", "tipo", "categoria")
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


@dataclass(frozen=True)
class Columns:
    """Those of the card list that say which cards are comparable."""

    kind: str | None = None
    # Their sum is the cost.
    costs: tuple[str, ...] = ()


def choose_columns(variant: Variant, kind: str | None, cost: str | None) -> Columns:
    """As the designer has named them, and otherwise by their titles."""
    game = variant.game
    if not (isinstance(game, Script) and game.card_file):
        if kind or cost:
            raise InputError(f"{game.name} has no card list, so it takes no --kind and no --cost.")
        return Columns()
    deck = deck_of(variant)
    kinds = (
        [name for name in _KIND_TITLES if name in deck.columns]
        if kind is None
        else _named(deck, kind, "kind")
    )
    costs = [name for name in numbers_read(variant) if _COST_WORDS & set(name.split("_"))]
    if cost is not None:
        costs = [name for title in cost.split(",") for name in _named(deck, title, "cost")]
    for name in costs:
        if isinstance(deck.columns[name][0], str):
            raise InputError(f"--cost needs a column of numbers, and {name} holds text.")
    return Columns(next(iter(kinds), None), tuple(dict.fromkeys(costs)))


def _named(deck: Deck, title: str, flag: str) -> list[str]:
    assert deck.cards is not None
    spellings = {own.title: name for name, own in deck.cards.columns.items()} | {
        n: n for n in deck.cards.columns
    }
    if found := matching(title.strip(), spellings):
        deck.require({spellings[found[0]]})
        return [spellings[found[0]]]
    if title.strip().casefold() == NO_COLUMN:
        return []
    raise unknown("column", title.strip(), [*deck.columns, NO_COLUMN], f"for --{flag}")


def deck_of(variant: Variant) -> Deck:
    assert isinstance(variant.game, Script)
    return variant.game.card_rules.deck_for(variant.values)


def numbers_read(variant: Variant) -> list[str]:
    """The columns of numbers that the rules use."""
    assert isinstance(variant.game, Script)
    read = variant.game.program.context.found.columns
    return [
        n for n, cells in deck_of(variant).columns.items() if n in read and type(cells[0]) in (int, float)
    ]


def list_cards(variant: Variant, columns: Columns) -> list[Listed]:
    """The cards that are in the game."""
    game, cards = variant.game, cards_of(variant.game, variant.values)
    if not isinstance(game, Script):
        return [Listed(int(n), str(own.name), str(own.kind), groups=own.groups) for n, own in cards.items()]
    deck, likenesses = deck_of(variant), _likenesses(game, variant)
    sheet_rows = rows_below_header(deck.cards) if deck.cards else []
    readings = _readings(game, variant)
    numbers = [name for name in numbers_read(variant) if name not in columns.costs]
    return [
        Listed(
            row,
            card.name,
            str(deck.columns[columns.kind][row]) if columns.kind else "",
            sum(deck.columns[name][row] for name in columns.costs) if columns.costs else None,
            None if likenesses[row] is None else (likenesses[row], deck.copies[row]),
            sheet_row=sheet_rows[row],
            numbers={name: deck.columns[name][row] for name in numbers if deck.columns[name][row]},
            marks=frozenset(
                own for own in enumerate(readings[row]) if own[1] and isinstance(own[1], str | bool)
            ),
        )
        for row, card in cards.items()
        if deck.copies[row]
    ]


def cards_like(variant: Variant, row: int) -> list[str]:
    """The other cards in the game that the rules cannot tell from this one, however many copies they have."""
    assert isinstance(variant.game, Script)
    deck, likenesses = deck_of(variant), _likenesses(variant.game, variant)
    return [
        name
        for other, name in enumerate(deck.names)
        if other != row and deck.copies[other] and likenesses[row] and likenesses[other] == likenesses[row]
    ]


def _readings(game: Script, variant: Variant) -> list[tuple[object, ...]]:
    """For each card, the cells that the rules read, and which of their lists and searches find its name."""
    deck, found = deck_of(variant), game.program.context.found
    read = [cells for name, cells in deck.columns.items() if name in found.columns and name != "name"]
    lists = [value for value in variant.values.values() if isinstance(value, list | tuple)]
    searched = [words for column, words in found.searches if column == "name"]
    return [
        (
            *(cells[row] for cells in read),
            *(name in own for own in lists),
            *(words in name for words in searched),
        )
        for row, name in enumerate(deck.names)
    ]


def _likenesses(game: Script, variant: Variant) -> list[object]:
    """A card is like no other if the script, a rule's value or another cell names it."""
    readings, constants = _readings(game, variant), game.program.numbers()
    mentioned = {cell for reading in readings for cell in reading}
    mentioned |= {value for value in variant.values.values() if isinstance(value, str)}
    return [
        None if name in mentioned or code_of(name) in constants else reading
        for name, reading in zip(deck_of(variant).names, readings, strict=True)
    ]
