"""The methods of lists, and of dicts that never change."""

from sim.script.runtime.basics import Fault
from sim.script.translation import comparing, indexing, looping, operators, prelude
from sim.script.translation.builder import NONE, Builder, Lazy, Lookup, Macro
from sim.script.translation.comparing import as_flag
from sim.script.translation.registry import method
from sim.script.translation.source import Refusal
from sim.script.translation.specials import SEATS
from sim.script.translation.steps import Loop, names_in, walk
from sim.script.translation.values import FALSE, NOTHING, WHOLE, Kind, Value, static, tuple_of, whole

ITSELF = static(Macro(lambda item: item))
_LAST = whole(-1)


@method(Kind.LIST)
def append(t: Builder, items: Value, item: Value) -> None:
    t.do(f"_lists.append({items.code}, {indexing.put_in(t, items, item)})")


@method(Kind.LIST)
def insert(t: Builder, items: Value, index: Value, item: Value) -> None:
    place = t.a(Kind.WHOLE, index, "The index").code
    t.do(f"_lists.insert({items.code}, {place}, {indexing.put_in(t, items, item)})")


@method(Kind.LIST)
def extend(t: Builder, items: Value, others: Value) -> None:
    with t.into([]) as steps:
        listed = t.listed(others)
    if isinstance(others.subject, Lazy) and any(items.code in names_in(step) for step in walk(steps)):
        # As in Python, a generator sees the items that it has added so far.
        looping.iterate(t, others, Loop(t.line), lambda item, _: append(t, items, item))
        return
    t.steps += steps
    indexing.will_change(t, items)
    t.widen(items.variable, listed.type)
    t.do(f"_lists.extend({items.code}, {listed.code})")


@method(Kind.LIST)
def pop(t: Builder, items: Value, index: Value = _LAST) -> Value:
    indexing.will_change(t, items, gives_an_item=True)
    code = f"_lists.pop({items.code}, {t.a(Kind.WHOLE, index, 'The index').code})"
    return t.computed_item(items.type.item, code)


@method(Kind.LIST)
def remove(t: Builder, items: Value, item: Value) -> None:
    indexing.will_change(t, items)
    pop(t, items, index(t, items, item))


@method(Kind.LIST, Kind.TUPLE, Kind.ZONE, SEATS)
def index(t: Builder, items: Value, item: Value) -> Value:
    items = t.listed(items)
    if item.kind == items.type.item.kind == Kind.CARD:
        found = t.computed(WHOLE, f"_naming.find_card(_facts, {items.code}, {item.code})")
    else:
        found = t.expand(prelude.first_index, items, operators.equal_to(t, item))
    with t.when(f"{found.code} == {NONE}"):
        t.fail(Fault.NOT_IN_LIST)
    return Value(WHOLE, found.code)


@method(Kind.LIST)
def clear(t: Builder, items: Value) -> None:
    indexing.will_change(t, items)
    t.do(f"{items.code}[0] = 0")


@method(Kind.LIST)
def reverse(t: Builder, items: Value) -> None:
    indexing.will_change(t, items)
    t.do(f"_lists.reverse({items.code})")


@method(Kind.LIST)
def copy(t: Builder, items: Value) -> Value:
    return t.copied(t.listed(items))


@method(Kind.LIST)
def sort(t: Builder, items: Value, *, key: Value = NOTHING, reverse: Value = FALSE) -> None:
    indexing.will_change(t, items)
    t.do(f"_lists.copy({items.code}, {in_order(t, items, key, reverse).code})")


def in_order(t: Builder, items: Value, key: Value, reverse: Value) -> Value:
    if not reverse.is_constant:
        raise Refusal("reverse must be True or False itself. For either order, use an `if`.")

    def key_of(item: Value) -> Value:
        # It is worked out again at each comparison.
        with t.reading_only("a sort's key"):
            return item if key.kind == Kind.NONE else t.call(key, item)

    return t.expand(
        prelude.in_order, items, static(Macro(key_of)), ordering(t, ">" if reverse.constant else "<")
    )


def ordering(t: Builder, sign: str) -> Value:
    return static(Macro(lambda first, second: as_flag(comparing.in_order(t, first, sign, second))))


@method(Lookup)
def keys(t: Builder, lookup: Value) -> Value:
    return lookup.subject.keys


@method(Lookup)
def values(t: Builder, lookup: Value) -> Value:
    return lookup.subject.values


@method(Lookup)
def items(t: Builder, lookup: Value) -> Value:
    return tuple_of(map(tuple_of, lookup.subject.pairs))


@method(Lookup)
def get(t: Builder, lookup: Value, key: Value, default: Value = NOTHING) -> Value:
    return indexing.look_up(t, lookup.subject, key, t.kept(default))
