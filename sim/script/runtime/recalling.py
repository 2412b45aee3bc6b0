"""The results that an agent's functions have given in this decision.

An entry holds a stamp for the decision and the function, the function's arguments, and last its result.
"""

from sim.kernel.bits import unsigned_shift, wrapped, wrapping_product, wrapping_sum
from sim.kernel.hooks import inline
from sim.script.runtime.heap import Heap

ENTRY_BITS = 8
ENTRY_WORDS = 8
MOST_ARGUMENTS = ENTRY_WORDS - 2
MOST_FUNCTIONS = 256
_MIXER = wrapped(0x9E3779B97F4A7C15)


@inline
def forget_all(heap: Heap) -> None:
    heap.stamp += MOST_FUNCTIONS


@inline
def entry_for(function: int, arguments: tuple[int, ...]) -> int:
    mixed = function
    for argument in arguments:
        mixed = wrapping_sum(wrapping_product(mixed, _MIXER), argument)
    return unsigned_shift(wrapping_product(mixed, _MIXER), 64 - ENTRY_BITS) * ENTRY_WORDS


@inline
def is_known(heap: Heap, entry: int, function: int, arguments: tuple[int, ...]) -> bool:
    differences = heap.results[entry] ^ (heap.stamp + function)
    for argument in arguments:
        entry, differences = entry + 1, differences | heap.results[entry + 1] ^ argument
    return differences == 0


@inline
def result_in(heap: Heap, entry: int) -> int:
    return heap.results[entry + ENTRY_WORDS - 1]


@inline
def keep(heap: Heap, entry: int, function: int, arguments: tuple[int, ...], result: int) -> None:
    heap.results[entry], heap.results[entry + ENTRY_WORDS - 1] = heap.stamp + function, result
    for argument in arguments:
        entry += 1
        heap.results[entry] = argument
