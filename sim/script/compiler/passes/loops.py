"""Small rewritings of loops, which make them faster and leave what they do as it is."""

import math
from collections import Counter

from sim.kernel import faults
from sim.script.compiler.ir.code import Table, call
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.steps import CallFunction, Do, Loop, Step, expressions_in, waits, walk

# So many steps take well under a second.
_MOST_STEPS_UNPOLLED = 10**8
# Beyond these, the longer compilation costs more than the faster games bring.
_MOST_UNROLLED_ROUNDS, _MOST_UNROLLED_STEPS, _MOST_INLINED_STEPS = 12, 400, 160
# A step that changes the game makes far more code, so such a function must be short and have few callers.
_MOST_CHANGING_STEPS = 20


def poll_for_interrupts(context: Context) -> None:
    """Let Ctrl-C into whatever may take long. A poll elsewhere would only keep loops from being unrolled."""
    work_of: dict[Version, float] = {}

    def work_in(steps: list[Step]) -> float:
        work = 0.0
        for step in steps:
            own = 1 + sum(map(work_in, step.blocks))
            if isinstance(step, CallFunction):
                own += work_of_function(step.callee)
            elif isinstance(step, Loop) and not step.runs_once:
                if own * step.most_rounds > _MOST_STEPS_UNPOLLED:
                    step.body.insert(0, Do(call(faults.poll), line=step.line))
                else:
                    own *= step.most_rounds
            work += own
        return work

    def work_of_function(version: Version) -> float:
        if version not in work_of:
            work_of[version] = 0
            work_of[version] = work_in(version.steps)
            if version.is_recursive:
                version.steps.insert(0, Do(call(faults.poll), line=version.place().line))
        return work_of[version]

    for version in context.reached:
        work_of_function(version)


def unroll_and_inline(context: Context) -> None:
    """In `for gem in GEMS: cost(card, gem)`, each gem's place can then be found when compiling."""
    sizes: dict[Version, float] = {}
    every_step = (step for version in context.reached for step in walk(version.steps))
    calls = Counter(step.callee for step in every_step if isinstance(step, CallFunction))

    def size_of(steps: list[Step]) -> float:
        size = 0.0
        for step in steps:
            own = (not step.is_plain_only) + sum(map(size_of, step.blocks))
            if isinstance(step, CallFunction) and is_inlined(step.callee):
                own += sizes[step.callee]
            elif (
                isinstance(step, Loop)
                and _reads_a_table_through(context, step)
                and not any(map(waits, walk([step])))
            ):
                step.unrolls = own * step.most_rounds <= _MOST_UNROLLED_STEPS
                own *= step.most_rounds if step.unrolls else 1
            size += own
        return size

    def is_inlined(version: Version) -> bool:
        if version not in sizes:
            sizes[version] = math.inf
            sizes[version] = size_of(version.steps)
            most = _MOST_INLINED_STEPS
            if version.changes_game:
                most = min(_MOST_CHANGING_STEPS, most // max(calls[version], 1))
            version.is_inlined = not (version.decides or version.is_recursive) and sizes[version] <= most
        return version.is_inlined

    for version in context.reached:
        is_inlined(version)


def _reads_a_table_through(context: Context, loop: Loop) -> bool:
    """Whether it has a few rounds, and reads a table with as many rows."""
    return loop.most_rounds <= _MOST_UNROLLED_ROUNDS and any(
        isinstance(own, Table) and len(context.analysis.tables[own.number]) == loop.most_rounds
        for own in expressions_in(loop.body)
    )
