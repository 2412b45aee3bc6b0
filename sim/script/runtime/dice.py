"""Dice on the table. A set of them is some places of a counter, which are NONE after the last die."""

from typing import Any

from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.kernel.streams import Rng, below
from sim.script.runtime.basics import NONE, Fault, Position, before_chance
from sim.script.runtime.heap import Heap


@inline
def count_of(dice: Any, start: int, most: int) -> int:
    count = 0
    while count < most and dice[start + count] != NONE:
        count += 1
    return count


def count_showing(dice: Any, start: int, most: int, face: int) -> int:
    count = 0
    for die in range(most):
        count += int(dice[start + die] == face)
    return count


def showing(heap: Heap, faces: int, dice: Any, start: int, most: int) -> int:
    """A die for each of these faces, as bits."""
    chosen = 0
    for index in range(heap.count[faces]):
        die, face = 0, heap.words[heap.start[faces] + index]
        while die < most and (dice[start + die] != face or chosen >> die & 1):
            die += 1
        if die == most or face == NONE:
            fail(Fault.NO_SUCH_DIE, 0, 0)
        chosen |= 1 << die
    return chosen


def roll(
    position: Position, dice: Any, start: int, most: int, count: int, kept: int, faces: Any, rng: Rng
) -> None:
    """So many dice then lie on the table. `kept` has a bit for each that stays as it is."""
    if not 0 <= count <= most:
        fail(Fault.TOO_MANY_DICE, most, count)
    if kept != (1 << count) - 1:
        before_chance(position)
    for die in range(most):
        if not kept >> die & 1:
            dice[start + die] = faces[below(rng, len(faces))] if die < count else NONE


def guess(dice: Any, start: int, most: int, faces: Any, rng: Rng) -> None:
    for die in range(count_of(dice, start, most)):
        dice[start + die] = faces[below(rng, len(faces))]
