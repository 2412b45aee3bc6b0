"""Where a tile can be laid. A placement is one number, which holds each of its places plus one."""

from sim.kernel.hooks import inline
from sim.kernel.memory import working_list
from sim.script.runtime import places
from sim.script.runtime.basics import NONE, Facts, index_in
from sim.script.runtime.heap import Heap
from sim.script.runtime.lists import append
from sim.script.runtime.places import NO_PLACE, PLACE_WORDS, Bits
from sim.script.shapes import COUNT_BITS, OFFSET_BIAS, OFFSET_BITS


@inline
def size_of(placement: int, bits: int) -> int:
    size = 0
    while placement:
        size, placement = size + 1, placement >> bits
    return size


@inline
def place_in(placement: int, bits: int, index: int) -> int:
    return (placement >> bits * index_in(index, size_of(placement, bits)) & (1 << bits) - 1) - 1


def list_room(facts: Facts, heap: Heap, room: int, filled: int, board: int, width: int, height: int) -> None:
    """On a board that grows: the empty places that would keep it within this width and height."""
    taken, free = working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    places.read(heap, filled, taken)
    places.read(heap, filled, free)
    left, right, top, bottom = 0, facts.width[board], 0, facts.height[board]
    place = places.take_lowest(free)
    while place != NO_PLACE:
        x, y = facts.x[board, place], facts.y[board, place]
        left, right = max(left, x - width + 1), min(right, x + width)
        top, bottom = max(top, y - height + 1), min(bottom, y + height)
        place = places.take_lowest(free)
    for y in range(top, bottom):
        for x in range(left, right):
            if not places.has(taken, y * facts.width[board] + x):
                places.add(free, y * facts.width[board] + x)
    places.write(heap, room, free)


def list_border(
    facts: Facts, heap: Heap, border: int, filled: int, room: int, board: int, centre: int
) -> None:
    """The places of `room` that are next to a filled one. The first tile goes on the centre."""
    taken, free, beside = working_list(PLACE_WORDS), working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    places.read(heap, filled, taken)
    places.read(heap, room, free)
    places.clear(beside)
    place = places.take_lowest(taken)
    if place == NO_PLACE:
        places.add(beside, centre)
    while place != NO_PLACE:
        for word in range(PLACE_WORDS):
            beside[word] |= facts.neighbours[board, place, word] & free[word]
        place = places.take_lowest(taken)
    places.write(heap, border, beside)


def list_placements(
    facts: Facts,
    heap: Heap,
    placements: int,
    room: int,
    touched: int,
    orientations: int,
    board: int,
    bits: int,
) -> None:
    """Those that lie within `room`, and cover a place of `touched`."""
    free, wanted, left = working_list(PLACE_WORDS), working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    places.read(heap, room, free)
    places.read(heap, room, left)
    places.read(heap, touched, wanted)
    first = places.take_lowest(left)
    while first != NO_PLACE:
        for index in range(heap.count[orientations]):
            orientation = heap.words[heap.start[orientations] + index]
            placement = _laid(facts, board, bits, first, orientation, free, wanted)
            if placement:
                append(heap, placements, (placement,))
        first = places.take_lowest(left)


@inline
def _laid(facts: Facts, board: int, bits: int, first: int, orientation: int, free: Bits, wanted: Bits) -> int:
    """0 where it does not fit."""
    placement, touches, offsets = first + 1, places.has(wanted, first), orientation >> COUNT_BITS
    for cell in range(1, orientation & (1 << COUNT_BITS) - 1):
        x = facts.x[board, first] + (offsets & (1 << OFFSET_BITS) - 1) - OFFSET_BIAS
        y = facts.y[board, first] + (offsets >> OFFSET_BITS & (1 << OFFSET_BITS) - 1) - OFFSET_BIAS
        place, offsets = places.at(facts, board, x, y), offsets >> 2 * OFFSET_BITS
        if place == NONE or not places.has(free, place):
            return 0
        placement |= place + 1 << bits * cell
        touches = touches or places.has(wanted, place)
    return placement if touches else 0
