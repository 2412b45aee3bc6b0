"""Steps a list of indexes through the selections that `itertools` makes, in its order.

Each `next_` function returns whether there is a further selection.
"""

from sim.kernel.faults import fail
from sim.script.runtime.basics import Fault
from sim.script.runtime.heap import Heap
from sim.script.runtime.lists import append, as_array


def first_selection(heap: Heap, indexes: int, size: int, step: int) -> None:
    if size < 0:
        fail(Fault.BAD_SELECTION, 0, size)
    for place in range(size):
        append(heap, indexes, (place * step,))


def next_combination(heap: Heap, indexes: int, count: int, step: int) -> bool:
    """`step` is 1, or 0 where an item may be taken again."""
    own = as_array(heap, indexes)
    for place in range(own[0], 0, -1):
        if own[place] + step * (own[0] - place) < count - 1:
            own[place] += 1
            for later in range(place, own[0]):
                own[later + 1] = own[later] + step
            return True
    return False


def next_permutation(heap: Heap, indexes: int, count: int) -> bool:
    own = as_array(heap, indexes)
    for place in range(own[0], 0, -1):
        own[place] = _first_unused(heap, indexes, place, own[place] + 1)
        if own[place] < count:
            for later in range(place + 1, own[0] + 1):
                own[later] = _first_unused(heap, indexes, later, 0)
            return True
    return False


def _first_unused(heap: Heap, indexes: int, place: int, index: int) -> int:
    """From `index` on, the first that no earlier place has."""
    own, earlier = as_array(heap, indexes), 1
    while earlier < place:
        index, earlier = (index + 1, 1) if own[earlier] == index else (index, earlier + 1)
    return index


def next_product(heap: Heap, indexes: int, counts: int) -> bool:
    own, ends = as_array(heap, indexes), as_array(heap, counts)
    for place in range(own[0], 0, -1):
        own[place] += 1
        if own[place] < ends[place]:
            return True
        own[place] = 0
    return False
