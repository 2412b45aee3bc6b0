"""Turns what a script's agent returns into an action."""

from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.kernel.streams import Rng, below
from sim.script.runtime.basics import NONE, Facts, Fault, Position
from sim.script.runtime.offers import NO, NOTHING, YES, Offer, action_count, option_at


@inline
def name_at(position: Position, facts: Facts, index: int) -> int:
    """The name of an option, or NONE where it has none."""
    option = option_at(position, index)
    if option == NONE:
        return NOTHING
    if position.offer == Offer.CARDS:
        return facts.name[facts.row[option]]
    if position.offer == Offer.ROWS:
        return facts.name[option]
    if position.offer == Offer.FLAGS:
        return YES if option else NO
    return option if position.offer == Offer.TEXTS else NONE


def find_name(position: Position, facts: Facts, name: int) -> int:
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
