"""Rewrites the steps of a function that pauses, so that it can leave and be resumed.

The function is cut into numbered blocks inside one loop. It starts at the block that `_point` names, and
before it leaves it puts its live variables and its next block on the state's stacks.
"""

from dataclasses import dataclass, field

from sim.script.translation.context import Context, Version
from sim.script.translation.source import Place
from sim.script.translation.steps import Do, If, Jump, Liveness, Loop, Pause, Return, Step, blocks_in, pauses
from sim.script.translation.values import FLAG, Kind, Slots, Type, slots_of


@dataclass
class Point:
    """Where a function can be resumed, and the variables that wait on the stacks meanwhile."""

    version: Version
    place: Place
    kept: Slots = field(default_factory=list)


def stack_of(kind: Type) -> str:
    """The end of the names of the functions that push and pop it."""
    if kind.kind == Kind.LIST:
        return "cards" if kind.item.kind == Kind.CARD else "numbers"
    return {Kind.CARD: "card", Kind.REAL: "real"}.get(kind.kind, "number")


class Splitter:
    """Rewrites a function that pauses. `points` starts with the entries of all functions, and grows."""

    def __init__(self, context: Context, version: Version, points: list[Point]) -> None:
        self._context, self._version, self._points = context, version, points
        self._line = version.function.__code__.co_firstlineno
        self._dispatch = Loop(self._line)
        # The blocks that begin and follow each loop that has been cut up.
        self._blocks_of: dict[Loop, tuple[int, int]] = {}
        self._local_blocks = 0

    def steps(self) -> list[Step]:
        version = self._version
        Liveness(version.slots).before(version.steps, {})
        entry = self._block(self._context.reached.index(version))
        entry += _popping(slots_of(version.arguments), self._line)
        self._split(version.steps, entry)
        # No block runs off its end, but numba cannot know that one of them is always chosen.
        self._dispatch.body.append(Do("return True", self._line))
        return [self._dispatch]

    def _block(self, number: int) -> list[Step]:
        self._dispatch.body.append(block := If(f"_point == {number}", self._line, []))
        return block.then

    def _local_block(self) -> int:
        """A block that is never resumed from the stacks gets a negative number, and needs no Point."""
        self._local_blocks += 1
        return -self._local_blocks

    def _go_to(self, number: int, line: int) -> list[Step]:
        return [Do(f"_point = {number}", line), Jump(self._dispatch, False, line)]

    def _split(self, steps: list[Step], out: list[Step]) -> list[Step]:
        """Add the steps to `out`, and return the list in which the next step belongs."""
        for step in steps:
            if isinstance(step, Pause):
                out = self._pause(step, out)
            elif isinstance(step, If) and pauses([step]):
                after = self._local_block()
                out.append(branch := If(step.test, step.line, []))
                for own, target in ((step.then, branch.then), (step.otherwise, branch.otherwise)):
                    self._split(own, target).extend(self._go_to(after, step.line))
                out = self._block(after)
            elif isinstance(step, Loop) and pauses([step]):
                start, after = self._blocks_of[step] = self._local_block(), self._local_block()
                out += self._go_to(start, step.line)
                self._split(step.body, self._block(start)).extend(self._go_to(start, step.line))
                out = self._block(after)
            else:
                out += self._whole(step)
        return out

    def _whole(self, step: Step) -> list[Step]:
        """A step without a pause stays as it is, but for its ways out."""
        if isinstance(step, Jump) and step.loop in self._blocks_of:
            start, after = self._blocks_of[step.loop]
            return self._go_to(after if step.is_break else start, step.line)
        if isinstance(step, Return):
            pushes = _pushing(slots_of([step.value] if step.value else []), step.line)
            return [*pushes, Do(f"return {step.value is None}", step.line)]
        for steps in blocks_in(step):
            steps[:] = [new for inner in steps for new in self._whole(inner)]
        return [step]

    def _pause(self, pause: Pause, out: list[Step]) -> list[Step]:
        version, line, number = self._version, pause.line, len(self._points)
        kept = [(name, version.slots[name]) for name in pause.kept]
        self._points.append(Point(version, Place(version.function.__code__.co_filename, line), kept))
        out += [*_pushing(kept, line), Do(f"_stacks.push_point(_position, {number})", line)]
        if pause.callee:
            entry = self._context.reached.index(pause.callee)
            out += [
                *_pushing(slots_of(pause.arguments), line),
                Do(f"_stacks.push_point(_position, {entry})", line),
            ]
        out.append(Do(f"return {not pause.callee}", line))
        resumed = self._block(number)
        resumed += _popping([*kept, *slots_of([pause.result] if pause.result else [])], line)
        return resumed


def _pushing(slots: Slots, line: int) -> list[Step]:
    return [
        Do(f"_stacks.push_{stack_of(kind)}(_position, {f'_int({code})' if kind == FLAG else code})", line)
        for code, kind in slots
    ]


def _popping(slots: Slots, line: int) -> list[Step]:
    steps: list[Step] = []
    for name, kind in reversed(slots):
        pop = f"_stacks.pop_{stack_of(kind)}"
        if kind.kind == Kind.LIST:
            code = f"{pop}(_position, {name})"
        elif kind == FLAG:
            code = f"{name} = {pop}(_position) != 0"
        else:
            code = f"{name} = {pop}(_position)"
        steps.append(Do(code, line, (name,)))
    return steps
