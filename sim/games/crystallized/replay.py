"""Moves and positions in words and pictures."""

import math
from collections.abc import Iterator
from functools import lru_cache

from sim.games.crystallized.actions import Kind, card_as_laid, kind_of, target_of
from sim.games.crystallized.cards import BLACK, COLOUR_LETTERS, COLOUR_NAMES, colour_of
from sim.games.crystallized.geometry import Point, face_corners, point_at
from sim.games.crystallized.tableau import face_matches, locate
from sim.kit import Circle, Label, Panel, Polygon, Rules, Shape, State, rectangle

# The palette of Okabe and Ito, which colour-blind readers can tell apart.
_FILLS = ("#222222", "#d55e00", "#e69f00", "#f0e442", "#009e73", "#0072b2", "#cc79a7", "#56b4e9")
_INKS = ("#ffffff", "#ffffff", "#000000", "#000000", "#ffffff", "#ffffff", "#000000", "#000000")

# The tableau is scaled into a square, so that the picture keeps its size from turn to turn.
_TABLEAU_SIDE = 520.0
_LARGEST_RADIUS = 44.0
_PANEL_LEFT = _TABLEAU_SIDE + 24
_PANEL_WIDTH = 280.0
_SEAT_HEIGHT = 92.0
HAND_RADIUS = 22.0

Position = tuple[float, float]


def describe_action(before: State, after: State, rules: Rules, action: int) -> str:
    return action_words(before, rules, action)


def action_words(before: State, rules: Rules, action: int) -> str:
    kind, target, seat = kind_of(action), target_of(action), before.seat
    if kind == Kind.PASS:
        return "has no legal action, and passes"
    if kind == Kind.GIVE:
        return f"passes {before.extra_count} {COLOUR_NAMES[before.extra_colour]} to seat {target + 1}"
    if kind == Kind.EXCHANGE:
        slots = [slot for slot in range(before.hand_count[seat]) if target >> slot & 1]
        return "exchanges " + " ".join(_letters(before.hand[seat, slot]) for slot in slots)
    card = card_as_laid(action)
    colours = [colour_of(card, face) for face in range(3)]
    matched = [colour for face, colour in enumerate(colours) if face_matches(before, target, face, colour)]
    counts = ", ".join(f"{matched.count(colour)} {COLOUR_NAMES[colour]}" for colour in sorted(set(matched)))
    address, flipped = locate(before, rules, target)
    way_up = "flipped" if flipped else "upright"
    return f"plays {_letters(card)} {way_up} at {point_at(address)}, matching {counts or 'nothing'}"


def describe_state(state: State, rules: Rules) -> str:
    colours = range(1, rules.colours + 1)
    spaces = " ".join(f"{COLOUR_LETTERS[colour]}{state.spaces[colour]}" for colour in colours)
    lines = [f"{_progress(state, rules)}. Free spaces: {spaces}"]
    for seat in range(rules.players):
        crystals = " ".join(f"{COLOUR_LETTERS[colour]}{state.crystals[seat, colour]}" for colour in colours)
        hand = " ".join(_letters(state.hand[seat, slot]) for slot in range(state.hand_count[seat]))
        lines.append(f"{_standing(state, rules, seat)} ({crystals}); hand: {hand or 'empty'}")
    return "\n".join(lines)


def draw_state(state: State, rules: Rules) -> Iterator[Shape | Panel]:
    yield Panel(0, 0, _TABLEAU_SIDE, _TABLEAU_SIDE + 28)
    yield rectangle(0, 0, _TABLEAU_SIDE, _TABLEAU_SIDE, "#f4f1ea", "#cccccc")
    yield from _draw_tableau(state, rules)
    yield Label(0, _TABLEAU_SIDE + 16, _progress(state, rules), 16, anchor="start")
    yield Panel(_PANEL_LEFT - 4, 0, _PANEL_WIDTH + 4, _top_of_seat(rules, rules.players))
    yield from _draw_board(state, rules)
    for seat in range(rules.players):
        yield from _draw_seat(state, rules, seat)


def centre_in_hand(rules: Rules, seat: int, slot: int) -> Position:
    return _PANEL_LEFT + 20 + 44 * slot, _top_of_seat(rules, seat) + 63


def _top_of_seat(rules: Rules, seat: int) -> float:
    return 40 + 20 * rules.colours + _SEAT_HEIGHT * seat


def _letters(card: int) -> str:
    return "".join(COLOUR_LETTERS[colour_of(card, face)] for face in range(3))


def _progress(state: State, rules: Rules) -> str:
    cards = f"{state.cards_laid} on the table, {state.pile_count} in the pile"
    if rules.match_games == 1:
        return f"Cards: {cards}"
    return f"Game {min(state.games_played + 1, rules.match_games)} of {rules.match_games}. Cards: {cards}"


def _standing(state: State, rules: Rules, seat: int) -> str:
    left = sum(state.crystals[seat])
    return f"Seat {seat + 1}: {left} left" + (
        f", {state.score[seat]} in all" if rules.match_games > 1 else ""
    )


def _position(point: Point) -> Position:
    """A lattice point's position in the picture, in card radii, with direction 0 straight up."""
    q, r = point
    return r * math.sqrt(3) / 2, -q - r / 2


class TableauScale:
    """Fits the cards into their square, with room all round for one more."""

    def __init__(self, state: State, rules: Rules) -> None:
        addresses = (locate(state, rules, state.laid_spot[index])[0] for index in range(state.cards_laid))
        xs, ys = zip(*(_position(point_at(address)) for address in addresses), strict=True)
        self.radius = min(_LARGEST_RADIUS, _TABLEAU_SIDE / (max(max(xs) - min(xs), max(ys) - min(ys)) + 5.4))
        self._middle = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2

    def centre(self, address: int) -> Position:
        (x, y), (middle_x, middle_y) = _position(point_at(address)), self._middle
        return _TABLEAU_SIDE / 2 + self.radius * (x - middle_x), _TABLEAU_SIDE / 2 + self.radius * (
            y - middle_y
        )


def _draw_tableau(state: State, rules: Rules) -> Iterator[Shape]:
    scale = TableauScale(state, rules)
    for index in range(state.cards_laid):
        address, flipped = locate(state, rules, state.laid_spot[index])
        outline = 4.0 if index == state.cards_laid - 1 else 1.2
        yield from card_shapes(state.laid_card[index], scale.centre(address), flipped, scale.radius, outline)


# A seat's view is drawn from a dozen guesses, which all have the same tableau.
@lru_cache(maxsize=1024)
def card_shapes(
    card: int, centre: Position, flipped: int, radius: float, outline: float
) -> tuple[Shape, ...]:
    return tuple(_draw_card(card, centre, flipped, radius, outline))


def _draw_card(card: int, centre: Position, flipped: int, radius: float, outline: float) -> Iterator[Shape]:
    rim: list[Position] = []
    for face in range(3):
        offsets = map(_position, face_corners((0, 0), flipped, face))
        corners = tuple((centre[0] + radius * x, centre[1] + radius * y) for x, y in offsets)
        colour, (tip_x, tip_y) = colour_of(card, face), corners[2]
        yield Polygon(corners, _FILLS[colour], "#ffffff", 0.6)
        x, y = (centre[0] + tip_x) / 2, (centre[1] + tip_y) / 2
        yield Label(x, y, COLOUR_LETTERS[colour], 0.5 * radius, _INKS[colour])
        rim += corners[1:3]
    yield Polygon(tuple(rim), "none", "#000000", outline)


def _draw_board(state: State, rules: Rules) -> Iterator[Shape]:
    yield Label(_PANEL_LEFT, 10, f"Board: {state.free_spaces} free", anchor="start")
    step = min(20.0, (_PANEL_WIDTH - 60) / rules.spaces_per_colour)
    for colour in range(BLACK + 1, rules.colours + 1):
        y = 14 + 20 * colour
        yield Label(_PANEL_LEFT, y, COLOUR_NAMES[colour], 12, anchor="start")
        for space in range(rules.spaces_per_colour):
            is_filled = space < rules.spaces_per_colour - state.spaces[colour]
            x = _PANEL_LEFT + 60 + step * (space + 0.5)
            yield Circle(x, y, 0.4 * step, _FILLS[colour] if is_filled else "#ffffff", "#777777")


def _draw_seat(state: State, rules: Rules, seat: int) -> Iterator[Shape]:
    top = _top_of_seat(rules, seat)
    to_move = ", to move" if seat == state.seat and state.ending == 0 else ""
    yield Label(_PANEL_LEFT, top + 8, _standing(state, rules, seat) + to_move, anchor="start")
    for colour in range(BLACK + 1, rules.colours + 1):
        left = _PANEL_LEFT + 40 * (colour - 1)
        text = f"{COLOUR_LETTERS[colour]} {state.crystals[seat, colour]}"
        yield rectangle(left, top + 19, 37, 18, _FILLS[colour], "none")
        yield Label(left + 18.5, top + 28, text, 12, _INKS[colour])
    for slot in range(state.hand_count[seat]):
        yield from card_shapes(state.hand[seat, slot], centre_in_hand(rules, seat, slot), 0, HAND_RADIUS, 1.0)
