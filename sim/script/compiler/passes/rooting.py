"""Has a function note each handle that it holds among the heap's roots, so that its list is not collected."""

from sim.script.compiler.ir.code import HEAP, Constant, Operation, Slot, call, several
from sim.script.compiler.ir.context import Version
from sim.script.compiler.ir.steps import Assign, Return, Step, assign, rewrite
from sim.script.compiler.ir.types import HANDLES
from sim.script.runtime import heap

_FRAME = Slot("_frame")


def handles_in(version: Version) -> list[Slot]:
    return [slot for slot, kind in version.slots.items() if kind.kind in HANDLES]


def add_roots(version: Version) -> None:
    places = {slot: place for place, slot in enumerate(handles_in(version))}
    if not places:
        return

    def rooting(slots: tuple[Slot, ...] | list[Slot], line: int) -> list[Step]:
        return [assign(HEAP.roots[_FRAME + places[slot]], slot, line) for slot in slots if slot in places]

    def with_roots(step: Step) -> list[Step]:
        if not isinstance(step, Return):
            return [step, *rooting(step.writes, step.line)]
        # The result is worked out first, while the lists that it reads are still held.
        assert isinstance(step.value, Operation)
        parts, closing = step.value.arguments, assign(HEAP.root_count, _FRAME, step.line)
        if all(isinstance(part, Slot | Constant) for part in parts):
            return [closing, step]
        results = tuple(Slot(f"_result{place}") for place in range(len(parts)))
        return [Assign(results, parts, line=step.line), closing, Return(several(results), line=step.line)]

    rewrite(version.steps, with_roots)
    line = version.place().line
    version.steps[:0] = [
        assign(_FRAME, call(heap.open_frame, len(places)), line),
        *rooting(version.arguments, line),
    ]
