"""Offers options of any kind, such as records, lists, or cards beside players.

The script goes through each option, and tells `describe` every number, text and card in it. That gives the
option a hash, by which a learned player tells options apart, and a name and a card, which studies go by.
"""

from sim.kernel.bits import wrapping_sum
from sim.kernel.faults import fail
from sim.kernel.memory import scratch
from sim.kernel.streams import scramble
from sim.script.runtime import deciding, lists, moving
from sim.script.runtime.basics import NO_CARD, NONE, Facts, Fault, Position
from sim.script.runtime.deciding import MAX_OPTIONS
from sim.script.runtime.heap import Heap, cards_in, width_in
from sim.script.runtime.offers import INDEX_BITS

# The hash of an option so far, its first text, and its only card.
Description = tuple[int, int, int]
BLANK = (0, NONE, NO_CARD)
_SEVERAL_CARDS = -2


def describe(so_far: Description, word: int, is_text: bool) -> Description:
    mixed, name, card = so_far
    return scramble(wrapping_sum(mixed, word) ^ 1), word if is_text and name == NONE else name, card


def describe_card(
    position: Position, facts: Facts, so_far: Description, card: int, seat: int, looks: bool
) -> Description:
    if card == NONE:
        return so_far
    if looks:
        cards = scratch(2)
        cards[0], cards[1] = 1, card
        moving.show(position, facts, cards, 1 << seat, False)
    else:
        deciding.require_in_sight(position, facts, seat, card)
    mixed, name, other = describe(so_far, facts.row[card], False)
    return mixed, name, card if other in (NO_CARD, card) else _SEVERAL_CARDS


def add_option(
    position: Position, facts: Facts, heap: Heap, index: int, description: Description, frozen: int
) -> None:
    """Offer an item of `position.options`, unless it repeats an earlier one.

    `frozen` has a bit for each of its words that is a list which stands for a tuple.
    """
    mixed, name, card = description
    count = position.option_count
    for earlier in range(count):
        if position.offered[earlier] >> INDEX_BITS == mixed >> INDEX_BITS and _repeats(
            position, facts, heap, index, position.offered[earlier] & (1 << INDEX_BITS) - 1, frozen
        ):
            return
    if count == MAX_OPTIONS:
        fail(Fault.TOO_MANY_OPTIONS, 0, MAX_OPTIONS)
    position.offered[count] = mixed >> INDEX_BITS << INDEX_BITS | index
    position.offered_names[count], position.offered_cards[count] = name, max(card, NO_CARD)
    position.option_count = count + 1


def _repeats(position: Position, facts: Facts, heap: Heap, index: int, earlier: int, frozen: int) -> bool:
    """Two lists or changeable records are two options even if they are equal, since only one would change."""
    shape, start = heap.shape[position.options], lists.start_of(heap, position.options)
    for part in range(width_in(shape)):
        one = heap.words[start + index * width_in(shape) + part]
        other = heap.words[start + earlier * width_in(shape) + part]
        if frozen >> part & 1 and one != NONE and other != NONE:
            if not _have_alike_items(position, facts, heap, one, other):
                return False
        elif not _are_alike(position, facts, one, other, cards_in(shape) >> part & 1):
            return False
    return True


def _have_alike_items(position: Position, facts: Facts, heap: Heap, first: int, second: int) -> bool:
    if heap.count[first] != heap.count[second]:
        return False
    shape = heap.shape[first]
    for word in range(heap.count[first] * width_in(shape)):
        one = heap.words[lists.start_of(heap, first) + word]
        other = heap.words[lists.start_of(heap, second) + word]
        if not _are_alike(position, facts, one, other, cards_in(shape) >> word % width_in(shape) & 1):
            return False
    return True


def _are_alike(position: Position, facts: Facts, one: int, other: int, are_cards: int) -> bool:
    if one == other:
        return True
    return (
        are_cards != 0
        and one != NONE
        and other != NONE
        and deciding.are_one_option(position, facts, one, other)
    )
