"""What a script does with cards: move, draw, shuffle and show them."""

from sim.kernel.hooks import inline
from sim.kernel.streams import Rng, below
from sim.script.runtime import knowledge, recording
from sim.script.runtime.basics import (
    HIDES_CARDS,
    LIST_ROOM,
    NARRATES,
    NONE,
    Event,
    Facts,
    Fault,
    Position,
    fail,
    note,
    present,
    working_list,
)
from sim.script.runtime.lists import Items, extend
from sim.script.runtime.placing import attach, card_at, detach, list_cards, set_order
from sim.script.runtime.turns import neighbour


@inline
def remembers(facts: Facts) -> bool:
    """What the seats know never changes a game, so it is tracked only for agents that ask."""
    return HIDES_CARDS and facts.tracks_knowledge


def move(position: Position, facts: Facts, card: int, zone: int, at_bottom: bool) -> None:
    source = position.zone[card]
    if remembers(facts):
        lands_face_up = facts.shows_top[zone] and not (at_bottom and position.size[zone])
        seeing = facts.everyone if lands_face_up else facts.seen_by[zone]
        knowledge.single_out(position, facts, card, seeing, facts.no_cards)
    _shift(position, facts, card, zone, at_bottom)
    if remembers(facts):
        knowledge.uncover(position, facts, source)
        knowledge.uncover(position, facts, zone)
    if NARRATES:
        note(position, Event.MOVE, card, source, zone)


@inline
def _shift(position: Position, facts: Facts, card: int, zone: int, at_bottom: bool) -> None:
    if facts._is_noting:
        recording.note_move(position, facts, card, zone)
    detach(position, facts, card)
    attach(position, facts, card, zone, at_bottom)
    if remembers(facts):
        knowledge.see(position, facts, facts.seen_by[zone], card)
        position.picked_by[card] = 0
        if card == position.shown_card - 1:
            position.shown_card = position.shown_to = 0


def move_each(position: Position, facts: Facts, cards: Items, zone: int, at_bottom: bool) -> None:
    for slot in range(1, cards[0] + 1):
        move(position, facts, present(cards[slot]), zone, at_bottom)


def move_all(position: Position, facts: Facts, source: int, zone: int, at_bottom: bool) -> None:
    """The cards go as one packet, and keep their order."""
    if source == zone:
        return
    cards = working_list(LIST_ROOM)
    list_cards(position, facts, source, cards)
    _gather(position, facts, source, zone)
    for index in range(cards[0]):
        card = cards[cards[0] - index if at_bottom else index + 1]
        _shift(position, facts, card, zone, at_bottom)
        if NARRATES:
            note(position, Event.MOVE, card, source, zone)
    if remembers(facts):
        knowledge.uncover(position, facts, zone)


@inline
def _gather(position: Position, facts: Facts, source: int, zone: int) -> None:
    """A hand has no order, so those who cannot see it do not know how it lies once it is a packet."""
    if remembers(facts) and not facts.is_ordered[source]:
        unaware = facts.everyone & ~facts.seen_by[source]
        knowledge.mix_for(position, facts, unaware & facts.seen_by[zone], source, False)
        if facts.is_ordered[zone]:
            knowledge.mix_for(position, facts, unaware & ~facts.seen_by[zone], source, True)


def pass_on(position: Position, facts: Facts, first_zone: int, direction: int) -> None:
    """All who are not out give their zone's cards to a neighbour, at the same moment."""
    cards, packet = working_list(LIST_ROOM), working_list(LIST_ROOM)
    cards[0] = 0
    for seat in range(facts.players):
        receiver = neighbour(position, facts, seat, direction)
        if receiver != seat and not position.is_out[seat]:
            _gather(position, facts, first_zone + seat, first_zone + receiver)
            list_cards(position, facts, first_zone + seat, packet)
            extend(cards, packet)
    for slot in range(1, cards[0] + 1):
        source = int(position.zone[cards[slot]])
        zone = first_zone + neighbour(position, facts, source - first_zone, direction)
        _shift(position, facts, cards[slot], zone, False)
        if NARRATES:
            note(position, Event.MOVE, cards[slot], source, zone)
    for seat in range(facts.players if remembers(facts) else 0):
        knowledge.uncover(position, facts, first_zone + seat)


def shuffle(position: Position, facts: Facts, zone: int, rng: Rng) -> None:
    """A zone without an order needs none, since a draw from it is random."""
    if not facts.is_ordered[zone]:
        return
    cards = working_list(LIST_ROOM)
    list_cards(position, facts, zone, cards)
    for last in range(cards[0], 1, -1):
        other = 1 + below(rng, last)
        cards[last], cards[other] = cards[other], cards[last]
    set_order(position, zone, cards)
    if facts._is_noting:
        recording.note_shuffle(facts, zone, cards)
    if NARRATES:
        note(position, Event.SHUFFLE, zone)
    if remembers(facts):
        knowledge.mix_for(position, facts, facts.everyone & ~facts.seen_by[zone], zone, True)
        knowledge.uncover(position, facts, zone)


def draw(position: Position, facts: Facts, source: int, zone: int, count: int, must: bool, rng: Rng) -> int:
    """Returns the last card drawn. Where the cards run out, that is NONE, or a fault if it `must` draw."""
    if source == zone:
        fail(Fault.SAME_ZONE, zone, 0)
    if count < 0:
        fail(Fault.NEGATIVE_COUNT, 0, count)
    card = NONE
    for _ in range(count):
        if position.size[source] == 0 and facts.refill[source] >= 0 and position.size[facts.refill[source]]:
            move_all(position, facts, facts.refill[source], source, False)
            shuffle(position, facts, source, rng)
        if position.size[source] == 0:
            if must:
                fail(Fault.EMPTY_ZONE, source, 0)
            return NONE
        is_ordered = facts.is_ordered[source]
        card = card_at(position, facts, source, -1 if is_ordered else below(rng, position.size[source]))
        if remembers(facts) and not is_ordered:
            position.shown_card = position.shown_to = 0
        if facts._is_noting:
            recording.note_draw(position, facts, card, zone)
        move(position, facts, card, zone, False)
    return card


def show(position: Position, facts: Facts, cards: Items, seats: int) -> None:
    """The seats look at cards, which stay where they are."""
    for slot in range(1, cards[0] + 1):
        card = present(cards[slot])
        if facts._is_noting:
            recording.note_touch(position, facts, card)
        if remembers(facts):
            # The other seats see that a card is looked at, but no card leaves its place.
            position.shown_card, position.shown_to = card + 1, facts.everyone & ~seats
            knowledge.single_out(position, facts, card, seats, cards)
            knowledge.see(position, facts, seats, card)
            position.shown_to = seats
            if seats == facts.everyone:
                position.picked_by[card] = 0
        if NARRATES:
            note(position, Event.SHOW, card, seats)
