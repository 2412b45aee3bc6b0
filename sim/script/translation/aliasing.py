"""Finds where it would show that each variable has a list of its own, when in Python two share one.

It follows the steps forwards. A list that is changed makes every other variable that holds it *stale*, and
the change is refused if a stale variable is read.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sim.script.translation.steps import Do, If, Jump, Loop, Pause, Return, Step, blocks_in, names_in, walk


@dataclass(eq=False, kw_only=True)
class Mark(Do):
    """Something that happens to a variable's list. It has no code, and `remove_marks` takes it out."""

    code: str = ""
    variable: Any


@dataclass(eq=False, kw_only=True)
class Assigned(Mark):
    shared_with: frozenset[Any]


@dataclass(eq=False, kw_only=True)
class Changed(Mark):
    # The copies that are brought up to date before they are read again.
    followed_by: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Clash:
    """A change to `changed` on this line, which Python would show in `other` too."""

    line: int
    changed: Any
    other: Any


@dataclass(frozen=True)
class _Facts:
    # Each pair is there in both orders.
    pairs: frozenset[tuple[Any, Any]] = frozenset()
    stale: frozenset[Clash] = frozenset()

    def __or__(self, other: "_Facts") -> "_Facts":
        return _Facts(self.pairs | other.pairs, self.stale | other.stale)

    def partners(self, variable: Any) -> set[Any]:
        return {other for own, other in self.pairs if own == variable}


class Aliases:
    """`slots` has each variable's names in the code. A holder without any, as the caller, always reads."""

    def __init__(self, steps: list[Step], slots: Mapping[Any, set[str]]) -> None:
        self._slots, self._clashes = slots, set[Clash]()
        self._jumps: dict[tuple[Loop, bool], _Facts] = {}
        if any(isinstance(step, Assigned) and step.shared_with for step in walk(steps)):
            self._after(steps, _Facts())

    def clashes(self) -> Iterator[Clash]:
        return iter(sorted(self._clashes, key=lambda clash: (clash.line, str(clash))))

    def _after(self, steps: list[Step], facts: _Facts) -> _Facts:
        for step in steps:
            facts = self._after_step(step, facts)
        return facts

    def _after_step(self, step: Step, facts: _Facts) -> _Facts:
        if isinstance(step, Assigned):
            return _after_assigning(step, facts)
        if isinstance(step, Changed):
            others = facts.partners(step.variable) - set(step.followed_by)
            clashes = {Clash(step.line, step.variable, other) for other in others}
            self._clashes |= {clash for clash in clashes if clash.other not in self._slots}
            return _Facts(facts.pairs, facts.stale | clashes)
        if facts.stale:
            read = _read_by(step)
            self._clashes |= {clash for clash in facts.stale if read & self._slots.get(clash.other, set())}
        if isinstance(step, If):
            return self._after(step.then, facts) | self._after(step.otherwise, facts)
        if isinstance(step, Loop):
            return self._after_loop(step, facts)
        if isinstance(step, Jump):
            way = (step.loop, step.is_break)
            self._jumps[way] = self._jumps.get(way, _Facts()) | facts
        return _Facts() if isinstance(step, Jump | Return) else facts

    def _after_loop(self, loop: Loop, facts: _Facts) -> _Facts:
        while True:
            again = facts | self._after(loop.body, facts) | self._jumps.get((loop, False), _Facts())
            if again == facts:
                return self._jumps.get((loop, True), _Facts())
            facts = again


def _after_assigning(step: Assigned, facts: _Facts) -> _Facts:
    own = step.variable
    others = set(step.shared_with).union(*map(facts.partners, step.shared_with)) - {own}
    pairs = {pair for pair in facts.pairs if own not in pair}
    pairs |= {pair for other in others for pair in ((own, other), (other, own))}
    return _Facts(frozenset(pairs), frozenset(clash for clash in facts.stale if clash.other != own))


def _read_by(step: Step) -> set[str]:
    names = names_in(step)
    written = step.writes if isinstance(step, Do) else ()
    if isinstance(step, Pause) and step.result:
        written = tuple(step.result.slots())
    return {name for name in names if names.count(name) > (name in written)}


def remove_marks(steps: list[Step]) -> None:
    for block in [steps, *(block for step in walk(steps) for block in blocks_in(step))]:
        block[:] = [step for step in block if not isinstance(step, Mark)]
