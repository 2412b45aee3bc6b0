"""Sets. One is held as a list without repeats, in the order in which its items came."""

from collections.abc import Callable

from sim.script.compiler.builder import indexing, items, list_methods, operators, prelude
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import SET, function, method
from sim.script.compiler.builder.statics import Lazy
from sim.script.compiler.builder.values import Value, as_flag, as_frozen, as_set, flag, tuple_of
from sim.script.compiler.ir.code import NONE, Code, all_of, negation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import WHOLE, Kind

_EMPTY = tuple_of([])


@function(set)
def set_of(builder: Builder, holder: Value = _EMPTY, /) -> Value:
    distinct = builder.listed(holder) if holder is _EMPTY else builder.expand(prelude.distinct, holder)
    for item in distinct.type.items:
        items.require_hashable(item)
    return as_set(distinct)


@function(frozenset)
def _frozen_set(builder: Builder, holder: Value = _EMPTY, /) -> Value:
    return as_frozen(set_of(builder, holder))


def _is_a_set(value: Value) -> bool:
    return value.type.is_set or (isinstance(value.subject, Lazy) and value.subject.is_like_a_set)


def _changeable(builder: Builder, own: Value) -> Value:
    indexing.require_changeable(builder, own)
    if own.kind != Kind.LIST:
        raise Refusal("A set at the top of the file never changes. Copy it first, with set(…).")
    return own


@method(SET)
def add(builder: Builder, own: Value, item: Value) -> None:
    item = builder.kept(item)
    items.require_hashable(item.type)
    builder.widen_items(_changeable(builder, own).type, builder.picked(item).type)
    with builder.when(negation(operators.is_in(builder, item, own))):
        items.append(builder, own, item)


@method(SET)
def discard(builder: Builder, own: Value, item: Value) -> None:
    index = list_methods.find(builder, _changeable(builder, own), item)
    with builder.when(index.differs(NONE)):
        list_methods.pop(builder, own, Value(WHOLE, index))


@method(SET)
def update(builder: Builder, own: Value, *others: Value) -> None:
    for other in others:
        builder.iterate(other, lambda item, _: add(builder, own, item))


@method(SET)
def union(builder: Builder, own: Value, *others: Value) -> Value:
    result = as_frozen(as_set(items.copy_of(builder, builder.listed(own))), False)
    update(builder, result, *others)
    return as_frozen(result, own.type.is_frozen)


@method(SET)
def intersection(builder: Builder, own: Value, other: Value) -> Value:
    return _among(builder, own, other, True)


@method(SET)
def difference(builder: Builder, own: Value, other: Value) -> Value:
    return _among(builder, own, other, False)


def _among(builder: Builder, own: Value, other: Value, is_wanted: bool) -> Value:
    result = builder.expand(prelude.among, own, builder.storable(other), flag(is_wanted))
    return as_frozen(as_set(result), own.type.is_frozen)


@method(SET)
def symmetric_difference(builder: Builder, own: Value, other: Value) -> Value:
    other = builder.storable(other)
    return union(builder, difference(builder, own, other), difference(builder, other, own))


@method(SET)
def issubset(builder: Builder, own: Value, other: Value) -> Value:
    return builder.expand(prelude.is_subset, own, builder.storable(other))


@method(SET)
def issuperset(builder: Builder, own: Value, other: Value) -> Value:
    return issubset(builder, other, own)


@method(SET)
def isdisjoint(builder: Builder, own: Value, other: Value) -> Value:
    return as_flag(negation(builder.truth(intersection(builder, own, other))))


_OPERATORS: dict[str, Callable[..., Value]] = {
    "|": union,
    "&": intersection,
    "-": difference,
    "^": symmetric_difference,
}


def _in_place(sign: str) -> Callable[..., None]:
    return lambda builder, own, other: items.replace_items(
        builder, _changeable(builder, own), _OPERATORS[sign](builder, own, other)
    )


for _name, _sign in (("intersection", "&"), ("difference", "-"), ("symmetric_difference", "^")):
    method(SET, name=f"{_name}_update")(_in_place(_sign))


@method(SET, Lazy, name="__binary__")
def _binary(builder: Builder, first: Value, sign: str, second: Value) -> Value | None:
    if sign not in _OPERATORS or not (_is_a_set(first) or _is_a_set(second)):
        return None
    _require_sets(first, second)
    return _OPERATORS[sign](builder, builder.storable(first), second)


@method(SET, name="__update__")
def _update(builder: Builder, own: Value, sign: str, other: Value) -> bool:
    """Returns whether `own sign= other` has changed the set in place."""
    if sign in _OPERATORS:
        builder.make_changeable(own.type)
    if sign not in _OPERATORS or own.kind != Kind.LIST:
        return False
    _require_sets(own, other)
    (update if sign == "|" else _in_place(sign))(builder, own, other)
    return True


@method(SET, Lazy, name="__eq__")
def _equal(builder: Builder, own: Value, other: Value) -> Code:
    _require_sets(own, other)
    return builder.expand(prelude.have_same_items, builder.listed(own), builder.listed(other)).code


@method(SET, Lazy, name="__order__")
def _order(builder: Builder, first: Value, sign: str, second: Value) -> Code:
    _require_sets(first, second)
    smaller, larger = (
        builder.listed(own) for own in ((first, second) if sign[0] == "<" else (second, first))
    )
    is_part = issubset(builder, smaller, larger).code
    return (
        is_part if sign.endswith("=") else all_of([is_part, items.count_of(smaller) < items.count_of(larger)])
    )


def _require_sets(first: Value, second: Value) -> None:
    if not (_is_a_set(first) and _is_a_set(second)):
        cure = "set" if _is_a_set(first) or _is_a_set(second) else "list"
        raise Refusal(
            f"This has {first.type} on one side and {second.type} on the other. Write {cure}(…) on both "
            "sides."
        )
