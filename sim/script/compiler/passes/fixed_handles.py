"""Gives a list the same handle each time that its step makes it, if the one before is done with by then.

Such a list needs no allocating and no root. Its address is a constant, so much of it stays in registers.
Plain Python goes on allocating, so that a debugger shows what each name holds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sim.script.compiler.ir.code import HEAP, Call, Code, Field, Item, Operation, Slot
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.layout import is_flat
from sim.script.compiler.ir.steps import Assign, CallFunction, NewList, Return, Step, waits, walk
from sim.script.compiler.passes.liveness import Liveness
from sim.script.runtime import at_once, card_sets, deciding, dice, lists, moving, paths, places, tiling, turns
from sim.script.runtime.heap import FIXED_HANDLES, HANDLES

# No function of these keeps or returns a handle that it is given by itself.
_BORROWERS = {
    module.__name__
    for module in (at_once, card_sets, deciding, dice, lists, moving, paths, places, tiling, turns)
}

# A function's slot, or by its number a part of the function's result.
Holder = tuple[Version, Slot | int]


def fix_handles(context: Context) -> None:
    # The engine may call `team_of` in the middle of any other function.
    if context.declared.sides.team_of and not context.is_agent:
        return
    flows, handles = _Flows(context), iter(range(HANDLES, HANDLES + FIXED_HANDLES))
    fixed: set[Holder] = set()
    for version in context.reached:
        sharing: list[NewList] = []
        for step in (own for own in walk(version.steps) if isinstance(own, NewList)):
            # The lists of `[…] if … else […]` share a handle, which is then a constant where they meet too.
            if is_flat(step.item) and flows.are_done_with_in_time(version, [step]):
                meets = bool(sharing) and flows.meet(version, sharing[-1], step)
                if meets and flows.are_done_with_in_time(version, [*sharing, step]):
                    step.handle, sharing = sharing[-1].handle, [*sharing, step]
                else:
                    step.handle, sharing = next(handles, None), [step]
            (flows.of_other_origin if step.handle is None else fixed).add((version, step.target))
    for version, slot in _reached(fixed, flows.copies) - _reached(flows.of_other_origin, flows.copies):
        if isinstance(slot, Slot):
            version.fixed_slots.add(slot)


class _Flows:
    """Where a handle can go, in the whole program and in any order of its steps."""

    def __init__(self, context: Context) -> None:
        self.copies: dict[Holder, set[Holder]] = defaultdict(set)
        # Those that get a value by other means than a copy, as they do after a pause.
        self.of_other_origin: set[Holder] = set()
        self._given_away: set[Holder] = set()
        self._callers: dict[Version, set[Version]] = defaultdict(set)
        # What is live across each step that makes a list, and across any call of each function.
        self._live_across: dict[Step | Version, set[Holder]] = defaultdict(set)
        for version in context.reached:
            kept = Liveness(version.steps).kept
            for step in (own for own in walk(version.steps) if not own.is_plain_only):
                live = {(version, slot) for slot in kept.get(step, ())}
                self._live_across[step.callee if isinstance(step, CallFunction) else step] |= live
                self.of_other_origin |= live if waits(step) else set()
                self._follow(version, step)

    def meet(self, version: Version, step: NewList, other: NewList) -> bool:
        return not self._holders(version, [step]).isdisjoint(self._holders(version, [other]))

    def _holders(self, version: Version, steps: list[NewList]) -> set[Holder]:
        return _reached([(version, step.target) for step in steps], self.copies)

    def are_done_with_in_time(self, version: Version, steps: list[NewList]) -> bool:
        """Whether none of these steps' lists is still wanted when any of them makes the next."""
        holders = self._holders(version, steps)
        leading_here = [*steps, *_reached([version], self._callers)]
        is_live = any(holders & self._live_across[own] for own in leading_here)
        return not is_live and holders.isdisjoint(self._given_away)

    def _follow(self, version: Version, step: Step) -> None:
        moves: list[tuple[Code, Holder]] = []
        others: Iterable[Code] = ()
        match step:
            case CallFunction(callee, arguments, results):
                self._callers[callee].add(version)
                moves = [(own, (callee, slot)) for own, slot in zip(arguments, callee.arguments, strict=True)]
                for part, slot in enumerate(results):
                    self.copies[callee, part].add((version, slot))
            case Return(Operation(",", parts)):
                moves = [(own, (version, part)) for part, own in enumerate(parts)]
            case Assign(targets, values) if len(targets) == len(values) == len(step.writes):
                moves = [(own, (version, slot)) for own, slot in zip(values, step.writes, strict=True)]
            case NewList():
                pass
            case _:
                others = step.codes
                self.of_other_origin |= {(version, slot) for slot in step.writes}
        for source, target in moves:
            if isinstance(source, Slot):
                self.copies[version, source].add(target)
            else:
                self.of_other_origin.add(target)
                others = (*others, source)
        self._given_away |= {(version, slot) for code in others for slot in _given_away_by(code)}


def _given_away_by(code: Code) -> Iterator[Slot]:
    """The slots in it whose value may end up somewhere else."""
    if isinstance(code, Slot):
        yield code
    for own in code.walk():
        match own:
            case Call(function) if getattr(function, "__module__", None) in _BORROWERS:
                pass
            case Item(Field(owner)) if owner == HEAP:
                pass
            case Operation("==" | "!="):
                pass
            case _:
                yield from (operand for operand in own.operands if isinstance(operand, Slot))


def _reached(starts: Iterable[Any], links: Mapping[Any, set[Any]]) -> set[Any]:
    found = set(waiting := list(starts))
    while waiting:
        new = links.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found
