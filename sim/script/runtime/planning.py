"""What `kernel/planning.py` needs of a script."""

from sim.kernel import planning
from sim.kernel.bits import lowest_bit, without_lowest_bit
from sim.kernel.events import Form
from sim.kernel.hooks import hook, inline
from sim.kernel.planning import NOT_ON_OFFER, NOT_WORKED_OUT
from sim.kernel.vectors import words_at
from sim.model.agent import Me
from sim.model.game import Rules, State
from sim.model.plans import Count
from sim.script.runtime.answering import find_row_in_set
from sim.script.runtime.basics import (
    CARD_WORDS,
    HIDES_CARDS,
    IS_ORDERED,
    KNOWN,
    NO_CARD,
    NONE,
    Facts,
    Position,
)
from sim.script.runtime.naming import copies_among
from sim.script.runtime.offers import Offer, card_of_option
from sim.script.runtime.placing import filled_words, next_member

# counter_for_plan(state, number) reads a counter that the seat to move can see.
_counter_for_plan = hook("counter_for_plan")
# For each zone of the first seat, how far the next seat's is; and 0 for a shared one.
_ZONE_STRIDES = hook("zone_strides")
_TAKES_TURNS = hook("takes_turns")

ALL_CARDS = -1


@inline
def find_option(state: State, rules: Rules, me: Me, form: int, name: int) -> int:
    position = state.script
    if form == Form.NOTHING:
        return position.option_count if position.may_decline else NOT_ON_OFFER
    if form == Form.CARD and position.offer == Offer.PLACES:
        # A place from a sheet has the name of its row.
        return planning.find_option(state, rules, me, Form.TEXT, rules.script.name[name])
    if form == Form.CARD and position.offers_a_set:
        action = find_row_in_set(position, rules.script, name)
        return NOT_ON_OFFER if action == NONE else action
    if form == Form.CARD and position.offer == Offer.CARDS:
        for action in range(position.option_count):
            if rules.script.row[position.offered_cards[action]] == name:
                return action
        return NOT_ON_OFFER
    return planning.find_option(state, rules, me, form, name)


def count_for_plan(state: State, rules: Rules, me: Me, kind: int, subject: int, zone: int) -> int:
    position, facts, seat = state.script, rules.script, state.seat
    if kind == Count.TURN:
        return position.turns[seat] if _TAKES_TURNS else state.length + 1
    if kind == Count.COUNTER:
        return _counter_for_plan(state, subject)
    if kind == Count.IN_ZONE:
        return _cards_in(position, facts, zone + seat * _ZONE_STRIDES[zone], subject)
    own_zones, total = words_at(me.own_zones), 0
    for index in range(own_zones[0]):
        own = own_zones[index + 1] + seat * _ZONE_STRIDES[own_zones[index + 1]]
        copies = _cards_in(position, facts, own, subject if kind == Count.OWN else ALL_CARDS)
        is_face_down = HIDES_CARDS and copies > 0 and not facts.seen_by[own] >> seat & 1
        if is_face_down and me.open_pools == NOT_WORKED_OUT:
            me.open_pools = _open_pools(position, facts, seat)
        if is_face_down and me.open_pools:
            total += _count_known(position, facts, seat, own, me, kind, subject)
        else:
            total += copies if kind == Count.OWN else _sum_in(position, facts, own, me, subject)
    return total // planning.CELL_SCALE if kind == Count.TOTAL else total


def _open_pools(position: Position, facts: Facts, seat: int) -> int:
    """The pools that have a card in the seat's own zones, and for all that it knows may not, as bits."""
    inside, outside = 0, 0
    for zone in range(len(_ZONE_STRIDES)):
        if position.size[zone] == 0 or facts.seen_by[zone] >> seat & 1:
            continue
        words, passed = filled_words(position, zone), 0
        while words:
            card, words, passed = next_member(position, zone, words, passed)
            if facts.owner[zone] == seat:
                inside |= 1 << int(position.pool[seat, card])
            else:
                outside |= 1 << int(position.reach[seat, card])
    for pool in range(position.pools[seat], 0, -1):
        outside |= (outside >> pool & 1) << int(position.parent[seat, pool])
    return inside & outside & ~(1 << KNOWN)


def _count_known(
    position: Position, facts: Facts, seat: int, zone: int, me: Me, kind: int, subject: int
) -> int:
    """In one of the seat's face-down zones, only the cards that it knows to be its own."""
    words, passed, total = filled_words(position, zone), 0, 0
    while words:
        card, words, passed = next_member(position, zone, words, passed)
        if me.open_pools >> int(position.pool[seat, card]) & 1:
            continue
        if kind == Count.OWN:
            total += int(subject == ALL_CARDS or facts.row[card] == subject)
        else:
            total += words_at(me.cells)[subject + facts.row[card]]
    return total


@inline
def _cards_in(position: Position, facts: Facts, zone: int, row: int) -> int:
    return position.size[zone] if row == ALL_CARDS else copies_among(facts, position.members[zone], 0, row)


@inline
def _sum_in(position: Position, facts: Facts, zone: int, me: Me, first_cell: int) -> int:
    total = 0
    for word in range(CARD_WORDS if position.size[zone] else 0):
        bits = position.members[zone, word]
        while bits:
            total += words_at(me.cells)[first_cell + facts.row[64 * word + lowest_bit(bits)]]
            bits = without_lowest_bit(bits)
    return total


def copies_picked(state: State, rules: Rules, action: int) -> int:
    """Picked cards stay in their zone until the choice ends, so they are its copies that are not on offer."""
    position, facts = state.script, rules.script
    card = card_of_option(position, action)
    if card == NO_CARD:
        return 0
    row, zone, picked = facts.row[card], position.zone[card], 0
    if IS_ORDERED[zone]:
        picked = copies_among(facts, position.members[zone], 0, row)
        for index in range(position.option_count):
            other = card_of_option(position, index)
            picked -= int(other != NO_CARD and facts.row[other] == row and position.zone[other] == zone)
        return picked
    # In a zone without an order, only the first copy that is left is on offer.
    for other in range(facts.first_card[row], card):
        picked += int(position.zone[other] == zone)
    return picked
