"""The places of a board: their names, where they lie, and which are next to which."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from sim.errors import InputError, unknown
from sim.inputs.card_lists import CardList
from sim.inputs.card_sheets import Sheets
from sim.inputs.card_spellings import slips, twins
from sim.inputs.spelling import matching
from sim.script.components import Board

MAX_BOARD_PLACES = 1_023
SIDES = ("top", "bottom", "left", "right")
Step = tuple[int, int]
# Clockwise from the right. On hexes, each row lies half a place further right than the one above it.
STRAIGHT = ((1, 0), (0, 1), (-1, 0), (0, -1))
WITH_DIAGONALS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
OF_HEXES = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
ALONG_A_TRACK = ((1, 0), (-1, 0))


@dataclass(frozen=True)
class Geometry:
    """A place's number is its index in `names`. A map has only names, since its links are cards."""

    form: Literal["squares", "hexes", "track", "map"]
    names: tuple[str, ...]
    coordinates: tuple[Step, ...] = ()
    width: int = 0
    height: int = 0
    directions: tuple[Step, ...] = ()
    # For a board that grows: the most columns and rows that what is laid may span.
    extent: Step | None = None
    loops: bool = False

    @property
    def words(self) -> int:
        """Of a set of its places."""
        return -(-len(self.names) // 64)

    @property
    def bits_a_place(self) -> int:
        """In a placement, which holds each of its places plus one."""
        return len(self.names).bit_length()

    @cached_property
    def numbers(self) -> dict[Step, int]:
        return {spot: place for place, spot in enumerate(self.coordinates)}

    @property
    def centre(self) -> int | None:
        return self.numbers.get((self.width // 2, self.height // 2))

    def links(self) -> list[tuple[int, int]]:
        """Each pair of neighbours, both ways round."""
        beside = (
            (place, self.numbers.get(((x + dx) % self.width if self.loops else x + dx, y + dy)))
            for place, (x, y) in enumerate(self.coordinates)
            for dx, dy in self.directions
        )
        return [(place, other) for place, other in beside if other is not None and other != place]

    def side(self, name: str) -> list[int]:
        axis, end = {"top": (1, min), "bottom": (1, max), "left": (0, min), "right": (0, max)}[name]
        edge = end((spot[axis] for spot in self.coordinates), default=0)
        return [place for place, spot in enumerate(self.coordinates) if spot[axis] == edge]


def geometry_of(name: str, board: Board, values: Mapping[str, Any], sheets: Sheets | None) -> Geometry:
    """For a variant with these rule values and these sheets."""
    places, links = (_sheet(name, own, sheets) for own in (board.places, board.links))
    sizes = [_size(name, own, values) for own in board.sizes]
    if links:
        geometry = Geometry("map", places.names if places else _ends_of_links(name, board, links))
    elif board.track:
        spots = tuple((x, 0) for x in range(sizes[0]))
        names = tuple(f"space {x + 1}" for x in range(sizes[0]))
        geometry = Geometry("track", names, spots, sizes[0], 1, ALONG_A_TRACK, loops=board.loops)
    else:
        geometry = _grid(name, board, sizes)
    if places and not links:
        geometry = _as_on_sheet(geometry, places)
    _require_room(name, len(geometry.names))
    if places and len(set(geometry.names)) < len(geometry.names):
        row = next(row for row, own in enumerate(geometry.names) if own in geometry.names[:row])
        raise InputError(f"{places.place(row, 'name')}: {geometry.names[row]} is listed twice. Remove one.")
    return geometry


def end_columns(name: str, board: Board, links: CardList) -> list[str]:
    """The columns of the links' two ends, as a script spells them."""
    spellings = links.titles | {own: own for own in links.columns}
    for title in (own for own in board.ends if not matching(own, spellings)):
        error = unknown("column", title, links.titles, f"in {links.file}")
        raise InputError(f'{error} Name the two ends of the links of {name}, as in ends=("from", "to").')
    return [spellings[matching(title, spellings)[0]] for title in board.ends]


def _sheet(board: str, name: str | None, sheets: Sheets | None) -> CardList | None:
    if name is None:
        return None
    if not (sheets and sheets.are_named):
        raise InputError(
            f'{board} needs the sheet {name}. Name it in Script(…), as in cards={{"{name}": "…"}}.'
        )
    if name not in sheets.lists:
        raise unknown("sheet", name, sheets.lists, f"for {board}")
    return sheets.lists[name]


def _size(board: str, size: int | str, values: Mapping[str, Any]) -> int:
    if isinstance(size, str) and size not in values:
        raise unknown("rule", size, values, f"for the size of {board}")
    number = values[size] if isinstance(size, str) else size
    if type(number) is not int or number < 1:
        raise InputError(f"The size of {board} must be a whole number from 1, and {size} is {number!r:.40}.")
    _require_room(board, number)
    return number


def _require_room(board: str, places: int) -> None:
    if places > MAX_BOARD_PLACES:
        raise InputError(f"{board} needs {places:,} places; the limit is {MAX_BOARD_PLACES:,}.")


def _grid(name: str, board: Board, sizes: list[int]) -> Geometry:
    """One that grows has room to do so in every direction from its centre."""
    is_a_hexagon = len(sizes) == 1
    extent = (sizes[0], sizes[-1])
    width, height = (2 * size - 1 for size in extent) if board.grows or is_a_hexagon else extent
    _require_room(name, width * height * (3 if is_a_hexagon else 4) // 4)
    spots = tuple(
        (x, y)
        for y in range(height)
        for x in range(width)
        if not is_a_hexagon or abs(x + y - (width - 1)) < sizes[0]
    )
    directions = OF_HEXES if board.hexes else WITH_DIAGONALS if board.diagonals else STRAIGHT
    form: Any = "hexes" if board.hexes else "squares"
    names = tuple(map(_name_of, spots))
    return Geometry(form, names, spots, width, height, directions, extent if board.grows else None)


def _name_of(spot: Step) -> str:
    """As a spreadsheet names its cells: a1, and after the letter z comes aa."""
    letters, column = "", spot[0] + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("a") + letter) + letters
    return f"{letters}{spot[1] + 1}"


def _as_on_sheet(grid: Geometry, sheet: CardList) -> Geometry:
    """A track's rows are its spaces in order. A grid's say where they lie, and it has no other places."""
    if grid.form == "track":
        if len(sheet.names) != len(grid.names):
            raise InputError(f"{sheet.file} has {len(sheet.names)} rows, for a track of {len(grid.names)}.")
        return replace(grid, names=sheet.names) if _gives_names(sheet) else grid
    for axis in ("x", "y"):
        if axis not in sheet.columns or sheet.columns[axis].kind != "whole":
            raise InputError(f"{sheet.file} needs a column {axis} of whole numbers, which count from 0.")
    spots = tuple(zip(sheet.columns["x"].values, sheet.columns["y"].values, strict=True))
    for row, spot in enumerate(spots):
        if spot not in grid.numbers or spot in spots[:row]:
            fault = "is listed twice" if spot in grid.numbers else "is not on the board, which counts from 0"
            raise InputError(f"{sheet.place(row, 'x')}: the place {spot} {fault}.")
    names = sheet.names if _gives_names(sheet) else tuple(map(_name_of, spots))
    return replace(grid, names=names, coordinates=spots)


def _gives_names(sheet: CardList) -> bool:
    return sheet.table.name_place is not None and len(set(sheet.names)) == len(sheet.names)


def _ends_of_links(name: str, board: Board, links: CardList) -> tuple[str, ...]:
    """A spelling that looks like a slip is no place, so that its cell is refused."""
    columns = [links.columns[column].values for column in end_columns(name, board, links)]
    ends = tuple(str(cell) for pair in zip(*columns, strict=True) for cell in pair if cell != "")
    misspelt = slips(ends).keys() | twins(ends).keys()
    return tuple(dict.fromkeys(end for end in ends if end not in misspelt))
