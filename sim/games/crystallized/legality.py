"""What a player may do on a turn: play, exchange or pass, and who may be given extra crystals.

The rules of a play are numbered as in docs/games/crystallized.md. Rules 1 to 3 each give a set of spots, as
spot_sets.py describes. Their slow twin is `Twin.legal_actions` in tests/games/crystallized/twin.py.
"""

from typing import Any

from sim.games.crystallized.actions import Kind, action_of, face_as_laid, play_of
from sim.games.crystallized.cards import colour_of
from sim.games.crystallized.geometry import MAX_SPOTS
from sim.games.crystallized.parameters import MAX_HAND
from sim.games.crystallized.spot_sets import MAX_WORDS, SPOTS_A_WORD, only_if
from sim.games.crystallized.tableau import (
    where_a_card_may_lie,
    where_face_agrees,
    where_face_matches,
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

# One number for each of a card's three faces.
ByFace = tuple[int, int, int]


def legal_actions(state: State, rules: Rules, actions: Any) -> int:
    """A player plays a card or exchanges, and passes only if neither is legal."""
    if state.extra_count:
        return _append_actions(actions, 0, action_of(Kind.GIVE, 0), allowed_receivers(state, rules))
    plays, legal, unused = scratch(MAX_BATCHES), scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    count = 0
    for batch in range(find_plays(state, rules, plays, legal, unused, unused, unused)):
        count = _append_actions(actions, count, plays[batch], legal[batch])
    count = _append_actions(actions, count, action_of(Kind.EXCHANGE, 0), allowed_exchanges(state))
    if count == 0:
        actions[0] = action_of(Kind.PASS, 0)
        return 1
    return count


@inline
def find_plays(
    state: State, rules: Rules, plays: Any, legal: Any, first: Any, second: Any, third: Any
) -> int:
    """Try each card in hand, in each rotation, on every spot. A play need not match anything (rule 5).

    Fills arrays of MAX_BATCHES, and returns how many batches there are. Each batch gets the number of the
    play on its first spot, its legal spots, and the spots where each of the card's three faces would match.
    """
    batch = 0
    for slot in range(state.hand_count[state.seat]):
        card, copy = state.hand[state.seat, slot], _copies_earlier_in_hand(state, slot)
        a, b, c = colours = colour_of(card, 0), colour_of(card, 1), colour_of(card, 2)
        limits = most_matches(state, a), most_matches(state, b), most_matches(state, c)
        for word in range(word_count(state, rules)):
            may_lie = where_a_card_may_lie(state, rules, word)
            for rotation in range(3):
                agreeing = where_colours_agree(state, word, colours, rotation)
                matching = where_faces_match(state, word, colours, rotation)
                plays[batch] = play_of(card, copy, rotation, SPOTS_A_WORD * word)
                legal[batch] = may_lie & agreeing & ~where_too_many_match(colours, limits, matching)
                first[batch], second[batch], third[batch] = matching
                batch += 1
    return batch


@inline
def where_colours_agree(state: State, word: int, colours: ByFace, rotation: int) -> int:
    """Rule 1: two different colours may not meet across an edge, unless one is black."""
    return (
        where_face_agrees(state, word, face_as_laid(0, rotation), colours[0])
        & where_face_agrees(state, word, face_as_laid(1, rotation), colours[1])
        & where_face_agrees(state, word, face_as_laid(2, rotation), colours[2])
    )


@inline
def where_faces_match(state: State, word: int, colours: ByFace, rotation: int) -> ByFace:
    """Rule 2: a face that is not black matches, once, where it meets its own colour."""
    return (
        where_face_matches(state, word, face_as_laid(0, rotation), colours[0]),
        where_face_matches(state, word, face_as_laid(1, rotation), colours[1]),
        where_face_matches(state, word, face_as_laid(2, rotation), colours[2]),
    )


@inline
def most_matches(state: State, colour: int) -> int:
    """Rule 3: each match of a colour takes a crystal from the player, and needs somewhere to put it."""
    held, spaces = state.crystals[state.seat, colour], state.spaces[colour]
    section_has_room = spaces > 0
    another_player_holds_it = state.unplaced[colour] > held
    return held if section_has_room & another_player_holds_it else min(held, spaces)


@inline
def where_too_many_match(colours: ByFace, limits: ByFace, matching: ByFace) -> int:
    """Rule 3: the spots where more faces of one colour match than `most_matches` allows."""
    a, b, c = colours
    most_a, most_b, most_c = limits
    on_a, on_b, on_c = matching
    one_is_too_many = only_if(on_a, most_a < 1) | only_if(on_b, most_b < 1) | only_if(on_c, most_c < 1)
    two_are_too_many = (
        only_if(on_a & on_b, (a == b) & (most_a < 2))
        | only_if(on_b & on_c, (b == c) & (most_b < 2))
        | only_if(on_c & on_a, (c == a) & (most_c < 2))
    )
    three_are_too_many = only_if(on_a & on_b & on_c, (a == b) & (b == c) & (most_a < 3))
    return one_is_too_many | two_are_too_many | three_are_too_many


@inline
def allowed_receivers(state: State, rules: Rules) -> int:
    """Rule 4: extra crystals go to another player who holds their colour. Returns those seats as bits."""
    holders = 0
    for seat in range(rules.players):
        holders |= int(state.crystals[seat, state.extra_colour] > 0) << seat
    return holders & ~(1 << state.seat)


@inline
def allowed_exchanges(state: State) -> int:
    """Any cards of the hand may be exchanged: at least one, and no more than the pile holds.

    A choice of hand slots is a number with a bit for each slot. Bit n of the result allows the choice n.
    """
    choices = 0
    for slots in range(1, 1 << state.hand_count[state.seat]):
        choices |= int(count_bits(slots) <= state.pile_count) << slots
    return choices


def random_action(state: State, rules: Rules, rng: Rng) -> int:
    """A uniform draw from `legal_actions`, made by counting bits and not by listing them."""
    if state.extra_count:
        return random_receiver(state, rules, rng)
    plays, legal, unused = scratch(MAX_BATCHES), scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    count = 0
    for batch in range(find_plays(state, rules, plays, legal, unused, unused, unused)):
        count += count_bits(legal[batch])
    if count:
        chosen = below(rng, count + count_bits(allowed_exchanges(state)))
        if chosen < count:
            return nth_play(plays, legal, chosen)
    return random_exchange_or_pass(state, rng)


def random_receiver(state: State, rules: Rules, rng: Rng) -> int:
    seats = allowed_receivers(state, rules)
    return action_of(Kind.GIVE, nth_bit(seats, below(rng, count_bits(seats))))


def random_exchange_or_pass(state: State, rng: Rng) -> int:
    choices = allowed_exchanges(state)
    if choices == 0:
        return action_of(Kind.PASS, 0)
    return action_of(Kind.EXCHANGE, nth_bit(choices, below(rng, count_bits(choices))))


@inline
def nth_play(plays: Any, spots: Any, n: int) -> int:
    """The play on the nth of these spots, counting from 0 through the batches."""
    batch = 0
    while n >= count_bits(spots[batch]):
        n -= count_bits(spots[batch])
        batch += 1
    return plays[batch] + nth_bit(spots[batch], n)


@inline
def _copies_earlier_in_hand(state: State, slot: int) -> int:
    copies = 0
    for earlier in range(slot):
        copies += int(state.hand[state.seat, earlier] == state.hand[state.seat, slot])
    return copies


@inline
def _append_actions(actions: Any, count: int, first_action: int, targets: int) -> int:
    """Add an action for each bit of `targets` to a list of `count`, and return the new count."""
    while targets:
        actions[count] = first_action + lowest_bit(targets)
        targets = without_lowest_bit(targets)
        count += 1
    return count
