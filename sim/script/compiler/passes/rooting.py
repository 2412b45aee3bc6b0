"""Has a function note each handle that it holds among the heap's roots, so that its list is not collected."""

from collections.abc import Sequence

from sim.script.compiler.ir.code import HEAP, Code, Constant, Operation, Slot, call, several
from sim.script.compiler.ir.context import Version
from sim.script.compiler.ir.steps import Assign, NewList, Return, Step, rewrite
from sim.script.compiler.ir.types import HANDLES
from sim.script.runtime import heap

_FRAME = Slot("_frame")


def handles_in(version: Version) -> list[Slot]:
    return [slot for slot, kind in version.slots.items() if kind.kind in HANDLES]


def add_roots(version: Version) -> None:
    places = {slot: place for place, slot in enumerate(handles_in(version))}
    if not places:
        return

    # Compiled code has no need to note a fixed handle.
    is_idle = version.fixed_slots.issuperset(places)

    def rooting(slots: Sequence[Slot], line: int, are_fixed: bool = False) -> list[Step]:
        return [
            _setting(HEAP.roots[_FRAME + places[slot]], slot, line, are_fixed or slot in version.fixed_slots)
            for slot in slots
            if slot in places
        ]

    def with_roots(step: Step) -> list[Step]:
        if not isinstance(step, Return):
            return [
                step,
                *rooting(step.writes, step.line, isinstance(step, NewList) and step.handle is not None),
            ]
        # The result is worked out first, while the lists that it reads are still held.
        assert isinstance(step.value, Operation)
        parts, closing = step.value.arguments, _setting(HEAP.root_count, _FRAME, step.line, is_idle)
        if all(isinstance(part, Slot | Constant) for part in parts):
            return [closing, step]
        results = tuple(Slot(f"_result{place}") for place in range(len(parts)))
        return [Assign(results, parts, line=step.line), closing, Return(several(results), line=step.line)]

    rewrite(version.steps, with_roots)
    line = version.place().line
    opening = _setting(_FRAME, call(heap.open_frame, len(places)), line, is_idle)
    version.steps[:0] = [opening, *rooting(version.arguments, line)]


def _setting(target: Code, value: Code, line: int, is_plain_only: bool) -> Step:
    return Assign((target,), (value,), line=line, is_plain_only=is_plain_only)
