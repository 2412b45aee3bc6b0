"""A learned player's inputs from its tickets: the cards that name two places of a map."""

from collections.abc import Iterator

from sim.inputs.card_sheets import Sheets
from sim.kernel.inputs import ANY
from sim.script.board_tables import numbers_on_links
from sim.script.compiler.builder.card_columns import slot_of
from sim.script.compiler.ir.context import Context, Reference
from sim.script.inputs.book import Book
from sim.script.inventory import Item
from sim.script.runtime.basics import NONE
from sim.script.runtime.offers import Offer
from sim.script.runtime.tickets import OF_A_SEAT, OF_AN_OPTION


class Tickets:
    def __init__(self, book: Book) -> None:
        self._book, cards = book, book.context.declared.cards
        self._maps = {
            f"{sheet} on {board.name}": book.constant(numbers)
            for board in book.context.declared.inventory.boards
            if cards and board.component.links
            for sheet in cards.lists
            if (numbers := _described(board, sheet, cards, book.context))
        }

    def seeing(self) -> Iterator[str]:
        for title, described in self._maps.items():
            first = self._book.add([f"{title}: {name}" for name in OF_A_SEAT], ANY)
            yield f"_tickets.see_tickets(_position, _facts, _viewer, _seen, {described}, {first})"

    def seeing_option(self) -> Iterator[str]:
        for title, described in self._maps.items():
            first = self._book.add([f"{title}, option’s {name}" for name in OF_AN_OPTION], ANY)
            yield "_card = _offers.card_of_option(_position, _action)"
            is_known = "_card >= 0 and _seeing.knows(_position, _state.seat, _card)"
            yield f"if ({is_known}) or _position.offer == {Offer.TEXTS:d}:"
            arguments = f"{described}, _card, _option, {first}"
            yield f"    _tickets.see_option(_position, _facts, _state.seat, _seen, {arguments})"


def _described(board: Item, sheet: str, cards: Sheets, context: Context) -> list[int]:
    """As `runtime/tickets.py` reads a map. Empty if the sheet holds no tickets for it."""
    links, references = str(board.component.links), context.analysis.references
    ends = [
        own for own in cards.lists[sheet].columns if Reference("place", board.name) in references.get(own, ())
    ]
    if sheet == links or len(ends) != 2:
        return []

    def read(of: str, kind: str) -> list[str]:
        columns = (
            own for own in cards.lists[of].columns if own in context.analysis.columns - {"name", *ends}
        )
        return [own for own in columns if cards.columns[own].kind == kind]

    lengths = numbers_on_links(board, context)
    # Links are paid for with cards that share a column with them.
    colours = [own for own in read(links, "text") if len(cards.having(own)) > 1 and own not in references]
    columns = (lengths, colours, ends[:1], ends[1:], read(sheet, "whole"))
    sheets = list(cards.lists)
    slots = (slot_of(cards, own[0]) if own else NONE for own in columns)
    return [board.first, sheets.index(links), sheets.index(sheet), *slots]
