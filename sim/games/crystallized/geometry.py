"""The triangular lattice, and what a card changes for the spots around it.

A card is centred on a lattice point, and covers the six triangles there. It lies upright, with a face on
each of the directions 0, 2 and 4, or flipped: turned half round. A spot is a point and one of these two.

Everything is worked out once, for an upright card at the origin. For a flipped card the steps are negated.
"""

from functools import cache

import numpy as np

from sim.games.crystallized.cards import BLACK, MAX_CARDS

Point = tuple[int, int]

# Clockwise, from straight up.
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))

# A card reaches 13 points, and at most 7 that no earlier card reached, so no tableau can outgrow this.
MAX_POINTS = 13 + 7 * (MAX_CARDS - 1)
MAX_SPOTS = 2 * MAX_POINTS

# The point (q, r) has the address q + ROW * r. ROW is chosen so that:
# - it is wider than any tableau, which makes addresses unique;
# - it is 45 modulo INDEX_SIZE, which gives nearby points different slots of the index;
# - it is 2 modulo 3, which puts the aligned grid's upright spots at the multiples of 3.
INDEX_SIZE = 2048
ROW = INDEX_SIZE + 45

# The surroundings of one face of a spot, in 16 bits. Four octal digits hold the colours across its two outer
# edges, then those beneath its two triangles; where there is no card, the colour is black. Each triangle also
# has a bit for lying on a card, and one for lying on a face that is half outside the spot.
ACROSS_FIRST_EDGE, ACROSS_SECOND_EDGE = 0o07, 0o70
ACROSS = ACROSS_FIRST_EDGE | ACROSS_SECOND_EDGE
COLOURS_SEEN = 0o7777
ON_CARDS = 0b11 << 12
ON_HALF_FACES = 0b11 << 14

# What surroundings demand of the face laid there: nothing, one colour (or black), or black alone.
NO_DEMAND = BLACK
ONLY_BLACK = 8

# One triangle of a new card, as one face of a nearby spot sees it. The spot is `step` addresses away, and
# lies the other way up if `flips`. The surroundings of its `face` keep the bits `kept`, gain the bits
# `marks`, and gain the colour of the card's face `source`, moved `shift` bits up.
TOUCH = np.dtype(
    [("step", np.int32), ("kept", np.int32), ("marks", np.int32)]
    + [(name, np.uint8) for name in ("flips", "face", "source", "shift")],
    align=True,
)
MAX_TOUCHES = 72
# A card has no fourth face, so this one's colour is always black. It is the source when covering is ignored.
_NO_FACE = 3


def _demands() -> np.ndarray:
    """The demand for every combination of the four colours that a face can see."""
    colours = (np.arange(COLOURS_SEEN + 1)[:, None] >> np.arange(0, 12, 3)) & 7
    highest = colours.max(axis=1, keepdims=True)
    agree = ((colours == BLACK) | (colours == highest)).all(axis=1)
    return np.where(agree, highest[:, 0], ONLY_BLACK).astype(np.uint8)


DEMANDS = _demands()


def point_at(address: int) -> Point:
    r = round(address / ROW)
    return address - ROW * r, r


def face_corners(centre: Point, flipped: int, face: int) -> tuple[Point, Point, Point, Point]:
    """The centre, then clockwise. The third corner is where the face's two outer edges meet."""
    q, r = centre
    before, tip, after = (DIRECTIONS[(2 * face + 3 * flipped + turn) % 6] for turn in (-1, 0, 1))
    return centre, (q + before[0], r + before[1]), (q + tip[0], r + tip[1]), (q + after[0], r + after[1])


@cache
def touches(is_free: bool, must_agree: bool, covering_matters: bool) -> np.ndarray:
    """The TOUCH rows for the spots that see a card across an edge, then for those that lie over it."""
    card = {}
    for face in range(3):
        centre, before, tip, after = face_corners((0, 0), 0, face)
        for corner in (before, after):
            card[frozenset((centre, tip, corner))] = face, corner

    across, beneath = [], []
    for q, r, flips in ((q, r, flips) for q in range(-2, 3) for r in range(-2, 3) for flips in (0, 1)):
        step = q + ROW * r
        if not is_free and step % 3 != flips:
            continue
        for face in range(3):
            centre, before, tip, after = face_corners((q, r), flips, face)
            for half, corner in enumerate((before, after)):
                opposite = (tip[0] + corner[0] - q, tip[1] + corner[1] - r)
                if seen := card.get(frozenset((opposite, tip, corner))):
                    across.append((step, ~(7 << 3 * half), 0, flips, face, seen[0], 3 * half))
                if seen := card.get(frozenset((centre, tip, corner))):
                    shift, on_card, on_half_face = 6 + 3 * half, 1 << 12 + half, 1 << 14 + half
                    # A spot centred on a face's sharp corner takes in only one of its triangles.
                    marks = on_card | (on_half_face if seen[1] == centre else 0)
                    source = seen[0] if must_agree else _NO_FACE
                    beneath.append((step, ~(7 << shift | on_half_face), marks, flips, face, source, shift))
    return np.array(across + beneath if covering_matters else across, TOUCH)
