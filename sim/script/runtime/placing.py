"""Where the cards are. Every zone is a set of bits, and an ordered one is also a chain from bottom to top.

A zone without an order gives its cards in the order of the card list.
"""

from sim.kernel.bits import lowest_bit
from sim.kernel.hooks import inline
from sim.script.runtime.basics import CARD_WORDS, NO_CARD, NONE, Facts, Fault, Position, fail
from sim.script.runtime.lists import Items


@inline
def member_from(position: Position, zone: int, start: int) -> int:
    """The zone's lowest card from number `start` on."""
    word = start >> 6
    bits = position.members[zone, word] & (-1 << (start & 63)) if word < CARD_WORDS else 0
    while bits == 0:
        word += 1
        if word >= CARD_WORDS:
            return NO_CARD
        bits = position.members[zone, word]
    return 64 * word + lowest_bit(bits)


@inline
def first_card(position: Position, facts: Facts, zone: int) -> int:
    return position.bottom[zone] if facts.is_ordered[zone] else member_from(position, zone, 0)


@inline
def next_card(position: Position, facts: Facts, zone: int, card: int) -> int:
    return position.above[card] if facts.is_ordered[zone] else member_from(position, zone, card + 1)


def list_cards(position: Position, facts: Facts, zone: int, items: Items) -> None:
    count, card = 0, first_card(position, facts, zone)
    while card != NO_CARD:
        count += 1
        items[count] = card
        card = next_card(position, facts, zone, card)
    items[0] = count


def card_at(position: Position, facts: Facts, zone: int, index: int) -> int:
    size = position.size[zone]
    if not -size <= index < size:
        fail(Fault.ZONE_INDEX, zone, index)
    if index == -1 and facts.is_ordered[zone]:
        return position.top[zone]
    card = first_card(position, facts, zone)
    for _ in range(index if index >= 0 else index + size):
        card = next_card(position, facts, zone, card)
    return card


@inline
def top_card(position: Position, facts: Facts, zone: int) -> int:
    return card_at(position, facts, zone, -1) if position.size[zone] else NONE


@inline
def detach(position: Position, facts: Facts, card: int) -> None:
    zone = position.zone[card]
    position.members[zone, card >> 6] &= ~(1 << (card & 63))
    position.size[zone] -= 1
    if facts.is_ordered[zone]:
        _link(position, zone, position.below[card], position.above[card])
        # States that are alike must have the same bytes, for a search to recognise them.
        position.below[card] = position.above[card] = 0


@inline
def attach(position: Position, facts: Facts, card: int, zone: int, at_bottom: bool) -> None:
    position.zone[card] = zone
    position.members[zone, card >> 6] |= 1 << (card & 63)
    position.size[zone] += 1
    if facts.is_ordered[zone]:
        lower, upper = (NO_CARD, position.bottom[zone]) if at_bottom else (position.top[zone], NO_CARD)
        _link(position, zone, lower, card)
        _link(position, zone, card, upper)


def set_order(position: Position, zone: int, items: Items) -> None:
    """`items` lists all of an ordered zone's cards, from the bottom."""
    lower = NO_CARD
    for slot in range(1, items[0] + 1):
        _link(position, zone, lower, items[slot])
        lower = items[slot]
    _link(position, zone, lower, NO_CARD)


def empty_all(position: Position) -> None:
    for zone in range(len(position.size)):
        position.size[zone] = 0
        position.top[zone] = position.bottom[zone] = NO_CARD
        for word in range(CARD_WORDS):
            position.members[zone, word] = 0


def fill_box(position: Position, facts: Facts) -> None:
    """For a state of zeros, in which every card's zone is the box already."""
    empty_all(position)
    position.size[0] = facts.card_count
    for word in range(CARD_WORDS):
        count = facts.card_count - 64 * word
        position.members[0, word] = -1 if count >= 64 else ~(-1 << max(count, 0))


@inline
def _link(position: Position, zone: int, lower: int, upper: int) -> None:
    if lower == NO_CARD:
        position.bottom[zone] = upper
    else:
        position.above[lower] = upper
    if upper == NO_CARD:
        position.top[zone] = lower
    else:
        position.below[upper] = lower
