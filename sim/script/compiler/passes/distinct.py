"""Finds the lists that hold no item twice, as a menu does that is put together from constants."""

from sim.script.compiler.ir.code import Call, Constant, Operation, Slot
from sim.script.compiler.ir.steps import Assign, Do, If, NewList, Step, walk
from sim.script.runtime import lists
from sim.script.runtime.at_once import NOT_SETTLED

# For each list that is sure to have no repeats and no None, the items that it may hold.
Menus = dict[Slot, frozenset[int]]


def distinct_after(steps: list[Step]) -> set[Slot]:
    return set(_menus_after(steps, {}, set()))


def _menus_after(steps: list[Step], menus: Menus, names: set[Slot]) -> Menus:
    """`names` gathers every slot that has held one. Any other use of those might change any of them."""
    for step in steps:
        match step:
            case NewList(target):
                menus[target] = frozenset()
                names.add(target)
            case Assign((Slot() as target,), (Slot() as source,)) if source in menus:
                menus[target] = menus.pop(source)
                names.add(target)
            case Do(Call(lists.append, (_, Slot() as menu, Operation(",", (Constant(int(item)),))))) if (
                menu in menus and item not in menus[menu] and item > NOT_SETTLED
            ):
                menus[menu] |= {item}
            case If(test, then, otherwise) if names.isdisjoint(test.slots()):
                first, second = (_menus_after(block, dict(menus), names) for block in (then, otherwise))
                menus = {slot: first[slot] | second[slot] for slot in first.keys() & second.keys()}
            case _ if any(not names.isdisjoint([*own.reads(), *own.writes]) for own in walk([step])):
                menus = {}
    return menus
