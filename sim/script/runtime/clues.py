"""What each seat has been told about cards that it cannot see.

Each value of each column that a script tells of has a bit. `facts.traits[row]` has those of a row, and
`position.ruled_out[seat, card]` those that the seat knows the card not to have. A clue belongs to the place
where a card lies, so it stays there when a guess deals another card to it.
"""

from typing import Any

from sim.kernel.bits import lowest_bit, without_lowest_bit
from sim.kernel.hooks import inline, never_inline
from sim.kernel.memory import working_list
from sim.kernel.moves import HAS_CLUES
from sim.kernel.sides import player_count
from sim.kernel.streams import Rng, below
from sim.script.runtime.basics import CARD_ROOM, KNOWN, NO_CARD, Facts, Items, Position, present
from sim.script.runtime.placing import filled_words, next_member

MOST_TRAITS = 63
# A guess tries so many exchanges for each card that has a clue, which makes all that fit about equally
# likely.
_EXCHANGES = 12
Places = Any


def tell(position: Position, facts: Facts, cards: Items, seats: int, column: int, told: int) -> None:
    """The seats learn of each card whether it has one of the `told` values of a column."""
    for slot in range(1, cards[0] + 1):
        card, left = present(cards[slot]), seats
        ruled_out = facts.column_traits[column] & ~told if facts.traits[facts.row[card]] & told else told
        while left:
            seat, left = lowest_bit(left), without_lowest_bit(left)
            if position.pool[seat, card] != KNOWN:
                position.ruled_out[seat, card] |= ruled_out


@inline
def clue_on(position: Position, seat: int, card: int) -> int:
    """What is left of a clue on a card that has since been seen does not count."""
    return position.ruled_out[seat, card] if HAS_CLUES and position.pool[seat, card] != KNOWN else 0


@inline
def fits(facts: Facts, row: int, ruled_out: int) -> bool:
    return facts.traits[row] & ruled_out == 0 if HAS_CLUES else True


@never_inline
def blur(position: Position, seat: int, zone: int, with_known: bool) -> None:
    """Before a seat loses track of a zone's cards. Only what it was told of them all still holds."""
    shared = -1
    for step in range(2):
        words, passed = filled_words(position, zone), 0
        while words:
            card, words, passed = next_member(position, zone, words, passed)
            if with_known or position.pool[seat, card] != KNOWN:
                if step == 0:
                    shared &= clue_on(position, seat, card)
                else:
                    position.ruled_out[seat, card] = shared


@never_inline
def give_up_clue(position: Position, facts: Facts, seat: int, card: int) -> None:
    """A card of a hand is about to be seen. The seat cannot tell which of the clues that fit it was its own.

    Where one of those says all that the others do, it goes with the card. Otherwise they are blurred.
    """
    zone, row, weakest, strongest, holder = position.zone[card], facts.row[card], -1, 0, NO_CARD
    for step in range(3):
        words, passed = filled_words(position, zone), 0
        while words:
            other, words, passed = next_member(position, zone, words, passed)
            clue = position.ruled_out[seat, other]
            if position.pool[seat, other] == KNOWN or not fits(facts, row, clue):
                continue
            if step == 0:
                weakest, strongest = weakest & clue, strongest | clue
            elif step == 1 and clue == strongest:
                holder = other
            elif step == 2 and holder == NO_CARD:
                position.ruled_out[seat, other] = weakest
    if holder != NO_CARD:
        position.ruled_out[seat, holder] = position.ruled_out[seat, card]


def drop_clues_unknown_to(position: Position, facts: Facts, viewer: int) -> None:
    """For a guess. What others were told of cards that the viewer cannot see would give those away."""
    for seat in range(player_count(facts)):
        for card in range(facts.card_count):
            is_kept = seat == viewer or position.pool[viewer, card] == KNOWN
            position.ruled_out[seat, card] = clue_on(position, seat, card) if is_kept else 0


@inline
def pools_reaching(position: Position, seat: int, place: int) -> int:
    """As bits, those whose cards could lie where this card lies."""
    pools, pool = 0, int(position.reach[seat, place])
    while pool != KNOWN:
        pools, pool = pools | 1 << pool, int(position.parent[seat, pool])
    return pools


def copies_that_fit(position: Position, facts: Facts, seat: int, card: int, row: int) -> int:
    """How many copies of the row this card could be, for all that the seat knows."""
    if position.pool[seat, card] == KNOWN:
        return int(row == facts.row[card])
    if not fits(facts, row, clue_on(position, seat, card)):
        return 0
    pools, count = pools_reaching(position, seat, card), 0
    for copy in range(facts.first_card[row], facts.first_card[row + 1]):
        count += pools >> int(position.pool[seat, copy]) & 1
    return count


# Making a guess fit the clues. `dealt[place]` is the card that a place gets, as in `resampling.py`.


def fit_to_clues(
    position: Position, facts: Facts, seat: int, places: Places, dealt: Places, rng: Rng
) -> None:
    unknown, told, open_to = working_list(CARD_ROOM), working_list(CARD_ROOM), working_list(CARD_ROOM)
    count, told_count = 0, 0
    for index in range(facts.card_count):
        place = places[index]
        if position.pool[seat, place] != KNOWN:
            unknown[count], count = place, count + 1
            open_to[place] = pools_reaching(position, seat, place)
            if position.ruled_out[seat, place]:
                told[told_count], told_count = place, told_count + 1
    for index in range(told_count):
        if not _may_lie(position, facts, seat, open_to, dealt[told[index]], told[index]):
            _mend(position, facts, seat, open_to, dealt, unknown, count, told[index], rng)
    for _ in range(_EXCHANGES * told_count):
        one, other = told[below(rng, told_count)], unknown[below(rng, count)]
        if _may_lie(position, facts, seat, open_to, dealt[other], one) and _may_lie(
            position, facts, seat, open_to, dealt[one], other
        ):
            dealt[one], dealt[other] = dealt[other], dealt[one]


@inline
def _may_lie(position: Position, facts: Facts, seat: int, open_to: Places, card: int, place: int) -> bool:
    is_in_reach = open_to[place] >> int(position.pool[seat, card]) & 1 != 0
    return is_in_reach and fits(facts, facts.row[card], position.ruled_out[seat, place])


def _mend(
    position: Position,
    facts: Facts,
    seat: int,
    open_to: Places,
    dealt: Places,
    unknown: Places,
    count: int,
    needy: int,
    rng: Rng,
) -> None:
    """Give a place a card that fits, by an augmenting path: each place on it takes the next one's card.

    The last takes the card that did not fit. It can, or else its own card did not fit either.
    """
    takers, queue, order = working_list(CARD_ROOM), working_list(CARD_ROOM), working_list(CARD_ROOM)
    for index in range(count):
        order[index], takers[unknown[index]] = unknown[index], NO_CARD
    queue[0], takers[needy], done, queued, spare = needy, needy, 0, 1, dealt[needy]
    while done < queued:
        for index in range(count):
            # The first round shuffles the places as it goes, so that any card that fits is as likely.
            pick = index + below(rng, count - index) if done == 0 else index
            giver = order[pick]
            order[pick], order[index] = order[index], giver
            if takers[giver] != NO_CARD or not _may_lie(
                position, facts, seat, open_to, dealt[giver], queue[done]
            ):
                continue
            takers[giver], queue[queued], queued = queue[done], giver, queued + 1
            if _may_lie(position, facts, seat, open_to, spare, giver) or not _may_lie(
                position, facts, seat, open_to, dealt[giver], giver
            ):
                while giver != needy:
                    dealt[giver], spare, giver = spare, dealt[giver], takers[giver]
                dealt[needy] = spare
                return
        done += 1
