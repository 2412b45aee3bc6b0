"""Sets of a board's places: what is filled, what is empty, and what hangs together.

A list of places is held as a set of bits for as long as nothing asks for it place by place, as a list of
cards is in `card_sets.py`. `position.marked` has a set for each counter on a board: where it is not at its
start.
"""

from typing import Any

from sim.kernel.bits import count_bits, lowest_bit, without_lowest_bit
from sim.kernel.faults import fail
from sim.kernel.hooks import hook, inline, never_inline
from sim.kernel.memory import working_list
from sim.script.runtime.basics import NONE, Facts, Fault, Position, present
from sim.script.runtime.card_sets import HAS_SETS, bits_in, is_a_set, set_bits, spell_out
from sim.script.runtime.heap import AS_A_SET, Heap
from sim.script.runtime.lists import reserve

Bits = Any
PLACE_WORDS = hook("place_words")
NO_PLACE = -1
MOST_SHIFTS = 4


@inline
def has(bits: Bits, place: int) -> bool:
    return bits[_word_of(place)] >> (place & 63) & 1 != 0


@inline
def add(bits: Bits, place: int) -> None:
    bits[_word_of(place)] |= 1 << (place & 63)


@inline
def _word_of(place: int) -> int:
    return place >> 6 if PLACE_WORDS > 1 else 0


@inline
def clear(bits: Bits) -> None:
    for word in range(PLACE_WORDS):
        bits[word] = 0


@inline
def take_lowest(bits: Bits) -> int:
    """Or NO_PLACE if the set is empty."""
    for word in range(PLACE_WORDS):
        if bits[word]:
            place = 64 * word + lowest_bit(bits[word])
            bits[word] = without_lowest_bit(bits[word])
            return place
    return NO_PLACE


@inline
def read(heap: Heap, places: int, bits: Bits) -> None:
    """Any list of places, as a set."""
    if is_a_set(heap, places):
        for word in range(PLACE_WORDS):
            bits[word] = bits_in(heap, places, word)
    else:
        clear(bits)
        for index in range(heap.count[places]):
            add(bits, present(heap.words[heap.start[places] + index]))


@inline
def write(heap: Heap, places: int, bits: Bits) -> None:
    """Into a list that has just been made."""
    for word in range(PLACE_WORDS):
        set_bits(heap, places, word, bits[word])
    finish(heap, places)


# A set is gathered in a new list: `begin`, any of the additions, and then `finish` or one that calls it.


@inline
def begin(heap: Heap, places: int) -> None:
    for word in range(PLACE_WORDS):
        set_bits(heap, places, word, 0)


@inline
def add_marked(position: Position, heap: Heap, places: int, mark: int) -> None:
    for word in range(PLACE_WORDS):
        set_bits(heap, places, word, bits_in(heap, places, word) | position.marked[mark, word])


@inline
def add_place(heap: Heap, places: int, place: int) -> None:
    if place != NONE:
        set_bits(heap, places, _word_of(place), bits_in(heap, places, _word_of(place)) | 1 << (place & 63))


def add_filled_zones(position: Position, heap: Heap, places: int, first_zone: int, count: int) -> None:
    for place in range(count):
        if position.size[first_zone + place]:
            add_place(heap, places, place)


@inline
def finish(heap: Heap, places: int) -> None:
    count = 0
    for word in range(PLACE_WORDS):
        count += count_bits(bits_in(heap, places, word))
    heap.count[places], heap.room[places] = count, AS_A_SET
    if not HAS_SETS:
        spell_out(heap, places)


@inline
def finish_as_the_others(facts: Facts, heap: Heap, places: int, board: int) -> None:
    for word in range(PLACE_WORDS):
        set_bits(heap, places, word, facts.all_places[board, word] & ~bits_in(heap, places, word))
    finish(heap, places)


# The sets that the state keeps.


@inline
def mark(position: Position, mark: int, place: int, is_marked: bool) -> None:
    bits, bit = position.marked[mark, _word_of(place)], 1 << (place & 63)
    position.marked[mark, _word_of(place)] = bits & ~bit | bit & -int(is_marked)


@inline
def mark_holder(position: Position, first_mark: int, seats: int, place: int, holder: int) -> None:
    """For a counter that holds a player, each seat has a set too."""
    for seat in range(seats):
        mark(position, first_mark + seat, place, holder == seat)


# The sets that never change.


@inline
def list_all(facts: Facts, heap: Heap, places: int, board: int) -> None:
    write(heap, places, facts.all_places[board])


@inline
def list_side(facts: Facts, heap: Heap, places: int, board: int, side: int) -> None:
    write(heap, places, facts.sides[board, side])


@inline
def list_neighbours(facts: Facts, heap: Heap, places: int, board: int, place: int) -> None:
    write(heap, places, facts.neighbours[board, place])


@inline
def at(facts: Facts, board: int, x: int, y: int) -> int:
    """NONE off the board."""
    if not (0 <= x < facts.width[board] and 0 <= y < facts.height[board]):
        return NONE
    place = facts.place_at[board, y * facts.width[board] + x]
    return NONE if place == NO_PLACE else place


@inline
def surely_at(facts: Facts, board: int, x: int, y: int) -> int:
    place = at(facts, board, x, y)
    if place == NONE:
        fail(Fault.OFF_THE_BOARD, x, y)
    return place


# Regions.


@inline
def spread(facts: Facts, board: int, reached: Bits, allowed: Bits) -> None:
    """Add to `reached`, which lies within `allowed`, all of that which hangs together with it."""
    if PLACE_WORDS == 1 and facts.shift_count[board]:
        bits, before = reached[0], 0
        while bits != before:
            before = bits
            for index in range(MOST_SHIFTS):
                shift, shiftable = facts.shifts[board, index] & 63, facts.shiftable[board, index]
                bits |= (before & shiftable) << shift | before >> shift & shiftable
            bits &= allowed[0]
        reached[0] = bits
    else:
        _spread_place_by_place(facts, board, reached, allowed)


@never_inline
def _spread_place_by_place(facts: Facts, board: int, reached: Bits, allowed: Bits) -> None:
    waiting = working_list(PLACE_WORDS)
    for word in range(PLACE_WORDS):
        waiting[word] = reached[word]
    place = take_lowest(waiting)
    while place != NO_PLACE:
        for word in range(PLACE_WORDS):
            new = facts.neighbours[board, place, word] & allowed[word] & ~reached[word]
            reached[word] |= new
            waiting[word] |= new
        place = take_lowest(waiting)


@inline
def overlap(first: Bits, second: Bits) -> bool:
    shared = 0
    for word in range(PLACE_WORDS):
        shared |= first[word] & second[word]
    return shared != 0


@inline
def connects(facts: Facts, heap: Heap, starts: int, goals: int, by: int, board: int) -> bool:
    reached, wanted, allowed = working_list(PLACE_WORDS), working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    read(heap, starts, reached)
    read(heap, goals, wanted)
    read(heap, by, allowed)
    for word in range(PLACE_WORDS):
        reached[word] &= allowed[word]
    if not overlap(wanted, allowed):
        return False
    spread(facts, board, reached, allowed)
    return overlap(reached, wanted)


def list_region(facts: Facts, heap: Heap, region: int, starts: int, by: int, board: int) -> None:
    reached, allowed = working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    read(heap, starts, reached)
    read(heap, by, allowed)
    for word in range(PLACE_WORDS):
        reached[word] &= allowed[word]
    spread(facts, board, reached, allowed)
    write(heap, region, reached)


def by_place(heap: Heap, numbers: int, count: int) -> None:
    """Give a new list an item for each place, which is NONE."""
    reserve(heap, numbers, count)
    heap.count[numbers] = count
    for place in range(count):
        heap.words[heap.start[numbers] + place] = NONE


def take_region(facts: Facts, heap: Heap, region: int, kinds: int, board: int, first: int) -> None:
    """List the places that hang together with `first` and are of its kind. Their kinds become NONE."""
    reached, waiting, start = working_list(PLACE_WORDS), working_list(PLACE_WORDS), heap.start[kinds]
    clear(reached)
    clear(waiting)
    kind, place = heap.words[start + first], first
    while place != NO_PLACE:
        if heap.words[start + place] == kind:
            heap.words[start + place] = NONE
            add(reached, place)
            for word in range(PLACE_WORDS):
                waiting[word] |= facts.neighbours[board, place, word] & ~reached[word]
        place = take_lowest(waiting)
    write(heap, region, reached)


def longest_row(facts: Facts, heap: Heap, places: int, board: int, steps: Any) -> int:
    """`steps` holds an x and a y for each way in which a row can run."""
    bits, left, longest = working_list(PLACE_WORDS), working_list(PLACE_WORDS), 0
    read(heap, places, bits)
    read(heap, places, left)
    first = take_lowest(left)
    while first != NO_PLACE:
        for way in range(len(steps) // 2):
            place, length = first, 0
            while place != NONE and has(bits, place):
                x, y = facts.x[board, place] + steps[2 * way], facts.y[board, place] + steps[2 * way + 1]
                place, length = at(facts, board, x, y), length + 1
            longest = max(longest, length)
        first = take_lowest(left)
    return longest


# For plans, and for a learned player's inputs.


def count_marked(position: Position, mark: int) -> int:
    count = 0
    for word in range(PLACE_WORDS):
        count += count_bits(position.marked[mark, word])
    return count


def count_near(facts: Facts, board: int, place: int) -> int:
    count = 0
    for word in range(PLACE_WORDS):
        count += count_bits(facts.neighbours[board, place, word])
    return count


def count_marked_near(position: Position, facts: Facts, mark: int, board: int, place: int) -> int:
    count = 0
    for word in range(PLACE_WORDS):
        count += count_bits(facts.neighbours[board, place, word] & position.marked[mark, word])
    return count
