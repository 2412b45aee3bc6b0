"""A position as a picture. Colours are Okabe and Ito's, and each symbol also carries its colour's initial."""

from collections.abc import Iterator

from sim.games.crazy_mix.layout import (
    FIRST_SIDE_SPOT,
    SIDE_OFFSETS,
    SPOTS_A_PLACE,
    Point,
    Positions,
    layout_for,
)
from sim.games.crazy_mix.narration import Event, Puzzle, cards_text, coming_puzzle, race_events, raced_puzzle
from sim.games.crazy_mix.state import CLAIMS_KEPT, Claim
from sim.games.crazy_mix.symbols import NONE, Trait, symbol_name, trait_value, value_name
from sim.kit import Circle, Label, Polygon, Rules, Shape, State, rectangle

_CARD = 90.0
_LINE = 24.0
_INK, _WHITE = "#222222", "#ffffff"
_COLOURS = {"red": "#d55e00", "yellow": "#f0e442", "blue": "#0072b2"}
_BACKGROUNDS = (_WHITE, "#cfe8f7")
_TARGET_BORDER, _DECODER_BORDER, _WRONG = "#009e73", "#cc79a7", "#999999"
_CORNERS = {
    "square": ((-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)),
    "triangle": ((0.0, -1.1), (1.05, 0.75), (-1.05, 0.75)),
}


def draw_state(state: State, rules: Rules) -> Iterator[Shape]:
    """Straight after a race, draw the cards as they lay in that race; otherwise as they lie for the next."""
    layout = layout_for(rules.values)
    has_just_raced = state.length > 0 and state.seat == 0
    puzzle = raced_puzzle(state) if has_just_raced else coming_puzzle(state, rules)
    events = race_events(state, rules)
    yield from _target_cards(state, layout)
    yield from _decoder(puzzle, layout)
    if has_just_raced:
        for event in events:
            yield from _pointing(event, layout)
    for seat, (x, y) in enumerate(map(_scaled, layout.seats)):
        yield Circle(x, y, 36, "#eeeeee")
        yield Label(x, y - 10, f"Seat {seat + 1}", 16)
        yield Label(x, y + 10, cards_text(state.score[seat]), 14)

    heights = [_scaled(point)[1] for point in (*layout.seats, *layout.places)]
    title = f"Round {puzzle.round}: the {symbol_name(puzzle.target, rules.advanced)}"
    yield Label(0, min(heights) - 0.8 * _CARD, title, 22)
    if state.length > 0:
        left_out = f", its last {CLAIMS_KEPT} points" if state.claims > CLAIMS_KEPT else ""
        lines = [f"The race of round {state.length}{left_out}:", *(event.text for event in events)]
        for number, line in enumerate(lines):
            yield Label(0, max(heights) + 0.8 * _CARD + number * _LINE, line, 17)


def _scaled(point: Point) -> Point:
    return point[0] * _CARD, point[1] * _CARD


def _square(centre: Point, side: float, fill: str, stroke: str) -> Polygon:
    x, y = _scaled(centre)
    size = side * _CARD
    return Polygon(rectangle(x - size / 2, y - size / 2, size, size).points, fill, stroke, 2.0)


def _target_cards(state: State, layout: Positions) -> Iterator[Shape]:
    for place, centre in enumerate(layout.places):
        spots = range(place * SPOTS_A_PLACE, (place + 1) * SPOTS_A_PLACE)
        shown = {layout.spots[spot]: state.symbol_at[spot] for spot in spots if state.symbol_at[spot] != NONE}
        if shown or state.is_blank[place]:
            yield _square(centre, 0.94, _WHITE, _TARGET_BORDER)
        for point, symbol in shown.items():
            yield _square(point, 0.44, _BACKGROUNDS[trait_value(symbol, Trait.BACKGROUND)], "none")
            yield from _symbol(symbol, point, 0.18 * _CARD)


def _decoder(puzzle: Puzzle, layout: Positions) -> Iterator[Shape]:
    x, y = _scaled(layout.pile)
    yield _square(layout.pile, 1.04, _WHITE, _DECODER_BORDER)
    yield _square(layout.pile, 0.24, _BACKGROUNDS[trait_value(puzzle.target, Trait.BACKGROUND)], _INK)
    yield Label(x, y, str(puzzle.payout), 16)
    for side, (right, down) in enumerate(SIDE_OFFSETS):
        centre = layout.spots[FIRST_SIDE_SPOT + side]
        yield _square(centre, 0.9, _WHITE, _DECODER_BORDER)
        yield from _symbol(puzzle.symbols[side], centre, 0.3 * _CARD)
        trait = puzzle.traits[side].name.lower()
        yield Label(x + right * 0.32 * _CARD, y + down * 0.36 * _CARD, trait, 10 if right else 12)


def _symbol(symbol: int, centre: Point, large: float) -> Iterator[Shape]:
    x, y = _scaled(centre)
    shape, colour = value_name(symbol, Trait.SHAPE), value_name(symbol, Trait.COLOUR)
    radius = large if value_name(symbol, Trait.SIZE) == "large" else 0.6 * large
    is_full = value_name(symbol, Trait.FILL) == "full"
    fill = _COLOURS[colour] if is_full else "none"
    # The ink under the colour keeps yellow visible on white.
    for stroke, width in ((_INK, 3.6), (_COLOURS[colour], 2.4)):
        if shape == "circle":
            yield Circle(x, y, radius, fill, stroke, width)
        else:
            corners = tuple((x + dx * radius, y + dy * radius) for dx, dy in _CORNERS[shape])
            yield Polygon(corners, fill, stroke, width)
    ink = _WHITE if is_full and colour != "yellow" else _INK
    yield Label(x, y + (0.15 * radius if shape == "triangle" else 0), colour[0].upper(), 0.85 * radius, ink)


def _pointing(event: Event, layout: Positions) -> Iterator[Shape]:
    """A line from the seat to a ring: heavy and dark if right, thin and grey if wrong."""
    if event.spot != NONE:
        spot = _scaled(layout.spots[event.spot])
        stroke, width = (_WRONG, 1.5) if event.claim == Claim.WRONG else (_INK, 3.0)
        radius = (0.27 if event.spot < FIRST_SIDE_SPOT else 0.42) * _CARD
        hand = complex(*_scaled(layout.seats[event.seat]))
        tip = complex(*spot) + radius * (hand - complex(*spot)) / abs(hand - complex(*spot))
        yield Polygon(((hand.real, hand.imag), (tip.real, tip.imag)), "none", stroke, width)
        yield Circle(*spot, radius, "none", stroke, width)
