"""Deals again the cards that a seat has lost track of, each within the reach of its pool.

The result must depend only on what the seat knows, down to its bytes. So the places are listed in an order
that does not depend on hidden cards, and the copies of each row are numbered afresh in that order.
"""

from typing import Any

from sim.kernel.bits import wrapping_sum
from sim.kernel.hooks import inline
from sim.kernel.memory import copy_state, working_list
from sim.kernel.sides import player_count
from sim.kernel.streams import Rng, below, scramble
from sim.script.runtime.basics import (
    CARD_COUNTERS,
    CARD_ROOM,
    IS_ORDERED,
    KNOWN,
    LIST_ROOM,
    NO_CARD,
    Facts,
    Position,
)
from sim.script.runtime.clues import HAS_CLUES, drop_clues_unknown_to, fit_to_clues
from sim.script.runtime.knowledge import drop_spent_pools
from sim.script.runtime.offers import Offer
from sim.script.runtime.placing import filled_words, member_from, next_member, replace_cards

# A place is named by the card that lay in it before.
Places = Any


def resample_cards(position: Position, facts: Facts, seat: int, rng: Rng) -> None:
    drop_spent_pools(position, facts, seat)
    if HAS_CLUES:
        drop_clues_unknown_to(position, facts, seat)
    places, dealt, renamed = working_list(CARD_ROOM), working_list(CARD_ROOM), working_list(CARD_ROOM)
    _list_places(position, facts, seat, places)
    _deal(position, facts, seat, places, dealt, rng)
    if HAS_CLUES:
        fit_to_clues(position, facts, seat, places, dealt, rng)
    _number_copies(facts, places, dealt, renamed)
    _rebuild(position, facts, seat, places, dealt, renamed)
    _repoint(position, facts, seat, renamed, rng)


def _list_places(position: Position, facts: Facts, seat: int, places: Places) -> None:
    """Zone by zone. Where there is no order, the known cards come first, and the rest by what marks them."""
    count = 0
    for zone in range(len(position.size)):
        start, end = count, count + position.size[zone]
        if IS_ORDERED[zone]:
            card = position.bottom[zone]
            for index in range(start, end):
                places[index], card = card, position.above[card]
        else:
            words, passed, pools = filled_words(position, zone), 0, KNOWN
            for index in range(start, end):
                places[index], words, passed = next_member(position, zone, words, passed)
                pools |= position.pool[seat, places[index]]
            if pools != KNOWN:
                _sort_by_marks(position, facts, seat, places, start, end)
        count = end


@inline
def _sort_by_marks(position: Position, facts: Facts, seat: int, places: Places, start: int, end: int) -> None:
    """The hashes are made first, so that the processor can work on several at once."""
    keys = working_list(CARD_ROOM)
    for index in range(start, end):
        keys[index] = int(position.reach[seat, places[index]])
    for other in range(player_count(facts)):
        for index in range(start, end if other != seat else start):
            marks = 64 * position.pool[other, places[index]] + position.reach[other, places[index]]
            keys[index] = _with_mark(keys[index], marks)
    for counter in range(CARD_COUNTERS):
        for index in range(start, end):
            keys[index] = _with_mark(keys[index], position.on_cards[counter, places[index]])
    if HAS_CLUES:
        for index in range(start, end):
            keys[index] = _with_mark(keys[index], position.ruled_out[seat, places[index]])
    for last in range(start, end):
        index, card = last, places[last]
        key = 0 if position.pool[seat, card] == KNOWN else (keys[last] & (2**62 - 1)) + 1
        while index > start and keys[index - 1] > key:
            places[index], keys[index] = places[index - 1], keys[index - 1]
            index -= 1
        places[index], keys[index] = card, key


@inline
def _with_mark(key: int, mark: int) -> int:
    """A mark is anything that stays with the place when another card is dealt to it."""
    return scramble(wrapping_sum(key, mark) ^ 1)


def _deal(position: Position, facts: Facts, seat: int, places: Places, dealt: Places, rng: Rng) -> None:
    """Set the card that each place gets. The youngest pool is the most confined, and so it chooses first."""
    open_to, free, cards = working_list(CARD_ROOM), working_list(CARD_ROOM), working_list(CARD_ROOM)
    for card in range(facts.card_count):
        dealt[card], open_to[card] = card, position.reach[seat, card]
    for pool in range(position.pools[seat], 0, -1):
        # Both lists are made without a branch, since which cards are in them is hard to predict.
        count, size = 0, 0
        for index in range(facts.card_count):
            free[count], cards[size] = places[index], index
            count += int(open_to[places[index]] == pool)
            size += int(position.pool[seat, index] == pool)
        for turn in range(size):
            index = below(rng, count)
            count -= 1
            dealt[free[index]], free[index] = cards[turn], free[count]
        for index in range(count):
            open_to[free[index]] = position.parent[seat, pool]


def _number_copies(facts: Facts, places: Places, dealt: Places, renamed: Places) -> None:
    if not facts.has_copies:
        for place in range(facts.card_count):
            renamed[place] = dealt[place]
        return
    used = working_list(CARD_ROOM)
    for card in range(facts.card_count):
        used[card] = 0
    for index in range(facts.card_count):
        first = facts.first_card[facts.row[dealt[places[index]]]]
        renamed[places[index]] = first + used[first]
        used[first] += 1


def _rebuild(
    position: Position, facts: Facts, seat: int, places: Places, dealt: Places, renamed: Places
) -> None:
    """The seat's own pools go with the cards. All else stays with the places."""
    changed, count = working_list(CARD_ROOM), 0
    for place in range(facts.card_count):
        changed[count] = place
        count += int((renamed[place] != place) | (dealt[place] != place))
    before = facts._pools_before
    copy_state(before, position)
    for index in range(count):
        place, card = changed[index], renamed[changed[index]]
        for other in range(player_count(facts)):
            position.pool[other, card] = before.pool[other, place]
            position.reach[other, card] = before.reach[other, place]
        position.pool[seat, card] = before.pool[seat, dealt[place]]
    for counter in range(CARD_COUNTERS):
        _permute(position.on_cards[counter], renamed, changed, count)
    if HAS_CLUES:
        for other in range(player_count(facts)):
            _permute(position.ruled_out[other], renamed, changed, count)
    _fill_zones(position, places, renamed)


@inline
def _permute(values: Any, renamed: Places, changed: Places, count: int) -> None:
    old = working_list(CARD_ROOM)
    for index in range(count):
        old[index] = values[changed[index]]
    for index in range(count):
        values[renamed[changed[index]]] = old[index]


def _fill_zones(position: Position, places: Places, renamed: Places) -> None:
    """A zone whose places all keep their cards is left as it is."""
    cards, start = working_list(LIST_ROOM), 0
    for zone in range(len(position.size)):
        cards[0], differences = position.size[zone], 0
        for index in range(cards[0]):
            cards[index + 1] = renamed[places[start + index]]
            differences |= cards[index + 1] ^ places[start + index]
        if differences:
            replace_cards(position, zone, cards)
        start += cards[0]


def _repoint(position: Position, facts: Facts, seat: int, renamed: Places, rng: Rng) -> None:
    """A script's variables follow their places, but in a hidden hand the seat cannot tell which those are."""
    offered = cards_on_offer(position)
    count = position.held_count + offered
    target, is_taken, unsure = working_list(CARD_ROOM), working_list(CARD_ROOM), working_list(CARD_ROOM)
    for card in range(facts.card_count):
        unsure[renamed[card]], position.unsure_of[card] = position.unsure_of[card], 0
    for card in range(facts.card_count):
        target[card], is_taken[card] = NO_CARD, 0
    # First the cards that stay as they are, then the unknown ones, and last those that were picked in secret.
    for stage in range(3):
        for index in range(count):
            card = held_or_offered(position, index)
            card = card if card == NO_CARD else renamed[card]
            if (
                card != NO_CARD
                and target[card] == NO_CARD
                and stage_of(position, facts, seat, card, unsure) == stage
            ):
                target[card] = _stand_in(position, seat, card, stage, is_taken, rng)
                is_taken[target[card]], position.unsure_of[target[card]] = 1, unsure[card]
    for index in range(position.held_count):
        if position.held[index] != NO_CARD:
            position.held[index] = target[renamed[position.held[index]]]
    for index in range(offered):
        if position.offered_cards[index] != NO_CARD:
            position.offered_cards[index] = target[renamed[position.offered_cards[index]]]
    if position.shown_to >> seat & 1:
        position.shown_card = renamed[position.shown_card - 1] + 1
    else:
        position.shown_card = position.shown_to = 0


@inline
def cards_on_offer(position: Position) -> int:
    return position.option_count if position.offer in (Offer.CARDS, Offer.VALUES) else 0


@inline
def held_or_offered(position: Position, index: int) -> int:
    """The cards that the script's variables hold, from the outermost function on, and then those on offer."""
    held = position.held_count
    return position.held[held - 1 - index] if index < held else position.offered_cards[index - held]


def stage_of(position: Position, facts: Facts, seat: int, card: int, unsure: Places) -> int:
    """0 for a card that stays as it is, 1 for an unknown one in a hand, and 2 for a secret pick."""
    zone = position.zone[card]
    if unsure[card] >> seat & 1:
        return 2
    if IS_ORDERED[zone] or facts.seen_by[zone] >> seat & 1:
        return 0
    return 0 if position.pool[seat, card] == KNOWN else 1


def _stand_in(position: Position, seat: int, card: int, stage: int, is_taken: Places, rng: Rng) -> int:
    """A random card of the same hand that no other variable holds; at stage 1, an unknown one."""
    chosen, seen = card, 0
    other = member_from(position, position.zone[card], 0) if stage else NO_CARD
    while other != NO_CARD:
        if not is_taken[other] and (stage == 2 or position.pool[seat, other] != KNOWN):
            seen += 1
            chosen = other if below(rng, seen) == 0 else chosen
        other = member_from(position, position.zone[card], other + 1)
    return chosen
