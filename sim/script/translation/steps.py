"""The few statements that a script is translated into, and which variables are live between them."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Any

from sim.script.translation.values import Value


@dataclass(eq=False)
class Do:
    """One line of Python. A list that it fills is named in `writes`, and one that it only changes is not."""

    code: str
    line: int
    writes: tuple[str, ...] = ()
    # For `print` and `breakpoint`. They keep their variables alive in compiled code too, so that a state has
    # the same bytes either way.
    is_plain_only: bool = False
    also_reads: tuple[str, ...] = ()


@dataclass(eq=False)
class If:
    test: str
    line: int
    then: list["Step"]
    otherwise: list["Step"] = field(default_factory=list)


@dataclass(eq=False)
class Loop:
    """It repeats until something jumps out of it."""

    line: int
    body: list["Step"] = field(default_factory=list)
    # Whether it goes through a zone, a list or the like, and so has few rounds.
    is_short: bool = False


@dataclass(eq=False)
class Jump:
    loop: Loop
    is_break: bool
    line: int


@dataclass(eq=False)
class Return:
    """Without a value, the game is over."""

    value: Value | None
    line: int


@dataclass(eq=False)
class Pause:
    """Leaves the function, to come back here: after a decision, or after a call of `callee`."""

    line: int
    callee: Any = None
    arguments: tuple[Value, ...] = ()
    result: Value | None = None
    # The variables that must be kept meanwhile.
    kept: list[str] = field(default_factory=list)


Step = Do | If | Loop | Jump | Return | Pause

_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")


def blocks_in(step: Step) -> list[list[Step]]:
    """The lists of steps that a step holds."""
    if isinstance(step, If):
        return [step.then, step.otherwise]
    return [step.body] if isinstance(step, Loop) else []


def walk(steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for block in blocks_in(step):
            yield from walk(block)


def names_in(step: Step) -> list[str]:
    """The names in the step itself, and not in the steps that it holds."""
    if isinstance(step, Do):
        return [*_NAME.findall(step.code), *step.also_reads]
    if isinstance(step, If):
        return _NAME.findall(step.test)
    values: list[Value | None] = []
    if isinstance(step, Return):
        values = [step.value]
    elif isinstance(step, Pause):
        values = [*step.arguments, step.result]
    return [name for value in values if value for code in value.slots() for name in _NAME.findall(code)]


def pauses(steps: list[Step]) -> bool:
    return any(isinstance(step, Pause) for step in walk(steps))


def is_replaced(items: Value, steps: list[Step]) -> bool:
    """Whether the steps give the list's name to another list, as against changing the list."""
    return any(isinstance(step, Do) and items.code in step.writes for step in walk(steps))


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
    return not isinstance(step, Jump | Return)


# Each live variable, with a line that reads it.
Live = dict[str, int]


class Liveness:
    """Works backwards through a function, and notes on each Pause what it must keep."""

    def __init__(self, variables: Container[str]) -> None:
        self._variables = variables
        # What is live at the start of each loop, and after it.
        self._at_start: dict[Loop, Live] = {}
        self._after: dict[Loop, Live] = {}

    def before(self, steps: list[Step], live: Live) -> Live:
        for step in reversed(steps):
            live = self._before(step, live)
        return live

    def _before(self, step: Step, live: Live) -> Live:
        match step:
            case Do():
                # A step names what it writes once, and only a further mention is a reading.
                names = _NAME.findall(step.code)
                read = [name for name in names if names.count(name) > (name in step.writes)]
                return _without(live, step.writes) | self._live([*read, *step.also_reads], step.line)
            case If():
                branches = self.before(step.otherwise, live) | self.before(step.then, live)
                return branches | self._reads(step.test, step.line)
            case Jump():
                return (self._after if step.is_break else self._at_start)[step.loop]
            case Return():
                return self._reads(" ".join(step.value.slots()), step.line) if step.value else {}
            case Pause():
                live = _without(live, tuple(step.result.slots()) if step.result else ())
                step.kept = sorted(live)
                codes = " ".join(code for argument in step.arguments for code in argument.slots())
                return live | self._reads(codes, step.line)
        # What is left is a loop. Its body is gone through until no further variable is live at its start.
        self._after[step] = live
        start = self._at_start.setdefault(step, {})
        while (found := self.before(step.body, start)).keys() != start.keys():
            start = self._at_start[step] = found
        return start

    def _reads(self, code: str, line: int) -> Live:
        return self._live(_NAME.findall(code), line)

    def _live(self, names: list[str], line: int) -> Live:
        return {name: line for name in names if name in self._variables}


def _without(live: Live, names: tuple[str, ...]) -> Live:
    return {name: line for name, line in live.items() if name not in names} if names else live
