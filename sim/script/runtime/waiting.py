"""Tells a learned player what a script holds while it waits. `script/inputs/variables.py` makes the table.

The table lists each point's variables in the order in which `stacks.py` has pushed them. Whatever a script
holds is public, but for which cards they are.
"""

from enum import IntEnum
from typing import Any

from sim.kernel.bits import wrapping_product, wrapping_sum
from sim.kernel.hooks import inline
from sim.kernel.inputs import Seen, note_step, note_value
from sim.kernel.memory import working_list
from sim.kernel.streams import scramble
from sim.script.runtime import lists
from sim.script.runtime.basics import NO_CARD, NONE, Facts, Position
from sim.script.runtime.heap import (
    Heap,
    begin,
    cards_in,
    handles_in,
    new_list,
    open_frame,
    shape_of,
    width_in,
)
from sim.script.runtime.seeing import LARGEST_PLAIN, from_viewer, knows
from sim.script.runtime.stacks import NO_ORDINAL, PACKED_HEADER


class Held(IntEnum):
    """Where a variable waits."""

    NUMBER = 0
    CARD = 1
    REAL = 2
    FLAT_LIST = 3
    HANDLE = 4


class Sort(IntEnum):
    """What a variable or each of its items is. For a dict, PLAYER says that its keys are players."""

    UNTOLD = 0
    NUMBER = 1
    TEXT = 2
    PLAYER = 3
    ROW = 4
    CARD = 5
    TUPLE = 6
    PLACE = 7


# An entry's places are a length, a count for each *class* of item, and then those for items by their index.
HELD, SORT, PLACE, CLASSES, FIRST_CODE, LIST_NUMBER = range(6)
_ENTRY_WORDS = 6
NUMBER_CLASSES, FEW_CLASSES, MOST_POSITIONS = 31, 9, 64
# Nested lists, dicts and records have no fixed form, so what they hold is spread over these by a hash.
BUCKETS = 1_024
# A short list is also told as a whole, in any order, by one of so many places that come before its others.
HANDS, _MOST_IN_A_HAND = 2_048, 6
_MOST_LISTS = 1_024
_NUMBERS = shape_of(1, 0, 0)
_UNTOLD = -1
_ODD_FACTOR = 0x2545F4914F6CDD1D


def see_variables(
    position: Position,
    facts: Facts,
    viewer: int,
    seen: Seen,
    starts: Any,
    table: Any,
    codes: Any,
    buckets: int,
) -> None:
    number, held, real, reference = 0, 0, 0, 0
    paths = working_list(_MOST_LISTS)
    for ordinal in range(min(position.list_count, _MOST_LISTS)):
        paths[ordinal] = 0
    for index in range(len(seen.list_starts)):
        seen.list_starts[index] = NONE
    for depth in range(position.point_count):
        for index in range(starts[position.points[depth]], starts[position.points[depth] + 1]):
            entry = table[_ENTRY_WORDS * index :]
            count, is_a_list = 1, entry[HELD] == Held.FLAT_LIST
            if entry[HELD] == Held.HANDLE:
                if NO_ORDINAL < position.references[reference] < _MOST_LISTS:
                    paths[position.references[reference]] = _root(entry)
                reference += 1
            elif entry[HELD] == Held.REAL:
                note_value(seen, entry[PLACE], in_tenths(position.reals[real]))
                real += 1
            else:
                if is_a_list:
                    if entry[LIST_NUMBER] < len(seen.list_starts):
                        seen.list_starts[entry[LIST_NUMBER]] = number
                    count, number, reference = position.numbers[number], number + 1, reference + 2
                start = held if entry[SORT] == Sort.CARD else number
                if entry[SORT] != Sort.UNTOLD:
                    _see_items(position, facts, viewer, seen, entry, codes, start, count)
                held += count * int(entry[SORT] == Sort.CARD)
                number += count * int(entry[SORT] != Sort.CARD)
    if buckets:
        _see_packed(position, facts, viewer, seen, paths, buckets)


@inline
def in_tenths(number: float) -> int:
    return round(10 * number) if abs(number) < LARGEST_PLAIN else 0


@inline
def _root(entry: Any) -> int:
    """A list's *path* is a hash of the way to it. Its two lowest bits mark a variable's own list."""
    return entry[PLACE] & ~3 | (3 if entry[SORT] == Sort.PLAYER else 1)


def _see_items(
    position: Position, facts: Facts, viewer: int, seen: Seen, entry: Any, codes: Any, start: int, count: int
) -> None:
    place, classes, sort, is_a_list = entry[PLACE], entry[CLASSES], entry[SORT], entry[HELD] == Held.FLAT_LIST
    if classes == 0:
        note_value(seen, place, position.numbers[start] if position.numbers[start] != NONE else 0)
        return
    note_value(seen, place, count * int(is_a_list))
    found, by_index = seen.classes, place + 1 + classes
    count = min(count, len(found))
    for index in range(count):
        if sort == Sort.CARD:
            found[index] = _row_if_known(position, facts, viewer, position.held[start + index])
        else:
            found[index] = _class_of(facts, viewer, entry, codes, position.numbers[start + index])
    for index in range(min(count, MOST_POSITIONS) if is_a_list and sort < Sort.ROW else 0):
        # A list with an item for each player is taken to go by seat.
        turned = from_viewer(facts, viewer, index) if count == facts.players else index
        if found[index] != _UNTOLD and sort == Sort.NUMBER:
            note_step(seen, by_index + turned, position.numbers[start + index], 1.0)
        elif found[index] != _UNTOLD and classes <= FEW_CLASSES:
            note_value(seen, by_index + turned * classes + found[index], 1)
    whole = _note_counts(seen, place + 1, count)
    if is_a_list and 1 < count <= _MOST_IN_A_HAND:
        note_value(seen, place - HANDS + whole // 4 % HANDS, 1)


@inline
def _note_counts(seen: Seen, first_place: int, count: int) -> int:
    """Of each class, in rising order. Returns a hash of them all."""
    found = seen.classes
    for last in range(1, count):
        index, own = last, found[last]
        while index > 0 and found[index - 1] > own:
            found[index], index = found[index - 1], index - 1
        found[index] = own
    alike = whole = 0
    for index in range(count):
        alike, whole = alike + 1, _way(whole, found[index] + 2)
        if index + 1 == count or found[index + 1] != found[index]:
            if found[index] != _UNTOLD:
                note_value(seen, first_place + found[index], alike)
            alike = 0
    return whole


@inline
def _row_if_known(position: Position, facts: Facts, viewer: int, card: int) -> int:
    if card == NO_CARD or not knows(position, viewer, card):
        return _UNTOLD
    is_a_secret_pick = card < len(position.unsure_of) and position.unsure_of[card] >> viewer & 1 != 0
    return _UNTOLD if is_a_secret_pick else facts.row[card]


@inline
def _class_of(facts: Facts, viewer: int, entry: Any, codes: Any, item: int) -> int:
    if item == NONE:
        return _UNTOLD
    if entry[SORT] == Sort.PLAYER:
        return from_viewer(facts, viewer, item)
    if entry[SORT] != Sort.TEXT:
        return item % entry[CLASSES]
    for index in range(entry[CLASSES] - 1):
        if codes[entry[FIRST_CODE] + index] == item:
            return index + 1
    return 0


def _see_packed(position: Position, facts: Facts, viewer: int, seen: Seen, paths: Any, buckets: int) -> None:
    """A list is packed after the one that holds it, so its path is known by then."""
    place, held = 0, position.first_packed_card
    while place < position.packed_count:
        ordinal, shape, count = position.packed[place], position.packed[place + 1], position.packed[place + 2]
        path, width, place = paths[ordinal], width_in(shape), place + PACKED_HEADER
        if path:
            note_value(seen, buckets + _way(path, -1) // 4 % BUCKETS, count)
        for index in range(count):
            key = from_viewer(facts, viewer, index) if path & 1 and count == facts.players else index
            # A dict's entries, and most records, are known by their first words.
            if width > 1 and not (cards_in(shape) | handles_in(shape)) & 1:
                is_a_player = path & 2 != 0 and position.packed[place] != NONE
                key = (
                    from_viewer(facts, viewer, position.packed[place])
                    if is_a_player
                    else position.packed[place]
                )
            for part in range(width):
                word, way = position.packed[place + part], _way(_way(path, part), key)
                if cards_in(shape) >> part & 1:
                    row, held = _row_if_known(position, facts, viewer, position.held[held]), held + 1
                    if path and row != _UNTOLD:
                        note_value(seen, buckets + _way(_way(path, part), facts.name[row]) // 4 % BUCKETS, 1)
                elif path == 0 or word == NONE:
                    continue
                elif handles_in(shape) >> part & 1:
                    paths[word] = way
                elif abs(word) < LARGEST_PLAIN and (part or width == 1):
                    note_value(seen, buckets + way // 4 % BUCKETS, word)
                else:
                    note_value(seen, buckets + _way(way, word if part or width == 1 else 0) // 4 % BUCKETS, 1)
            place += width


@inline
def _way(path: int, step: int) -> int:
    return scramble(wrapping_sum(path, scramble(step))) & ~3


def copy_of_list(position: Position, heap: Heap, start: int) -> int:
    """A flat list that waits, as the heap's only one. `start` is its entry in `seen.list_starts`."""
    begin(heap, 0)
    items = heap.roots[open_frame(heap, 1)] = new_list(heap, _NUMBERS)
    for index in range(position.numbers[start]):
        lists.append(heap, items, (position.numbers[start + 1 + index],))
    return items


@inline
def key_of(position: Position, measure: int, subject: int, start: int) -> int:
    """For a call of a measure with a list that waits. It is never 0."""
    key = scramble(measure) ^ subject
    for index in range(start, start + 1 + position.numbers[start]):
        key = wrapping_sum(wrapping_product(key, _ODD_FACTOR), position.numbers[index])
    return scramble(key) | 1


@inline
def recalls(seen: Seen, key: int) -> bool:
    """Whether it has the call's result, which is then `seen.result`. If not, give that to `remembered`."""
    seen.key, entry = key, (key >> 1) % len(seen.keys)
    seen.result = seen.results[entry]
    return seen.keys[entry] == key


@inline
def remembered(seen: Seen, result: int) -> int:
    entry = (seen.key >> 1) % len(seen.keys)
    seen.keys[entry], seen.results[entry] = seen.key, result
    return result
