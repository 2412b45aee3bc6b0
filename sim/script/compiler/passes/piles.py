"""Quicker ways through a zone with an order, such as a trick, for loops that only work something out."""

from collections import Counter

from sim.script.compiler.ir.code import (
    FACTS,
    HEAP,
    POSITION,
    Call,
    Code,
    Constant,
    Item,
    Operation,
    Slot,
    all_of,
    call,
    negation,
    several,
)
from sim.script.compiler.ir.context import Version
from sim.script.compiler.ir.steps import Assign, Do, If, Jump, Loop, Step, assign, blocks_in, reads_in, walk
from sim.script.compiler.ir.types import WHOLE
from sim.script.runtime import lists, placing


def shorten_loops(version: Version) -> None:
    reads = reads_in(version.steps)
    for block in blocks_in(version.steps):
        for place in reversed(range(len(block) - 1)):
            match block[place : place + 2]:
                case [
                    Assign(values=(Item(POSITION.bottom, (zone,)),)) as start,
                    Loop([If(), Assign(), Assign(values=(Item(POSITION.above),)), *_]) as loop,
                ]:
                    if _only_adds_up(version, loop, reads):
                        _go_in_any_order(start, loop, zone)
                    elif loop.fills is not None:
                        block[place + 1 :] = _without_the_list(loop, block[place + 2 :], reads)


def _calls_nothing(step: Step) -> bool:
    """A call may fail, draw luck or change something."""
    calls = (own for own in step.expressions() if isinstance(own, Call))
    return isinstance(step, Assign | If | Jump) and not any(calls)


def _sets_a_slot(step: Step) -> bool:
    return isinstance(step, Assign) and len(step.targets) == len(step.writes) == 1 and _calls_nothing(step)


def _writes_in(steps: list[Step]) -> Counter[Slot]:
    return Counter(slot for step in walk(steps) for slot in step.writes)


def _last_one_round(slots: set[Slot], loop: Loop, reads: Counter[Slot]) -> bool:
    """Whether each round sets these before it reads them, and nothing else reads them."""
    unset, own_reads = set(slots), reads_in([loop])
    for step in loop.body:
        if not unset.isdisjoint(reads_in([step])):
            return False
        unset -= set(step.writes)
    return all(reads[slot] == own_reads[slot] for slot in slots)


def _only_adds_up(version: Version, loop: Loop, reads: Counter[Slot]) -> bool:
    """Whole numbers have the same sum in any order."""
    _, naming, _, *body = loop.body
    totals = Counter[Slot]()
    for step in walk(body):
        match step:
            case Jump(target, is_break):
                if is_break or target is not loop:
                    return False
            case Assign((Slot() as total,), (Operation("+", (first, _)),)) if first == total:
                totals[total] += 1
        if not (_sets_a_slot(step) if isinstance(step, Assign) else _calls_nothing(step)):
            return False
    own_reads, writes = reads_in(body), _writes_in([naming, *body])
    return all(
        version.slots[total] == WHOLE and own_reads[total] == writes[total] == count
        for total, count in totals.items()
    ) and _last_one_round(writes.keys() - totals.keys(), loop, reads)


def _go_in_any_order(start: Assign, loop: Loop, zone: Code) -> None:
    (left,), (card,), line = start.writes, loop.body[1].writes, loop.body[0].line
    start.values = (call(placing.start_in_any_order, zone),)
    loop.body[:3] = [
        If(left.equals(0), [Jump(loop, line=line)], line=line),
        Assign((card, left), (call(placing.next_in_any_order, left),), line=line),
    ]


def _without_the_list(filling: Loop, later: list[Step], reads: Counter[Slot]) -> list[Step]:
    """As for `max(trick.where(…), key=…)`, where a processor could not predict the length of the list."""
    place = next((place for place, step in enumerate(later) if not _sets_a_slot(step)), len(later))
    between, going_through, rest = later[:place], later[place : place + 3], later[place + 3 :]
    match filling.body, going_through:
        case (
            [*fetching, If(skip, [Jump(is_break=False)], []), Do(Call(lists.append, (*_, added)))],
            [Do(Call(lists.start_of, (_, Slot() as cards))), Assign((index,)), Loop() as reading],
        ) if cards == filling.fills and added == several(fetching[-1].writes):
            pass
        case _:
            return [filling, *later]
    match reading.body:
        case [_, If(), Assign((Slot() as card,), (Item(HEAP.words),)), *naming, If(otherwise=[]) as keeping]:
            moved = [*between, *naming, keeping]
        case _:
            return [filling, *later]
    if not (
        _only_read_columns(naming, card)
        and all(map(_calls_nothing, walk([*filling.body[:-1], keeping])))
        and all(map(_sets_a_slot, keeping.then))
        and _last_one_round({card, *_writes_in(naming)}, reading, reads)
        and _writes_in(moved).keys().isdisjoint(reads_in([filling]))
        and reads_in(moved).keys().isdisjoint([cards, index, *_writes_in([filling])])
        and reads[cards] == reads_in([filling, *going_through])[cards]
    ):
        return [filling, *later]
    keeping.test = all_of([negation(skip), keeping.test])
    filling.body, filling.fills = [*fetching, assign(card, fetching[-1].writes[0]), *naming, keeping], None
    return [*between, filling, *rest]


def _only_read_columns(steps: list[Step], card: Slot) -> bool:
    """Such steps cannot fail, and so may be taken for the cards that are left out too."""
    names = {card}
    for step in steps:
        match step:
            case Assign((Slot() as target,), (Slot() as source,)) if source in names:
                names.add(target)
            case Assign((Slot() as target,), (Item(FACTS.cells | FACTS.fractions, (Constant(), row)),)):
                if target in names or not any(row == FACTS.row[own] for own in names):
                    return False
            case _:
                return False
    return True
