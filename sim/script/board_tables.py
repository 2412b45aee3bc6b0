"""The tables of a variant's boards, as `runtime/places.py` and `runtime/paths.py` read them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.model.texts import code_of
from sim.script.compiler.ir.context import Context
from sim.script.decks import Deck
from sim.script.geometry import SIDES, Geometry, end_columns
from sim.script.inventory import Inventory, Item
from sim.script.runtime.places import MOST_SHIFTS, NO_PLACE


def fields(inventory: Inventory, rows: int) -> dict[str, Any]:
    """Each has a row for each board."""
    geometries = [item.geometry for item in inventory.boards]
    if not geometries:
        return {}
    places, words = max(len(own.names) for own in geometries), inventory.place_words
    shapes = {
        **dict.fromkeys(("place_count", "width", "height", "shift_count"), ()),
        **dict.fromkeys(("place_names", "x", "y"), (places,)),
        **dict.fromkeys(("shifts", "shiftable"), (MOST_SHIFTS,)),
        "place_at": (max(max(own.width * own.height, 1) for own in geometries),),
        "all_places": (words,),
        "sides": (len(SIDES), words),
        "neighbours": (places, words),
        "link_ends": (rows, 2),
    }
    tables = {name: (np.int64, (len(geometries), *shape)) for name, shape in shapes.items()}
    return tables | {"distances": (np.int16, (len(geometries), places, places))}


def links_of(board: Item, deck: Deck) -> dict[int, tuple[int, int]]:
    """By row, the places that a map's link joins. One without copies is taken out of the game."""
    if board.component.links is None or deck.cards is None:
        return {}
    sheet, numbers = board.component.links, {name: n for n, name in enumerate(board.geometry.names)}
    columns, links = end_columns(board.name, board.component, deck.cards.lists[sheet]), {}
    for row in (row for row in deck.cards.rows[sheet] if deck.copies[row]):
        for column in (own for own in columns if str(deck.columns[own][row]) not in numbers):
            raise InputError(
                f"{deck.cards.place(row, column)}: {str(deck.columns[column][row])!r:.80} is no place of "
                f"{board.name}. A link needs a place at each end."
            )
        first, second = (numbers[str(deck.columns[column][row])] for column in columns)
        links[row] = first, second
    return links


def numbers_on_links(board: Item, context: Context) -> list[str]:
    """The columns of whole numbers that the rules read of a map's links, with a length or a cost first."""
    cards = context.declared.cards
    if board.component.links is None or cards is None:
        return []
    links = cards.lists[board.component.links]
    read = context.analysis.columns - {"name", *end_columns(board.name, board.component, links)}
    numbers = (own for own in links.columns if own in read and cards.columns[own].kind == "whole")
    return sorted(numbers, key=lambda own: own not in ("length", "cost"))


def fill(facts: np.ndarray, inventory: Inventory, deck: Deck) -> None:
    for board in inventory.boards:
        geometry, number, count = board.geometry, board.first, len(board.geometry.names)
        _require_every_place(board, deck)
        by_row = links_of(board, deck)
        links = [*geometry.links(), *by_row.values(), *(ends[::-1] for ends in by_row.values())]
        facts["place_count"][number], facts["width"][number] = count, geometry.width
        facts["height"][number] = geometry.height
        facts["place_names"][number, :count] = list(map(code_of, geometry.names))
        facts["place_at"][number] = facts["link_ends"][number] = NO_PLACE
        for place, (x, y) in enumerate(geometry.coordinates):
            facts["x"][number, place], facts["y"][number, place] = x, y
            facts["place_at"][number, y * geometry.width + x] = place
        for row, ends in by_row.items():
            facts["link_ends"][number, row] = ends
        for place, other in (link for link in links if link[0] != link[1]):
            _add(facts["neighbours"][number, place], [other])
        _add(facts["all_places"][number], range(count))
        for side, name in enumerate(SIDES):
            _add(facts["sides"][number, side], geometry.side(name))
        facts["distances"][number, :count, :count] = distances(count, links)
        _fill_shifts(facts, number, geometry)


def distances(count: int, links: Sequence[tuple[int, int]]) -> np.ndarray:
    """In steps, by both places. It is NO_PLACE where there is no way."""
    # SciPy is slow to load, and most games have no board.
    from scipy.sparse.csgraph import shortest_path

    joined = np.zeros((count, count))
    for link in links:
        joined[link] = 1
    steps = shortest_path(joined, method="D", directed=False, unweighted=True)
    return np.where(np.isfinite(steps), steps, NO_PLACE).astype(np.int16)


def _require_every_place(board: Item, deck: Deck) -> None:
    sheet = board.component.places
    if sheet and deck.cards and len(deck.cards.rows[sheet]) != len(board.geometry.names):
        raise InputError(
            f"A place of {board.name} is left out for a placeholder in {deck.cards.files[sheet]}. "
            f"Say what the "
            "cell stands for, or remove its row."
        )


def _add(words: np.ndarray, places: Iterable[int]) -> None:
    for place in places:
        words.view(np.uint64)[place // 64] |= np.uint64(1 << place % 64)


def _fill_shifts(facts: np.ndarray, board: int, geometry: Geometry) -> None:
    """On a small grid, all steps in one direction may be the same shift of a set's bits."""
    by_shift: dict[int, list[int]] = {}
    for place, other in (link for link in geometry.links() if link[0] < link[1]):
        by_shift.setdefault(other - place, []).append(place)
    if len(geometry.names) < 64 and len(by_shift) <= MOST_SHIFTS:
        facts["shift_count"][board] = len(by_shift)
        for index, (shift, places) in enumerate(by_shift.items()):
            facts["shifts"][board, index] = shift
            facts["shiftable"][board, index] = sum(1 << place for place in set(places))
