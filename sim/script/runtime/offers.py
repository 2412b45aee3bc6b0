"""The options of the decision in hand. An action is the index of one, and the next index is "nothing"."""

from enum import IntEnum

from sim.kernel.events import Form
from sim.kernel.hooks import inline
from sim.model.texts import code_of
from sim.script.runtime.basics import HAS_BOARDS, NO_CARD, NONE, Facts, Position
from sim.script.runtime.card_sets import nth_card
from sim.script.runtime.naming import NO_ROW, first_row_named
from sim.script.runtime.placing import card_at

# The names by which an agent can answer with True, False and None.
ANSWER_WORDS = ("yes", "no", "nothing")
YES, NO, NOTHING = map(code_of, ANSWER_WORDS)


class Offer(IntEnum):
    """What the options are."""

    CARDS = 1
    ROWS = 2
    PLAYERS = 3
    NUMBERS = 4
    # Numbers in equal steps, of which only the first and the step are stored. If they are the indexes
    # of cards that the player cannot see, `position.options` is one more than their zone.
    RANGE = 5
    TEXTS = 6
    FLAGS = 7
    PAIRS = 8
    TRIPLES = 9
    # Any others. They are items of the list `position.options`, and `values.py` describes each.
    VALUES = 10
    # For these two, `position.options` is the board's number.
    PLACES = 11
    PLACEMENTS = 12


# In `position.offered`, an item's index in that list comes below a hash of what it holds.
INDEX_BITS = 16


@inline
def action_count(position: Position) -> int:
    return position.option_count + position.may_decline


@inline
def option_at(position: Position, index: int) -> int:
    if index >= position.option_count:
        return NONE
    if position.offer == Offer.CARDS:
        if position.offers_a_set:
            return nth_card(position.offered_set, len(position.offered_set), index)
        return position.offered_cards[index]
    if position.offer == Offer.VALUES:
        return position.offered[index] & (1 << INDEX_BITS) - 1
    if position.offer == Offer.RANGE:
        return position.offered[0] + index * position.offered[1]
    return position.offered[index]


@inline
def card_of_option(position: Position, index: int) -> int:
    """The card that it is, or the only one that it holds; and else NO_CARD."""
    if position.offer == Offer.VALUES:
        return position.offered_cards[index]
    return option_at(position, index) if position.offer == Offer.CARDS else NO_CARD


@inline
def offers_unseen_cards(position: Position) -> bool:
    return position.offer == Offer.RANGE and position.options != 0


@inline
def unseen_card(position: Position, index: int) -> int:
    """The card that an option stands for, where the player picks blindly."""
    return card_at(position, position.options - 1, index)


@inline
def name_of_place(position: Position, facts: Facts, index: int) -> int:
    return facts.place_names[position.options, position.offered[index]] if HAS_BOARDS else NONE


def option_form(position: Position, facts: Facts, index: int) -> int:
    """Text that is a card's name stands for that card. A place goes by its name, like a text."""
    offer = position.offer
    if offer == Offer.TEXTS:
        return Form.TEXT if first_row_named(facts, position.offered[index]) == NO_ROW else Form.CARD
    if offer == Offer.ROWS or card_of_option(position, index) != NO_CARD:
        return Form.CARD
    if offer == Offer.VALUES:
        return Form.VALUE if position.offered_names[index] == NONE else Form.TEXT
    if offer >= Offer.PLACES:
        return Form.TEXT if offer == Offer.PLACES else Form.VALUE
    if offer >= Offer.PAIRS:
        return Form.PAIR if offer == Offer.PAIRS else Form.TRIPLE
    return Form.TEXT if offer == Offer.FLAGS else Form.PLAYER if offer == Offer.PLAYERS else Form.NUMBER


def option_name(position: Position, facts: Facts, index: int) -> int:
    """For a card it is the row, and for text the code."""
    option = option_at(position, index)
    if card_of_option(position, index) != NO_CARD:
        return facts.row[card_of_option(position, index)]
    if position.offer == Offer.VALUES:
        return max(position.offered_names[index], 0)
    if position.offer >= Offer.PLACES:
        return name_of_place(position, facts, index) if position.offer == Offer.PLACES else 0
    if position.offer == Offer.TEXTS and first_row_named(facts, option) != NO_ROW:
        return first_row_named(facts, option)
    return (YES if option else NO) if position.offer == Offer.FLAGS else option
