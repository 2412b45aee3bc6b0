"""Distances and ways across a board, through some of its places or along some of its links.

A *survey* is a list with an item for each place: NONE if it cannot be reached, and otherwise its distance
above the place or the link by which it is reached. Links are given as a list of their rows, and any costs as
a list that goes by place or by that list. A cost of NONE bars the way.
"""

from sim.kernel.bits import wrapping_sum
from sim.kernel.faults import fail, poll
from sim.kernel.hooks import inline
from sim.kernel.memory import working_list
from sim.script.runtime import places
from sim.script.runtime.basics import NONE, Facts, Fault
from sim.script.runtime.heap import Heap
from sim.script.runtime.lists import append, reverse, start_of
from sim.script.runtime.places import NO_PLACE, PLACE_WORDS

MOST_IN_A_LINE = 62
LARGEST_COST = 10**9
_WAY_BITS = 16
_START = (1 << _WAY_BITS) - 1


@inline
def steps_between(facts: Facts, board: int, start: int, goal: int) -> int:
    steps = facts.distances[board, start, goal]
    return NONE if steps == NO_PLACE else steps


@inline
def end_of(facts: Facts, board: int, row: int, end: int) -> int:
    place = facts.link_ends[board, row, end]
    if place == NO_PLACE:
        fail(Fault.NOT_A_LINK, row, board)
    return place


def list_links(facts: Facts, heap: Heap, rows: int, board: int, place: int) -> None:
    """Those at a place, or with NONE all of them."""
    for row in range(facts.row_count):
        first, second = facts.link_ends[board, row, 0], facts.link_ends[board, row, 1]
        if first != NO_PLACE and place in (NONE, first, second):
            append(heap, rows, (row,))


@inline
def _item(heap: Heap, items: int, index: int) -> int:
    return heap.words[heap.start[items] + index]


@inline
def _cost(heap: Heap, costs: int, index: int) -> int:
    cost = 1 if costs == NONE else _item(heap, costs, index)
    if cost != NONE and not 0 <= cost <= LARGEST_COST:
        fail(Fault.BAD_COST, 0, cost)
    return cost


@inline
def _begin(facts: Facts, heap: Heap, survey: int, starts: int, board: int) -> None:
    places.by_place(heap, survey, facts.place_count[board])
    left = working_list(PLACE_WORDS)
    places.read(heap, starts, left)
    place = places.take_lowest(left)
    while place != NO_PLACE:
        heap.words[heap.start[survey] + place] = _START
        place = places.take_lowest(left)


@inline
def _shortens(heap: Heap, survey: int, place: int, other: int, cost: int, way: int) -> bool:
    """Go from one place to the other, if that is the best way there so far."""
    here, there = _item(heap, survey, place), _item(heap, survey, other)
    if here == NONE or cost == NONE or (there != NONE and there >> _WAY_BITS <= (here >> _WAY_BITS) + cost):
        return False
    heap.words[heap.start[survey] + other] = (here >> _WAY_BITS) + cost << _WAY_BITS | way
    return True


def survey_places(
    facts: Facts, heap: Heap, survey: int, starts: int, by: int, costs: int, board: int
) -> None:
    """A place that is not among `by` can be reached, but the way ends there."""
    _begin(facts, heap, survey, starts, board)
    allowed, waiting = working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    later, beside = working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    places.read(heap, by, allowed)
    places.read(heap, starts, later)
    # A round for each step keeps the search broad, so that few places are met twice.
    while places.overlap(later, later):
        for word in range(PLACE_WORDS):
            waiting[word], later[word] = later[word], 0
        place = places.take_lowest(waiting)
        while place != NO_PLACE:
            for word in range(PLACE_WORDS):
                beside[word] = facts.neighbours[board, place, word]
            other = places.take_lowest(beside)
            while other != NO_PLACE:
                is_nearer = _shortens(heap, survey, place, other, _cost(heap, costs, other), place)
                if is_nearer and places.has(allowed, other):
                    places.add(later, other)
                other = places.take_lowest(beside)
            place = places.take_lowest(waiting)


def survey_links(
    facts: Facts, heap: Heap, survey: int, starts: int, rows: int, costs: int, board: int
) -> None:
    """Bellman and Ford's way, which suits the few dozen links of a game's map."""
    _begin(facts, heap, survey, starts, board)
    has_changed = True
    while has_changed:
        has_changed = False
        for index in range(heap.count[rows]):
            row, cost = _item(heap, rows, index), _cost(heap, costs, index)
            first, second = end_of(facts, board, row, 0), end_of(facts, board, row, 1)
            if _shortens(heap, survey, first, second, cost, index) or _shortens(
                heap, survey, second, first, cost, index
            ):
                has_changed = True


def nearest(heap: Heap, survey: int, goals: int) -> int:
    """Or NONE if none can be reached."""
    best = NONE
    for index in range(heap.count[goals]):
        goal = heap.words[start_of(heap, goals) + index]
        if _item(heap, survey, goal) != NONE and (
            best == NONE or distance_to(heap, survey, goal) < distance_to(heap, survey, best)
        ):
            best = goal
    return best


@inline
def distance_to(heap: Heap, survey: int, goal: int) -> int:
    return NONE if goal == NONE else _item(heap, survey, goal) >> _WAY_BITS


def list_within(heap: Heap, reached: int, survey: int, by: int, most: int) -> None:
    """The places of `by` within this distance, but for those that the survey started from."""
    allowed, found = working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    places.read(heap, by, allowed)
    places.clear(found)
    for place in range(heap.count[survey]):
        entry = _item(heap, survey, place)
        if entry != NONE and entry != _START and entry >> _WAY_BITS <= most and places.has(allowed, place):
            places.add(found, place)
    places.write(heap, reached, found)


def trace(
    facts: Facts, heap: Heap, path: int, survey: int, rows: int, board: int, goal: int, as_links: bool
) -> None:
    """The way's places after the start, or its links' indexes. `rows` is NONE without links."""
    place = goal
    while place != NONE and _item(heap, survey, place) != _START:
        way = _item(heap, survey, place) & _START
        append(heap, path, (way if as_links else place,))
        if rows == NONE:
            place = way
        else:
            row = _item(heap, rows, way)
            place = facts.link_ends[board, row, 0] + facts.link_ends[board, row, 1] - place
    reverse(heap, path)


def list_linked(facts: Facts, heap: Heap, region: int, starts: int, rows: int, board: int) -> None:
    """The starts, and all that these links join to them."""
    reached, has_changed = working_list(PLACE_WORDS), True
    places.read(heap, starts, reached)
    while has_changed:
        has_changed = False
        for index in range(heap.count[rows]):
            row = _item(heap, rows, index)
            first, second = end_of(facts, board, row, 0), end_of(facts, board, row, 1)
            if places.has(reached, first) != places.has(reached, second):
                places.add(reached, first)
                places.add(reached, second)
                has_changed = True
    places.write(heap, region, reached)


def share_a_place(heap: Heap, first: int, second: int) -> bool:
    one, other = working_list(PLACE_WORDS), working_list(PLACE_WORDS)
    places.read(heap, first, one)
    places.read(heap, second, other)
    return places.overlap(one, other)


def longest_line(facts: Facts, heap: Heap, rows: int, costs: int, board: int) -> int:
    """It may pass a place twice, and no link. Every line is tried, from each end of each link."""
    count, longest = heap.count[rows], 0
    if count > MOST_IN_A_LINE:
        fail(Fault.LINE_TOO_LONG, 0, count)
    # For each step of the line: where it stands, how long it is, and the link to try next.
    stands, lengths, tried = working_list(64), working_list(64), working_list(64)
    for start in range(2 * count):
        stands[0], lengths[0], tried[0] = (
            end_of(facts, board, _item(heap, rows, start >> 1), start & 1),
            0,
            start >> 1,
        )
        depth, used, steps = 0, 0, 0
        while depth > 0 or tried[0] == start >> 1:
            index, steps = tried[depth], wrapping_sum(steps, 1)
            if steps & 0xFFFF == 0:
                poll()
            if index == count:
                depth -= 1
                used ^= 1 << tried[depth] - 1
                continue
            tried[depth], row, cost = index + 1, _item(heap, rows, index), _cost(heap, costs, index)
            first, second = end_of(facts, board, row, 0), end_of(facts, board, row, 1)
            if cost != NONE and not used >> index & 1 and (stands[depth] == first or stands[depth] == second):
                stands[depth + 1], lengths[depth + 1] = first + second - stands[depth], lengths[depth] + cost
                depth, used = depth + 1, used | 1 << index
                tried[depth], longest = 0, max(longest, lengths[depth])
    return longest
