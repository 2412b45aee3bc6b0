"""Keeps a script's variables and its place in the state while it waits for a decision or for a call.

Cards have a stack of their own, so that resampling can find them. What is taken off a stack is cleared, so
that states which are alike have the same bytes.
"""

from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.script.runtime.basics import NO_CARD, NONE, Fault, Position
from sim.script.runtime.lists import Items


@inline
def push_point(position: Position, point: int) -> None:
    if position.point_count == len(position.points):
        fail(Fault.TOO_DEEP, 0, 0)
    position.points[position.point_count] = point
    position.point_count += 1


@inline
def pop_point(position: Position) -> int:
    position.point_count -= 1
    point = position.points[position.point_count]
    position.points[position.point_count] = 0
    return point


@inline
def push_number(position: Position, number: int) -> None:
    if position.number_count == len(position.numbers):
        fail(Fault.HOLDS_TOO_MUCH, 0, position.point_count)
    position.numbers[position.number_count] = number
    position.number_count += 1


@inline
def pop_number(position: Position) -> int:
    position.number_count -= 1
    number = position.numbers[position.number_count]
    position.numbers[position.number_count] = 0
    return number


@inline
def push_card(position: Position, card: int) -> None:
    if position.held_count == len(position.held):
        fail(Fault.HOLDS_TOO_MUCH, 0, position.point_count)
    position.held[position.held_count] = max(card, NO_CARD)
    position.held_count += 1


@inline
def pop_card(position: Position) -> int:
    position.held_count -= 1
    card = position.held[position.held_count]
    position.held[position.held_count] = 0
    return NONE if card == NO_CARD else card


@inline
def push_real(position: Position, number: float) -> None:
    if position.real_count == len(position.reals):
        fail(Fault.HOLDS_TOO_MUCH, 0, position.point_count)
    position.reals[position.real_count] = number
    position.real_count += 1


@inline
def pop_real(position: Position) -> float:
    position.real_count -= 1
    number = position.reals[position.real_count]
    position.reals[position.real_count] = 0.0
    return number


def push_numbers(position: Position, items: Items) -> None:
    for slot in range(items[0], -1, -1):
        push_number(position, items[slot])


def pop_numbers(position: Position, items: Items) -> None:
    items[0] = pop_number(position)
    for slot in range(1, items[0] + 1):
        items[slot] = pop_number(position)


def push_cards(position: Position, items: Items) -> None:
    for slot in range(items[0], 0, -1):
        push_card(position, items[slot])
    push_number(position, items[0])


def pop_cards(position: Position, items: Items) -> None:
    items[0] = pop_number(position)
    for slot in range(1, items[0] + 1):
        items[slot] = pop_card(position)
