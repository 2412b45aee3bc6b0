"""Where the cards lie and the players sit. Lengths are in cards, from the middle of the target cards.

A place holds one target card, and a spot one symbol. Each place has four spots, of which the basic side
uses two. After all those come four more spots, one for each card around the pile.
"""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from sim.games.crazy_mix.symbols import SIDES
from sim.games.people import reach_bits
from sim.kit import Values

Point = tuple[float, float]

MAX_PLAYERS = 8
# The cards that show each symbol once, and the rectangle that the rulebook lays them in.
FULL_SET = 18
PRINTED_ROWS, PRINTED_COLUMNS = 5, 6
MAX_TARGET_CARDS = 60
MAX_PLACES = 64
SPOTS_A_PLACE = 4
FIRST_SIDE_SPOT = MAX_PLACES * SPOTS_A_PLACE
SPOTS = FIRST_SIDE_SPOT + SIDES

# The pile and its four cards take up a square of this many cards a side.
PILE_ROOM = 3
SIDE_OFFSETS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_BASIC_OFFSETS = ((-0.22, 0.0), (0.22, 0.0))
_ADVANCED_OFFSETS = ((-0.22, -0.22), (0.22, -0.22), (-0.22, 0.22), (0.22, 0.22))


class Arrangement(IntEnum):
    AUTO = 0
    BORDER = 1
    FILLED = 2


class TableShape(IntEnum):
    ROUND = 0
    RECTANGULAR = 1


@dataclass(frozen=True)
class Positions:
    # The target cards' places, in the order that a player scans them.
    places: tuple[Point, ...]
    pile: Point
    spots: dict[int, Point]
    seats: tuple[Point, ...]
    # Fitts's index of difficulty, by seat and spot.
    reach_bits: np.ndarray


def border_cards(rows: int, columns: int) -> int:
    return 2 * (rows + columns) - 4


def layout_for(values: Values) -> Positions:
    cards = values["target_cards"]
    fills_rectangle = cards >= PRINTED_ROWS * PRINTED_COLUMNS
    return _layout(
        cards,
        values["layout"] == "filled" or (values["layout"] == "auto" and fills_rectangle),
        values["advanced"],
        values["players"],
        values["table"] == "round",
        values["seat_gap"] / values["card_width"],
        values["symbol_width"] / values["card_width"],
    )


@lru_cache(maxsize=256)
def _layout(
    cards: int, filled: bool, advanced: bool, players: int, is_round: bool, gap: float, width: float
) -> Positions:
    places = _filled_places(cards) if filled else _border_places(cards)
    pile = (max(x for x, _ in places) + (PILE_ROOM + 1) / 2 if filled else 0.0, 0.0)
    sides = [(pile[0] + x, pile[1] + y) for x, y in SIDE_OFFSETS]
    spots = {
        place * SPOTS_A_PLACE + corner: (x + right, y + down)
        for place, (x, y) in enumerate(places)
        for corner, (right, down) in enumerate(_ADVANCED_OFFSETS if advanced else _BASIC_OFFSETS)
    }
    spots.update(enumerate(sides, FIRST_SIDE_SPOT))
    corners = [(x + dx, y + dy) for x, y in [*places, *sides] for dx in (-0.5, 0.5) for dy in (-0.5, 0.5)]
    seats = (_round_seats if is_round else _rectangular_seats)(corners, _bearings(players), gap)
    bits = np.zeros((players, SPOTS))
    bits[:, list(spots)] = [[reach_bits(math.dist(s, spot), width) for spot in spots.values()] for s in seats]
    # Rounded so that the last digit of a sine cannot tell two mirrored seats apart.
    return Positions(tuple(places), pile, spots, tuple(seats), bits.round(9))


def _smallest_rectangle(cards: int, filled: bool) -> tuple[int, int]:
    """The first square or nearly square rectangle with room for the cards."""
    rows, columns = (1, 1) if filled else (PRINTED_ROWS, PRINTED_COLUMNS)
    while (rows * columns if filled else border_cards(rows, columns)) < cards:
        rows, columns = (rows + 1, columns) if rows < columns else (rows, columns + 1)
    return rows, columns


def _border_places(cards: int) -> list[Point]:
    """Clockwise from the top left."""
    rows, columns = _smallest_rectangle(cards, filled=False)
    right, bottom = columns - 1, rows - 1
    cells = [
        *((column, 0) for column in range(right)),
        *((right, row) for row in range(bottom)),
        *((column, bottom) for column in range(right, 0, -1)),
        *((0, row) for row in range(bottom, 0, -1)),
    ]
    return [(column - right / 2, row - bottom / 2) for column, row in cells]


def _filled_places(cards: int) -> list[Point]:
    """Row by row, in alternating directions."""
    rows, columns = _smallest_rectangle(cards, filled=True)
    return [
        (column - (columns - 1) / 2, row - (rows - 1) / 2)
        for row in range(rows)
        for column in range(columns)[:: -1 if row % 2 else 1]
    ]


def _bearings(players: int) -> list[Point]:
    """Evenly spaced directions, clockwise from seat 1 at the bottom."""
    angles = (math.tau * seat / players for seat in range(players))
    return [(-math.sin(angle), math.cos(angle)) for angle in angles]


def _round_seats(corners: list[Point], bearings: list[Point], gap: float) -> list[Point]:
    radius = max(math.hypot(x, y) for x, y in corners) + gap
    return [(radius * x, radius * y) for x, y in bearings]


def _rectangular_seats(corners: list[Point], bearings: list[Point], gap: float) -> list[Point]:
    xs, ys = zip(*corners, strict=True)
    seats = []
    for x, y in bearings:
        across = (max(xs) if x > 0 else -min(xs)) + gap
        nearness = max(abs(x) / across, abs(y) / (max(ys) + gap))
        seats.append((x / nearness, y / nearness))
    return seats
