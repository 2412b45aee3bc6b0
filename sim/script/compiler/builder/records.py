"""Records: a `dataclass` or a `NamedTuple`.

A record is a tuple of its fields until one of its class is seen to change, or to be told from an equal one.
From then on all of that class lie in the heap, each as a list of one item.
"""

import dataclasses
import inspect
from dataclasses import replace
from functools import partial
from typing import Any

from sim.errors import unknown
from sim.script.compiler.builder import comparing, items
from sim.script.compiler.builder.builder import Builder, mixed_items
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.registry import ANY_RECORD, Assignable, function, method
from sim.script.compiler.builder.statics import Callee, macro
from sim.script.compiler.builder.values import POISON, Value, static, tuple_of
from sim.script.compiler.ir.code import FALSE, HEAP, Code, several
from sim.script.compiler.ir.layout import is_held_alike, slot_types
from sim.script.compiler.ir.records import OPERATORS, field_names, own_methods, refuse_special_methods
from sim.script.compiler.ir.source import Refusal, UnknownValue
from sim.script.compiler.ir.steps import NewList
from sim.script.compiler.ir.types import UNKNOWN, Kind, Type
from sim.script.runtime import lists


def make(builder: Builder, record_class: Any, /, *arguments: Value, **keywords: Value) -> Value:
    refuse_special_methods(record_class)
    try:
        given = inspect.signature(record_class).bind(*arguments, **keywords).arguments
    except TypeError as error:
        usage = ", ".join(inspect.signature(record_class).parameters)
        raise Refusal(f"The call does not fit {record_class.__name__}({usage}): {error}.") from None
    given = {name: builder.kept(builder.storable(value)) for name, value in given.items()}
    names = field_names(record_class)
    parts = [given.get(name) or _default(builder, record_class, name) for name in names]
    fields = builder.picked(tuple_of(parts, record_class))
    holds_its_like = any(own.subject is record_class for part in parts for own in part.type.within())
    if not issubclass(record_class, tuple) and (holds_its_like or _is_only_equal_to_itself(record_class)):
        _keep_in_heap(builder, record_class)
    record = fields
    if record_class in builder.context.changeable:
        record, kind = (
            builder.new(Type(Kind.RECORD, subject=record_class)),
            _widened(builder, record_class, fields.type),
        )
        words = items.words_of(builder, fields, kind)
        builder.add(NewList(record.code, kind))  # type: ignore[arg-type]
        builder.do(lists.append, record.code, words)
    if hasattr(record_class, "__post_init__") and not issubclass(record_class, tuple):
        # What the class takes and does not keep is an InitVar.
        passed = [name for name in inspect.signature(record_class).parameters if name not in names]
        values = [given.get(name) or _default(builder, record_class, name) for name in passed]
        builder.call(static(Callee(record_class.__post_init__)), record, *values)
    return record


def _is_only_equal_to_itself(record_class: Any) -> bool:
    return record_class.__eq__ is object.__eq__


def _default(builder: Builder, record_class: Any, name: str) -> Value:
    if issubclass(record_class, tuple):
        return constant(builder, record_class._field_defaults[name], f"The default of {name}")
    field = record_class.__dataclass_fields__[name]
    if field.default_factory is not dataclasses.MISSING:
        return builder.kept(builder.call(constant(builder, field.default_factory, f"The default of {name}")))
    return (
        POISON
        if field.default is dataclasses.MISSING
        else constant(builder, field.default, f"The default of {name}")
    )


def _keep_in_heap(builder: Builder, record_class: Any) -> None:
    builder.context.changeable.add(record_class)


def _widened(builder: Builder, record_class: Any, fields: Type) -> Type:
    mixed = mixed_items(builder.context.fields.get(record_class, UNKNOWN), fields)
    in_game = builder.context.game.fields.get(record_class) if builder.context.game else None
    if in_game and not is_held_alike(in_game, mixed):
        raise Refusal(
            f"In an agent, the fields of {record_class.__name__} must hold what they hold in the game."
        )
    builder.context.learn_type(builder.context.fields, record_class, mixed)
    return mixed


def _field_types(builder: Builder, record: Value) -> tuple[Type, ...]:
    if record.subject not in builder.context.fields:
        raise UnknownValue(f"No {record.subject.__name__} is ever made.")
    return builder.context.fields[record.subject].items


def _place_of(builder: Builder, record: Value, index: int) -> Code:
    before = sum(len(list(slot_types(kind))) for kind in _field_types(builder, record)[:index])
    return HEAP.start[record.code] + before


def field_at(builder: Builder, record: Value, index: int) -> Value:
    if record.kind == Kind.TUPLE:
        return record.parts[index]
    kind = _field_types(builder, record)[index]
    return POISON if kind == UNKNOWN else items.slots_at(builder, kind, _place_of(builder, record, index))


def fields_of(builder: Builder, record: Value) -> list[Value]:
    record = builder.kept(record)
    return [field_at(builder, record, index) for index in range(len(field_names(record.subject)))]


def _set_field(builder: Builder, record: Value, index: int, value: Value) -> None:
    record_class = record.subject
    if issubclass(record_class, tuple) or record_class.__dataclass_params__.frozen:
        cure = "record._replace(…)" if issubclass(record_class, tuple) else "dataclasses.replace(record, …)"
        raise Refusal(f"A {record_class.__name__} never changes. Make another, with {cure}.")
    if record.kind == Kind.TUPLE:
        is_new = record_class not in builder.context.changeable
        _keep_in_heap(builder, record_class)
        raise (UnknownValue if is_new else Refusal)(
            "This record may be a constant from the top of the file, and those never change. Copy it first, "
            "with dataclasses.replace(…)."
        )
    value, types = builder.picked(builder.storable(value)), list(_field_types(builder, record))
    types[index] = value.type
    kind = _widened(
        builder, record_class, replace(builder.context.fields[record_class], items=tuple(types))
    ).items[index]
    builder.do(
        lists.put,
        _place_of(builder, record, index),
        several(items.slot_words(builder.converted(value, kind))),
    )


@method(ANY_RECORD, name="__getattr__")
def _member(builder: Builder, record: Value, name: str) -> Assignable | Value:
    names, record = field_names(record.subject), builder.kept(record)
    if name in names:
        index = names.index(name)
        return Assignable(
            partial(field_at, builder, record, index), partial(_set_field, builder, record, index)
        )
    member = inspect.getattr_static(record.subject, name, None)
    if member is None:
        raise Refusal(str(unknown("field", name, names, f"of {record.subject.__name__}")))
    if isinstance(member, property):
        return _property(builder, record, name, member)
    if inspect.isfunction(member):
        return macro(partial(builder.call, static(Callee(member)), record))
    return constant(builder, getattr(record.subject, name), f"{record.subject.__name__}.{name}")


def _property(builder: Builder, record: Value, name: str, own: property) -> Assignable:
    def store(value: Value) -> None:
        if own.fset is None:
            raise Refusal(f"{name} is a property without a setter. Set a field instead.")
        builder.call(static(Callee(own.fset)), record, value)

    return Assignable(partial(builder.call, static(Callee(own.fget)), record), store)


def inherited(builder: Builder, record: Value, heir: Any, name: str) -> Value:
    """`super().name`, in a method of the class `heir`."""
    bases = (record.type.record_class or heir).__mro__
    found = [vars(base)[name] for base in bases[bases.index(heir) + 1 :] if name in vars(base)]
    if not (record.type.record_class and found and inspect.isfunction(found[0])):
        raise Refusal(f"No class that {heir.__name__} is built on has a plain method {name}(…).")
    return macro(partial(builder.call, static(Callee(found[0])), record))


@method(ANY_RECORD, name="_replace")
@function(dataclasses.replace)
def _replace(builder: Builder, record: Value, /, **changes: Value) -> Value:
    if not (record := builder.present(record)).type.record_class:
        raise Refusal(f"replace(…) takes a record, not {record.type}.")
    fields = dict(zip(field_names(record.subject), fields_of(builder, record), strict=True))
    taken = inspect.signature(record.subject).parameters
    return make(builder, record.subject, **{name: fields[name] for name in taken if name in fields} | changes)


def _definer_of(record_class: Any, comparison: str) -> Any:
    return next(base for base in record_class.__mro__ if comparison in vars(base))


def _compared(builder: Builder, record: Value, comparison: str) -> list[Value]:
    # A class that inherits the comparison leaves its own fields out of it.
    definer = _definer_of(record.subject, comparison)
    compared = {field.name for field in dataclasses.fields(definer) if field.compare}
    fields = zip(field_names(record.subject), fields_of(builder, record), strict=True)
    return [value for name, value in fields if name in compared]


def _are_related(record: Value, other: Value) -> bool:
    """Then one variable may well hold either, and comparing them is no mistake."""
    bases = set(record.subject.__mro__) - {object}
    return bool(other.type.record_class) and not bases.isdisjoint(other.subject.__mro__)


@method(ANY_RECORD, name="__eq__")
def _equal(builder: Builder, record: Value, other: Value) -> Code:
    if issubclass(record.subject, tuple):
        if other.type.record_class and not issubclass(other.subject, tuple):
            raise comparing.mismatch(builder, record, other)
        return comparing.equal(
            builder, tuple_of(record.parts), tuple_of(other.parts) if other.parts else other
        )
    if other.subject is not record.subject:
        if _are_related(record, other):
            return FALSE
        raise comparing.mismatch(builder, record, other)
    if _is_only_equal_to_itself(record.subject):
        return comparing.is_same(builder, record, other)
    if builder.path.count(record.subject):
        raise Refusal(
            f"A {record.subject.__name__} may hold another, so == would never end. Compare them with `is`, "
            "or declare the class with @dataclass(eq=False)."
        )
    with builder.inside_of(record.subject):
        return comparing.equal_parts(builder, *(_compared(builder, own, "__eq__") for own in (record, other)))


@method(ANY_RECORD, name="__order__")
def _order(builder: Builder, first: Value, sign: str, second: Value) -> Code:
    record_class = first.type.record_class or second.subject
    if issubclass(record_class, tuple):
        first, second = (tuple_of(own.parts) if own.parts else own for own in (first, second))
        return comparing.in_order(builder, first, sign, second)
    if first.subject is not second.subject or _definer_of(record_class, "__lt__") is object:
        raise Refusal(
            f"A {record_class.__name__} is not larger or smaller than another. Compare a field, give key=…, "
            "or declare the class with @dataclass(order=True)."
        )
    one, other = (_compared(builder, own, "__lt__") for own in (first, second))
    return comparing.parts_in_order(builder, one, sign, other)


@method(ANY_RECORD, name="__binary__")
def _binary(builder: Builder, first: Value, sign: str, second: Value) -> Value | None:
    if first.type.record_class and OPERATORS.get(sign) in own_methods(first.subject):
        return builder.call(static(Callee(getattr(first.subject, OPERATORS[sign]))), first, second)
    if any(dataclasses.is_dataclass(own.type.record_class) for own in (first, second)):
        raise Refusal(f"{sign} cannot be used between {first.type} and {second.type}. Name a field.")
    return None
