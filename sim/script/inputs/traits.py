"""What a learned player is told about a kind of card: its traits, and how it is related to the others."""

from dataclasses import dataclass

import numpy as np

from sim.script.compiler.ir.context import Context
from sim.script.decks import Deck
from sim.script.runtime.seeing import MOST_TRAITS, RELATIONS

MOST_NUMBER_COLUMNS = 12
# A column of text with more values than this is more like a name than like a suit.
MOST_SUITS = 16


@dataclass(frozen=True)
class Traits:
    """Chosen from the game's own list, so that they stay the same under any --set."""

    numbers: list[str]
    # Up to two columns that sort the cards into a few classes, each with its values.
    suits: dict[str, list[str]]
    # The column of numbers that tells most cards apart.
    rank: str | None

    @classmethod
    def of(cls, context: Context) -> "Traits":
        cards = context.declared.cards
        used = [c for c in cards.columns.values() if c.name in context.analysis.columns] if cards else []
        distinct = {column.name: list(dict.fromkeys(column.values)) for column in used}
        numbers = [column.name for column in used if column.kind != "text"][:MOST_NUMBER_COLUMNS]
        classes = [c.name for c in used if c.kind == "text" and c.name != "name"]
        suits = [name for name in classes if 2 <= len(distinct[name]) <= MOST_SUITS][:2]
        rank = max(numbers, key=lambda name: len(distinct[name]), default=None)
        return cls(numbers, {name: distinct[name] for name in suits}, rank)

    @property
    def names(self) -> list[str]:
        flags = [f"{column} {value}" for column, values in self.suits.items() for value in values]
        return [*self.numbers, *flags][:MOST_TRAITS]

    @property
    def relations(self) -> list[str]:
        of_suits = [words for suit in self.suits for words in (f"same {suit}", f"same {suit}, higher")]
        return ["same card", "higher", *of_suits]

    def layout(self, deck: Deck, words: int) -> np.ndarray:
        """As `runtime/seeing.py` reads it."""
        rows = np.arange(len(deck.names))
        of_card = np.repeat(rows, deck.card_counts)
        cells = {name: np.array(deck.columns[name]) for name in (*self.numbers, *self.suits)}
        traits = [np.round(cells[name].astype(float)) for name in self.numbers]
        traits += [cells[column] == value for column, values in self.suits.items() for value in values]
        ranks = cells[self.rank] if self.rank else np.zeros(len(rows))
        higher = ranks[of_card] > ranks[:, None]
        related = [of_card == rows[:, None], higher]
        for column in self.suits:
            same = cells[column][of_card] == cells[column][:, None]
            related += [same, same & higher]
        table = np.zeros((len(rows), MOST_TRAITS + RELATIONS * words), np.int64)
        for place, trait in enumerate(traits[:MOST_TRAITS]):
            table[:, place] = trait
        for place, cards in enumerate(related):
            padded = np.pad(cards, ((0, 0), (0, 64 * words - len(of_card))))
            start = MOST_TRAITS + place * words
            table[:, start : start + words] = np.packbits(padded, axis=1, bitorder="little").view("<i8")
        return np.concatenate([[len(self.names), len(related)], table.ravel()])
