"""Finds the texts in a script that nothing can ever equal, since they are misspelt."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from sim.errors import unknown
from sim.script.decks import Deck
from sim.script.translation.context import TextUse
from sim.script.translation.values import ANY_TEXT

# How alike two texts must be for one to be taken for a slip, where other texts do match.
_LIKENESS = 0.8


def misspellings(uses: Sequence[TextUse], deck: Deck) -> Iterator[tuple[TextUse, str, str]]:
    """Each use, with its text that is never met and a sentence on it."""
    for use in uses:
        if ANY_TEXT in use.among.columns:
            continue
        cells = (cell for column in sorted(use.among.columns) for cell in deck.columns.get(column, ()))
        known = dict.fromkeys([*cells, *sorted(use.among.names)])
        others = [text.casefold() for text in known if text not in use.constants]
        for text in sorted(use.constants - set(known) - {""}):
            is_alone = use.constants.isdisjoint(known) and not use.may_be_unused
            if use.is_lookup or is_alone or get_close_matches(text.casefold(), others, 1, _LIKENESS):
                noun = "text" if len(use.among.columns) != 1 else next(iter(use.among.columns))
                where = f"in {deck.cards.file}" if deck.cards and noun != "text" else "here"
                yield use, text, str(unknown(noun, text, filter(None, known), where))
