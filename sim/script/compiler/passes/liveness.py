"""Finds which slots are *live* at each step: those that may be read before they are next written."""

from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.context import Version
from sim.script.compiler.ir.source import Place
from sim.script.compiler.ir.steps import (
    BREAKPOINT,
    CallFunction,
    Decide,
    Do,
    EndGame,
    If,
    Jump,
    Loop,
    NewList,
    Return,
    Step,
    walk,
)

# Each live slot, with a line that reads it.
Live = dict[Slot, int]


class Liveness:
    """Works backwards through a function."""

    def __init__(self, steps: list[Step]) -> None:
        # What is live at the start of each loop, and after it.
        self._at_start: dict[Loop, Live] = {}
        self._after: dict[Loop, Live] = {}
        # For each step that may pause the game or make a list, what must be kept meanwhile.
        self.kept: dict[Step, list[Slot]] = {}
        self.at_entry = self._before_all(steps, {})

    def _before_all(self, steps: list[Step], live: Live) -> Live:
        for step in reversed(steps):
            live = self._before(step, live)
        return live

    def _before(self, step: Step, live: Live) -> Live:
        if isinstance(step, Jump):
            return (self._after if step.is_break else self._at_start)[step.loop]
        if isinstance(step, Loop):
            return self._before_loop(step, live)
        if isinstance(step, If):
            live = self._before_all(step.otherwise, live) | self._before_all(step.then, live)
        elif isinstance(step, Return | EndGame):
            live = {}
        elif writes := step.writes:
            live = {slot: line for slot, line in live.items() if slot not in writes}
        if isinstance(step, Decide | CallFunction | NewList):
            self.kept[step] = sorted(live, key=lambda slot: slot.name)
        return live | dict.fromkeys(step.reads(), step.line)

    def _before_loop(self, loop: Loop, live: Live) -> Live:
        """Its body is gone through until no further slot is live at its start."""
        self._after[loop] = live
        start = self._at_start.setdefault(loop, {})
        while (found := self._before_all(loop.body, start)).keys() != start.keys() and not loop.runs_once:
            start = self._at_start[loop] = found
        return found


def unassigned_variables(version: Version) -> list[tuple[Place, str]]:
    """A refusal for each variable that may be read before it has a value."""
    live, refusals = Liveness(version.steps).at_entry, []
    for name, (_, slots) in version.named.items():
        if lines := [live[slot] for slot in slots if slot in live and slot not in version.arguments]:
            message = f"{name} may be read before it has a value. Give it one first, such as None."
            refusals.append((version.place(lines[0]), message))
    return refusals


def keep_for_breakpoints(version: Version) -> None:
    """Each breakpoint reads every variable of the script that surely has a value there."""
    for step in walk(version.steps):
        if isinstance(step, Do) and step.code == BREAKPOINT:
            step.also_reads = tuple(slot for _, slots in version.named.values() for slot in slots)
            unsure = Liveness(version.steps).at_entry.keys() - set(version.arguments)
            step.also_reads = tuple(slot for slot in step.also_reads if slot not in unsure)
