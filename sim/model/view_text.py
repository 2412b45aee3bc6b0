"""A view's position as text. It is here and not in `report`, since `print` in a script shows it too."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby

from sim.model.views import (
    Area,
    BoardView,
    Card,
    CounterView,
    Decision,
    LinkView,
    Piece,
    PlaceName,
    PlaceView,
    Seat,
    Value,
    View,
    ZoneName,
    ZoneView,
)

UNSEEN = "?"
A_CARD = "a card"
_SEAT_SIGNS = "XOABCDEFGHIJKLMN"


def position_text(view: View, own_seat: int | None = None) -> str:
    lines = [view.words] if view.words else []
    boards = [board for area in view.areas for board in area.boards]
    drawn = {own.name for board in boards for own in board.places} | {
        own.name for board in boards for own in board.links
    }
    for area in view.areas:
        counters, grids = counter_lines(area)
        grids += [f"{dice.name}: {faces_text(dice.faces)}" for dice in area.dice if dice.faces]
        grids += [line for board in area.boards for line in board_lines(board)]
        zones = [
            f"{zone.name.label} ({len(zone.cards)}): {_listed(zone)}"
            for zone in area.zones
            if zone.cards and not _is_told_by_a_board(zone, drawn)
        ]
        if area.owner is None:
            lines += [*filter(None, [counters]), *grids, *zones]
        else:
            you = " (you)" if area.owner == own_seat else ""
            lines.append(f"{area_title(area)}{you}: {counters}")
            lines += [f"  {line}" for line in (*grids, *zones)]
    return "\n".join(lines)


def _is_told_by_a_board(zone: ZoneView, drawn: set[str]) -> bool:
    """As the links are that nobody has yet. Beside a board, the box mostly holds places and tables."""
    is_spare = zone.name.owner is None and zone.seen_by == "all"
    return (
        is_spare
        and bool(drawn)
        and (zone.name.label == "box" or all(card.name in drawn for card in zone.cards))
    )


def area_title(area: Area) -> str:
    if area.owner is None:
        return "Shared"
    return ", ".join(filter(None, [f"Seat {area.owner + 1}", area.team, area.role, "out" * area.is_out]))


def possessive(owner: int | None, shared: str = "") -> str:
    """What goes before a thing that a seat owns, with its space; or before one that is `shared`."""
    return shared if owner is None else f"seat {owner + 1}’s "


def value_text(value: Value) -> str:
    # A replay asks for hundreds of plain cards in each of its steps.
    if type(value) is Card and value.name is not None and not (value.counters or value.told):
        return value.name
    match value:
        case Card(name):
            name, marks = UNSEEN if name is None else name, ", ".join(card_marks(value))
            return f"{name} ({marks})" if marks else name
        case PlaceName(_, name):
            return name
        case Seat(seat):
            return f"seat {seat + 1}"
        case ZoneName(label, owner):
            return possessive(owner) + label
        case None | "":
            return "–"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:g}"
        case tuple():
            return f"({', '.join(map(value_text, value))})"
    return str(value)


def option_text(value: Value) -> str:
    if value is None:
        return "nothing"
    is_unseen = isinstance(value, Card) and value.name is None
    return value_text(value).replace(UNSEEN, A_CARD, is_unseen)


def option_names(decision: Decision) -> dict[int, str]:
    """By action, in the menu's order. A card has its zone and place where its name is not enough."""
    names = [option_text(option.value) for option in decision.options]
    uses = Counter(names)
    return {
        option.action: f"{name} ({value_text(option.zone)}, card {option.index + 1})"
        if option.index is not None
        and (uses[name] > 1 or (isinstance(option.value, Card) and not option.value.name))
        else name
        for name, option in zip(names, decision.options, strict=True)
    }


def card_marks(card: Card) -> list[str]:
    """Its counters, and what has been told of it."""
    told = [card.told if card.name is None else f"told {card.told}"] if card.told else []
    return [*(name if own is True else f"{name} {value_text(own)}" for name, own in card.counters), *told]


def faces_text(faces: Iterable[int | str | None]) -> str:
    return ", ".join(UNSEEN if face is None else str(face) for face in faces)


def places_in_sight(board: BoardView, offered: Collection[str] = ()) -> list[PlaceView]:
    """Of a board that grows, only the rows and columns in which something lies or is on offer."""
    filled = [place for place in board.places if place.pieces or place.name in offered]
    if not board.grows:
        return list(board.places)
    xs, ys = [place.x for place in filled], [place.y for place in filled]
    return [
        own for own in board.places if filled and min(xs) <= own.x <= max(xs) and min(ys) <= own.y <= max(ys)
    ]


def piece_text(piece: Piece) -> str:
    whose = possessive(piece.owner)
    if piece.value is True:
        return whose + piece.name
    if isinstance(piece.value, Seat):
        return f"{value_text(piece.value)}’s {piece.name}"
    what = "" if isinstance(piece.value, Card | str) else f"{piece.name} "
    return f"{whose}{what}{value_text(piece.value)}"


def board_lines(board: BoardView) -> list[str]:
    """A grid is drawn in letters, with a key. A map lists each place's links, and a track what lies on it."""
    if board.form in ("squares", "hexes"):
        return _grid_of_places(board)
    lines = []
    for number, place in enumerate(board.places):
        links = (_link_text(board, own, number) for own in board.links if number in (own.first, own.second))
        parts = ", ".join(map(piece_text, place.pieces)), ", ".join(links)
        if any(parts):
            about = ", ".join(
                filter(None, [place.ground, place.number and f"{board.place_number} {place.number}"])
            )
            name = f"{place.name} ({about})" if about else place.name
            lines.append(f"  {name}: {parts[0]}{'; ' * all(parts)}{'to ' * bool(parts[1])}{parts[1]}")
    return [f"{board.name}:", *lines] if lines else []


def _link_text(board: BoardView, link: LinkView, start: int) -> str:
    marks = [link.number, link.colour_name] if link.owner is None else [f"seat {link.owner + 1}’s"]
    goal = board.places[link.first + link.second - start].name
    return f"{goal} ({' '.join(filter(None, marks))})" if any(marks) else goal


def _grid_of_places(board: BoardView) -> list[str]:
    places, key = places_in_sight(board), defaultdict[str, dict[str, None]](dict)

    def sign(piece: Piece) -> str:
        seat = piece.value.seat if isinstance(piece.value, Seat) else piece.owner
        whose = "" if seat is None else _SEAT_SIGNS[seat]
        if type(piece.value) in (int, float):
            key[f"{whose}1, {whose}2…"][piece_text(piece).rpartition(" ")[0]] = None
            return f"{whose}{piece.value:g}"
        is_named = isinstance(piece.value, Card | str)
        own = whose + (
            value_text(piece.value)[:2]
            if is_named
            else ""
            if isinstance(piece.value, Seat)
            else piece.name[0] + "".join(filter(str.isdigit, piece.name))
        )
        key[own][piece_text(piece).partition(" (")[0]] = None
        return own

    def cell(place: PlaceView) -> str:
        ground = sign(Piece("", place.ground)) if place.ground else ""
        printed = ground + place.number * (place.number != "0")
        return "·".join(filter(None, [printed, *map(sign, place.pieces)])) or "."

    cells = {place: cell(place) for place in places}
    if not cells:
        return []
    width = max(map(len, cells.values())) + 1
    width += width % 2 * (board.form == "hexes")
    left, lines = min(place.x for place in places), []
    for _, in_row in groupby(sorted(places, key=lambda own: (own.y, own.x)), lambda own: own.y):
        row, line = list(in_row), ""
        for place in row:
            line = line.ljust(round((place.x - left) * width)) + cells[place]
        lines.append((line, f"{row[0].name} to {row[-1].name}" if row[1:] else row[0].name))
    longest = max(len(line) for line, _ in lines)
    meanings = "; ".join(f"{own} {' or '.join(meaning)}" for own, meaning in sorted(key.items()))
    if board.place_number:
        meanings = "; ".join(filter(None, [meanings, f"a place’s number is its {board.place_number}"]))
    return [f"{board.name}: {meanings}".rstrip(), *(f"  {line:{longest}}   {names}" for line, names in lines)]


def counted_names(names: Iterable[str], is_ordered: bool) -> list[tuple[str, int]]:
    """In an ordered zone, only neighbours are counted together."""
    if is_ordered:
        return [(name, len(list(run))) for name, run in groupby(names)]
    return list(Counter(names).items())


def with_count(name: str, count: int) -> str:
    return f"{name} ×{count}" if count > 1 else name


def tally(names: Iterable[str], is_ordered: bool = False) -> str:
    """Such as "Copper ×3, Estate"."""
    return ", ".join(with_count(name, count) for name, count in counted_names(names, is_ordered))


def counter_lines(area: Area) -> tuple[str, list[str]]:
    """The single counters as one line, and the lines of the grids."""
    singles, grids = [], []
    for counter in area.counters:
        cells = _cells(counter)
        match counter.axes:
            case ():
                singles.append(f"{counter.name} {cells[0]}")
            case (tuple(keys),):
                named = ", ".join(f"{key} {cell}" for key, cell in zip(keys, cells, strict=True))
                grids.append(f"{counter.name}: {named}")
            case _:
                grids += _grid(counter.name, cells, _size(counter.axes[-1]))
    return ", ".join(singles), grids


def _listed(zone: ZoneView) -> str:
    names = list(map(value_text, zone.cards))
    return "unseen" if set(names) == {UNSEEN} else tally(names, zone.is_ordered)


def _cells(counter: CounterView) -> list[str]:
    if counter.values is None:
        return [UNSEEN] * math.prod(map(_size, counter.axes))
    return list(map(value_text, counter.values))


def _size(axis: int | tuple[str, ...]) -> int:
    return axis if isinstance(axis, int) else len(axis)


def _grid(name: str, cells: list[str], row_length: int) -> list[str]:
    width = max(map(len, cells))
    rows = [
        " ".join(cell.rjust(width) for cell in cells[start : start + row_length])
        for start in range(0, len(cells), row_length)
    ]
    return [f"{name}: {rows[0]}"] if len(rows) == 1 else [f"{name}:", *(f"  {row}" for row in rows)]
