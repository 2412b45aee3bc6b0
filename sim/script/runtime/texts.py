"""Looks up what a method of text gives. `compiler/ir/text_results.py` works each result out beforehand."""

from typing import Any

from sim.kernel.bits import wrapping_product, wrapping_sum
from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.script.runtime.basics import Fault

# Rows of a key and a result. The table is never more than half full.
Texts = Any
_MIXER = 0x2545F4914F6CDD1D


@inline
def key_of(method: int, operands: tuple[int, ...]) -> int:
    """Never 0. The parts of a list have the keys that follow that of its length."""
    for operand in operands:
        method = wrapping_product(wrapping_sum(method, operand), _MIXER)
    return method >> 4 & (1 << 60) - 1 | 1 << 60


def result_for(texts: Texts, key: int, text: int) -> int:
    """`text` is named if the method fails on it."""
    slot = key & len(texts) - 1
    while texts[slot, 0] != key:
        if texts[slot, 0] == 0:
            fail(Fault.TEXT_METHOD, 0, text)
        slot = slot + 1 & len(texts) - 1
    return texts[slot, 1]
