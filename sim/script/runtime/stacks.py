"""Keeps a script's variables and its place in the state while it waits for a decision.

Each function that is under way pushes its variables as it returns, the innermost first, and pops them when it
is called again. Cards have a stack of their own, so that resampling can find them. What is taken off a stack
is cleared, so that states which are alike have the same bytes.

A handle is pushed as its *ordinal*, which counts the lists in the order in which they are met. When play goes
on, that is the list's new handle, so names that shared a list still do. A variable's list of single numbers
or cards lies on the stacks. Every other is written to `position.packed`, as its ordinal, its shape, its count
and its words.
"""

from sim.kernel.faults import fail
from sim.kernel.hooks import inline, never_inline
from sim.script.runtime import lists
from sim.script.runtime.basics import NO_CARD, NONE, Fault, Position
from sim.script.runtime.heap import Heap, begin, cards_in, handles_in, reset, shape_of, width_in
from sim.script.runtime.offers import Offer

NO_ORDINAL = -1
PACKED_HEADER = 3
_NUMBERS, _CARDS = shape_of(1, 0, 0), shape_of(1, 1, 0)


@never_inline
def push_point(position: Position, point: int) -> None:
    position.points[position.point_count] = point
    position.point_count += 1


@inline
def pop_point(position: Position) -> int:
    position.point_count -= 1
    point = position.points[position.point_count]
    position.points[position.point_count] = 0
    return point


@never_inline
def push_number(position: Position, number: int) -> None:
    if position.number_count == len(position.numbers):
        fail(Fault.HOLDS_TOO_MUCH, 0, 0)
    position.numbers[position.number_count] = number
    position.number_count += 1


@never_inline
def pop_number(position: Position) -> int:
    position.number_count -= 1
    number = position.numbers[position.number_count]
    position.numbers[position.number_count] = 0
    return number


@never_inline
def push_card(position: Position, card: int) -> None:
    if position.held_count == len(position.held):
        fail(Fault.HOLDS_TOO_MUCH, 0, 0)
    position.held[position.held_count] = max(card, NO_CARD)
    position.held_count += 1


@never_inline
def pop_card(position: Position) -> int:
    position.held_count -= 1
    card = position.held[position.held_count]
    position.held[position.held_count] = 0
    return NONE if card == NO_CARD else card


@never_inline
def push_real(position: Position, number: float) -> None:
    position.reals[position.real_count] = number
    position.real_count += 1


@never_inline
def pop_real(position: Position) -> float:
    position.real_count -= 1
    number = position.reals[position.real_count]
    position.reals[position.real_count] = 0.0
    return number


@never_inline
def push_flat_list(position: Position, heap: Heap, items: int, holds_cards: bool) -> None:
    count = 0 if items == NONE else heap.count[items]
    push_number(position, count)
    for index in range(count):
        item = heap.words[lists.start_of(heap, items) + index]
        if holds_cards:
            push_card(position, item)
        else:
            push_number(position, item)
    _push_reference(position, count)
    _push_reference(position, _ordinal_of(position, heap, items))


@never_inline
def pop_flat_list(position: Position, heap: Heap, holds_cards: bool) -> int:
    items, count = pop_handle(position), _pop_reference(position)
    if items != NONE:
        reset(heap, items, _CARDS if holds_cards else _NUMBERS)
        lists.reserve(heap, items, count)
        heap.count[items] = count
    for index in range(count - 1, -1, -1):
        heap.words[heap.start[items] + index] = pop_card(position) if holds_cards else pop_number(position)
    pop_number(position)
    return items


@never_inline
def push_handle(position: Position, heap: Heap, handle: int) -> None:
    _push_reference(position, _to_be_packed(position, heap, handle))


@never_inline
def pop_handle(position: Position) -> int:
    ordinal = _pop_reference(position)
    return NONE if ordinal == NO_ORDINAL else ordinal


@inline
def _push_reference(position: Position, number: int) -> None:
    position.references[position.reference_count] = number
    position.reference_count += 1


@inline
def _pop_reference(position: Position) -> int:
    position.reference_count -= 1
    number = position.references[position.reference_count]
    position.references[position.reference_count] = 0
    return number


def _ordinal_of(position: Position, heap: Heap, handle: int) -> int:
    """`heap.ordinal` is never cleared, so an entry counts only if `heap.numbered` points back to it."""
    if handle == NONE:
        return NO_ORDINAL
    ordinal = heap.ordinal[handle]
    if ordinal >= position.list_count or heap.numbered[ordinal] != handle:
        ordinal = heap.ordinal[handle] = position.list_count
        heap.numbered[ordinal], heap.is_queued[ordinal] = handle, 0
        position.list_count += 1
    return ordinal


def _to_be_packed(position: Position, heap: Heap, handle: int) -> int:
    ordinal = _ordinal_of(position, heap, handle)
    if ordinal != NO_ORDINAL and not heap.is_queued[ordinal]:
        heap.is_queued[ordinal], heap.queue[position.packed_lists] = 1, handle
        position.packed_lists += 1
    return ordinal


def pack(position: Position, heap: Heap) -> None:
    """After the last function has returned. The cards in what is packed go on top of their stack."""
    if position.offer == Offer.VALUES and position.option_count:
        position.options = _to_be_packed(position, heap, position.options)
    position.first_packed_card, done = position.held_count, 0
    while done < position.packed_lists:
        handle, done = heap.queue[done], done + 1
        shape, start = heap.shape[handle], lists.start_of(heap, handle)
        size, place = heap.count[handle] * width_in(shape), position.packed_count + PACKED_HEADER
        if place + size > len(position.packed):
            fail(Fault.PACKS_TOO_MUCH, 0, 0)
        position.packed[place - 3], position.packed[place - 2] = heap.ordinal[handle], shape
        position.packed[place - 1], position.packed_count = heap.count[handle], place + size
        for index in range(size):
            word, part = heap.words[start + index], index % width_in(shape)
            if cards_in(shape) >> part & 1:
                push_card(position, word)
            elif handles_in(shape) >> part & 1 and word != NONE:
                position.packed[place + index] = _to_be_packed(position, heap, word)
            else:
                position.packed[place + index] = word


def unpack(position: Position, heap: Heap) -> None:
    """Fill a heap with what is packed. The position stays as it is, so an agent may do this too."""
    begin(heap, position.list_count)
    for handle in range(position.list_count):
        reset(heap, handle, _NUMBERS)
    place, held = 0, position.first_packed_card
    while place < position.packed_count:
        handle, shape, count = position.packed[place], position.packed[place + 1], position.packed[place + 2]
        place += PACKED_HEADER
        reset(heap, handle, shape)
        lists.reserve(heap, handle, count)
        heap.count[handle] = count
        for index in range(count * width_in(shape)):
            word, place = position.packed[place], place + 1
            if cards_in(shape) >> index % width_in(shape) & 1:
                word, held = NONE if position.held[held] == NO_CARD else position.held[held], held + 1
            heap.words[heap.start[handle] + index] = word


def drop_packed(position: Position) -> None:
    while position.held_count > position.first_packed_card:
        pop_card(position)
    for place in range(position.packed_count):
        position.packed[place] = 0
    position.packed_count = position.packed_lists = position.first_packed_card = 0
