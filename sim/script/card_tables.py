"""The tables of a variant's cards, as the runtime reads them."""

from itertools import pairwise

import numpy as np

from sim.errors import InputError
from sim.inputs.card_columns import BLANKS, Placeholder
from sim.inputs.card_sheets import Sheets
from sim.model.texts import code_of
from sim.script.compiler.builder.card_columns import slot_of
from sim.script.decks import Deck
from sim.script.runtime.clues import MOST_TRAITS
from sim.script.runtime.naming import NO_ROW


def fill_cards(facts: np.ndarray, deck: Deck, own: Sheets | None) -> None:
    rows, starts = len(deck.copies), np.cumsum([0, *deck.card_counts])
    facts["row_count"], facts["card_count"] = rows, starts[-1]
    facts["first_card"][: rows + 1] = starts
    facts["row"][: starts[-1]] = np.repeat(np.arange(rows), deck.card_counts)
    facts["copies"][:rows] = deck.copies
    facts["name"][:rows] = [code_of(name) for name in deck.names]
    if own and deck.cards:
        for number, sheet in enumerate(deck.cards.rows.values()):
            facts["sheet"][sheet.start : sheet.stop], facts["first_row"][number + 1] = number, sheet.stop
        for name, cells in deck.columns.items():
            kind = own.columns[name].kind
            target = facts["fractions" if kind == "real" else "cells"][slot_of(own, name)]
            if kind == "text":
                target[:rows] = list(map(code_of, cells))
            else:
                # Only a column that no rule reads can still have a placeholder.
                target[:rows] = [BLANKS[kind] if isinstance(cell, Placeholder) else cell for cell in cells]
    _mark_rows(facts, starts.tolist(), deck.spares)
    _index_names(facts, deck.names)


def _mark_rows(facts: np.ndarray, starts: list[int], spares: list[int]) -> None:
    """As sets of cards: each row's first and last word, all rows' firsts and lasts, and the spare copies."""

    def as_words(cards: int) -> np.ndarray:
        return np.frombuffer(cards.to_bytes(8 * len(facts["first_copies"]), "little"), "<i8")

    spans = {row: span for row, span in enumerate(pairwise(starts)) if span[0] < span[1]}
    for row, (start, stop) in spans.items():
        facts["row_words"][row] = ends = [start // 64, (stop - 1) // 64]
        facts["row_bits"][row] = as_words((1 << stop) - (1 << start))[ends]
    facts["spare_cards"] = as_words(
        sum((1 << stop) - (1 << stop - spares[row]) for row, (_, stop) in spans.items())
    )
    facts["has_copies"] = len(spans) < starts[-1]
    facts["first_copies"] = as_words(sum(1 << start for start, _ in spans.values()))
    facts["last_copies"] = as_words(sum(1 << stop - 1 for _, stop in spans.values()))


def fill_traits(facts: np.ndarray, deck: Deck, told_columns: list[str]) -> None:
    """As `runtime/clues.py` reads them."""
    traits = deck.traits(told_columns)
    if len(traits) > MOST_TRAITS:
        raise InputError(
            f"The columns that players are told of ({', '.join(told_columns)}) have {len(traits):,} "
            f"different values; the limit is {MOST_TRAITS}. "
            "Tell of a column that sorts the cards into fewer classes."
        )
    for bit, (column, value) in enumerate(traits):
        facts["column_traits"][told_columns.index(column)] |= 1 << bit
        facts["traits"][: len(deck.names)] |= (
            np.array([cell == value for cell in deck.columns[column]]) << bit
        )


def _index_names(facts: np.ndarray, names: list[str]) -> None:
    """Fill the hash table that `naming.first_row_named` reads, and chain the rows that share a name."""
    table = facts["rows_by_name"]
    first_rows: dict[str, int] = {}
    for row in reversed(range(len(names))):
        facts["namesake"][row] = first_rows.get(names[row], NO_ROW)
        first_rows[names[row]] = row
    for name, row in first_rows.items():
        slot = code_of(name) % len(table)
        while table[slot]:
            slot = (slot + 1) % len(table)
        table[slot] = row + 1
