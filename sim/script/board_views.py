"""A script's boards as views: where each place is drawn, and what lies on it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from sim.inputs.looks import colour_named, colour_of_ground
from sim.model.views import BoardView, LinkView, Piece, PlaceName, PlaceView
from sim.script import board_tables
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.text_results import possible_texts
from sim.script.compiler.ir.types import Kind
from sim.script.components import Zone
from sim.script.decks import Deck
from sim.script.faces import POSITIONS, colour_cell, colour_of_row
from sim.script.inventory import Item
from sim.script.scenes import Scene

# For texts that name no colour. They differ in lightness too.
_SPARE_COLOURS = ("#8c6bb1", "#e6ab02", "#1b9e77", "#e7298a", "#66a61e", "#a6761d", "#6baed6", "#999999")
_LAYOUT_ROUNDS = 200
_SPACES_A_ROW = 10


def bare_board(board: Item, deck: Deck, context: Context) -> BoardView:
    """With nothing on it."""
    geometry, sheet = board.geometry, board.component.places
    rows = deck.cards.rows[sheet] if sheet and deck.cards else None
    by_row = board_tables.links_of(board, deck)
    ground = _place_column(board, deck, context, "text")
    grounds = (
        [str(deck.columns[ground][row]) for row in rows] if ground and rows else [""] * len(geometry.names)
    )
    colours = _colours_of(grounds, deck)
    spots = _spots(board, deck, list(by_row.values()))
    places = tuple(
        PlaceView(
            name, *spot, own, (colour_of_row(deck, rows[place]) if rows else "") or colours.get(own, "")
        )
        for place, (name, spot, own) in enumerate(zip(geometry.names, spots, grounds, strict=True))
    )
    number = _place_column(board, deck, context, "whole") or ""
    if number and rows:
        places = tuple(
            replace(own, number=str(deck.columns[number][row])) for own, row in zip(places, rows, strict=True)
        )
    on_links = [deck.columns[own] for own in board_tables.numbers_on_links(board, context)]
    links = tuple(
        LinkView(
            deck.labels[row],
            *ends,
            next((str(cells[row]) for cells in on_links if cells[row]), ""),
            colour_of_row(deck, row),
            colour_cell(deck, row),
        )
        for row, ends in by_row.items()
    )
    return BoardView(board.name, geometry.form, places, links, geometry.extent is not None, number)


class BoardViews:
    """Lays what a scene has on its boards."""

    def __init__(self, deck: Deck, context: Context) -> None:
        self._context, inventory = context, context.declared.inventory
        self._bare = {board: bare_board(board, deck, context) for board in inventory.boards}
        self._link_rows = {board: list(board_tables.links_of(board, deck)) for board in inventory.boards}
        kinds = [counters.type_of(context, item) for item in inventory.counters if item.board]
        texts = [text for kind in kinds if kind.kind == Kind.TEXT for text in possible_texts(context, kind)]
        self.colours = _colours_of(texts, deck)

    def of(self, scene: Scene, owner: int | None) -> Iterator[BoardView]:
        for board, bare in self._bare.items():
            if board.component.per_player == (owner is not None):
                pieces: list[list[Piece]] = [[] for _ in bare.places]
                for place, piece in (*self._lying(scene, board, owner), *self._standing(scene, board, owner)):
                    pieces[place].append(piece)
                places = (
                    replace(own, pieces=tuple(on)) if on else own
                    for own, on in zip(bare.places, pieces, strict=True)
                )
                links = map(
                    lambda link, row: _with_owner(scene, link, row), bare.links, self._link_rows[board]
                )
                yield replace(bare, places=tuple(places), links=tuple(links))

    def places(self, scene: Scene, seat: int, names: Sequence[PlaceName]) -> tuple[PlaceView, ...]:
        """A few of one board, which is the seat's own if each player has one."""
        board = next(own for own in self._bare if own.name == names[0].board)
        lying = list(self._lying(scene, board, seat if board.component.per_player else None))
        return tuple(
            replace(self._bare[board].places[place], pieces=tuple(own for at, own in lying if at == place))
            for place in (board.geometry.names.index(name.name) for name in names)
        )

    def _lying(self, scene: Scene, board: Item, owner: int | None) -> Iterator[tuple[int, Piece]]:
        for item in self._context.declared.inventory.lying_on(board):
            for seat in _seats(scene, item, owner):
                offsets = item.places_of(seat)
                # All that lies on a player's own board is theirs, which need not be said.
                whose = seat if owner is None else None
                if isinstance(item.component, Zone):
                    for place, offset in enumerate(offsets):
                        yield from (
                            (place, Piece(item.name, own, whose))
                            for own in scene.cards_seen_in(item.first + offset)
                        )
                elif scene.sees_counter(item, offsets[0]):
                    for place, value in enumerate(scene.values(item, offsets)):
                        if value != item.component.start:
                            colour = self.colours.get(value, "") if isinstance(value, str) else ""
                            yield place, Piece(item.name, value, whose, colour)

    def _standing(self, scene: Scene, board: Item, owner: int | None) -> Iterator[tuple[int, Piece]]:
        """Pawns and cards, whose counters say where they are."""
        numbers = {PlaceName(board.name, name): place for place, name in enumerate(board.geometry.names)}
        for item in counters.pawns_on(self._context, board):
            if item.component.per_card:
                for card in range(scene.rules.script.card_count):
                    holder, seen = scene.zone(scene.position.zone[card]).owner, scene.card(card)
                    place = dict(seen.counters).get(item.name)
                    if isinstance(place, PlaceName) and owner in (None, holder):
                        others = tuple(own for own in seen.counters if own[0] != item.name)
                        yield numbers[place], Piece(item.name, replace(seen, counters=others), holder)
                continue
            for seat in _seats(scene, item, owner):
                for label, place in zip(
                    item.labels(), scene.values(item, item.places_of(seat)), strict=False
                ):
                    if isinstance(place, PlaceName):
                        yield numbers[place], Piece(label, True, seat)


def _seats(scene: Scene, item: Item, owner: int | None) -> list[int | None]:
    if not item.component.per_player:
        return [None]
    return list(range(scene.rules.players)) if owner is None else [owner]


def _with_owner(scene: Scene, link: LinkView, row: int) -> LinkView:
    """A link is the seat's who has its card, as far as the viewer knows."""
    cards = range(scene.rules.script.first_card[row], scene.rules.script.first_card[row + 1])
    owners = (scene.zone(scene.position.zone[card]).owner for card in cards if scene.knows(card))
    return replace(link, owner=next((own for own in owners if own is not None), None))


def _place_column(board: Item, deck: Deck, context: Context, kind: str) -> str | None:
    """The first of this kind that the rules read of a place, such as its terrain or its value."""
    sheet = board.component.places
    columns = deck.cards.lists[sheet].columns if sheet and deck.cards else ()
    read = (own for own in columns if own not in ("name", "x", "y") and own in context.analysis.columns)
    return next((own for own in read if deck.kinds[own] == kind), None)


def _colours_of(texts: list[str], deck: Deck) -> dict[str, str]:
    """That of the row which a text names, or the colour that it names itself, or else a spare one."""
    spare = cycle(_SPARE_COLOURS)

    def colour_of(text: str) -> str:
        of_row = colour_of_row(deck, deck.names.index(text)) if text in deck.names else ""
        return of_row or colour_named(text) or colour_of_ground(text) or next(spare)

    return {text: colour_of(text) for text in dict.fromkeys(texts) if text}


def _spots(board: Item, deck: Deck, links: list[tuple[int, int]]) -> list[tuple[float, float]]:
    """Where each place is drawn. On a grid, neighbours are 1 apart."""
    geometry, sheet = board.geometry, board.component.places
    if geometry.form == "track":
        # It winds to and fro, so that it fits a phone.
        rows = (divmod(x, _SPACES_A_ROW) for x, _ in geometry.coordinates)
        return [(_SPACES_A_ROW - 1 - along if row % 2 else along, 1.25 * row) for row, along in rows]
    if geometry.form != "map":
        slant, height = (0.5, math.sqrt(3) / 2) if geometry.form == "hexes" else (0, 1)
        return [(x + slant * y, height * y) for x, y in geometry.coordinates]
    columns = deck.cards.lists[sheet].columns if sheet and deck.cards else {}
    for across, down, sign in POSITIONS:
        if all(own in columns and columns[own].kind in ("whole", "real") for own in (across, down)):
            spots = [(x, sign * y) for x, y in zip(columns[across].values, columns[down].values, strict=True)]
            if len(set(spots)) == len(spots):
                return spots
    return _laid_out(board_tables.distances(len(geometry.names), links).astype(float))


def _laid_out(steps: np.ndarray) -> list[tuple[float, float]]:
    """Places without positions lie about as far apart as they are in steps, by stress majorisation."""
    count, steps = len(steps), np.where(steps < 0, steps.max() + 1, steps)
    centring = np.eye(count) - 1 / count
    sizes, axes = np.linalg.eigh(-centring @ steps**2 @ centring / 2)
    # The small circle parts places that have the same neighbours.
    turns = 2 * np.pi * np.arange(count) / count
    spots = 0.1 * np.column_stack([np.cos(turns), np.sin(turns)])
    spots[:, : min(count, 2)] += (axes * np.sqrt(sizes.clip(0)))[:, ::-1][:, :2]
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    for _ in range(_LAYOUT_ROUNDS * (count > 1)):
        gaps = spots[:, None] - spots
        wanted = spots + steps[..., None] * gaps / np.linalg.norm(gaps, axis=2, keepdims=True).clip(1e-9)
        spots = (spots + (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1, keepdims=True)) / 2
    return [(round(x, 3), round(y, 3)) for x, y in spots.tolist()]
