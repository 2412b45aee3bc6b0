"""The legal actions, and their numbers.

A play's number holds the card's pattern and not its place in the hand, and spots are numbered by the public
history alone. So a number means the same move however the hidden cards lie.
"""

from enum import IntEnum
from typing import Any

from sim.games.crystallized.cards import colour_of, turned
from sim.games.crystallized.geometry import MAX_SPOTS
from sim.games.crystallized.parameters import MAX_HAND
from sim.games.crystallized.spots import (
    MAX_WORDS,
    all_if,
    fitting_spots,
    matching_spots,
    usable_spots,
    word_count,
)
from sim.kit import (
    Rng,
    Rules,
    State,
    below,
    count_bits,
    inline,
    lowest_bit,
    nth_bit,
    scratch,
    without_lowest_bit,
)

MAX_ACTIONS = MAX_HAND * 3 * MAX_SPOTS + 2**MAX_HAND
# A batch is one card in one rotation on the 64 spots of one word.
MAX_BATCHES = MAX_HAND * 3 * MAX_WORDS


class Kind(IntEnum):
    PLAY = 0
    EXCHANGE = 1
    GIVE = 2
    PASS = 3


@inline
def action_of(kind: int, target: int) -> int:
    """The target is a play's spot, an exchange's hand slots as bits, or the seat that is given crystals."""
    return kind << 26 | target


@inline
def play_of(card: int, copy: int, rotation: int, spot: int) -> int:
    """`copy` counts the like cards earlier in the hand."""
    return action_of(Kind.PLAY, spot) | rotation << 12 | card << 14 | copy << 23


@inline
def kind_of(action: int) -> int:
    return action >> 26


@inline
def target_of(action: int) -> int:
    return action & 0o7777


@inline
def card_in(play: int) -> int:
    return (play >> 14) & 0o777


@inline
def copy_in(play: int) -> int:
    return (play >> 23) & 7


@inline
def rotation_in(play: int) -> int:
    return (play >> 12) & 3


@inline
def card_as_laid(play: int) -> int:
    return turned(card_in(play), rotation_in(play))


@inline
def face_as_laid(face: int, rotation: int) -> int:
    """The face of the spot that a card's face lands on."""
    return face - rotation + 3 * int(face < rotation)


@inline
def most_matches(state: State, seat: int, colour: int) -> int:
    """How many faces of a colour the seat may match with one card."""
    held, spaces = state.crystals[seat, colour], state.spaces[colour]
    can_pass_extras = (spaces > 0) & (state.unplaced[colour] > held)
    return held if can_pass_extras else min(held, spaces)


@inline
def find_plays(
    state: State, rules: Rules, plays: Any, legal: Any, first: Any, second: Any, third: Any
) -> int:
    """Fill arrays of MAX_BATCHES, and return how many batches there are.

    Each batch gets the number of the play on its first spot, its legal spots, and the spots where each of the
    card's three faces would match.
    """
    seat = state.seat
    batch = 0
    for slot in range(state.hand_count[seat]):
        card = state.hand[seat, slot]
        copy = 0
        for earlier in range(slot):
            copy += int(state.hand[seat, earlier] == card)
        a, b, c = colour_of(card, 0), colour_of(card, 1), colour_of(card, 2)
        most_a, most_b = most_matches(state, seat, a), most_matches(state, seat, b)
        most_c = most_matches(state, seat, c)
        for word in range(word_count(state, rules)):
            usable = usable_spots(state, rules, word)
            for rotation in range(3):
                face_a, face_b = face_as_laid(0, rotation), face_as_laid(1, rotation)
                face_c = face_as_laid(2, rotation)
                fitting = usable & fitting_spots(state, word, face_a, a)
                fitting &= fitting_spots(state, word, face_b, b) & fitting_spots(state, word, face_c, c)
                on_a, on_b = matching_spots(state, word, face_a, a), matching_spots(state, word, face_b, b)
                on_c = matching_spots(state, word, face_c, c)
                too_many = on_a & all_if(most_a < 1) | on_b & all_if(most_b < 1) | on_c & all_if(most_c < 1)
                too_many |= on_a & on_b & all_if((a == b) & (most_a < 2))
                too_many |= on_b & on_c & all_if((b == c) & (most_b < 2))
                too_many |= on_c & on_a & all_if((c == a) & (most_c < 2))
                too_many |= on_a & on_b & on_c & all_if((a == b) & (b == c) & (most_a < 3))
                plays[batch] = play_of(card, copy, rotation, 64 * word)
                legal[batch] = fitting & ~too_many
                first[batch], second[batch], third[batch] = on_a, on_b, on_c
                batch += 1
    return batch


@inline
def nth_play(plays: Any, spots: Any, n: int) -> int:
    batch = 0
    while n >= count_bits(spots[batch]):
        n -= count_bits(spots[batch])
        batch += 1
    return plays[batch] + nth_bit(spots[batch], n)


@inline
def receivers(state: State, rules: Rules) -> int:
    """The seats that may be given the extra crystals, as bits."""
    seats = 0
    for seat in range(rules.players):
        seats |= int(state.crystals[seat, state.extra_colour] > 0) << seat
    return seats & ~(1 << state.seat)


@inline
def exchanges(state: State) -> int:
    """The sets of hand slots that may be exchanged: bit n stands for the slots that are the bits of n."""
    subsets = 0
    for slots in range(1, 1 << state.hand_count[state.seat]):
        subsets |= int(count_bits(slots) <= state.pile_count) << slots
    return subsets


def random_receiver(state: State, rules: Rules, rng: Rng) -> int:
    seats = receivers(state, rules)
    return action_of(Kind.GIVE, nth_bit(seats, below(rng, count_bits(seats))))


def random_exchange(state: State, rng: Rng) -> int:
    """For a seat with no play. It passes if it cannot exchange either."""
    subsets = exchanges(state)
    if subsets == 0:
        return action_of(Kind.PASS, 0)
    return action_of(Kind.EXCHANGE, nth_bit(subsets, below(rng, count_bits(subsets))))


def legal_actions(state: State, rules: Rules, actions: Any) -> int:
    if state.extra_count:
        return _list_targets(actions, 0, action_of(Kind.GIVE, 0), receivers(state, rules))
    plays, legal, unused = scratch(MAX_BATCHES), scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    count = 0
    for batch in range(find_plays(state, rules, plays, legal, unused, unused, unused)):
        count = _list_targets(actions, count, plays[batch], legal[batch])
    count = _list_targets(actions, count, action_of(Kind.EXCHANGE, 0), exchanges(state))
    if count == 0:
        actions[0] = action_of(Kind.PASS, 0)
        return 1
    return count


def random_action(state: State, rules: Rules, rng: Rng) -> int:
    if state.extra_count:
        return random_receiver(state, rules, rng)
    plays, legal, unused = scratch(MAX_BATCHES), scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    count = 0
    for batch in range(find_plays(state, rules, plays, legal, unused, unused, unused)):
        count += count_bits(legal[batch])
    if count:
        chosen = below(rng, count + count_bits(exchanges(state)))
        if chosen < count:
            return nth_play(plays, legal, chosen)
    return random_exchange(state, rng)


@inline
def _list_targets(actions: Any, count: int, first_action: int, targets: int) -> int:
    while targets:
        actions[count] = first_action + lowest_bit(targets)
        targets = without_lowest_bit(targets)
        count += 1
    return count
