"""Where the cards are. Every zone is a set of bits, and an ordered one is also a chain from bottom to top.

A zone without an order gives its cards in the order of the card list.
"""

from typing import Any

from sim.kernel.bits import count_bits, lowest_bit, nth_bit, without_lowest_bit, wrapping_sum
from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.kernel.streams import Rng, below
from sim.script.runtime.basics import CARD_WORDS, IS_ORDERED, NO_CARD, NONE, Facts, Fault, Items, Position

_MOST_MARKED_WORDS = 16


@inline
def word_of(card: int) -> int:
    """With one word, a set's address is then known before the card is."""
    return card >> 6 if CARD_WORDS > 1 else 0


@inline
def word_count(position: Position) -> int:
    """Of a set of cards. A layout has room to spare, whose words are left out."""
    return max(position.word_count, 1) if CARD_WORDS > 2 else CARD_WORDS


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
def filled_words(position: Position, zone: int) -> int:
    """Where `next_member` starts: a bit for each word that holds a card, or for a long set the count."""
    if CARD_WORDS > _MOST_MARKED_WORDS:
        return position.size[zone]
    if CARD_WORDS == 1:
        return position.members[zone, 0]
    words = 0
    for word in range(word_count(position)):
        words |= int(position.members[zone, word] != 0) << word
    return words


@inline
def next_member(position: Position, zone: int, words: int, passed: int) -> tuple[int, int, int]:
    """A card, and the two numbers to call again with, until `words` is 0. `passed` begins as 0."""
    if CARD_WORDS > _MOST_MARKED_WORDS:
        card = member_from(position, zone, passed)
        return card, words - 1, card + 1
    if CARD_WORDS == 1:
        return lowest_bit(words), without_lowest_bit(words), 0
    # This has no branch, since nothing predicts where a word's cards end.
    word = lowest_bit(words)
    bits = passed | (position.members[zone, word] & -int(passed == 0))
    rest = without_lowest_bit(bits)
    return 64 * word + lowest_bit(bits), words & wrapping_sum(words, -int(rest == 0)), rest


@inline
def first_card(position: Position, zone: int) -> int:
    return position.bottom[zone] if IS_ORDERED[zone] else member_from(position, zone, 0)


@inline
def next_card(position: Position, zone: int, card: int) -> int:
    return position.above[card] if IS_ORDERED[zone] else member_from(position, zone, card + 1)


@inline
def start_in_any_order(position: Position, zone: int) -> int:
    """For a zone with an order. One word's bits are quicker to go through than the links."""
    return position.members[zone, 0] if CARD_WORDS == 1 else position.bottom[zone] + 1


@inline
def next_in_any_order(position: Position, left: int) -> tuple[int, int]:
    """A card, and the number to call again with, until that is 0."""
    if CARD_WORDS == 1:
        return lowest_bit(left), without_lowest_bit(left)
    return left - 1, position.above[left - 1] + 1


def list_cards(position: Position, zone: int, items: Items) -> None:
    count = items[0] = position.size[zone]
    if IS_ORDERED[zone]:
        card = position.bottom[zone]
        for slot in range(1, count + 1):
            items[slot], card = card, position.above[card]
    else:
        list_set(position.members[zone], CARD_WORDS, items, 1, count)


@inline
def list_set(cards: Any, words: int, items: Any, place: int, count: int) -> None:
    """Write its cards from this place on.

    Four at a time spare most of the branches, which a processor could not predict. What is written beyond a
    word's cards is written over later.
    """
    last = place + count - 1
    for word in range(words):
        if place > last:
            return
        bits, end = cards[word], place + count_bits(cards[word])
        while place < end:
            second = without_lowest_bit(bits)
            third = without_lowest_bit(second)
            fourth = without_lowest_bit(third)
            items[min(place + 3, last)] = 64 * word + lowest_bit(fourth)
            items[min(place + 2, last)] = 64 * word + lowest_bit(third)
            items[min(place + 1, last)] = 64 * word + lowest_bit(second)
            items[place] = 64 * word + lowest_bit(bits)
            place, bits = place + 4, without_lowest_bit(fourth)
        place = end


@inline
def card_at(position: Position, zone: int, index: int) -> int:
    size = position.size[zone]
    if not -size <= index < size:
        fail(Fault.ZONE_INDEX, zone, index)
    if -1 <= index <= 0 and IS_ORDERED[zone]:
        return position.top[zone] if index else position.bottom[zone]
    return _nth_card(position, zone, index if index >= 0 else index + size)


def _nth_card(position: Position, zone: int, index: int) -> int:
    if IS_ORDERED[zone]:
        card = position.bottom[zone]
        for _ in range(index):
            card = position.above[card]
        return card
    passed = 0
    for word in range(CARD_WORDS):
        bits = position.members[zone, word]
        if index < passed + count_bits(bits):
            return 64 * word + nth_bit(bits, index - passed)
        passed += count_bits(bits)
    return NO_CARD


@inline
def top_card(position: Position, zone: int) -> int:
    return card_at(position, zone, -1) if position.size[zone] else NONE


@inline
def detach(position: Position, card: int) -> None:
    detach_from(position, card, position.zone[card])


@inline
def detach_from(position: Position, card: int, zone: int) -> None:
    position.members[zone, word_of(card)] &= ~(1 << (card & 63))
    position.size[zone] -= 1
    if IS_ORDERED[zone]:
        _link(position, zone, position.below[card], position.above[card])
        # States that are alike must have the same bytes, for a search to recognise them.
        position.below[card] = position.above[card] = 0


@inline
def attach(position: Position, card: int, zone: int, at_bottom: bool) -> None:
    position.zone[card] = zone
    position.members[zone, word_of(card)] |= 1 << (card & 63)
    position.size[zone] += 1
    if IS_ORDERED[zone]:
        lower, upper = (NO_CARD, position.bottom[zone]) if at_bottom else (position.top[zone], NO_CARD)
        _link(position, zone, lower, card)
        _link(position, zone, card, upper)


@inline
def pour(position: Position, source: int, zone: int) -> None:
    """Empty one zone's set into another's. The cards' own zones and links are left to the caller."""
    for word in range(word_count(position)):
        position.members[zone, word] |= position.members[source, word]
        position.members[source, word] = 0
    position.size[zone] += position.size[source]
    position.size[source] = 0
    position.top[source] = position.bottom[source] = NO_CARD


@inline
def take_from_top(position: Position, source: int, first_zone: int, zones: int, rounds: int) -> int:
    """From a pile that has enough, to each of some zones without an order in turn. Returns the last card."""
    card = lower = position.top[source]
    for _ in range(rounds):
        for zone in range(first_zone, first_zone + zones):
            card, lower = lower, position.below[lower]
            position.zone[card], position.below[card], position.above[card] = zone, 0, 0
            position.members[source, word_of(card)] ^= 1 << (card & 63)
            position.members[zone, word_of(card)] |= 1 << (card & 63)
    for zone in range(first_zone, first_zone + zones):
        position.size[zone] += rounds
    position.size[source] -= zones * rounds
    _link(position, source, lower, NO_CARD)
    return card


@inline
def put_on_top(position: Position, source: int, zone: int) -> None:
    """Move all of one zone's cards, in their order."""
    lower = position.top[zone]
    if IS_ORDERED[source]:
        card = bottom = position.bottom[source]
        for _ in range(position.size[source]):
            position.zone[card], upper = zone, position.above[card]
            if not IS_ORDERED[zone]:
                position.below[card] = position.above[card] = 0
            card = upper
        if IS_ORDERED[zone] and position.size[source]:
            _link(position, zone, lower, bottom)
            position.top[zone] = position.top[source]
    else:
        for word in range(word_count(position)):
            bits = position.members[source, word]
            while bits:
                card, bits = 64 * word + lowest_bit(bits), without_lowest_bit(bits)
                position.zone[card] = zone
                if IS_ORDERED[zone]:
                    _link(position, zone, lower, card)
                    lower = card
        if IS_ORDERED[zone]:
            _link(position, zone, lower, NO_CARD)
    pour(position, source, zone)


def set_order(position: Position, zone: int, cards: Items) -> None:
    """`cards` lists all of an ordered zone's, from the bottom."""
    count = cards[0]
    if count:
        _link(position, zone, NO_CARD, cards[1])
        for slot in range(1, count):
            position.above[cards[slot]], position.below[cards[slot + 1]] = cards[slot + 1], cards[slot]
        _link(position, zone, cards[count], NO_CARD)


def set_random_order(position: Position, zone: int, cards: Items, rng: Rng) -> None:
    """Fisher and Yates's shuffle, which links each card as it is picked.

    `cards` lists all of an ordered zone's, and is used up.
    """
    upper = NO_CARD
    for last in range(cards[0], 1, -1):
        slot = 1 + below(rng, last)
        card, cards[slot] = cards[slot], cards[last]
        upper = _link_below(position, zone, card, upper)
    if cards[0]:
        _link(position, zone, NO_CARD, _link_below(position, zone, cards[1], upper))


@inline
def _link_below(position: Position, zone: int, card: int, upper: int) -> int:
    """Unlike `_link`, it need not test for a missing lower card."""
    position.zone[card], position.above[card] = zone, upper
    if upper == NO_CARD:
        position.top[zone] = card
    else:
        position.below[upper] = card
    return card


def replace_cards(position: Position, zone: int, cards: Items) -> None:
    """Give a zone as many other cards as it has. The zones that they come from must be replaced too."""
    for word in range(CARD_WORDS):
        position.members[zone, word] = 0
    for slot in range(1, cards[0] + 1):
        card = cards[slot]
        position.members[zone, word_of(card)] |= 1 << (card & 63)
        position.zone[card], position.below[card], position.above[card] = zone, 0, 0
    if IS_ORDERED[zone]:
        set_order(position, zone, cards)


def fill_box(position: Position, facts: Facts) -> None:
    """For a state of zeros, in which every card's zone is the box already."""
    for zone in range(len(position.size)):
        position.top[zone] = position.bottom[zone] = NO_CARD
    position.size[0], position.word_count = facts.card_count, (facts.card_count + 63) // 64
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
