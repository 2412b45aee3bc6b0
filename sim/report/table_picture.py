"""A view as elements of a page: its boards, its cards with their faces, its dice and its counters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from functools import lru_cache
from itertools import groupby, starmap

from sim.model.picture import Panel, Pick, Shape
from sim.model.view_text import area_title, card_marks, counter_lines, piece_text, value_text, with_count
from sim.model.views import ONLOOKER, Area, BoardView, Card, DiceView, Face, Seat, View, ZoneView
from sim.report.board_picture import board_picture, paler, seat_colour
from sim.report.elements import Element, centre_of, clickable, drawing, element, short
from sim.report.picks import InZone, OnBoard, Target
from sim.report.table_text import face_marks

# A zone with more kinds of card than this is folded away.
_MOST_FACES = 12
# The size of a grid's cell on a wide screen, in the page's own letters.
_CELL_EMS = 3.4
# The only shared board is enlarged to this size if it has few cells.
_MAIN_BOARD_EMS = 22
# Zones with such names matter less, and are folded away sooner.
_OF_SPENT_CARDS, _MOST_SPENT = ("discard", "grave", "taken", "trash"), 3
_WHO_SEES = {"owner": "seen by its owner", "others": "seen by the others", "nobody": "face down"}


# The number by which a page knows each thing that can be clicked.
Picks = Mapping[Target, str]


def picture_of(view: View, before: View | None = None, picks: Picks | None = None) -> list[Element]:
    """What has changed on a board since `before` is marked. The viewer's own seat comes first."""
    picks = picks or {}
    if not view.areas:
        return [_own_picture(view.picture, picks)] if view.picture else []
    faces = {face.name: face for face in view.faces}
    links = {link.name for area in view.areas for board in area.boards for link in board.links}
    shared, *seats = (
        _area(area, earlier, faces, links, picks, _label_of(area, view))
        for area, earlier in zip(view.areas, (before or view).areas, strict=True)
    )
    if view.viewer is ONLOOKER:
        return [*[shared] * (len(shared.children) > 0), element("div", "seats", *seats)]
    own, others = seats[view.viewer], [*seats[view.viewer + 1 :], *seats[: view.viewer]]
    at_hand = element("div", "at-hand", shared if shared.children else None, own)
    return [at_hand, element("div", "seats others", *others)]


def _label_of(area: Area, view: View) -> str:
    if view.viewer is not ONLOOKER:
        return "you" if area.owner == view.viewer else ""
    return "is next" if view.decision and view.decision.seat == area.owner else ""


def _own_picture(picture: Sequence[Shape | Panel], picks: Picks) -> Element:
    shapes = [own for own in picture if not isinstance(own, Panel)]
    outlines = [
        (own.outline, number) for own, number in picks.items() if isinstance(own, Pick) and own.outline
    ]
    if not (panels := [own for own in picture if isinstance(own, Panel)]):
        return drawing(shapes, "own", *starmap(clickable, outlines), aria_labelledby="position")
    widest = max(panel.width for panel in panels)
    drawn = (
        drawing(
            [shape for shape in shapes if _lies_in(panel, shape)],
            "",
            *(clickable(outline, number) for outline, number in outlines if _lies_in(panel, outline)),
            viewBox=" ".join(map(short, astuple(panel))),
            aria_labelledby="position",
            style=f"--width: {short(panel.width / widest)}",
        )
        for panel in panels
    )
    return element("div", "panels", *drawn)


def _lies_in(panel: Panel, shape: Shape) -> bool:
    x, y = centre_of(shape)
    return 0 <= x - panel.x <= panel.width and 0 <= y - panel.y <= panel.height


def _area(
    area: Area, before: Area, faces: Mapping[str, Face], links: set[str], picks: Picks, label: str
) -> Element:
    spaced = tuple(replace(own, name=own.name.replace("_", " ")) for own in area.counters)
    counters, grids = counter_lines(replace(area, counters=spaced))
    is_main = area.owner is None and len(area.boards) == 1
    boards = [
        _board(*pair, area.owner, picks, is_main) for pair in zip(area.boards, before.boards, strict=True)
    ]
    zones = [(zone, _picks_in(zone, picks)) for zone in area.zones if zone.cards]
    things = [
        element("p", "counters", counters) if counters else None,
        element("pre", "", "\n".join(grids)) if grids else None,
        *(_dice(own) for own in area.dice if own.faces),
        # The box holds what takes no part in the game.
        *(
            _zone(zone, faces, links, offered)
            for zone, offered in zones
            if offered or zone.name.label != "box"
        ),
    ]
    loose = element("div", "things", *things) if any(things) else None
    if area.owner is None:
        return element("section", "area shared", *boards, loose)
    title = element("h2", "", area_title(area), element("span", "next", label) if label else None)
    return element("section", "area seat", title, *boards, loose, style=f"--seat: {seat_colour(area.owner)}")


def _picks_in(zone: ZoneView, picks: Picks) -> dict[int, str]:
    """By the card's index."""
    return {own.index: n for own, n in picks.items() if isinstance(own, InZone) and own.zone == zone.name}


def _board(board: BoardView, before: BoardView, owner: int | None, picks: Picks, is_main: bool) -> Element:
    changed = {now.name for now, was in zip(board.places, before.places, strict=True) if now != was}
    changed |= {own.name for own in board.links if own not in before.links}
    offered = {
        own.name: number
        for own, number in picks.items()
        if isinstance(own, OnBoard) and (own.board, own.owner) == (board.name, owner)
    }
    picture = board_picture(board, changed, offered=offered)
    across, down = picture.frame[2:]
    cell = max(_CELL_EMS, is_main * _MAIN_BOARD_EMS / max(across, down, 4))
    width = "" if board.form == "map" else f"max-width: {short(cell * across)}em"
    svg = drawing(
        picture.shapes,
        "",
        *(clickable(outline, offered[name]) for name, outline in picture.outlines.items() if name in offered),
        viewBox=" ".join(map(short, picture.frame)),
        aria_label=board.name,
        style=width,
    )
    return element("figure", "board", svg, element("figcaption", "", *_key(board)))


def _key(board: BoardView) -> Iterator[Element | str]:
    """What the signs on it stand for."""
    yield board.name
    grounds = {place.ground: place.colour for place in board.places if place.ground and place.colour}
    if not board.grows:
        lying = (own for place in board.places for own in place.pieces)
        grounds |= {str(own.value): own.colour for own in lying if own.colour and own.owner is None}
    if board.place_number:
        sign = "in brackets" if board.form == "map" else "a place’s number"
        yield element("span", "", f"{sign}: {board.place_number}")
    for ground, colour in grounds.items():
        yield element("span", "key", ground, style=f"--key: {paler(colour)}")
    pieces = [piece for place in board.places for piece in place.pieces]
    for name in dict.fromkeys(own.name for own in pieces if type(own.value) in (int, float)):
        yield element("span", "", f"a number counts {name}")
    for name in dict.fromkeys(own.name.partition("[")[0] for own in pieces if own.value is True):
        yield element("span", "", f"{name[:1].upper()}: {name}")
    for text, seat in sorted(
        {piece_text(own): own.value.seat for own in pieces if isinstance(own.value, Seat)}.items()
    ):
        yield element("span", "key", text, style=f"--key: {seat_colour(seat)}")
    for place in board.places:
        for piece in (own for own in place.pieces if isinstance(own.value, Card)):
            yield element("span", "", f"{place.name}: {piece_text(piece)}")


def _dice(dice: DiceView) -> Element:
    faces = (element("li", "die", "?" if face is None else str(face)) for face in dice.faces)
    return element("div", "zone", element("h3", "", dice.name), element("ul", "cards", *faces))


def _zone(zone: ZoneView, faces: Mapping[str, Face], links: set[str], offered: Mapping[int, str]) -> Element:
    """An ordered zone begins with its bottom card. One with cards on offer is never folded."""
    cards, runs = zone.cards, list(_runs(zone, offered))
    title = f"{zone.name.label.replace('_', ' ')} ({len(cards)})"
    note = element("span", "quiet", _WHO_SEES[zone.seen_by]) if zone.seen_by in _WHO_SEES else None
    is_on_the_map = all(card.name in links for card in cards)
    is_a_pile = zone.is_ordered and zone.seen_by in ("all", "top") and not is_on_the_map
    most = _MOST_SPENT if any(word in zone.name.label for word in _OF_SPENT_CARDS) else _MOST_FACES
    if offered or (len(runs) <= most and zone.seen_by != "nobody" and not is_on_the_map):
        shown = (card_element(card, count, faces.get(card.name or ""), pick) for card, count, pick in runs)
        kind = "zone hand" if zone.seen_by == "owner" else "zone"
        return element("div", kind, element("h3", "", title, note), element("ul", "cards", *shown))
    names = ", ".join(with_count(value_text(card), count) for card, count, _ in runs)
    folded = element("details", "", element("summary", "", title, note), element("p", "", names))
    top = card_element(cards[-1], 1, faces.get(cards[-1].name or "")) if is_a_pile else None
    return element("div", "zone", folded, top and element("ul", "cards", top, title="The top card"))


def _runs(zone: ZoneView, offered: Mapping[int, str]) -> Iterator[tuple[Card, int, str]]:
    """Like cards lie together, unless several of them are different options. Each has its count and pick."""
    indexes: Sequence[int] = range(len(zone.cards))
    if not zone.is_ordered:
        indexes = sorted(indexes, key=lambda index: zone.cards.index(zone.cards[index]))
    for card, alike in groupby(indexes, zone.cards.__getitem__):
        picks = [offered.get(index, "") for index in alike]
        if sum(map(bool, picks)) > 1:
            yield from ((card, 1, pick) for pick in picks)
        else:
            yield card, len(picks), max(picks)


def _marks(face: Face) -> Iterator[Element]:
    for line in face_marks(face):
        colour = next((colour for text, colour in face.keys if line.endswith(f" {text}")), "")
        yield element("span", colour and "key", line, style=colour and f"--key: {paler(colour)}")


@lru_cache(maxsize=4096)
def card_element(card: Card, count: int, face: Face | None, pick: str = "") -> Element:
    return element(
        "li",
        "card" if card.name else "card back",
        element("b", "", card.name or "?", f" ×{count}" if count > 1 else None),
        element("img", src=face.image, alt=" ") if face and face.image else None,
        *(_marks(face) if face else ()),
        element("i", "", face.text) if face and face.text else None,
        *(element("em", "", mark) for mark in card_marks(card)),
        style=f"--band: {face.colour}; --tint: {paler(face.colour, 0.85)}" if face and face.colour else "",
        data_pick=pick,
    )
