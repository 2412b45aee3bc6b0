"""Does away with small branches on what a card says, which a processor could not predict.

Both outcomes are worked out and one is selected, so only what can neither fail nor change anything qualifies.
"""

from dataclasses import replace

from sim.kernel.bits import select
from sim.script.compiler.ir.code import (
    FACTS,
    POSITION,
    Call,
    Code,
    Constant,
    Field,
    Item,
    Operation,
    Slot,
    call,
    negation,
    operation,
)
from sim.script.compiler.ir.context import Version
from sim.script.compiler.ir.steps import Assign, Do, If, Jump, Loop, Step, assign, rewrite, walk
from sim.script.compiler.ir.types import FLAG, HANDLES, Kind
from sim.script.runtime import lists
from sim.script.runtime.basics import NARRATES

_HOLDS = Slot("_holds")
_MOST_ASSIGNMENTS = 8
_CELLS = (FACTS.cells, FACTS.fractions)
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def remove_small_branches(version: Version) -> None:
    for loop in [step for step in walk(version.steps) if isinstance(step, Loop)]:
        _without_last_skip(loop)
    # What a card says may have been put into a slot first, as the key of `max` is.
    from_cards: set[Slot] = set()
    for step in walk(version.steps):
        if isinstance(step, Assign) and any(_reads_a_card(value, from_cards) for value in step.values):
            from_cards.update(step.writes)

    def replacement(step: Step) -> list[Step]:
        if not isinstance(step, If) or step.otherwise or not _reads_a_card(step.test, from_cards):
            return [step]
        selecting = _selecting(version, step)
        return [If(Constant(NARRATES), [step], selecting, line=step.line) if selecting else step]

    rewrite(version.steps, replacement)


def _without_last_skip(loop: Loop) -> None:
    """A filter skips the rest of its round. If that only adds an item or sets numbers, it need not jump."""
    for place in reversed(range(len(loop.body))):
        match loop.body[place:]:
            case [
                If(then=[Jump(is_break=False) as jump], otherwise=[]) as skip,
                Do(code=Call(function=lists.append, arguments=(_, items, Operation(",", (Slot(),)) as word))),
            ] if jump.loop is loop:
                loop.body[place:] = [Do(call(lists.append_unless, items, word, skip.test), line=skip.line)]
            case [If(then=[Jump(is_break=False) as jump], otherwise=[]) as skip, *rest] if jump.loop is loop:
                if rest and all(isinstance(own, Assign) for own in rest):
                    loop.body[place:] = [If(negation(skip.test), rest, line=skip.line)]
                return


def _reads_a_card(code: Code, from_cards: set[Slot]) -> bool:
    return any(own == FACTS.row or own in from_cards for own in code.walk())


def _selecting(version: Version, branch: If) -> list[Step] | None:
    test, rows = _at_once(branch.test)
    made = [_selected(version, step, rows) for step in branch.then if not step.is_plain_only]
    if len(made) > _MOST_ASSIGNMENTS or not all(made):
        return None
    version.slots[_HOLDS] = FLAG
    return [assign(_HOLDS, test, branch.line), *filter(None, made)]


def _selected(version: Version, step: Step, rows: set[Code]) -> Step | None:
    match step:
        case Assign((Slot() as total,), (Operation("+", (first, term)) as adding,)) if first == total:
            # The sum is checked, so it must not be made where the script would not make it.
            nothing = -0.0 if version.slots[total].kind == Kind.REAL else 0
            chosen = replace(adding, arguments=(total, call(select, _HOLDS, term, nothing)))
            return assign(total, chosen, step.line) if _is_safe(term, rows) else None
        case Assign((target,), (value,)) if _is_safe(target, rows) and _is_safe(value, rows):
            is_a_handle = isinstance(target, Slot) and version.slots[target].kind in HANDLES
            return None if is_a_handle else assign(target, call(select, _HOLDS, value, target), step.line)
    return None


def _at_once(test: Code) -> tuple[Code, set[Code]]:
    """The test with no `and` or `or` that it can do without, and the cards' rows that it always reads."""
    match test:
        case Operation("not", (inner,)):
            inner, rows = _at_once(inner)
            return negation(inner), rows
        case Operation("and" | "or" as sign, (first, *others)):
            whole, rows = _at_once(first)
            if not all(_is_safe(own, rows) for own in others):
                return test, rows
            for other in others:
                whole = operation(
                    "&" if sign == "and" else "|", call(bool, whole), call(bool, _at_once(other)[0])
                )
            return whole, rows
        case Operation(sign, sides) if sign in _COMPARISONS:
            cells = (side for side in sides if isinstance(side, Item) and side.array in _CELLS)
            return test, {cell.indexes[1] for cell in cells}
    return test, set()


def _is_safe(code: Code, rows: set[Code]) -> bool:
    match code:
        case Slot() | Constant():
            return True
        case Item(array, (Constant(), row)) if array in _CELLS:
            return row in rows
        case Item(Field(owner), (Constant(),)):
            return owner == POSITION
        case Operation(sign, operands) if sign in (*_COMPARISONS, "not", "and", "or"):
            return all(_is_safe(own, rows) for own in operands)
        case Call(function, (Constant(),)):
            return function in (int, float)
    return False
