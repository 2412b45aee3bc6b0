"""Small rewritings of loops, which make them faster and leave what they do as it is."""

from sim.kernel import faults
from sim.script.compiler.ir.code import Call, Operation, Slot, call
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.steps import CallFunction, Do, If, Jump, Loop, Step, walk
from sim.script.runtime import lists

# So many steps take well under a second.
_MOST_STEPS_UNPOLLED = 10**8


def filter_without_branching(version: Version) -> None:
    """Which items pass a filter is more than a processor can predict."""
    for loop in [step for step in walk(version.steps) if isinstance(step, Loop)]:
        match loop.body:
            case [
                *_,
                If(then=[Jump(is_break=False) as jump], otherwise=[]) as skip,
                Do(
                    code=Call(
                        function=lists.append, arguments=(_, items, Operation(arguments=(Slot() as word,)))
                    )
                ),
            ] if jump.loop is loop:
                loop.body[-2:] = [Do(call(lists.append_unless, items, word, skip.test), line=skip.line)]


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
