"""Has an agent work out a large function only once a decision for the same arguments.

An agent cannot change the game, so a function that draws no luck, and takes and gives no list, always gives
the same result. Only one that is called within two loops is likely to be asked the same thing again.
"""

from sim.script.compiler.ir.code import POSITION, RNG, Constant, Slot, call, several
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.layout import slot_as_word, slot_from_word, slot_types
from sim.script.compiler.ir.steps import Assign, CallFunction, Do, If, Loop, Step, assign, rewrite, walk
from sim.script.compiler.ir.types import HANDLES, WHOLE
from sim.script.runtime import recalling
from sim.script.runtime.basics import NARRATES

_ENTRY = Slot("_entry")


def recall_results(context: Context) -> None:
    wanted = [own for own, depth in _depths_in_loops(context).items() if depth > 1 and _suits(own)]
    numbers = dict(zip(wanted, range(recalling.MOST_FUNCTIONS), strict=False))
    for version in context.reached:

        def replacement(step: Step, version: Version = version) -> list[Step]:
            if not (isinstance(step, CallFunction) and step.callee in numbers):
                return [step]
            # Plain Python makes every call, so that it prints and stops each time.
            recalled = _recalled(version, step, numbers[step.callee])
            return [If(Constant(NARRATES), [step], recalled, line=step.line)]

        rewrite(version.steps, replacement)


def _depths_in_loops(context: Context) -> dict[Version, int]:
    """The most loops, up to two, that are under way when each function is called."""
    depths: dict[Version, int] = {}

    def visit(steps: list[Step], depth: int) -> None:
        for step in steps:
            if isinstance(step, CallFunction) and depths.get(step.callee, -1) < depth:
                depths[step.callee] = depth
                # What is recalled runs only once for its arguments, whatever loops lead to it.
                visit(step.callee.steps, 0 if depth > 1 and _suits(step.callee) else depth)
            for block in step.blocks:
                visit(block, min(depth + (isinstance(step, Loop) and not step.runs_once), 2))

    visit(context.reached[0].steps, 0)
    return depths


def _suits(version: Version) -> bool:
    kinds = [*slot_types(version.result), *(version.slots[slot] for slot in version.arguments)]
    return (
        not (version.is_inlined or version.is_recursive or version.may_stop)
        and len(kinds) == len(version.arguments) + 1
        and 0 < len(version.arguments) <= recalling.MOST_ARGUMENTS
        and not any(kind.kind in HANDLES for kind in kinds)
        and _is_repeatable(version, set())
    )


def _is_repeatable(version: Version, seen: set[Version]) -> bool:
    """The records among a decision's options are the agent's own, and it may change them."""
    seen.add(version)
    for step in walk(version.steps):
        if any(own in (RNG, POSITION.options) for own in step.expressions()):
            return False
        if (
            isinstance(step, CallFunction)
            and step.callee not in seen
            and not _is_repeatable(step.callee, seen)
        ):
            return False
    return True


def _recalled(version: Version, step: CallFunction, number: int) -> list[Step]:
    callee, line, (result,) = step.callee, step.line, step.results
    (kind,) = slot_types(callee.result)
    given = {Slot(f"_given{number}{slot.name}"): callee.slots[slot] for slot in callee.arguments}
    version.slots |= {**given, _ENTRY: WHOLE}
    arguments = several(slot_as_word(*own) for own in given.items())
    calling = CallFunction(callee, tuple(given), step.results, line=line)
    return [
        Assign(tuple(given), step.arguments, line=line),
        assign(_ENTRY, call(recalling.entry_for, number, arguments), line),
        If(
            call(recalling.is_known, _ENTRY, number, arguments),
            [assign(result, slot_from_word(call(recalling.result_in, _ENTRY), kind), line)],
            [
                calling,
                Do(call(recalling.keep, _ENTRY, number, arguments, slot_as_word(result, kind)), line=line),
            ],
            line=line,
        ),
    ]
