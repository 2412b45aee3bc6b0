"""Piles for games that are written by hand. A pile is an array and a count, and its top is its last item."""

from typing import Any

from sim.errors import PlayError


def sort_items(items: Any, count: int) -> None:
    """Sort the first `count` items of an array, from the lowest."""
    for place in range(1, count):
        item = items[place]
        while place > 0 and items[place - 1] > item:
            items[place] = items[place - 1]
            place -= 1
        items[place] = item


def add_to_pile(pile: Any, count: int, item: int) -> int:
    """Put an item on top, and return the new count."""
    if count >= len(pile):
        raise PlayError("The pile is full. Make its array larger.")
    pile[count] = item
    if pile[count] != item:
        raise PlayError("The item does not fit the pile's type. Declare a wider one, such as np.int32.")
    return count + 1


def take_from_pile(pile: Any, count: int, index: int) -> tuple[int, int]:
    """Return the item at an index, where -1 is the top, and the new count. The others keep their order."""
    if not -count <= index < count:
        raise PlayError("The pile has no item at this index. Is it empty?")
    index = index + count if index < 0 else index
    item = pile[index]
    for place in range(index, count - 1):
        pile[place] = pile[place + 1]
    # A stale item would show a search what has been taken.
    pile[count - 1] = 0
    return item, count - 1


def remove_from_pile(pile: Any, count: int, item: int) -> int:
    """Take out the highest copy of an item, and return the new count."""
    for index in range(count - 1, -1, -1):
        if pile[index] == item:
            return take_from_pile(pile, count, index)[1]
    raise PlayError("The item is not in the pile.")
