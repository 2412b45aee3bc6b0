"""Turns what a script's agent returns into an action."""

from sim.kernel.bits import count_bits
from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.kernel.streams import Rng, below
from sim.script.runtime.basics import CARD_WORDS, NO_CARD, NONE, Facts, Fault, Position
from sim.script.runtime.naming import NO_ROW, first_row_named
from sim.script.runtime.offers import NO, NOTHING, YES, Offer, action_count, card_of_option, option_at


@inline
def name_at(position: Position, facts: Facts, index: int) -> int:
    """The name of an option, or NONE where it has none."""
    option = option_at(position, index)
    if option == NONE:
        return NOTHING
    if card_of_option(position, index) != NO_CARD:
        return facts.name[facts.row[card_of_option(position, index)]]
    if position.offer == Offer.VALUES:
        return position.offered_names[index]
    if position.offer == Offer.ROWS:
        return facts.name[option]
    if position.offer == Offer.FLAGS:
        return YES if option else NO
    return option if position.offer == Offer.TEXTS else NONE


@inline
def find_name(position: Position, facts: Facts, name: int) -> int:
    if position.offers_a_set and name != NOTHING:
        row = first_row_named(facts, name)
        if row == NO_ROW or facts.namesake[row] == NO_ROW:
            return NONE if row == NO_ROW else _find_row_in_set(position, facts, row)
    return _find_listed_name(position, facts, name)


@inline
def _find_row_in_set(position: Position, facts: Facts, row: int) -> int:
    """The set has at most one card of each row."""
    first, stop = facts.first_card[row], facts.first_card[row + 1]
    index, found = 0, 0
    for word in range(CARD_WORDS):
        before = position.offered_set[word] & _bits_below(first - 64 * word)
        index += count_bits(before)
        found |= position.offered_set[word] & _bits_below(stop - 64 * word) ^ before
    return index if found else NONE


@inline
def _bits_below(place: int) -> int:
    return -1 if place >= 64 else ~(-1 << max(place, 0))


def _find_listed_name(position: Position, facts: Facts, name: int) -> int:
    for index in range(action_count(position)):
        if name_at(position, facts, index) == name:
            return index
    return NONE


def action_for(position: Position, facts: Facts, offer: int, answer: int, rng: Rng) -> int:
    """None declines where that is allowed, and otherwise leaves it to chance, as a barred answer does."""
    if answer == NONE:
        return position.option_count if position.may_decline else below(rng, position.option_count)
    action = (
        find_name(position, facts, answer) if offer == Offer.TEXTS else _find(position, facts, offer, answer)
    )
    if action == NONE and facts.bars_options:
        return below(rng, action_count(position))
    if action == NONE:
        fail(Fault.NOT_ON_OFFER, offer, facts.name[facts.row[answer]] if offer == Offer.CARDS else answer)
    return action


def _find(position: Position, facts: Facts, offer: int, answer: int) -> int:
    if position.offers_a_set and offer in (Offer.CARDS, Offer.ROWS):
        return _find_row_in_set(position, facts, facts.row[answer] if offer == Offer.CARDS else answer)
    if position.offer == offer or (position.offer == Offer.RANGE and offer == Offer.NUMBERS):
        for index in range(position.option_count):
            if option_at(position, index) == answer:
                return index
    # Of several equal cards only one is on offer.
    if position.offer == Offer.CARDS and offer in (Offer.CARDS, Offer.ROWS):
        row = facts.row[answer] if offer == Offer.CARDS else answer
        for index in range(position.option_count):
            if facts.row[option_at(position, index)] == row:
                return index
    return NONE
