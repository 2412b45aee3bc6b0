"""Replaces the cards of a position by one number that stands for all that a seat knows of them.

Two positions get the same number exactly when `resampling.py` would deal them alike, which takes several
times as long. The number is a sum, so the order of what has no order does not count.
"""

from typing import Any

from sim.kernel.bits import high_product, wrapped, wrapping_product, wrapping_sum
from sim.kernel.hooks import inline
from sim.kernel.memory import working_list
from sim.kernel.sides import player_count
from sim.script.runtime.basics import (
    CARD_COUNTERS,
    CARD_ROOM,
    CARD_WORDS,
    IS_ORDERED,
    KNOWN,
    NO_CARD,
    Facts,
    Position,
)
from sim.script.runtime.clues import HAS_CLUES, drop_clues_unknown_to
from sim.script.runtime.knowledge import POOL_ROOM, drop_spent_pools
from sim.script.runtime.placing import filled_words, next_member
from sim.script.runtime.resampling import cards_on_offer, held_or_offered, stage_of

_FACTOR = wrapped(0x9E3779B97F4A7C15)
_MASK = 0x6A09E667F3BCC909
# A zone's number, a row's and a count of cards each fit in so many bits.
_BITS = 16
# These keep the terms for pools and for variables apart from those for places.
_POOL, _VARIABLE = 1 << 3 * _BITS, 2 << 3 * _BITS


def digest_cards(position: Position, facts: Facts, seat: int) -> None:
    """The position can then be compared, but not played."""
    drop_spent_pools(position, facts, seat)
    if HAS_CLUES:
        drop_clues_unknown_to(position, facts, seat)
    places = working_list(CARD_ROOM)
    _name_places(position, facts, seat, places)
    digest = _digest_variables(position, facts, seat, places)
    for card in range(facts.card_count):
        # The seat's own pools go with the cards. All other marks stay with the places.
        digest = _with_term(digest, _POOL + POOL_ROOM * facts.row[card] + position.pool[seat, card])
        position.pool[seat, card], term = KNOWN, places[card]
        for other in range(player_count(facts)):
            term = _joined(term, 64 * position.pool[other, card] + position.reach[other, card])
            if HAS_CLUES:
                term, position.ruled_out[other, card] = _joined(term, position.ruled_out[other, card]), 0
        for counter in range(CARD_COUNTERS):
            term = _joined(term, position.on_cards[counter, card])
        digest = _with_term(digest, term)
    _forget_cards(position)
    position.members[0, 0] = digest


@inline
def _joined(term: int, number: int) -> int:
    return wrapping_sum(wrapping_product(term, _FACTOR), number)


@inline
def _with_term(digest: int, term: int) -> int:
    """A term is hashed to the two halves of a product, as in wyhash."""
    bits = wrapping_product(wrapping_sum(term, 1), _FACTOR)
    return wrapping_sum(digest, wrapping_product(bits, bits ^ _MASK) ^ high_product(bits, bits ^ _MASK))


@inline
def _name_places(position: Position, facts: Facts, seat: int, places: Any) -> None:
    """By the zone, the row if the seat knows it, and a rank: in a pile, or among a hand's known copies."""
    for card in range(facts.card_count):
        places[card] = (position.zone[card] << _BITS | _known_row(position, facts, seat, card)) << _BITS
    for zone in range(len(position.size)):
        if IS_ORDERED[zone]:
            card = position.bottom[zone]
            for rank in range(position.size[zone]):
                places[card] |= rank
                card = position.above[card]
        elif facts.has_copies:
            words, passed, last_row, rank = filled_words(position, zone), 0, 0, 0
            while words:
                card, words, passed = next_member(position, zone, words, passed)
                row = _known_row(position, facts, seat, card)
                is_known = -int(row != 0)
                rank = (rank & ~is_known) | ((rank + 1) & is_known & -int(row == last_row))
                last_row = row | (last_row & ~is_known)
                places[card] |= rank & is_known


@inline
def _known_row(position: Position, facts: Facts, seat: int, card: int) -> int:
    """Counted from 1, and 0 for an unknown card."""
    return (facts.row[card] + 1) & -int(position.pool[seat, card] == KNOWN)


@inline
def _digest_variables(position: Position, facts: Facts, seat: int, places: Any) -> int:
    """Of a card that might be any of its zone, a seat knows only which other variables hold it too."""
    digest, first_holder = 0, working_list(CARD_ROOM)
    count = position.held_count + cards_on_offer(position)
    for index in range(count - 1, -1, -1):
        if held_or_offered(position, index) != NO_CARD:
            first_holder[held_or_offered(position, index)] = index
    for index in range(count):
        card = held_or_offered(position, index)
        if card != NO_CARD:
            stage = stage_of(position, facts, seat, card, position.unsure_of)
            place = _joined(position.zone[card], first_holder[card]) if stage else places[card]
            term = _joined(_joined(_VARIABLE + 4 * index + stage, place), position.unsure_of[card])
            digest = _with_term(digest, term)
    if position.shown_to >> seat & 1:
        return _with_term(digest, _joined(_VARIABLE - 1, places[position.shown_card - 1]))
    position.shown_to = 0
    return digest


@inline
def _forget_cards(position: Position) -> None:
    for index in range(position.held_count):
        position.held[index] = 0
    for index in range(cards_on_offer(position)):
        position.offered_cards[index] = 0
    position.shown_card = 0
    for zone in range(len(position.size)):
        position.top[zone] = position.bottom[zone] = 0
        for word in range(CARD_WORDS):
            position.members[zone, word] = 0
    _clear(position.zone)
    _clear(position.above)
    _clear(position.below)
    _clear(position.unsure_of)
    for other in range(len(position.pool)):
        _clear(position.pool[other])
        _clear(position.reach[other])
    for counter in range(CARD_COUNTERS):
        _clear(position.on_cards[counter])


@inline
def _clear(numbers: Any) -> None:
    for index in range(len(numbers)):
        numbers[index] = 0
