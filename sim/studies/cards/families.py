"""Finds the rows of a card list that differ only by a colour or a suit."""

from collections.abc import Hashable

from sim.inputs.spelling import fold
from sim.model.contents import CardSet

_COLOUR_TITLES = {"colour", "color", "suit", "cor", "naipe", "palo", "farbe", "couleur", "seme"}


def colour_columns(cards: CardSet) -> tuple[str | None, list[str]]:
    """The column that gives each card's colour; and those of numbers that are titled with its colours."""
    numbers = {fold(cards.columns[name].title): name for name in cards.numbers_read}
    for name in cards.columns.keys() - {"name"} if numbers else ():
        colours = {fold(cell) for cell in cards.cells_in(name).values() if isinstance(cell, str) and cell}
        if len(colours) > 1 and colours <= numbers.keys():
            return name, [own for title, own in numbers.items() if title in colours]
    return next((name for name, own in cards.columns.items() if fold(own.title) in _COLOUR_TITLES), None), []


def families_of(cards: CardSet) -> dict[int, Hashable]:
    """The same key for the cards of one family. A card that the rules name is alone in its own."""
    colour, amounts = colour_columns(cards)
    read = [name for name, column in cards.columns.items() if column.is_read_by_rules]
    shared = [name for name in read if name not in ("name", colour, *amounts)]

    def key(number: int) -> Hashable:
        card = cards.cards[number]
        if not card.is_plain:
            return number
        by_colour = sorted(card.cells[name] for name in amounts)
        return *(card.cells[name] for name in shared), *by_colour, card.copies, cards.traits.get(number)

    return {number: key(number) for number in cards.cards}
