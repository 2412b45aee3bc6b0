"""Finds the texts in a script that nothing can ever equal, since they are misspelt."""

from collections.abc import Iterator
from difflib import get_close_matches

from sim.errors import unknown
from sim.script.compiler.ir.context import Context, TextUse
from sim.script.compiler.ir.source import Place
from sim.script.compiler.ir.text_results import Columns, results_for
from sim.script.compiler.ir.types import ANY_TEXT

# How alike two texts must be for one to be taken for a slip, where other texts do match.
_LIKENESS = 0.8


def misspellings(
    context: Context, columns: Columns | None, file: object
) -> Iterator[tuple[TextUse, str, str]]:
    """Each use, with its text that is never met and a sentence on it. The columns are those of `file`."""
    results = results_for(context, columns)
    for use in context.analysis.text_uses:
        if ANY_TEXT in use.among.columns or not use.constants:
            continue
        known = results.texts_of(use.among)
        for text in sorted(use.constants - known.keys() - {""}):
            others = [own.casefold() for own in known if own not in use.constants]
            is_alone = use.constants.isdisjoint(known) and not use.may_be_unused
            if use.is_lookup or is_alone or get_close_matches(text.casefold(), others, 1, _LIKENESS):
                noun = "text" if len(use.among.columns) != 1 else next(iter(use.among.columns))
                where = f"in {file}" if file and noun != "text" else "here"
                yield use, text, str(unknown(noun, text, filter(None, known), where))


def misspellings_in_own_list(context: Context) -> list[tuple[Place, str]]:
    """For a script that is refused anyway. Its own texts are not all known then, but its cards' are."""
    cards = context.declared.cards
    found = misspellings(context, None, cards)
    return [(use.place, sentence) for use, _, sentence in found if use.among.columns and not use.among.names]
