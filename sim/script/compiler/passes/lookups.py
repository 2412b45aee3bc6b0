"""Turns a chain of tests for a key, as in `COSTS[colour]` or `card[colour]`, into one reading of a table."""

import numpy as np

from sim.kernel import faults
from sim.script.compiler.ir.code import Call, Code, Constant, Item, Operation, Slot, Table, call
from sim.script.compiler.ir.context import Analysis, Version
from sim.script.compiler.ir.steps import Assign, Do, If, Jump, Loop, Step, assign, rewrite
from sim.script.compiler.ir.types import Kind
from sim.script.runtime import basics
from sim.script.runtime.basics import Fault


def use_tables(analysis: Analysis, version: Version) -> None:
    def replacement(step: Step) -> list[Step]:
        return [_as_one_step(analysis, version, step) if isinstance(step, Loop) else step]

    rewrite(version.steps, replacement)


def _as_one_step(analysis: Analysis, version: Version, chain: Loop) -> Step:
    """Any other loop is left as it is."""
    match chain.body:
        case [
            *cases,
            Do(
                code=Call(function=faults.fail, arguments=(Constant(Fault.KEY), subject, Slot() as key))
            ) as failing,
            Assign(targets=(target,)),
            Jump(),
        ] if chain.runs_once and len(cases) > 1 and version.slots[key].kind != Kind.REAL:
            values: dict[int, Code] = {}
        case _:
            return chain
    for case in cases:
        match case:
            case If(
                test=Operation("==", (tested, Constant(int() as own_key))),
                then=[*steps, Jump(is_break=True) as jump],
                otherwise=[],
            ) if (tested, jump.loop) == (key, chain) and (value := _value_from(steps, target)):
                values.setdefault(own_key, value)
            case _:
                return chain
    found = _from_table(analysis, list(values.values()), analysis.place_among(list(values), key, subject))
    return assign(target, found, failing.line) if found else chain


def _value_from(steps: list[Step], target: Code) -> Code | None:
    """What a case gives. In a table of tables, it takes the second key and reads the inner table first."""
    match steps:
        case [Assign((own,), (value,))] if own == target:
            return value
        case [
            Assign((held,), (Slot() as key,)),
            Assign((found,), (Item(table, (Call(basics.key_in, (keys, guesses, asked, subject)),)),)),
            Assign((own,), (given,)),
        ] if (asked, given, own) == (held, found, target):
            return table[call(basics.key_in, keys, guesses, key, subject)]
    return None


def _from_table(analysis: Analysis, values: list[Code], place: Code) -> Code | None:
    """The value at this place, if they differ in nothing but one constant."""
    numbers = [own.value for own in values if isinstance(own, Constant)]
    if len(numbers) == len(values) and {*map(type, numbers)} in ({int}, {float}):
        return analysis.table(np.array(numbers))[place]
    items = [own for own in values if isinstance(own, Item)]
    if len(items) < len(values):
        return None
    rows = [analysis.tables[own.array.number] for own in items if isinstance(own.array, Table)]
    if (
        len(rows) == len(items)
        and len({own.indexes for own in items}) == len({(r.dtype, r.shape) for r in rows}) == 1
    ):
        return analysis.table(np.array(rows))[(place, *items[0].indexes)]
    if len({(own.array, own.indexes[1:]) for own in items}) > 1:
        return None
    first = _from_table(analysis, [own.indexes[0] for own in items], place)
    return first and items[0].array[(first, *items[0].indexes[1:])]
