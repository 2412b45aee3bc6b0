"""The table, kept as what it demands of a card at each spot.

Points are numbered as cards first reach them, so the table has no border. On the aligned grid a point is one
spot, and on the free grid two. Spots are held 64 to a word in bit sets, one for each face and demand, so that
a card is tried on 64 spots at once, and laying it changes only the few spots around it.
"""

from typing import Any

import numpy as np

from sim.games.crystallized.cards import BLACK, MAX_CARDS, colour_of
from sim.games.crystallized.geometry import (
    ACROSS,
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
from sim.games.crystallized.parameters import Grid
from sim.kit import Rules, State, inline

MAX_WORDS = MAX_SPOTS // 64 + 1
# Odd, so that probing visits every slot, and long, so that it leaves a crowded part of the index at once.
_PROBE_STEP = 1001
# Spares each use of an index the compiled test for counting from the end.
_NEVER_NEGATIVE = 0xFFFF

FIELDS = {
    "points": np.int64,
    "cards_laid": np.int64,
    # [word, face, demand]. The set under NO_DEMAND is inverted, so that an empty table is all zeros.
    "demanding": (np.int64, (MAX_WORDS, 3, ONLY_BLACK + 1)),
    # Faces with only black or bare table across their edges, which match nothing whatever lies beneath.
    "unmatchable": (np.int64, (MAX_WORDS, 3)),
    # Spots where no card may lie, for what it would cover.
    "barred": (np.int64, MAX_WORDS),
    "views": (np.uint16, (MAX_SPOTS, 3)),
    "address": (np.int32, MAX_POINTS + 1),
    # A hash table from address to point number + 1.
    "index": (np.uint16, INDEX_SIZE),
    # The cards on the table in the order laid, each turned as it lies.
    "laid_card": (np.int16, MAX_CARDS),
    "laid_spot": (np.int16, MAX_CARDS),
}


@inline
def spot_count(state: State, rules: Rules) -> int:
    return state.points << int(rules.grid == Grid.FREE)


@inline
def word_count(state: State, rules: Rules) -> int:
    return (spot_count(state, rules) + 63) >> 6


@inline
def usable_spots(state: State, rules: Rules, word: int) -> int:
    beyond = spot_count(state, rules) - 64 * word
    existing = -1 if beyond >= 64 else ~(-1 << beyond)
    return existing & ~state.barred[word]


@inline
def fitting_spots(state: State, word: int, face: int, colour: int) -> int:
    """Where this face may have this colour. For black, the inverted set makes that everywhere."""
    return ~state.demanding[word, face, NO_DEMAND] | state.demanding[word, face, colour]


@inline
def matching_spots(state: State, word: int, face: int, colour: int) -> int:
    return state.demanding[word, face, colour] & ~state.unmatchable[word, face] & all_if(colour != BLACK)


@inline
def matches(state: State, spot: int, face: int, colour: int) -> bool:
    return (colour != BLACK) & (DEMANDS[state.views[spot, face] & ACROSS] == colour)


@inline
def open_edges(state: State, spot: int, face: int) -> int:
    """How many of a face's two outer edges have no colour across them."""
    view = state.views[spot, face]
    return int(view & 0o07 == 0) + int(view & 0o70 == 0)


@inline
def all_if(condition: bool) -> int:
    """The full set or the empty one, without a branch for the processor to mispredict."""
    return -1 if condition else 0


@inline
def locate(state: State, rules: Rules, spot: int) -> tuple[int, int]:
    """A spot's address, and 1 if a card there lies flipped."""
    if rules.grid == Grid.FREE:
        return state.address[spot >> 1], spot & 1
    return state.address[spot], int(state.address[spot] % 3 != 0)


def lay_first_card(state: State, rules: Rules, card: int) -> None:
    lay_card(state, rules, card, _point_at(state, 0))


def lay_card(state: State, rules: Rules, card: int, spot: int) -> None:
    state.laid_card[state.cards_laid] = card
    state.laid_spot[state.cards_laid] = spot
    state.cards_laid += 1
    address, flipped = locate(state, rules, spot)
    is_free, covering_matters = rules.grid == Grid.FREE, rules.covering_matters
    for row in range(rules.touch_count):
        touch = rules.touches[row]
        point = _point_at(state, address + (1 - 2 * flipped) * touch.step)
        other = 2 * point + (flipped ^ touch.flips) if is_free else point
        _show(state, other, touch, card)
        if covering_matters:
            _note_covering(state, rules, other, touch)


def clear_table(state: State, rules: Rules) -> None:
    for word in range(word_count(state, rules)):
        state.barred[word] = 0
        for face in range(3):
            state.unmatchable[word, face] = 0
            for demand in range(ONLY_BLACK + 1):
                state.demanding[word, face, demand] = 0
    for spot in range(spot_count(state, rules)):
        for face in range(3):
            state.views[spot, face] = 0
    for slot in range(INDEX_SIZE):
        state.index[slot] = 0
    state.points = 0
    state.cards_laid = 0


@inline
def _point_at(state: State, address: int) -> int:
    """The point's number, which is given out now if the point is new."""
    # An empty slot leads to the next free point. Writing the address there first saves a branch.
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
def _show(state: State, spot: int, touch: Any, card: int) -> None:
    """Put one triangle of a new card into a spot's view, and move the spot to the set of its new demand."""
    face = touch.face
    before = state.views[spot, face]
    after = before & touch.kept | touch.marks | colour_of(card, touch.source) << touch.shift
    state.views[spot, face] = after
    state.demanding[spot >> 6, face, DEMANDS[before & COLOURS_SEEN]] ^= 1 << (spot & 63)
    state.demanding[spot >> 6, face, DEMANDS[after & COLOURS_SEEN]] ^= 1 << (spot & 63)


@inline
def _note_covering(state: State, rules: Rules, spot: int, touch: Any) -> None:
    word, face = spot >> 6, touch.face
    sees_no_colour = state.views[spot, face] & ACROSS == 0
    state.unmatchable[word, face] = _with_spot(state.unmatchable[word, face], spot, sees_no_colour)
    if touch.marks & ON_CARDS:
        first, second, third = state.views[spot, 0], state.views[spot, 1], state.views[spot, 2]
        covers_half_a_face = (first | second | third) & ON_HALF_FACES != 0
        # The new card is whole, so only a spot on its centre lies on one card.
        bridges_three = first & second & third & ON_CARDS == ON_CARDS and touch.step != 0
        is_barred = covers_half_a_face or (bridges_three and not rules.bridge_three)
        state.barred[word] = _with_spot(state.barred[word], spot, is_barred)


@inline
def _with_spot(spots: int, spot: int, is_member: bool) -> int:
    return spots & ~(1 << (spot & 63)) | int(is_member) << (spot & 63)
