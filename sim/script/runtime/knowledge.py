"""What each seat remembers about the cards that it cannot see.

For each seat, the cards that it has lost track of form *pools*. A pool begins when known cards are mixed up,
as by a shuffle. `position.pool[seat, card]` is the pool that a card came from, and `position.reach[seat,
card]` the youngest pool whose cards could lie where this card lies. Both are KNOWN for a card whose place the
seat knows. When known cards are mixed with unknown ones, the older pool becomes the parent of the new one:
its cards can be wherever the new pool's are, but not the other way round. So three cards that are shuffled
into a deck are known to be in the deck, though the rest of the deck may be in a rival's hand.

Where two unrelated pools meet, one is made the other's parent. The seat then forgets a little, and never
learns what it should not.

A seat may also know all the cards of a zone, and not which of them a rival or chance has *picked*.
`position.unsure_of[card]` holds those seats, until the card moves or is shown as the pick.
"""

from sim.kernel.bits import lowest_bit, without_lowest_bit
from sim.kernel.hooks import inline, never_inline
from sim.kernel.memory import scratch
from sim.script.runtime.basics import IS_ORDERED, KNOWN, NO_CARD, NONE, Facts, Items, Position, find
from sim.script.runtime.clues import HAS_CLUES, blur, give_up_clue
from sim.script.runtime.placing import filled_words, member_from, next_member

# Pools count from 1 in order of age, and a set of them is the bits of one number.
POOL_ROOM = 48


def see(position: Position, facts: Facts, seats: int, card: int) -> None:
    while seats:
        seat, seats = lowest_bit(seats), without_lowest_bit(seats)
        if position.pool[seat, card] != position.reach[seat, card]:
            _take_from_youngest_pool(position, facts, seat, card)
        position.pool[seat, card] = position.reach[seat, card] = KNOWN


@never_inline
def _take_from_youngest_pool(position: Position, facts: Facts, seat: int, card: int) -> None:
    """The seat cannot tell which copy it sees. Taking the most confined one leaves all possibilities open."""
    row, pool = facts.row[card], position.reach[seat, card]
    while pool != position.pool[seat, card]:
        for other in range(facts.first_card[row], facts.first_card[row + 1]):
            if position.pool[seat, other] == pool:
                position.pool[seat, other] = position.pool[seat, card]
                return
        pool = position.parent[seat, pool]


@never_inline
def mix(position: Position, facts: Facts, seat: int, zone: int, with_known: bool) -> None:
    """The seat loses track of which of the zone's cards is which: of all, or only of the unknown ones."""
    if position.pools[seat] == POOL_ROOM - 1:
        _make_room(position, facts, seat)
    met, words, passed = 0, filled_words(position, zone), 0
    while words:
        card, words, passed = next_member(position, zone, words, passed)
        met |= 1 << position.reach[seat, card]
    youngest = _chain(position, seat, met & ~1)
    if with_known and met & 1:
        position.pools[seat] += 1
        position.parent[seat, position.pools[seat]] = youngest
        youngest = position.pools[seat]
    pool_of_known = youngest if with_known else KNOWN
    words, passed = filled_words(position, zone), 0
    while words:
        card, words, passed = next_member(position, zone, words, passed)
        pool = pool_of_known if position.pool[seat, card] == KNOWN else position.pool[seat, card]
        position.pool[seat, card], position.reach[seat, card] = pool, KNOWN if pool == KNOWN else youngest


def _chain(position: Position, seat: int, pools: int) -> int:
    """Make each of these pools and their ancestors the parent of the next younger. Returns the youngest."""
    for pool in range(position.pools[seat], 0, -1):
        if pools >> pool & 1:
            pools |= 1 << position.parent[seat, pool]
    older, pools = KNOWN, pools & ~1
    while pools:
        position.parent[seat, lowest_bit(pools)] = older
        older, pools = lowest_bit(pools), without_lowest_bit(pools)
    return older


def drop_spent_pools(position: Position, facts: Facts, seat: int) -> None:
    """Number the pools afresh, without those whose cards have all been seen."""
    live, renamed = 1 << KNOWN, scratch(POOL_ROOM)
    for card in range(facts.card_count):
        live |= 1 << position.pool[seat, card]
        if live + 1 == 2 << position.pools[seat]:
            return
    count = renamed[KNOWN] = 0
    for pool in range(1, position.pools[seat] + 1):
        parent = renamed[pool] = renamed[position.parent[seat, pool]]
        position.parent[seat, pool] = KNOWN
        if live >> pool & 1:
            count += 1
            renamed[pool], position.parent[seat, count] = count, parent
    if position.pools[seat] == count:
        return
    position.pools[seat] = count
    for card in range(facts.card_count):
        position.pool[seat, card] = renamed[position.pool[seat, card]]
        position.reach[seat, card] = renamed[position.reach[seat, card]]


@never_inline
def _make_room(position: Position, facts: Facts, seat: int) -> None:
    """If every pool is still in use, the seat forgets the difference between the two oldest."""
    drop_spent_pools(position, facts, seat)
    if position.pools[seat] == POOL_ROOM - 1:
        position.parent[seat, 2] = 1
        for card in range(facts.card_count):
            if position.pool[seat, card] == 2:
                position.pool[seat, card] = 1
        drop_spent_pools(position, facts, seat)


@inline
def pick(position: Position, facts: Facts, card: int, seeing: int) -> None:
    """Beside those who see the card's zone, only the `seeing` seats know which card has been picked."""
    position.unsure_of[card] = facts.everyone & ~seeing & ~facts.seen_by[position.zone[card]]
    position.shown_card, position.shown_to = (card + 1, seeing) if seeing else (0, 0)


def single_out(position: Position, facts: Facts, card: int, seeing: int, beside: Items) -> None:
    """One card is picked from its zone, and the `seeing` seats are about to see it, with those `beside` it.

    In a hand, which has no order, the others cannot tell which of its cards that was. In a pile they see
    where it lay, unless it was picked in secret.
    """
    zone = position.zone[card]
    if position.size[zone] == 1:
        return
    if IS_ORDERED[zone]:
        mix_for(position, facts, position.unsure_of[card] & ~seeing, zone, True)
        return
    unaware = facts.everyone & ~facts.seen_by[zone]
    if card == position.shown_card - 1:
        unaware &= ~position.shown_to | position.unsure_of[card]
    while unaware:
        seat, unaware = lowest_bit(unaware), without_lowest_bit(unaware)
        if not seeing >> seat & 1:
            mix_for(position, facts, 1 << seat, zone, True)
        elif position.pool[seat, card] != KNOWN:
            _recognise(position, facts, seat, card, beside)


@inline
def _recognise(position: Position, facts: Facts, seat: int, card: int, beside: Items) -> None:
    """A seat that knew of such a card in the hand must suppose that this is it."""
    zone, row = position.zone[card], facts.row[card]
    other = member_from(position, zone, facts.first_card[row])
    while other != NO_CARD and other < facts.first_card[row + 1]:
        if position.pool[seat, other] == KNOWN and find(beside, other) == NONE:
            position.pool[seat, other] = position.pool[seat, card]
            position.reach[seat, other] = position.reach[seat, card]
            if HAS_CLUES:
                position.ruled_out[seat, other] = position.ruled_out[seat, card]
            position.pool[seat, card] = position.reach[seat, card] = KNOWN
            return
        other = member_from(position, zone, other + 1)
    if HAS_CLUES:
        give_up_clue(position, facts, seat, card)
    if position.pools[seat] > 1:
        mix(position, facts, seat, zone, False)


def mix_for(position: Position, facts: Facts, seats: int, zone: int, with_known: bool) -> None:
    while seats and position.size[zone] > 1:
        if HAS_CLUES:
            blur(position, lowest_bit(seats), zone, with_known)
        mix(position, facts, lowest_bit(seats), zone, with_known)
        seats = without_lowest_bit(seats)


@inline
def uncover(position: Position, facts: Facts, zone: int) -> None:
    if facts.shows_top[zone] and position.size[zone]:
        see(position, facts, facts.everyone, position.top[zone])
