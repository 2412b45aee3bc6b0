"""A script's lists. Each is an array whose first item is the count of the others."""

from typing import Any

from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.kernel.memory import SHORT_LIST, copy_short_list
from sim.kernel.streams import Rng, below
from sim.script.runtime.basics import MOST_ITEMS, NONE, Fault

Items = Any

# A list holds a tuple of up to three whole numbers as one, with this many bits for each.
PAIR_BITS = 20
_PAIR_LIMIT = 1 << (PAIR_BITS - 1)


@inline
def append(items: Items, item: int) -> None:
    count = items[0] + 1
    if count > MOST_ITEMS:
        fail(Fault.LIST_FULL, 0, MOST_ITEMS)
    items[count] = item
    items[0] = count


@inline
def append_unless(items: Items, item: int, is_left_out: bool) -> None:
    count = items[0] + 1
    items[count] = item
    items[0] = count = count - int(is_left_out)
    if count > MOST_ITEMS:
        fail(Fault.LIST_FULL, 0, MOST_ITEMS)


@inline
def copy(target: Items, source: Items) -> None:
    """Most lists are short, and a copy of a fixed length is quicker than a loop that must find its end."""
    copy_short_list(target, source)
    for index in range(SHORT_LIST, source[0] + 1):
        target[index] = source[index]


def extend(target: Items, source: Items) -> None:
    for index in range(source[0]):
        append(target, source[index + 1])


@inline
def slot_of(items: Items, index: int) -> int:
    """Where in the array an item lies. As in Python, an index may count back from the end."""
    if not -items[0] <= index < items[0]:
        fail(Fault.INDEX, items[0], index)
    return index + 1 + (items[0] if index < 0 else 0)


def pop(items: Items, index: int) -> int:
    slot = slot_of(items, index)
    item = items[slot]
    for later in range(slot, items[0]):
        items[later] = items[later + 1]
    items[0] -= 1
    return item


def insert(items: Items, index: int, item: int) -> None:
    slot = _clipped(items, index) + 1
    append(items, item)
    for later in range(items[0], slot, -1):
        items[later] = items[later - 1]
    items[slot] = item


def find(items: Items, item: int) -> int:
    """Its first index, or NONE."""
    for index in range(items[0]):
        if items[index + 1] == item:
            return index
    return NONE


def cut(target: Items, source: Items, start: int, stop: int) -> None:
    """source[start:stop]"""
    target[0] = 0
    for index in range(_clipped(source, start), _clipped(source, stop)):
        append(target, source[index + 1])


def reverse(items: Items) -> None:
    for slot in range(1, items[0] // 2 + 1):
        other = items[0] + 1 - slot
        items[slot], items[other] = items[other], items[slot]


def random_item(items: Items, rng: Rng) -> int:
    if items[0] == 0:
        fail(Fault.NOTHING_TO_PICK, 0, 0)
    return items[1 + below(rng, items[0])]


@inline
def packed(number: int) -> int:
    if not -_PAIR_LIMIT <= number < _PAIR_LIMIT:
        fail(Fault.BAD_PAIR, _PAIR_LIMIT, number)
    return number + _PAIR_LIMIT


@inline
def unpacked(item: int, place: int) -> int:
    return ((item >> (PAIR_BITS * place)) & (2 * _PAIR_LIMIT - 1)) - _PAIR_LIMIT


@inline
def _clipped(items: Items, index: int) -> int:
    return max(index + items[0], 0) if index < 0 else min(index, items[0])


def fill(items: Items, numbers: Any, count: int) -> None:
    """From an ordinary array."""
    items[0] = count
    for index in range(count):
        items[index + 1] = numbers[index]
