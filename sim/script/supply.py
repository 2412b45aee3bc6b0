"""How many copies of each row a game needs, so that its script can create them in play."""

from sim.errors import InputError
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.text_results import results_for
from sim.script.compiler.ir.types import Kind
from sim.script.decks import Deck


def of_each_row(deck: Deck, context: Context, players: int) -> tuple[list[int], list[int]]:
    """The copies in the box, and the spare ones. A script that only creates its cards has an empty box."""
    analysis, rows = context.analysis, range(len(deck.copies))
    if not analysis.creates:
        return deck.copies, [0] * len(rows)
    texts = results_for(context, deck.columns)
    tokens = {
        name
        for kind in analysis.token_types
        for name in (texts.texts_of(kind) if kind.kind == Kind.TEXT else deck.names)
    }
    lists = [_counts_in(deck, column) for column in sorted(analysis.deck_columns)]
    lists += [deck.copies] * analysis.builds_decks
    spares = [
        context.declared.max_tokens * (deck.names[row] in tokens)
        + players * max((own[row] for own in lists if deck.copies[row]), default=0)
        for row in rows
    ]
    return deck.copies if analysis.opens_box else [0] * len(rows), spares


def _counts_in(deck: Deck, column: str) -> list[int]:
    """A placeholder counts for none, until it is refused."""
    counts = [
        cell if isinstance(cell, int) else 0 for cell in deck.columns.get(column, [0] * len(deck.copies))
    ]
    for row in (row for row, count in enumerate(counts) if count < 0):
        assert deck.cards is not None
        raise InputError(f"{deck.cards.place(row, column)}: a deck cannot have {counts[row]} of a card.")
    return counts
