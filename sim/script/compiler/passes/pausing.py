"""Lets a function leave in the middle, to wait for a decision or because the game is over.

Such a function returns whether it has stopped, before its result. If it stops to wait, it first pushes its
live slots and the number of its *point*. When it is called again to resume, it pops them, and passes over all
its steps until it gets to that point. `_point` is 0 from then on.
"""

from dataclasses import dataclass
from itertools import groupby

from sim.kernel import faults
from sim.script.compiler.ir.code import (
    FALSE,
    STATE,
    TRUE,
    ZERO,
    Code,
    Constant,
    Operation,
    Slot,
    all_of,
    call,
    either,
    negation,
    several,
)
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.layout import blank_of, slot_types, stack_of
from sim.script.compiler.ir.source import Place
from sim.script.compiler.ir.steps import (
    CallFunction,
    Decide,
    Do,
    EndGame,
    If,
    Return,
    Step,
    assign,
    rewrite,
    waits,
    walk,
)
from sim.script.compiler.ir.types import FLAG, WHOLE, Kind, Type
from sim.script.compiler.passes.liveness import Liveness
from sim.script.runtime import deciding, stacks
from sim.script.runtime.basics import Fault

IS_RESUMING, DEPTH = Slot("_is_resuming"), Slot("_depth")
_POINT, _HAS_STOPPED = Slot("_point"), Slot("_has_stopped")


@dataclass(frozen=True)
class Point:
    """Where a function can be resumed, and the slots that wait on the stacks meanwhile."""

    version: Version
    place: Place
    kept: list[tuple[Slot, Type]]
    is_one_of_several: bool


def find_points(context: Context) -> dict[Step, Point]:
    """Each step that may wait. Their numbers count from 1 in this order."""
    points = {}
    for version in (own for own in context.reached if own.decides):
        kept = Liveness(version.steps).kept
        for step in filter(waits, walk(version.steps)):
            slots = [(slot, version.slots[slot]) for slot in kept[step]]
            is_one_of_several = isinstance(step, Decide) and step.is_one_of_several
            points[step] = Point(version, version.place(step.line), slots, is_one_of_several)
    return points


def most_depth(context: Context) -> int:
    """How many calls of recursive functions may be under way, with a first call of each besides."""
    return context.declared.max_depth + sum(version.is_recursive for version in context.reached)


def add_pauses(context: Context, points: dict[Step, Point]) -> None:
    numbers = {step: number for number, step in enumerate(points, 1)}
    for version in context.reached:
        _Pausing(context, version, points, numbers).rewrite()


class _Pausing:
    def __init__(
        self, context: Context, version: Version, points: dict[Step, Point], numbers: dict[Step, int]
    ) -> None:
        self._context, self._version, self._points, self._numbers = context, version, points, numbers
        self._stopped = several([TRUE, *(Constant(blank_of(slot)) for slot in slot_types(version.result))])

    def rewrite(self) -> None:
        version, line = self._version, self._version.place().line
        own_points = [step for step in walk(version.steps) if waits(step)]
        version.slots |= {_POINT: WHOLE, _HAS_STOPPED: FLAG}
        self._guard(version.steps)
        rewrite(version.steps, self._lowered)
        start: list[Step] = []
        if version.is_recursive:
            start.append(assign(DEPTH, DEPTH + 1, line))
        if version.decides:
            resuming: list[Step] = [assign(_POINT, call(stacks.pop_point), line)]
            # A table of functions has a point for each, and all of them keep the same slots.
            for _, group in groupby(own_points, lambda own: self._points[own].kept):
                alike = list(group)
                low, high = self._numbers[alike[0]], self._numbers[alike[-1]]
                is_here = all_of([low <= _POINT, high + 1 > _POINT]) if low < high else _POINT.equals(low)
                resuming.append(If(is_here, self._popping(alike[0]), line=line))
            start += [assign(_POINT, ZERO, line), If(IS_RESUMING, resuming, line=line)]
        version.steps[:0] = start
        version.arguments[:0] = [DEPTH, IS_RESUMING] if version.decides else [DEPTH]

    def _guard(self, steps: list[Step]) -> int:
        """Have a resumed function pass over what comes before its point. Returns the steps' last point."""
        lasts = list(map(self._guard_within, steps))
        last, guarded, passed_over = max(lasts, default=0), list[Step](), list[Step]()
        for step, own in zip(steps, lasts, strict=True):
            if not own:
                passed_over.append(step)
                continue
            passed_over += self._arguments_ahead(step)
            if passed_over:
                guarded.append(If(negation(_POINT), passed_over, line=passed_over[0].line))
            guarded.append(step if own == last else If(own + 1 > _POINT, [step], line=step.line))
            passed_over = []
        steps[:] = guarded + passed_over
        return last

    def _guard_within(self, step: Step) -> int:
        lasts = list(map(self._guard, step.blocks))
        if isinstance(step, If) and any(lasts):
            step.test = either(_POINT, lasts[0] + 1 > _POINT, step.test)
        return max([self._numbers.get(step, 0), *lasts])

    def _arguments_ahead(self, step: Step) -> list[Step]:
        """A call that is resumed has no use for its arguments, and working them out might fail."""
        if not isinstance(step, CallFunction):
            return []
        types = [slot for kind in step.callee.parameters for slot in slot_types(kind)]
        ahead = {
            place: Slot(f"_a{self._numbers[step]}_{place}")
            for place, own in enumerate(step.arguments)
            if not isinstance(own, Slot | Constant)
        }
        steps: list[Step] = [assign(slot, step.arguments[place], step.line) for place, slot in ahead.items()]
        self._version.slots |= {slot: types[place] for place, slot in ahead.items()}
        step.arguments = tuple(ahead.get(place, own) for place, own in enumerate(step.arguments))
        return steps

    def _lowered(self, step: Step) -> list[Step]:
        line = step.line
        if isinstance(step, Return) and self._version.may_stop:
            assert isinstance(step.value, Operation)
            step.value = several([FALSE, *step.value.arguments])
        if isinstance(step, EndGame):
            return [Return(self._stopped, line=line)]
        if isinstance(step, Decide):
            pausing = If(negation(call(deciding.is_answered_in_place)), self._leaving(step), line=line)
            return [If(_POINT, [assign(_POINT, ZERO, line)], [pausing], line=line)]
        if not isinstance(step, CallFunction):
            return [step]
        too_deep = If(
            most_depth(self._context) <= DEPTH, [Do(call(faults.fail, Fault.TOO_DEEP, 0, 0))], line=line
        )
        return [*[too_deep] * step.callee.is_recursive, *self._calling(step)]

    def _calling(self, step: CallFunction) -> list[Step]:
        line = step.line
        step.arguments = (DEPTH, *[_POINT.differs(0)] * step.callee.decides, *step.arguments)
        if not step.callee.may_stop:
            return [step]
        step.results = (_HAS_STOPPED, *step.results)
        if not step.callee.decides:
            return [step, If(_HAS_STOPPED, [Return(self._stopped, line=line)], line=line)]
        return [step, assign(_POINT, ZERO, line), If(_HAS_STOPPED, self._leaving(step), line=line)]

    def _leaving(self, step: Step) -> list[Step]:
        pushes = [_push(slot, kind) for slot, kind in reversed(self._points[step].kept)]
        saving: list[Step] = [
            Do(own, line=step.line) for own in (*pushes, call(stacks.push_point, self._numbers[step]))
        ]
        if not isinstance(step, Decide):
            saving = [If(STATE.ending.equals(0), saving, line=step.line)]
        return [*saving, Return(self._stopped, line=step.line)]

    def _popping(self, step: Step) -> list[Step]:
        return [assign(slot, _pop(kind), step.line) for slot, kind in self._points[step].kept]


def _details(kind: Type) -> list[bool]:
    return [kind.item.kind == Kind.CARD] if stack_of(kind) == "flat_list" else []


def _push(slot: Slot, kind: Type) -> Code:
    return call(
        getattr(stacks, f"push_{stack_of(kind)}"), call(int, slot) if kind == FLAG else slot, *_details(kind)
    )


def _pop(kind: Type) -> Code:
    popped = call(getattr(stacks, f"pop_{stack_of(kind)}"), *_details(kind))
    return popped.differs(0) if kind == FLAG else popped
