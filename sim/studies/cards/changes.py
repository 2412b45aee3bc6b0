"""The changes of one number in the card list that a fix may try, and how large each is to a designer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.engine.variant import Variant
from sim.model.contents import CardSet, NotedCard
from sim.studies.cards.listing import Columns, card_set_of, lists_a_deck, settable_columns

# A designer would rather change a cost than what a card does, so that counts as a smaller change.
COST_WEIGHT = 0.5
MOST_STEPS = 1_000
# A number may grow to so many times the largest in its column.
FURTHEST = 1.5


@dataclass(frozen=True)
class Change:
    column: str
    old: float
    # The least change that the column's numbers allow, with its direction.
    step: float
    steps: int
    # As a part of the column's range.
    size_of_step: float
    may_be_zero: bool
    # The steps that a confirmation has shown to be too few, and to be enough or too many.
    too_few: int = 0
    enough: int | None = None

    @property
    def new(self) -> float:
        return round(self.old + self.step * self.steps, 6)

    @property
    def size(self) -> float:
        return self.steps * self.size_of_step

    @property
    def most_steps(self) -> int:
        """A number that moves towards zero stops there, or just short of it."""
        if self.old * self.step >= 0:
            return MOST_STEPS
        return int(abs(self.old / self.step) + (1e-9 if self.may_be_zero else -1e-9))

    def following(self, is_enough: bool) -> "Change | None":
        """The next to try in the same column, once this one is known to be enough or not."""
        too_few, enough = (self.too_few, self.steps) if is_enough else (self.steps, self.enough)
        steps = too_few + max(1, too_few // 3) if enough is None else (too_few + enough + 1) // 2
        return None if steps == enough else replace(self, steps=steps, too_few=too_few, enough=enough)


def first_changes(
    variant: Variant, columns: Columns, cards: Sequence[int], is_strong: bool
) -> Iterator[Change]:
    """One step in each direction that may help these cards, which are alike. The costs come first."""
    card_set = card_set_of(variant)
    row = list(card_set.cards).index(cards[0])
    known = [name for name in settable_columns(variant, cards) if not lists_a_deck(variant, name)]
    for column in sorted(known, key=lambda name: name not in columns.costs):
        cells, is_cost = list(card_set.cells_in(column).values()), column in columns.costs
        spread = float(np.ptp([*cells[:row], *cells[row + 1 :], 0])) or abs(cells[row]) or 1
        step = _least_step(cells, row, spread)
        size_of_step = step / spread * (COST_WEIGHT if is_cost else 1)
        for direction in _directions(cells[row], is_cost, is_strong):
            change = Change(
                column,
                cells[row],
                direction * step,
                1,
                size_of_step,
                _may_be_zero(card_set, cards[0], column, columns),
            )
            if is_allowed(variant, change):
                yield change


def is_allowed(variant: Variant, change: Change) -> bool:
    """A number keeps its sign, and stays near the range that the column has on other cards.

    It becomes 0 only if a like card has 0 there, so that no creature is left without health.
    """
    cells = list(card_set_of(variant).cells_in(change.column).values())
    if change.new * (change.old or max(cells) or 1) < 0:
        return False
    if change.new == 0:
        return change.may_be_zero
    return abs(change.new) <= max(FURTHEST * max(map(abs, cells)), abs(change.old) + abs(change.step))


def _may_be_zero(card_set: CardSet, number: int, column: str, columns: Columns) -> bool:
    """Whether some card with the same other columns filled, and of the same kind, has none of this one."""

    def shape(card: NotedCard) -> tuple[object, ...]:
        filled = (bool(card.cells[name]) for name in card_set.numbers_read if name != column)
        return card.cells[columns.kind] if columns.kind else "", *filled

    own = shape(card_set.cards[number])
    return any(not card.cells[column] and shape(card) == own for card in card_set.cards.values())


def _least_step(cells: Sequence[Any], row: int, spread: float) -> float:
    if isinstance(cells[row], int):
        return math.gcd(*cells) or 1
    return 10 ** math.floor(math.log10(spread / 4))


def _directions(cell: float, is_cost: bool, is_strong: bool) -> tuple[int, ...]:
    """More of another number than a cost is usually better for the card, but need not be."""
    if is_cost:
        return (1,) if is_strong else (-1,)
    if is_strong:
        # Nothing is added to a strong card.
        return (-1, 1) if cell else ()
    return (1, -1)
