"""The names of rules that are cells of a card list, such as cards.Smithy.cost."""

from collections.abc import Iterable
from typing import Any

# The rule that names the card list itself.
CARDS = "cards"


class CellKey(str):
    """It equals the text that the user wrote, so it is shown and stored like any other rule's name.

    `card` and `column` are as written too. Only the card list can say what they match.
    """

    card: str
    column: str

    def __new__(cls, text: str) -> "CellKey":
        key = super().__new__(cls, text)
        # A card's name may hold a dot, and a column's cannot.
        key.card, _, key.column = text.partition(".")[2].rpartition(".")
        return key

    @classmethod
    def of(cls, card: str, column: str) -> "CellKey":
        return cls(f"{CARDS}.{card}.{column}")


def parse_key(key: Any) -> Any:
    """A rule's name as it comes in: a CellKey if it names a cell, and otherwise what it was."""
    is_a_cell = isinstance(key, str) and key.casefold().startswith(f"{CARDS}.")
    return CellKey(key) if is_a_cell and not isinstance(key, CellKey) else key


def cell_keys(keys: Iterable[object]) -> list[CellKey]:
    """The cells among keys that have been parsed, as those of a variant's values have."""
    return [key for key in keys if isinstance(key, CellKey)]
