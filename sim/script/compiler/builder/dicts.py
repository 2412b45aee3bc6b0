"""Dicts. One that changes is a list of entries, each a key and its value, in the order in which they came.

A Counter or a defaultdict is such a dict, whose subject says what a missing key stands for. A constant dict
is a Lookup, which takes no memory.
"""

import ast
import collections
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from sim.script.compiler.builder import comparing, counters, indexing, items, list_methods, operators, prelude
from sim.script.compiler.builder.builder import Builder, same
from sim.script.compiler.builder.registry import Assignable, function, method
from sim.script.compiler.builder.statics import Callee, Lazy, Lookup, Visit, is_function, macro
from sim.script.compiler.builder.values import (
    NOTHING,
    POISON,
    Value,
    as_flag,
    as_frozen,
    as_set,
    static,
    text,
    tuple_of,
    whole,
)
from sim.script.compiler.ir.code import NONE, Code, all_of, call, negation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import ENTRY, UNKNOWN, WHOLE, Kind, Type

COUNTER = "a Counter"
_ZERO, _ONE = whole(0), whole(1)


@dataclass(frozen=True)
class Default:
    make: Value

    def __str__(self) -> str:
        return "a defaultdict"


def new_dict(builder: Builder, subject: Any = None) -> Value:
    return items.Draft(builder).finish(Type(Kind.DICT, subject=subject))


def _entry(builder: Builder, own: Value, index: Code) -> tuple[Value, ...]:
    """Its key and its value, which are unknown in a dict that nothing is known to be put in."""
    return items.read(builder, own, index).parts or (POISON, POISON)


def _each(builder: Builder, own: Value, pick: Callable[[Value], Value], is_like_a_set: bool = False) -> Value:
    """What `pick` takes from each entry."""
    own = builder.kept(own)

    def run(loop: Loop, visit: Visit) -> None:
        items.go_through(
            builder, own, loop, lambda entry, inner: visit(pick(entry) if entry.parts else entry, inner)
        )

    return static(Lazy(run, "a view of a dict", length=items.count_of(own), is_like_a_set=is_like_a_set))


def _find(builder: Builder, own: Value, key: Value) -> Code:
    """The index of the key's entry, or None."""
    key = builder.picked(key)
    index = builder.computed(WHOLE.or_none, NONE).code

    def look_at(place: Value) -> None:
        with builder.when(comparing.equal(builder, _entry(builder, own, place.code)[0], key)):
            builder.set(index, place.code)
            builder.jump(loop)

    if own.type.item.kind != Kind.UNKNOWN and own.type.item.items[0].kind != Kind.UNKNOWN:
        builder.counting(items.count_of(own), loop := Loop(), look_at)
    return index


def put(builder: Builder, own: Value, key: Value, value: Value) -> None:
    own, key, value = (builder.kept(builder.storable(part)) for part in (own, key, value))
    items.require_hashable(key.type)
    entry = builder.picked(tuple_of([key, value], ENTRY))
    if builder.widen_items(own.type, entry.type) != own.type.item:
        # The next pass knows what it holds.
        return
    index = _find(builder, own, key)
    with builder.when(index.equals(NONE)):
        items.append(builder, own, entry)
    with builder.when(index.differs(NONE)):
        # As in Python, the key stays the one that came first.
        items.write(builder, own, index, tuple_of([_entry(builder, own, index)[0], value], ENTRY))


def _value_or(builder: Builder, own: Value, index: Code, otherwise: Callable[[], Value]) -> Value:
    return builder.first_case(
        [(index.differs(NONE), lambda: _entry(builder, own, index)[1])], otherwise, may_mix=True
    )


@method(Kind.DICT, name="__getitem__")
def _subscript(builder: Builder, own: Value, key: Value) -> Assignable:
    own, key = builder.kept(own), builder.kept(builder.storable(key))

    def read() -> Value:
        if isinstance(own.subject, Default):
            return _with_default(builder, own, key, partial(builder.call, own.subject.make))
        missing = (
            partial(same, _ZERO) if own.subject == COUNTER else partial(indexing.missing_key, builder, key)
        )
        return _value_or(builder, own, _find(builder, own, key), missing)

    return Assignable(read, partial(put, builder, own, key))


def _with_default(builder: Builder, own: Value, key: Value, make: Callable[[], Value]) -> Value:
    def put_default() -> Value:
        put(builder, own, key, value := builder.kept(builder.storable(make())))
        return value

    return _value_or(builder, own, _find(builder, own, key), put_default)


@method(Kind.DICT, name="__len__")
def _length(builder: Builder, own: Value) -> Value:
    return Value(WHOLE, items.count_of(own))


@method(Kind.DICT, name="__iter__")
def _iterate(builder: Builder, own: Value, visit: Visit, loop: Loop) -> None:
    builder.iterate(keys(builder, own), visit, loop)


@method(Kind.DICT, name="__contains__")
def _contains(builder: Builder, own: Value, key: Value) -> Code:
    return _find(builder, builder.kept(own), builder.kept(key)).differs(NONE)


@method(Kind.DICT, name="__delitem__")
def _delete(builder: Builder, own: Value, key: Value) -> None:
    pop(builder, own, key, _ZERO if own.subject == COUNTER else None)


@method(Kind.DICT, Lookup, name="__eq__")
def _equal(builder: Builder, own: Value, other: Value) -> Code:
    if other.kind == Kind.PICKED:
        return builder.by_case(other, lambda lookup: as_flag(_equal(builder, own, lookup))).code
    if not is_a_dict(other):
        raise comparing.mismatch(builder, own, other)
    are_counters = _is_a_counter(builder, own) and _is_a_counter(builder, other)
    if not are_counters and any(
        side.kind == Kind.DICT and side.type.item == UNKNOWN for side in (own, other)
    ):
        # A dict that never gets an entry has no type.
        return indexing.length(builder, own).code.equals(indexing.length(builder, other).code)
    return builder.expand(
        prelude.have_same_counts if are_counters else prelude.have_same_entries, own, other
    ).code


def is_a_dict(value: Value) -> bool:
    is_constant = isinstance(value.subject, Lookup) or value.kind == Kind.PICKED
    return value.kind == Kind.DICT or is_constant or bool(counters.place_names(value))


def _is_a_counter(builder: Builder, value: Value) -> bool:
    subjects = [own for _, own in builder.picks_of(value)] if value.kind == Kind.PICKED else [value.subject]
    return all(own == COUNTER or (isinstance(own, Lookup) and own.is_a_counter) for own in subjects)


def _pairs(builder: Builder, source: Value) -> Value:
    return builder.call_method(source, "items") if is_a_dict(source) else source


@method(Kind.DICT, Lookup)
def keys(builder: Builder, own: Value) -> Value:
    if own.kind == Kind.DICT:
        return _each(builder, own, lambda entry: entry.parts[0], is_like_a_set=True)
    return _as_view(own.subject.keys)


def _as_view(constants: Value) -> Value:
    """It meets sets as one of them, and what comes of that can change."""
    return as_frozen(as_set(constants), False)


@method(Kind.DICT, Lookup)
def values(builder: Builder, own: Value) -> Value:
    return _each(builder, own, lambda entry: entry.parts[1]) if own.kind == Kind.DICT else own.subject.values


@method(Kind.DICT, Lookup, name="items")
def pairs(builder: Builder, own: Value) -> Value:
    if own.kind == Kind.DICT:
        return _each(builder, own, lambda entry: tuple_of(entry.parts), is_like_a_set=True)
    return _as_view(tuple_of(map(tuple_of, own.subject.pairs)))


@method(Kind.DICT, Lookup)
def get(builder: Builder, own: Value, key: Value, default: Value = NOTHING) -> Value:
    own, default = builder.kept(own), builder.kept(default)
    if own.kind != Kind.DICT:
        return indexing.look_up(builder, own.subject, key, default)
    return _value_or(builder, own, _find(builder, own, builder.kept(key)), lambda: default)


@method(Kind.DICT)
def setdefault(builder: Builder, own: Value, key: Value, default: Value = NOTHING) -> Value:
    return _with_default(builder, builder.kept(own), builder.kept(key), partial(same, builder.kept(default)))


@method(Kind.DICT)
def pop(builder: Builder, own: Value, key: Value, default: Value | None = None) -> Value:
    own, key, default = builder.kept(own), builder.kept(key), default and builder.kept(default)
    index = _find(builder, own, key)
    value = _value_or(builder, own, index, lambda: default or indexing.missing_key(builder, key))
    with builder.when(index.differs(NONE)):
        list_methods.pop(builder, own, Value(WHOLE, index))
    return value


@method(Kind.DICT)
def popitem(builder: Builder, own: Value) -> Value:
    entry = list_methods.pop(builder, own)
    return tuple_of(entry.parts) if entry.parts else entry


@method(Kind.DICT)
def update(builder: Builder, own: Value, source: Value | None = None, /, **named: Value) -> None:
    _take_in(builder, own, source, named, _ONE)


def _take_in(
    builder: Builder, own: Value, source: Value | None, named: dict[str, Value], sign: Value
) -> None:
    """A Counter adds to its counts, where any other dict replaces its values."""
    given = [_pairs(builder, source)] if source else []
    given += [tuple_of([tuple_of([text(name), value])]) for name, value in named.items()]
    for number, part in enumerate(given):
        if own.subject != COUNTER:
            builder.expand(prelude.put_pairs, own, part)
        elif source and number == 0 and not is_a_dict(source):
            builder.expand(prelude.count_each, own, part, sign)
        else:
            builder.expand(prelude.add_counts, own, part, sign)


@method(Lookup, name="copy")
def _copy(builder: Builder, own: Value) -> Value:
    return (_counter if own.subject.is_a_counter else dict_of)(builder, own)


@function(dict)
def dict_of(builder: Builder, source: Value | None = None, /, **named: Value) -> Value:
    update(builder, own := new_dict(builder), source, **named)
    return own


@function(dict.fromkeys)
def _from_keys(builder: Builder, source: Value, value: Value = NOTHING, /) -> Value:
    own, value = new_dict(builder), builder.kept(value)
    builder.iterate(source, lambda key, _: put(builder, own, key, value))
    return own


@function(collections.defaultdict)
def _default_dict(builder: Builder, make: Value, source: Value | None = None, /) -> Value:
    if not is_function(make):
        raise Refusal("A defaultdict begins with a function, as in defaultdict(int) or defaultdict(list).")
    update(builder, own := new_dict(builder, Default(make)), source)
    return own


@function(collections.Counter)
def _counter(builder: Builder, source: Value | None = None, /, **named: Value) -> Value:
    update(builder, own := new_dict(builder, COUNTER), source, **named)
    return own


def _a_counter(builder: Builder, own: Value, name: str) -> Value:
    if not _is_a_counter(builder, own):
        raise Refusal(f"Only a collections.Counter has {name}(…), and this is a plain dict.")
    return own


@method(Kind.DICT)
def subtract(builder: Builder, own: Value, source: Value | None = None, /, **named: Value) -> None:
    _take_in(builder, _a_counter(builder, own, "subtract"), source, named, whole(-1))


@method(Kind.DICT, Lookup)
def most_common(builder: Builder, own: Value, count: Value = NOTHING) -> Value:
    ordered = builder.expand(prelude.most_common, _a_counter(builder, own, "most_common"))
    if count.kind == Kind.NONE:
        return ordered
    most = Value(WHOLE, call(max, builder.typed(Kind.WHOLE, count, "The count").code, 0))
    return indexing.part_of(builder, ordered, NOTHING, most)


@method(Kind.DICT, Lookup)
def total(builder: Builder, own: Value) -> Value:
    return builder.expand(prelude.total, values(builder, _a_counter(builder, own, "total")), _ZERO)


@method(Kind.DICT, Lookup)
def elements(builder: Builder, own: Value) -> Value:
    return builder.expand(prelude.elements, _a_counter(builder, own, "elements"))


@method(Kind.DICT, Lookup, name="__binary__")
def _binary(builder: Builder, first: Value, sign: str, second: Value) -> Value:
    if _is_a_counter(builder, first) and _is_a_counter(builder, second) and sign in ("+", "-", "|", "&"):
        if sign in ("+", "-"):
            combine = macro(
                lambda one, other: operators.binary(
                    builder, one, ast.Add() if sign == "+" else ast.Sub(), other
                )
            )
        else:
            combine = static(Callee(max if sign == "|" else min))
        builder.expand(prelude.combine_counts, result := new_dict(builder, COUNTER), first, second, combine)
        return result
    if sign != "|" or not (is_a_dict(first) and is_a_dict(second)):
        raise Refusal(f"{sign} cannot be used between {first.type} and {second.type}.")
    result = new_dict(
        builder, next((own for own in (first.subject, second.subject) if isinstance(own, Default)), None)
    )
    for own in (first, second):
        update(builder, result, own)
    return result


@method(Kind.DICT, name="__update__")
def _update(builder: Builder, own: Value, sign: str, other: Value) -> bool:
    if own.subject != COUNTER and sign == "|":
        update(builder, own, other)
        return True
    # A Counter takes any dict for counts here, though not in `own + other`.
    if own.subject == COUNTER and is_a_dict(other) and not _is_a_counter(builder, other):
        other = _counter(builder, other)
    items.replace_items(builder, own, _binary(builder, own, sign, other))
    return True


@method(Kind.DICT, Lookup, name="__order__")
def _order(builder: Builder, first: Value, sign: str, second: Value) -> Code:
    """Whether one Counter has at least what the other has."""
    if not (_is_a_counter(builder, first) and _is_a_counter(builder, second)):
        raise Refusal("Only Counters are larger or smaller. Compare the values, as in all(… for key in …).")
    smaller, larger = (first, second) if sign[0] == "<" else (second, first)
    has_none_over = negation(builder.truth(_binary(builder, smaller, "-", larger)))
    return (
        has_none_over
        if sign.endswith("=")
        else all_of([has_none_over, builder.truth(_binary(builder, larger, "-", smaller))])
    )
