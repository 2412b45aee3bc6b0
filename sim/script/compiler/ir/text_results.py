"""Works out what a script's methods of text give, for every text that they can meet in one variant."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from math import prod
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.kernel.bits import bits_of
from sim.model.texts import code_of
from sim.script.compiler.ir.context import Analysis, Context
from sim.script.compiler.ir.text_methods import RANK, TextMethod
from sim.script.compiler.ir.types import ANY_TEXT, Type
from sim.script.runtime.offers import ANSWER_WORDS
from sim.script.runtime.texts import key_of

MOST_RESULTS = 200_000
# A text may go through any number of methods, but grow only in the first so many, or there would be no end.
_GROWING_ROUNDS = 12

Columns = Mapping[str, Sequence[Any]]


class TextResults:
    """An agent's analysis comes with its game's, whose methods may have made the texts on offer."""

    def __init__(self, analyses: Sequence[Analysis], columns: Columns) -> None:
        self._analyses, self._columns = analyses, columns
        self._given: defaultdict[TextMethod, set[str]] = defaultdict(set)
        self._results: dict[tuple[TextMethod, tuple[str, ...]], Any] = {}
        for done in count():
            known = len(self._results)
            for analysis in analyses:
                for (method, operands), place in analysis.text_methods.items():
                    texts = [self.texts_of(kind) for kind in operands]
                    if len(self._results) + prod(map(len, texts)) > MOST_RESULTS:
                        raise InputError(place.saying(_TOO_MANY))
                    self._apply(method, product(*texts), may_grow=done < _GROWING_ROUNDS)
            if len(self._results) == known:
                break

    def texts_of(self, kind: Type) -> dict[str, None]:
        """The cells come first, in the card list's order."""
        names = set(kind.names).union(*(self._given[method] for method in kind.origins))
        if ANY_TEXT in kind.columns:
            names.update(ANSWER_WORDS, *(own.decision_names | own.option_names for own in self._analyses))
        columns = self._columns if ANY_TEXT in kind.columns else sorted(kind.columns)
        cells = (cell for name in columns for cell in self._columns.get(name, ()) if isinstance(cell, str))
        return dict.fromkeys([*cells, *sorted(names)])

    def _apply(self, method: TextMethod, operands: Iterable[tuple[str, ...]], may_grow: bool) -> None:
        for texts in operands:
            if (method, texts) not in self._results:
                result = self._results[method, texts] = (
                    texts if method.name == RANK else _result(method, texts)
                )
                parts = result if isinstance(result, list | tuple) else [result]
                given = (part for part in parts if isinstance(part, str))
                self._given[method].update(own for own in given if may_grow or len(own) <= len(texts[0]))

    def by_text(self) -> dict[TextMethod, dict[str, Any]]:
        """For each method and each text that it is given, all that it gives."""
        found: defaultdict[TextMethod, dict[str, Any]] = defaultdict(dict)
        for (method, texts), result in self._results.items():
            for text in texts:
                found[method][text] = (*found[method].get(text, ()), repr(result))
        return found

    def words(self) -> Iterator[tuple[int, int]]:
        """Each key of the table, with its word."""
        ranks = {text: rank for rank, text in enumerate(sorted(self._given[TextMethod(RANK)]))}
        for (method, texts), result in self._results.items():
            key = key_of(method.code, tuple(map(code_of, texts)))
            if method.name == RANK:
                yield key, ranks[texts[0]]
            elif isinstance(result, list | tuple):
                words = (code_of(part) if isinstance(part, str) else part for part in result)
                yield from enumerate([len(result), *words], key)
            elif result is not None:
                yield key, code_of(result) if isinstance(result, str) else _number_word(result)

    def table_type(self, rows: int) -> tuple[Any, tuple[int, int]]:
        """With room for other card lists of so many rows."""
        methods = sum(len(analysis.text_methods) for analysis in self._analyses)
        size = max(8 * sum(1 for _ in self.words()), 8 * methods * rows)
        return np.int64, (1 << size.bit_length(), 2)

    def table(self, table_type: Any) -> np.ndarray:
        """As `runtime/texts.py` reads it."""
        table, words = np.zeros((), table_type), list(self.words())
        size = len(table)
        if 2 * len(words) > size:
            raise InputError(
                "This card list has many more texts than the game's own, and the script's methods of text "
                "have no room for them. Name it in Script(cards=…) instead."
            )
        for key, word in words:
            slot = key % size
            while table[slot, 0]:
                slot = (slot + 1) % size
            table[slot] = key, word
        return table


_TOO_MANY = (
    f"A script's methods of text are worked out beforehand, for up to {MOST_RESULTS:,} texts or pairs of "
    "texts, and this one needs more. Give the card list a column for what it works out."
)


def _result(method: TextMethod, texts: tuple[str, ...]) -> Any:
    """None where Python would raise an error. That is a mistake only if a game gets there."""
    try:
        result = method.apply(*texts)
    except (ValueError, IndexError):
        return None
    return None if isinstance(result, int) and abs(result) >= 2**62 else result


def _number_word(number: float) -> int:
    return bits_of(number) if isinstance(number, float) else int(number)


def own_columns(context: Context) -> Columns:
    cards = context.declared.cards
    return {name: own.values for name, own in cards.columns.items()} if cards else {}


def results_for(context: Context, columns: Columns | None = None) -> TextResults:
    """For the game's own card list, unless the columns of another are given."""
    return TextResults(
        [own.analysis for own in (context.game, context) if own], columns or own_columns(context)
    )


def possible_texts(context: Context, kind: Type) -> dict[str, None]:
    """With the game's own card list, and the methods that have been met so far."""
    analyses = [
        analysis for own in (context.game, context) if own for analysis in (own.earlier, own.analysis)
    ]
    return TextResults(analyses if kind.origins else [], own_columns(context)).texts_of(kind)
