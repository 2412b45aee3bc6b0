"""What a script does with cards: move, draw, shuffle and show them."""

from sim.kernel.faults import fail
from sim.kernel.hooks import inline, never_inline
from sim.kernel.memory import working_list
from sim.kernel.sides import player_count
from sim.kernel.streams import Rng, below
from sim.model.game import Rules
from sim.script.runtime import clues, knowledge, recording
from sim.script.runtime.basics import (
    HIDES_CARDS,
    IS_ORDERED,
    KNOWN,
    LIST_ROOM,
    NARRATES,
    NONE,
    Event,
    Facts,
    Fault,
    Items,
    Position,
    Reality,
    before_chance,
    note,
    present,
)
from sim.script.runtime.heap import Heap
from sim.script.runtime.lists import as_array
from sim.script.runtime.placing import (
    attach,
    card_at,
    detach,
    detach_from,
    list_cards,
    pour,
    put_on_top,
    set_random_order,
    take_from_top,
)
from sim.script.runtime.turns import is_out, neighbour


@inline
def remembers(facts: Facts) -> bool:
    """What the seats know never changes a game, so it is tracked only for agents that ask."""
    return HIDES_CARDS and facts.tracks_knowledge


@inline
def track_knowledge(rules: Rules, is_wanted: bool) -> bool:
    was_tracked = rules.script.tracks_knowledge
    rules.script.tracks_knowledge = is_wanted
    return was_tracked


@inline
def is_watched(facts: Facts) -> bool:
    """Whether moves are told, noted or remembered. If not, they take a shorter way to the same position."""
    return NARRATES or (facts._is_noting | remembers(facts))


@inline
def move(position: Position, facts: Facts, card: int, zone: int, at_bottom: bool) -> None:
    if is_watched(facts):
        _move_watched(position, facts, card, zone, at_bottom)
    else:
        detach(position, card)
        attach(position, card, zone, at_bottom)


@never_inline
def _move_watched(position: Position, facts: Facts, card: int, zone: int, at_bottom: bool) -> None:
    source = position.zone[card]
    # What a hidden card turns out to be is as good as chance.
    foreseer = position.reality - Reality.FORESEEN
    if HIDES_CARDS and foreseer >= 0 and position.pool[foreseer, card] != KNOWN:
        before_chance(position)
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
    detach(position, card)
    attach(position, card, zone, at_bottom)
    if remembers(facts):
        knowledge.see(position, facts, facts.seen_by[zone], card)
        position.unsure_of[card] = 0
        if card == position.shown_card - 1:
            position.shown_card = position.shown_to = 0


def move_each(position: Position, facts: Facts, cards: Items, zone: int, at_bottom: bool) -> None:
    """The cards keep their order, also when they go underneath."""
    for index in range(cards[0]):
        move(position, facts, present(cards[cards[0] - index if at_bottom else index + 1]), zone, at_bottom)


@inline
def move_all(position: Position, facts: Facts, source: int, zone: int, at_bottom: bool) -> None:
    """The cards go as one packet, and keep their order."""
    if source != zone:
        if at_bottom or is_watched(facts):
            _move_one_by_one(position, facts, source, zone, at_bottom)
        else:
            put_on_top(position, source, zone)


@never_inline
def _move_one_by_one(position: Position, facts: Facts, source: int, zone: int, at_bottom: bool) -> None:
    cards = working_list(LIST_ROOM)
    list_cards(position, source, cards)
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
    if remembers(facts) and not IS_ORDERED[source]:
        unaware = facts.everyone & ~facts.seen_by[source]
        knowledge.mix_for(position, facts, unaware & facts.seen_by[zone], source, False)
        if IS_ORDERED[zone]:
            knowledge.mix_for(position, facts, unaware & ~facts.seen_by[zone], source, True)


def pass_on(position: Position, facts: Facts, first_zone: int, direction: int) -> None:
    """All who are not out give their zone's cards to a neighbour, at the same moment."""
    cards, packet = working_list(LIST_ROOM), working_list(LIST_ROOM)
    cards[0] = 0
    for seat in range(player_count(facts)):
        receiver = neighbour(position, facts, seat, direction)
        if receiver != seat and not is_out(position, seat):
            _gather(position, facts, first_zone + seat, first_zone + receiver)
            list_cards(position, first_zone + seat, packet)
            for slot in range(1, packet[0] + 1):
                cards[cards[0] + slot] = packet[slot]
            cards[0] += packet[0]
    for slot in range(1, cards[0] + 1):
        source = int(position.zone[cards[slot]])
        zone = first_zone + neighbour(position, facts, source - first_zone, direction)
        _shift(position, facts, cards[slot], zone, False)
        if NARRATES:
            note(position, Event.MOVE, cards[slot], source, zone)
    for seat in range(player_count(facts) if remembers(facts) else 0):
        knowledge.uncover(position, facts, first_zone + seat)


def shuffle(position: Position, facts: Facts, zone: int, rng: Rng) -> None:
    """A zone without an order needs none, since a draw from it is random."""
    if not IS_ORDERED[zone]:
        return
    before_chance(position)
    cards = working_list(LIST_ROOM)
    list_cards(position, zone, cards)
    set_random_order(position, zone, cards, rng)
    if is_watched(facts):
        _after_shuffle(position, facts, zone)


def shuffle_into(position: Position, facts: Facts, source: int, zone: int, rng: Rng) -> None:
    """Does what `move_all` and then `shuffle` do, and where it can lays the cards down only once."""
    if is_watched(facts) or not IS_ORDERED[zone] or position.size[zone]:
        move_all(position, facts, source, zone, False)
        shuffle(position, facts, zone, rng)
    else:
        before_chance(position)
        cards = working_list(LIST_ROOM)
        list_cards(position, source, cards)
        pour(position, source, zone)
        set_random_order(position, zone, cards, rng)


@never_inline
def _after_shuffle(position: Position, facts: Facts, zone: int) -> None:
    if facts._is_noting:
        cards = working_list(LIST_ROOM)
        list_cards(position, zone, cards)
        recording.note_shuffle(facts, zone, cards)
    if NARRATES:
        note(position, Event.SHUFFLE, zone)
    if remembers(facts):
        knowledge.mix_for(position, facts, facts.everyone & ~facts.seen_by[zone], zone, True)
        knowledge.uncover(position, facts, zone)


@inline
def draw(position: Position, facts: Facts, source: int, zone: int, count: int, must: bool, rng: Rng) -> int:
    """Returns the last card drawn. Where the cards run out, that is NONE, or a fault if it `must` draw."""
    if source == zone:
        fail(Fault.SAME_ZONE, zone, 0)
    if count < 0:
        fail(Fault.NEGATIVE_COUNT, 0, count)
    if count == 0:
        return NONE
    if position.size[source] >= count and _takes_plainly(facts, source, zone):
        return take_from_top(position, source, zone, 1, count)
    card = _draw_some(position, facts, source, zone, count, rng)
    if card == NONE and must:
        fail(Fault.EMPTY_ZONE, source, 0)
    return card


@inline
def _takes_plainly(facts: Facts, source: int, zone: int) -> bool:
    return IS_ORDERED[source] and not IS_ORDERED[zone] and not is_watched(facts)


@inline
def deal_plainly(position: Position, facts: Facts, source: int, first_zone: int, rounds: int) -> bool:
    """Returns whether it has dealt. If not, the script draws the cards one by one."""
    can_deal = 0 < rounds <= position.size[source] // player_count(facts)
    for seat in range(player_count(facts)):
        can_deal &= not is_out(position, seat)
    if can_deal and _takes_plainly(facts, source, first_zone):
        take_from_top(position, source, first_zone, player_count(facts), rounds)
        return True
    return False


@never_inline
def _draw_some(position: Position, facts: Facts, source: int, zone: int, count: int, rng: Rng) -> int:
    card = NONE
    while count:
        if position.size[source] == 0 and not _refill(position, facts, source, rng):
            return NONE
        if _takes_plainly(facts, source, zone):
            taken = min(count, position.size[source])
            card, count = take_from_top(position, source, zone, 1, taken), count - taken
            continue
        count -= 1
        if IS_ORDERED[source]:
            card = position.top[source]
        else:
            before_chance(position)
            card = card_at(position, source, below(rng, position.size[source]))
        if is_watched(facts):
            _draw_watched(position, facts, card, zone)
        else:
            detach_from(position, card, source)
            attach(position, card, zone, False)
    return card


@never_inline
def _refill(position: Position, facts: Facts, zone: int, rng: Rng) -> bool:
    """Returns whether there were any cards to fill the empty zone with."""
    spares = facts.refill[zone]
    if spares < 0 or position.size[spares] == 0:
        return False
    shuffle_into(position, facts, spares, zone, rng)
    return True


@never_inline
def _draw_watched(position: Position, facts: Facts, card: int, zone: int) -> None:
    if remembers(facts) and not IS_ORDERED[position.zone[card]]:
        position.shown_card = position.shown_to = 0
    if facts._is_noting:
        recording.note_draw(position, facts, card, zone)
    _move_watched(position, facts, card, zone, False)


@inline
def pick_blindly(position: Position, facts: Facts, card: int) -> None:
    if remembers(facts) and card != NONE:
        knowledge.pick(position, facts, card, 0)


@inline
def show_list(
    position: Position, facts: Facts, heap: Heap, cards: int, seats: int, are_picks: bool, may_hold_none: bool
) -> None:
    if is_watched(facts) or may_hold_none:
        show(position, facts, as_array(heap, cards), seats, are_picks)


@never_inline
def show(position: Position, facts: Facts, cards: Items, seats: int, are_picks: bool) -> None:
    """The seats look at cards, which stay where they are.

    Showing a whole hand does not tell which of its cards was picked. Only showing the picks themselves does.
    """
    for slot in range(1, cards[0] + 1):
        card = present(cards[slot])
        if facts._is_noting:
            recording.note_touch(position, facts, card)
        if remembers(facts):
            # The other seats see that a card is looked at, but no card leaves its place.
            unsure, position.unsure_of[card] = position.unsure_of[card], 0
            position.shown_card, position.shown_to = card + 1, facts.everyone & ~seats
            knowledge.single_out(position, facts, card, seats, cards)
            knowledge.see(position, facts, seats, card)
            position.unsure_of[card] = unsure & ~seats if are_picks else unsure
            position.shown_card, position.shown_to = (card + 1, seats) if cards[0] == 1 else (0, 0)
        if NARRATES:
            note(position, Event.SHOW, card, seats)


def tell(
    position: Position, facts: Facts, heap: Heap, cards: int, seats: int, column: int, told: int
) -> None:
    if remembers(facts):
        clues.tell(position, facts, as_array(heap, cards), seats, column, told)
    if NARRATES and heap.count[cards]:
        note(position, Event.TELL, as_array(heap, cards), seats, column, told)
