"""Sets. One is held as a list without repeats, in the order in which its items came."""

from collections.abc import Callable

from sim.script.compiler.builder import items, list_methods, operators, prelude
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import SET, function, method
from sim.script.compiler.builder.statics import Lazy
from sim.script.compiler.builder.values import Value, as_flag, as_set, flag, tuple_of
from sim.script.compiler.ir.code import NONE, Code, all_of, negation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import WHOLE, Kind

_EMPTY = tuple_of([])


@function(set, frozenset)
def set_of(t: Builder, holder: Value = _EMPTY, /) -> Value:
    return as_set(t.listed(holder) if holder is _EMPTY else t.expand(prelude.distinct, holder))


def _is_a_set(value: Value) -> bool:
    return value.type.is_set or (isinstance(value.subject, Lazy) and value.subject.is_like_a_set)


def _changeable(t: Builder, own: Value) -> Value:
    if own.kind != Kind.LIST:
        t.make_changeable(own.type)
        raise Refusal("A set at the top of the file never changes. Copy it first, with set(…).")
    return own


@method(SET)
def add(t: Builder, own: Value, item: Value) -> None:
    item = t.kept(item)
    t.widen_items(_changeable(t, own).type, t.picked(item).type)
    with t.when(negation(operators.is_in(t, item, own))):
        items.append(t, own, item)


@method(SET)
def discard(t: Builder, own: Value, item: Value) -> None:
    index = list_methods.find(t, _changeable(t, own), item)
    with t.when(index.differs(NONE)):
        list_methods.pop(t, own, Value(WHOLE, index))


@method(SET)
def update(t: Builder, own: Value, *others: Value) -> None:
    for other in others:
        t.iterate(other, lambda item, _: add(t, own, item))


@method(SET)
def union(t: Builder, own: Value, *others: Value) -> Value:
    update(t, result := as_set(items.copy_of(t, t.listed(own))), *others)
    return result


@method(SET)
def intersection(t: Builder, own: Value, other: Value) -> Value:
    return as_set(t.expand(prelude.among, own, t.storable(other), flag(True)))


@method(SET)
def difference(t: Builder, own: Value, other: Value) -> Value:
    return as_set(t.expand(prelude.among, own, t.storable(other), flag(False)))


@method(SET)
def symmetric_difference(t: Builder, own: Value, other: Value) -> Value:
    other = t.storable(other)
    return union(t, difference(t, own, other), difference(t, other, own))


@method(SET)
def issubset(t: Builder, own: Value, other: Value) -> Value:
    return t.expand(prelude.is_subset, own, t.storable(other))


@method(SET)
def issuperset(t: Builder, own: Value, other: Value) -> Value:
    return issubset(t, other, own)


@method(SET)
def isdisjoint(t: Builder, own: Value, other: Value) -> Value:
    return as_flag(negation(t.truth(intersection(t, own, other))))


_OPERATORS: dict[str, Callable[..., Value]] = {
    "|": union,
    "&": intersection,
    "-": difference,
    "^": symmetric_difference,
}


def _in_place(sign: str) -> Callable[..., None]:
    return lambda t, own, other: items.replace_items(t, _changeable(t, own), _OPERATORS[sign](t, own, other))


for _name, _sign in (("intersection", "&"), ("difference", "-"), ("symmetric_difference", "^")):
    method(SET, name=f"{_name}_update")(_in_place(_sign))


@method(SET, Lazy, name="__binary__")
def _binary(t: Builder, first: Value, sign: str, second: Value) -> Value | None:
    if sign not in _OPERATORS or not (_is_a_set(first) or _is_a_set(second)):
        return None
    _require_sets(first, second)
    return _OPERATORS[sign](t, t.storable(first), second)


@method(SET, name="__update__")
def _update(t: Builder, own: Value, sign: str, other: Value) -> bool:
    """Returns whether `own sign= other` has changed the set in place."""
    if sign in _OPERATORS:
        t.make_changeable(own.type)
    if sign not in _OPERATORS or own.kind != Kind.LIST:
        return False
    _require_sets(own, other)
    (update if sign == "|" else _in_place(sign))(t, own, other)
    return True


@method(SET, name="__eq__")
def _equal(t: Builder, own: Value, other: Value) -> Code:
    _require_sets(own, other)
    return t.expand(prelude.have_same_items, t.listed(own), t.listed(other)).code


@method(SET, name="__order__")
def _order(t: Builder, first: Value, sign: str, second: Value) -> Code:
    _require_sets(first, second)
    smaller, larger = (t.listed(own) for own in ((first, second) if sign[0] == "<" else (second, first)))
    is_part = issubset(t, smaller, larger).code
    return is_part if sign.endswith("=") else all_of([is_part, items.count_of(smaller) < items.count_of(larger)])


def _require_sets(first: Value, second: Value) -> None:
    if not (_is_a_set(first) and _is_a_set(second)):
        raise Refusal(f"This has {first.type} on one side and {second.type} on the other. Write set(…) on both sides.")
