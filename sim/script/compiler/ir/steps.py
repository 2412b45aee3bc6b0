"""The few statements that a function's body is made of."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from sim.script.compiler.ir.code import PEOPLE, POSITION, Code, Slot, all_of, call
from sim.script.compiler.ir.types import Type


@dataclass(eq=False)
class Step:
    _: KW_ONLY
    line: int = 0
    # For `print` and the like. They keep their variables alive in compiled code too, so that a state has the
    # same bytes either way.
    is_plain_only: bool = False

    @property
    def codes(self) -> tuple[Code, ...]:
        """What the step itself works out, without the steps that it holds."""
        return ()

    @property
    def writes(self) -> tuple[Slot, ...]:
        return ()

    @property
    def blocks(self) -> tuple[list["Step"], ...]:
        return ()

    def expressions(self) -> Iterator[Code]:
        """Its `codes`, with all that lies within them."""
        return (own for code in self.codes for own in code.walk())

    def reads(self) -> Iterator[Slot]:
        return (slot for code in self.codes for slot in code.slots())


@dataclass(eq=False)
class Assign(Step):
    """Each target is a slot, a field or an item. One value may be a tuple for several targets."""

    targets: tuple[Code, ...]
    values: tuple[Code, ...]

    @property
    def codes(self) -> tuple[Code, ...]:
        return (*self.values, *(target for target in self.targets if not isinstance(target, Slot)))

    @property
    def writes(self) -> tuple[Slot, ...]:
        return tuple(target for target in self.targets if isinstance(target, Slot))


@dataclass(eq=False)
class Do(Step):
    code: Code
    # A breakpoint shows these.
    also_reads: tuple[Slot, ...] = ()

    @property
    def codes(self) -> tuple[Code, ...]:
        return (self.code, *self.also_reads)


@dataclass(eq=False)
class NewList(Step):
    target: Slot
    item: Type
    # Where it is the same each time.
    handle: int | None = None

    @property
    def writes(self) -> tuple[Slot, ...]:
        return (self.target,)


@dataclass(eq=False)
class If(Step):
    test: Code
    then: list[Step] = field(default_factory=list)
    otherwise: list[Step] = field(default_factory=list)

    @property
    def codes(self) -> tuple[Code, ...]:
        return (self.test,)

    @property
    def blocks(self) -> tuple[list[Step], ...]:
        return self.then, self.otherwise


@dataclass(frozen=True)
class ZoneWalk:
    """Says that a loop goes through a zone without an order. Its first steps only fetch the next card."""

    zone: Code
    card: Slot
    first_steps: int
    # Whether it takes one copy of each row.
    skips_copies: bool


@dataclass(eq=False)
class Loop(Step):
    """It repeats until something jumps out of it."""

    body: list[Step] = field(default_factory=list)
    # Where it goes through a zone, a list or the like, about how many rounds it can have.
    most_rounds: float = math.inf
    # Whether it never comes round, and is there only to be jumped out of.
    runs_once: bool = False
    # Whether the compiler is to write it out once for each round.
    unrolls: bool = False
    walk: ZoneWalk | None = None
    # The list that it fills from nothing, if it is a comprehension.
    fills: Slot | None = None

    @property
    def blocks(self) -> tuple[list[Step], ...]:
        return (self.body,)


@dataclass(eq=False)
class Jump(Step):
    loop: Loop
    is_break: bool = True


@dataclass(eq=False)
class Return(Step):
    """A script's function returns the tuple of its result's slots."""

    value: Code

    @property
    def codes(self) -> tuple[Code, ...]:
        return (self.value,)


@dataclass(eq=False)
class EndGame(Step):
    """Leaves this function, and all that have called it."""


@dataclass(eq=False)
class Decide(Step):
    """Gets an answer to the decision that has been offered, by pausing the game if need be."""

    # Whether it picks one of several things, whose order is then taken not to matter.
    is_one_of_several: bool = False


@dataclass(eq=False)
class CallFunction(Step):
    """Of one of the script's own. `callee` is its Version."""

    callee: Any
    arguments: tuple[Code, ...]
    results: tuple[Slot, ...]

    @property
    def codes(self) -> tuple[Code, ...]:
        return self.arguments

    @property
    def writes(self) -> tuple[Slot, ...]:
        return self.results


# The call is the script's own, so that a debugger stops in the script.
BREAKPOINT = all_of([call(PEOPLE.is_real, POSITION), call(breakpoint)])


def assign(target: Code, value: Code, line: int = 0) -> Assign:
    return Assign((target,), (value,), line=line)


def walk(steps: list[Step]) -> Iterator[Step]:
    waiting = steps[::-1]
    while waiting:
        yield (step := waiting.pop())
        for block in reversed(step.blocks):
            waiting += block[::-1]


def expressions_in(steps: list[Step]) -> Iterator[Code]:
    return (own for step in walk(steps) for own in step.expressions())


def reads_in(steps: list[Step]) -> Counter[Slot]:
    return Counter(slot for step in walk(steps) for slot in step.reads())


def blocks_in(steps: list[Step]) -> list[list[Step]]:
    return [steps, *(block for step in walk(steps) for block in step.blocks)]


def rewrite(steps: list[Step], replacement: Callable[[Step], list[Step]]) -> None:
    """Replace every step, the innermost first. What replaces it is not looked at again."""
    for step in steps:
        for block in step.blocks:
            rewrite(block, replacement)
    steps[:] = [new for step in steps for new in replacement(step)]


def waits(step: Step) -> bool:
    """Whether the game may pause in this very step."""
    return isinstance(step, Decide) or (isinstance(step, CallFunction) and step.callee.decides)


def is_replaced(code: Code, steps: list[Step]) -> bool:
    """Whether the steps give a list's name to another list, as against changing the list."""
    slots = set(code.slots())
    return any(slot in slots for step in walk(steps) for slot in step.writes)


def drop_unreachable(steps: list[Step]) -> bool:
    """Remove the steps that nothing leads to, and return whether the end of the rest can be reached."""
    for place, step in enumerate(steps):
        if not _leads_on(step):
            del steps[place + 1 :]
            return False
    return True


def _leads_on(step: Step) -> bool:
    if isinstance(step, If):
        ends = [drop_unreachable(step.then), drop_unreachable(step.otherwise)]
        return any(ends)
    if isinstance(step, Loop):
        drop_unreachable(step.body)
        return any(isinstance(own, Jump) and own.loop is step and own.is_break for own in walk(step.body))
    return not isinstance(step, Jump | Return | EndGame)
