"""The tableau: the cards laid so far, stored as what they demand of a new card at each spot.

Points are numbered as cards first reach them, so the tableau has no border. On the aligned grid a point is
one spot, and on the free grid two. There is a set of spots for each face and demand, so finding plays takes
no search, and laying a card changes only the few spots around it.
"""

from typing import Any

import numpy as np

from sim.games.crystallized.cards import BLACK, MAX_CARDS, colour_of
from sim.games.crystallized.geometry import (
    ACROSS,
    ACROSS_FIRST_EDGE,
    ACROSS_SECOND_EDGE,
    COLOURS_SEEN,
    DEMANDS,
    INDEX_SIZE,
    MAX_POINTS,
    MAX_SPOTS,
    NO_DEMAND,
    ON_CARDS,
    ON_HALF_FACES,
    ONLY_BLACK,
)
from sim.games.crystallized.parameters import Alignment
from sim.games.crystallized.spot_sets import (
    MAX_WORDS,
    SPOTS_A_WORD,
    bit_of,
    first_spots,
    only_if,
    with_spot,
    word_of,
)
from sim.kit import Rules, State, inline

# The step is odd so that probing visits every slot, and long so that it leaves a crowded part of the index.
_PROBE_STEP = 1001
# This mask changes no point's number. It shows the compiler that the index is not negative, saving a test.
_NEVER_NEGATIVE = 0xFFFF

FIELDS = {
    "points": np.int64,
    "cards_laid": np.int64,
    # Sets of spots by [word, face, demand]. The NO_DEMAND set is inverted, so an empty tableau is all zeros.
    "demanding": (np.int64, (MAX_WORDS, 3, ONLY_BLACK + 1)),
    # Spots where a face has no colour across its edges. It matches nothing there, whatever it covers.
    "unmatchable": (np.int64, (MAX_WORDS, 3)),
    # Spots where no card may lie, because of what it would cover.
    "barred": (np.int64, MAX_WORDS),
    # What each face of each spot sees around and beneath it, packed as geometry.py describes.
    "surroundings": (np.uint16, (MAX_SPOTS, 3)),
    "address": (np.int32, MAX_POINTS + 1),
    # A hash table from address to point number + 1.
    "index": (np.uint16, INDEX_SIZE),
    # The cards of the tableau in the order laid, each turned as it lies.
    "laid_card": (np.int16, MAX_CARDS),
    "laid_spot": (np.int16, MAX_CARDS),
}


@inline
def spot_count(state: State, rules: Rules) -> int:
    return state.points << int(rules.grid == Alignment.FREE)


@inline
def word_count(state: State, rules: Rules) -> int:
    return word_of(spot_count(state, rules) + SPOTS_A_WORD - 1)


@inline
def where_a_card_may_lie(state: State, rules: Rules, word: int) -> int:
    """A card must cover a face or share an edge with a card. Only such spots are ever numbered."""
    numbered = first_spots(spot_count(state, rules) - SPOTS_A_WORD * word)
    return numbered & ~state.barred[word]


@inline
def where_face_agrees(state: State, word: int, face: int, colour: int) -> int:
    """The spots that demand nothing of this face, or this very colour.

    BLACK equals NO_DEMAND, so for black this is a set and its complement: black agrees everywhere.
    """
    demands_nothing = ~state.demanding[word, face, NO_DEMAND]
    return demands_nothing | state.demanding[word, face, colour]


@inline
def where_face_matches(state: State, word: int, face: int, colour: int) -> int:
    """The spots where this face would meet its own colour across an edge. Black never matches."""
    return only_if(state.demanding[word, face, colour] & ~state.unmatchable[word, face], colour != BLACK)


@inline
def face_matches(state: State, spot: int, face: int, colour: int) -> bool:
    """`where_face_matches` for the one spot of a legal play."""
    return (colour != BLACK) & (DEMANDS[state.surroundings[spot, face] & ACROSS] == colour)


@inline
def open_edges(state: State, spot: int, face: int) -> int:
    """How many of a face's two outer edges have no colour across them."""
    seen = state.surroundings[spot, face]
    return int(seen & ACROSS_FIRST_EDGE == 0) + int(seen & ACROSS_SECOND_EDGE == 0)


@inline
def locate(state: State, rules: Rules, spot: int) -> tuple[int, int]:
    """A spot's address, and 1 if a card there lies flipped."""
    if rules.grid == Alignment.FREE:
        return state.address[spot >> 1], spot & 1
    return state.address[spot], int(state.address[spot] % 3 != 0)


def lay_first_card(state: State, rules: Rules, card: int) -> None:
    lay_card(state, rules, card, _point_at(state, 0))


def lay_card(state: State, rules: Rules, card: int, spot: int) -> None:
    """Add a card to the tableau, and update every spot that touches it."""
    state.laid_card[state.cards_laid] = card
    state.laid_spot[state.cards_laid] = spot
    state.cards_laid += 1
    address, flipped = locate(state, rules, spot)
    is_free, covering_matters = rules.grid == Alignment.FREE, rules.covering_matters
    for row in range(rules.touch_count):
        touch = rules.touches[row]
        point = _point_at(state, address + (1 - 2 * flipped) * touch.step)
        other = 2 * point + (flipped ^ touch.flips) if is_free else point
        _update_demand(state, other, touch, card)
        if covering_matters:
            _update_covering(state, rules, other, touch)


def clear_tableau(state: State, rules: Rules) -> None:
    for word in range(word_count(state, rules)):
        state.barred[word] = 0
        for face in range(3):
            state.unmatchable[word, face] = 0
            for demand in range(ONLY_BLACK + 1):
                state.demanding[word, face, demand] = 0
    for spot in range(spot_count(state, rules)):
        for face in range(3):
            state.surroundings[spot, face] = 0
    for slot in range(INDEX_SIZE):
        state.index[slot] = 0
    state.points = 0
    state.cards_laid = 0


@inline
def _point_at(state: State, address: int) -> int:
    """The point's number, which is given out now if the point is new."""
    # An empty slot stands for the next unused point. That point is given the address beforehand, so one
    # comparison ends the search whether the point is old or new.
    fresh = state.points
    state.address[fresh] = address
    slot = address & (INDEX_SIZE - 1)
    while True:
        point = (state.index[slot] - 1 if state.index[slot] else fresh) & _NEVER_NEGATIVE
        if state.address[point] == address:
            break
        slot = (slot + _PROBE_STEP) & (INDEX_SIZE - 1)
    state.index[slot] = point + 1
    state.points = fresh + int(point == fresh)
    return point


@inline
def _update_demand(state: State, spot: int, touch: Any, card: int) -> None:
    """Show one triangle of a new card to a spot, and move the spot to the set of its new demand."""
    face = touch.face
    before = state.surroundings[spot, face]
    after = before & touch.kept | touch.marks | colour_of(card, touch.source) << touch.shift
    state.surroundings[spot, face] = after
    state.demanding[word_of(spot), face, DEMANDS[before & COLOURS_SEEN]] ^= bit_of(spot)
    state.demanding[word_of(spot), face, DEMANDS[after & COLOURS_SEEN]] ^= bit_of(spot)


@inline
def _update_covering(state: State, rules: Rules, spot: int, touch: Any) -> None:
    """Bar a spot that would cover half a face, or bridge three faces where the rules forbid that."""
    word, face = word_of(spot), touch.face
    sees_no_colour = state.surroundings[spot, face] & ACROSS == 0
    state.unmatchable[word, face] = with_spot(state.unmatchable[word, face], spot, sees_no_colour)
    if touch.marks & ON_CARDS:
        first, second, third = (
            state.surroundings[spot, 0],
            state.surroundings[spot, 1],
            state.surroundings[spot, 2],
        )
        covers_half_a_face = (first | second | third) & ON_HALF_FACES != 0
        # Three covered faces belong to one card only when the spot is the new card's own (step 0).
        bridges_three = first & second & third & ON_CARDS == ON_CARDS and touch.step != 0
        is_barred = covers_half_a_face or (bridges_three and not rules.bridge_three)
        state.barred[word] = with_spot(state.barred[word], spot, is_barred)
