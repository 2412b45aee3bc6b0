"""Turns what a script's agent returns into an action."""

from sim.kernel.bits import count_bits
from sim.kernel.faults import fail
from sim.kernel.hooks import inline, never_inline
from sim.kernel.streams import Rng, below
from sim.script.runtime.basics import CARD_WORDS, NO_CARD, NONE, Facts, Fault, Position
from sim.script.runtime.naming import NO_ROW, first_row_named, holds_copy
from sim.script.runtime.offers import (
    NO,
    NOTHING,
    YES,
    Offer,
    action_count,
    card_of_option,
    name_of_place,
    offers_unseen_cards,
    option_at,
    unseen_card,
)
from sim.script.runtime.placing import word_of


@inline
def name_at(position: Position, facts: Facts, index: int) -> int:
    """The name of an option, or NONE where it has none."""
    if position.offer == Offer.TEXTS and index < position.option_count:
        return position.offered[index]
    option = option_at(position, index)
    if option == NONE:
        return NOTHING
    if card_of_option(position, index) != NO_CARD:
        return facts.name[facts.row[card_of_option(position, index)]]
    if position.offer == Offer.VALUES:
        return position.offered_names[index]
    if position.offer == Offer.ROWS:
        return facts.name[option]
    if position.offer == Offer.PLACES:
        return name_of_place(position, facts, index)
    if position.offer == Offer.FLAGS:
        return YES if option else NO
    return NONE


@inline
def _only_row_in_set(position: Position, facts: Facts, name: int) -> int:
    """NO_ROW unless a set is on offer, and just one row has this name."""
    row = first_row_named(facts, name) if position.offers_a_set and name != NOTHING else NO_ROW
    return row if row != NO_ROW and facts.namesake[row] == NO_ROW else NO_ROW


@inline
def is_on_offer(position: Position, facts: Facts, name: int) -> bool:
    row = _only_row_in_set(position, facts, name)
    if row == NO_ROW:
        return _find_listed_name(position, facts, name) != NONE
    return holds_copy(position.offered_set, facts, row)


@inline
def find_name(position: Position, facts: Facts, name: int) -> int:
    row = _only_row_in_set(position, facts, name)
    return (
        _find_listed_name(position, facts, name) if row == NO_ROW else find_row_in_set(position, facts, row)
    )


@inline
def find_row_in_set(position: Position, facts: Facts, row: int) -> int:
    """The set has at most one card of each row."""
    if not holds_copy(position.offered_set, facts, row):
        return NONE
    first = facts.first_card[row]
    index = count_bits(position.offered_set[word_of(first)] & ~(-1 << (first & 63)))
    for word in range(CARD_WORDS - 1):
        index += count_bits(position.offered_set[word]) if word < first >> 6 else 0
    return index


@never_inline
def _find_listed_name(position: Position, facts: Facts, name: int) -> int:
    for index in range(action_count(position)):
        if name_at(position, facts, index) == name:
            return index
    return NONE


@inline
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
        return find_row_in_set(position, facts, facts.row[answer] if offer == Offer.CARDS else answer)
    if position.offer == offer or (position.offer == Offer.RANGE and offer == Offer.NUMBERS):
        for index in range(position.option_count):
            if option_at(position, index) == answer:
                return index
    for index in range(
        position.option_count if offer == Offer.CARDS and offers_unseen_cards(position) else 0
    ):
        if unseen_card(position, index) == answer:
            return index
    # Of several equal cards only one is on offer.
    if position.offer == Offer.CARDS and offer in (Offer.CARDS, Offer.ROWS):
        row = facts.row[answer] if offer == Offer.CARDS else answer
        for index in range(position.option_count):
            if facts.row[option_at(position, index)] == row:
                return index
    return NONE
