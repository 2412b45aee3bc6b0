"""The memory in which a script's lists, sets, dicts and changeable records lie while it runs.

Each of them is a row of items, and a variable holds its number: its *handle*. So two names can share one
list, as in Python. A list's *shape* says how many words an item takes, and which of those are cards or
handles. A short list lies in a home that goes with its handle, and a longer one in the spare words.

A function notes each handle that it holds among the *roots*. When handles or spare words run out, all that no
root leads to is free again. The heap is no part of the state: `stacks.py` packs it at a pause.
"""

from typing import Any

from sim.kernel.bits import count_bits, lowest_bit, without_lowest_bit
from sim.kernel.faults import fail
from sim.kernel.hooks import inline, never_inline
from sim.script.runtime.basics import MOST_ITEMS, Fault

Heap = Any

HANDLES = 4_096
MOST_LISTS = 4_000
# These come after the others. The compiler hands them out, and they are never collected.
FIXED_HANDLES = 64
# The word before a list's first item is kept for its count, which `lists.as_array` puts there.
HOME_WORDS = 24
HOMES = (HANDLES + FIXED_HANDLES) * HOME_WORDS
# In the spare words each list comes after its handle, its size and the word for its count.
_HEADER_WORDS = 3
MOST_ITEM_WORDS = 28
_WIDTH_BITS = 6
# The `room` of a list that `card_sets.py` holds as a set of bits, and of such a one without copies.
AS_A_SET, AS_DISTINCT_CARDS = -1, -2


def shape_of(width: int, cards: int, handles: int) -> int:
    """`cards` and `handles` have a bit for each such word of an item."""
    return width | (cards | handles << MOST_ITEM_WORDS) << _WIDTH_BITS


@inline
def width_in(shape: int) -> int:
    return shape & (1 << _WIDTH_BITS) - 1


@inline
def cards_in(shape: int) -> int:
    return shape >> _WIDTH_BITS & (1 << MOST_ITEM_WORDS) - 1


@inline
def handles_in(shape: int) -> int:
    return shape >> _WIDTH_BITS + MOST_ITEM_WORDS


@inline
def begin(heap: Heap, taken: int) -> None:
    """Forget every list. The first `taken` handles are then in use, and must be given their shapes."""
    heap.word, heap.open_words, heap.free = taken >> 6, (taken >> 6) + 1, -1 << (taken & 63)
    heap.root_count, heap.spare_end = 0, HOMES


@inline
def open_frame(heap: Heap, roots: int) -> int:
    """Returns where the function's roots begin. It sets `root_count` back to that when it returns."""
    first = heap.root_count
    heap.root_count = first + roots
    return first


@inline
def new_list(heap: Heap, shape: int) -> int:
    if heap.free == 0:
        _find_free_handles(heap)
    handle = 64 * heap.word + lowest_bit(heap.free)
    heap.free = without_lowest_bit(heap.free)
    return reset(heap, handle, shape)


@inline
def reset(heap: Heap, handle: int, shape: int) -> int:
    heap.count[handle], heap.start[handle] = 0, HOME_WORDS * handle + 1
    heap.room[handle], heap.shape[handle] = (HOME_WORDS - 1) // width_in(shape), shape
    return handle


@never_inline
def grow(heap: Heap, handle: int, count: int) -> None:
    """Move a list to where it has room for so many items."""
    if count > MOST_ITEMS:
        fail(Fault.LIST_FULL, 0, MOST_ITEMS)
    width, room = width_in(heap.shape[handle]), min(max(count, 2 * heap.room[handle]), MOST_ITEMS)
    size = _HEADER_WORDS + room * width
    if heap.spare_end + size > len(heap.words):
        _collect(heap)
        if heap.spare_end + size > len(heap.words):
            fail(Fault.HEAP_FULL, 0, 0)
    old, new = heap.start[handle], heap.spare_end + _HEADER_WORDS
    heap.words[heap.spare_end], heap.words[heap.spare_end + 1] = handle, size
    for word in range(heap.count[handle] * width):
        heap.words[new + word] = heap.words[old + word]
    heap.start[handle], heap.room[handle] = new, room
    heap.spare_end += size


@never_inline
def _find_free_handles(heap: Heap) -> None:
    while heap.free == 0:
        if heap.word + 1 < heap.open_words:
            heap.word += 1
            heap.free = ~heap.marks[heap.word]
        else:
            _collect(heap)


@never_inline
def _collect(heap: Heap) -> None:
    """Few handles are open at first, so that a game keeps to the processor's nearest cache."""
    for word in range(heap.open_words):
        taken = -1 if word < heap.word else ~heap.free if word == heap.word else heap.marks[word]
        heap.unmarked[word], heap.marks[word] = taken, 0
    waiting = 0
    for root in range(heap.root_count):
        waiting = _mark(heap, heap.roots[root], waiting)
    while waiting:
        waiting -= 1
        handle = heap.waiting[waiting]
        width, handles = width_in(heap.shape[handle]), handles_in(heap.shape[handle])
        while handles:
            for index in range(heap.count[handle]):
                place = heap.start[handle] + index * width + lowest_bit(handles)
                waiting = _mark(heap, heap.words[place], waiting)
            handles = without_lowest_bit(handles)
    live = 0
    for word in range(heap.open_words):
        live += count_bits(heap.marks[word])
    if live > MOST_LISTS:
        fail(Fault.HEAP_FULL, 0, 0)
    while 32 * heap.open_words < live and heap.open_words < len(heap.marks):
        heap.marks[heap.open_words] = 0
        heap.open_words += 1
    heap.word, heap.free = 0, ~heap.marks[0]
    _close_gaps(heap)


@inline
def _mark(heap: Heap, handle: int, waiting: int) -> int:
    """Returns how many lists wait to be looked into. A root may be None, or left from an earlier call."""
    if not (0 <= handle < 64 * heap.open_words and heap.unmarked[handle >> 6] >> (handle & 63) & 1):
        return waiting
    heap.unmarked[handle >> 6] ^= 1 << (handle & 63)
    heap.marks[handle >> 6] |= 1 << (handle & 63)
    heap.waiting[waiting] = handle
    return waiting + int(handles_in(heap.shape[handle]) != 0)


def _close_gaps(heap: Heap) -> None:
    old = new = HOMES
    while old < heap.spare_end:
        handle, size = heap.words[old], heap.words[old + 1]
        is_held = handle >= HANDLES or heap.marks[handle >> 6] >> (handle & 63) & 1 != 0
        if is_held and heap.start[handle] == old + _HEADER_WORDS:
            for word in range(size if new < old else 0):
                heap.words[new + word] = heap.words[old + word]
            heap.start[handle] = new + _HEADER_WORDS
            new += size
        old += size
    heap.spare_end = new
