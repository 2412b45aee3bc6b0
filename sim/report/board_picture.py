"""A board as shapes: with what lies on it for a replay, or with figures on it for a report."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sim.model.picture import Circle, Label, Polygon, Shape
from sim.model.view_text import places_in_sight, value_text
from sim.model.views import BoardView, Card, LinkView, Piece, PlaceView, Seat

# Dark enough for white text, and unlike the plain colours that cards and routes tend to have.
SEAT_COLOURS = ("#c2500a", "#6a3d9a", "#007c83", "#b0306f", "#5c6b12", "#7a4a2b", "#1f4e9e", "#444444")
_INK, _FAINT, _PAPER, _CHANGED = "#1c2228", "#7b8590", "#f4f2ec", "#ffb000"
# A map is scaled to this width, and its sizes are in the same unit.
_MAP_WIDTH, _TOWN, _MAP_TEXT = 100, 1.5, 3.3
# A letter is about so much of its size wide.
_LETTER = 0.64
_MOST_PIECES = 4
# On a wider board, a name in a cell's corner is too small to read on a phone.
_NARROW_CELLS = 7

Spot = tuple[float, float]


@dataclass(frozen=True)
class Shade:
    """A figure that is shown on a place or a link."""

    text: str
    colour: str


@dataclass(frozen=True)
class BoardPicture:
    shapes: tuple[Shape, ...]
    # Its left, top, width and height.
    frame: tuple[float, float, float, float]
    # Of its links and places, by their names.
    outlines: Mapping[str, Polygon | Circle]


def seat_colour(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]


def paler(colour: str, share: float = 0.55) -> str:
    """Mixed with so much white. The default is for grounds and for their keys, which must match."""
    return "#" + "".join(f"{round(own + (255 - own) * share):02x}" for own in bytes.fromhex(colour[1:]))


def board_picture(
    board: BoardView,
    changed: Collection[str] = (),
    shades: Mapping[str, Shade] | None = None,
    offered: Collection[str] = (),
) -> BoardPicture:
    """All go by the names of places and links. A board that grows also shows those that are `offered`."""
    if board.form == "map":
        return _map(board, changed, shades)
    places = places_in_sight(board, offered) or [board.places[len(board.places) // 2]]
    shapes = list(_cells(board, places, shades or {}))
    shapes += [Polygon(_outline(board, own), "none", _CHANGED, 0.09) for own in places if own.name in changed]
    # A board that grows keeps the room of a full one, so that it does not jump from step to step.
    least = (max(own.x for own in board.places) + 2) / 2 if board.grows else 0
    outlines = {own.name: Polygon(_outline(board, own)) for own in places}
    return BoardPicture(
        tuple(shapes), _frame([(own.x, own.y) for own in places], 0.65, least + 0.3), outlines
    )


def laid_shapes(board: BoardView, places: Sequence[PlaceView]) -> list[Shape]:
    """Some cells of a grid, to lie over its picture."""
    return [
        *_cells(board, places, {}),
        *(Polygon(_outline(board, own), "none", _INK, 0.05) for own in places),
    ]


def _frame(spots: Sequence[Spot], margin: float, least: float = 0) -> tuple[float, float, float, float]:
    xs, ys = zip(*spots, strict=True)
    width, height = (max(max(own) - min(own) + 2 * margin, least) for own in (xs, ys))
    return (min(xs) + max(xs) - width) / 2, (min(ys) + max(ys) - height) / 2, width, height


def _outline(board: BoardView, place: PlaceView) -> tuple[Spot, ...]:
    corners, radius = (6, 1 / math.sqrt(3)) if board.form == "hexes" else (4, math.sqrt(0.5))
    turns = ((2 * corner + 1) * math.pi / corners for corner in range(corners))
    return tuple((place.x + radius * math.cos(own), place.y + radius * math.sin(own)) for own in turns)


def _cells(board: BoardView, places: Sequence[PlaceView], shades: Mapping[str, Shade]) -> Iterator[Shape]:
    xs = [own.x for own in board.places]
    names_covered = not board.grows and max(xs) - min(xs) < _NARROW_CELLS
    for place in places:
        yield from _cell(board, place, shades.get(place.name), names_covered)


def _cell(board: BoardView, place: PlaceView, shade: Shade | None, names_covered: bool) -> Iterator[Shape]:
    """A text, such as a terrain, colours the whole cell."""
    ground = next((own for own in place.pieces if own.colour and own.owner is None), None)
    colour, name = (ground.colour, str(ground.value)) if ground else (place.colour, place.ground)
    fill = shade.colour if shade else paler(colour) if colour else "#ffffff" if board.grows else _PAPER
    yield Polygon(
        _outline(board, place), fill, "#d9dee3" if board.grows and not place.pieces else _FAINT, 0.025
    )
    pieces = [own for own in place.pieces if own is not ground]
    caption = name if name and board.grows else place.name.removeprefix("space ")
    figure = shade.text if shade else "" if pieces or place.number == "0" else place.number
    if figure:
        yield _fitted(place.x, place.y + 0.08, figure, 0.34 if shade else 0.42, 0.85)
    if name or not pieces or shade:
        yield _fitted(
            place.x,
            place.y - (0.3 if pieces or figure else 0),
            caption,
            0.24,
            0.85,
            _INK if name or shade else _FAINT,
        )
    elif names_covered and len(caption) <= 3:
        # Moves are told by these names, so one that is covered goes where the pieces leave room.
        left, up = (0, 0.45) if board.form == "hexes" else (0.46 - 0.055 * len(caption), 0.39)
        yield Label(place.x - left, place.y - up, caption, 0.17, _FAINT)
    yield from _pieces(pieces, (place.x, place.y + 0.12 * bool(name)), 0.29 if name else 0.36)


def _fitted(x: float, y: float, text: str, size: float, room: float, colour: str = _INK) -> Label:
    """A long text gets smaller, and then shorter."""
    size = max(min(size, room / (_LETTER * max(len(text), 1))), 0.7 * size)
    most = max(int(room / (_LETTER * size) + 0.01), 2)
    return Label(x, y, text if len(text) <= most else text[: most - 1] + "…", size, colour)


def _pieces(pieces: Sequence[Piece], centre: Spot, radius: float, in_a_row: bool = False) -> Iterator[Shape]:
    if len(pieces) > _MOST_PIECES:
        pieces = [*pieces[: _MOST_PIECES - 1], Piece("", f"+{len(pieces) - _MOST_PIECES + 1}")]
    across = len(pieces) if in_a_row else min(len(pieces), 2)
    radius *= 1 if in_a_row or len(pieces) == 1 else 0.62
    for number, piece in enumerate(pieces):
        row, column = divmod(number, across)
        x = centre[0] + (2 * column - across + 1) * radius
        y = centre[1] + (2 * row - (len(pieces) - 1) // across) * radius
        seat = piece.value.seat if isinstance(piece.value, Seat) else piece.owner
        fill = "#ffffff" if seat is None else seat_colour(seat)
        if isinstance(piece.value, Card) or piece.value is True:
            # What can be picked up and moved is square, and what is counted is round.
            side = 0.92 * radius
            corners = ((x - side, y - side), (x + side, y - side), (x + side, y + side), (x - side, y + side))
            yield Polygon(corners, fill, _INK, radius / 14)
        else:
            yield Circle(x, y, radius, fill, _INK, radius / 14)
        if sign := _sign(piece):
            yield _fitted(x, y, sign, 1.25 * radius, 1.8 * radius, _INK if seat is None else "#ffffff")


def _sign(piece: Piece) -> str:
    """A player's stone needs no sign but its colour."""
    if isinstance(piece.value, Seat):
        return ""
    if isinstance(piece.value, Card):
        return (piece.value.name or "?")[:2]
    return piece.name[:1].upper() if piece.value is True else value_text(piece.value)


def _map(board: BoardView, changed: Collection[str], shades: Mapping[str, Shade] | None) -> BoardPicture:
    xs, ys = [own.x for own in board.places], [own.y for own in board.places]
    scale = _MAP_WIDTH / max(max(xs) - min(xs), max(ys) - min(ys), 1e-9)
    places = [replace(own, x=scale * own.x, y=scale * own.y) for own in board.places]
    lines, badges, outlines = list[Shape](), list[Shape](), dict[str, Polygon | Circle]()
    for link in board.links:
        alike = [own for own in board.links if {own.first, own.second} == {link.first, link.second}]
        first, second = sorted((link.first, link.second))
        ends = _beside(places[first], places[second], alike.index(link), len(alike))
        outlines[link.name] = _band(ends)
        for own in _link(link, ends, link.name in changed, shades):
            (lines if isinstance(own, Polygon) else badges).append(own)
    towns = [
        own for place in places for own in _town(place, place.name in changed, (shades or {}).get(place.name))
    ]
    reach = [
        (own.x + side * _LETTER * _MAP_TEXT * len(own.title) / 2, own.y) for own in places for side in (-1, 1)
    ]
    return BoardPicture(
        (*lines, *badges, *towns),
        _frame([*reach, *((own.x, own.y + down) for own in places for down in (-3, 4))], 6),
        outlines | {own.name: Circle(own.x, own.y, 3 * _TOWN) for own in places},
    )


def _band(ends: tuple[Spot, Spot]) -> Polygon:
    """Round a link, but short of its ends, where other links meet it."""
    (x, y), (far_x, far_y) = ends
    length = max(math.hypot(far_x - x, far_y - y), 1e-9)
    dx, dy, gap = (far_x - x) / length, (far_y - y) / length, min(2 * _TOWN, length / 4)
    corners = ((gap, -2), (length - gap, -2), (length - gap, 2), (gap, 2))
    return Polygon(
        tuple((x + along * dx - across * dy, y + along * dy + across * dx) for along, across in corners)
    )


def _beside(first: PlaceView, second: PlaceView, index: int, count: int) -> tuple[Spot, Spot]:
    """Links between the same two places lie side by side."""
    length = max(math.hypot(second.x - first.x, second.y - first.y), 1e-9)
    shift = 2 * (2 * index - count + 1) / length
    dx, dy = (first.y - second.y) * shift, (second.x - first.x) * shift
    return (first.x + dx, first.y + dy), (second.x + dx, second.y + dy)


def _link(
    link: LinkView, ends: tuple[Spot, Spot], is_changed: bool, shades: Mapping[str, Shade] | None
) -> Iterator[Shape]:
    x, y = (sum(own) / 2 for own in zip(*ends, strict=True))
    shade, is_owned = (shades or {}).get(link.name), link.owner is not None
    colour = seat_colour(link.owner) if link.owner is not None else link.colour or "#b9c1c9"
    colour = colour if shades is None else shade.colour if shade else "#d9dee3"
    width = 2.4 if is_owned or shade else 0.9 if link.colour else 0.5
    yield Polygon(ends, "none", _CHANGED if is_changed else _FAINT, width + (1.6 if is_changed else 0.25))
    yield Polygon(ends, "none", colour, width)
    if text := link.number if shades is None else shade and shade.text:
        radius, fill = 2.7 if shade else 2.1, colour if is_owned or shade else "#ffffff"
        yield Circle(x, y, radius, fill, _FAINT, 0.2)
        yield _fitted(x, y, text, _MAP_TEXT * 0.9, 1.9 * radius, "#ffffff" if is_owned else _INK)


def _town(place: PlaceView, is_changed: bool, shade: Shade | None) -> Iterator[Shape]:
    radius = 3.2 if shade else 1.4 * _TOWN if place.colour else _TOWN
    if is_changed:
        yield Circle(place.x, place.y, radius + 1.2, _CHANGED, "none")
    yield Circle(
        place.x,
        place.y,
        radius,
        shade.colour if shade else paler(place.colour) if place.colour else _INK,
        _INK,
        0.25,
    )
    if shade:
        yield _fitted(place.x, place.y, shade.text, _MAP_TEXT, 1.9 * radius)
    top, half = place.y - radius - 0.8 * _MAP_TEXT, _LETTER * _MAP_TEXT * len(place.title) / 2
    corners = ((-half, -1.7), (half, -1.7), (half, 1.7), (-half, 1.7))
    yield Polygon(tuple((place.x + x, top + y) for x, y in corners), "#ffffff", "none")
    yield Label(place.x, top, place.title, _MAP_TEXT, _INK)
    yield from _pieces(place.pieces, (place.x, place.y + radius + 2.9), 2.6, in_a_row=True)
