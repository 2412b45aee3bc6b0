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
from sim.script.compiler.ir.code import HEAP, Code, several
from sim.script.compiler.ir.layout import is_held_alike, slot_types
from sim.script.compiler.ir.records import field_names
from sim.script.compiler.ir.source import Refusal, UnknownValue
from sim.script.compiler.ir.steps import NewList
from sim.script.compiler.ir.types import UNKNOWN, Kind, Type
from sim.script.runtime import lists


def make(builder: Builder, record_class: Any, /, *arguments: Value, **keywords: Value) -> Value:
    try:
        given = inspect.signature(record_class).bind(*arguments, **keywords).arguments
    except TypeError as error:
        usage = ", ".join(inspect.signature(record_class).parameters)
        raise Refusal(f"The call does not fit {record_class.__name__}({usage}): {error}.") from None
    given = {name: builder.kept(builder.storable(value)) for name, value in given.items()}
    parts = [given.get(name) or _default(builder, record_class, name) for name in field_names(record_class)]
    fields = builder.picked(tuple_of(parts, record_class))
    holds_its_like = any(own.subject is record_class for part in parts for own in part.type.within())
    if not issubclass(record_class, tuple) and (holds_its_like or not record_class.__dataclass_params__.eq):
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
    if hasattr(record_class, "__post_init__"):
        builder.call(static(Callee(record_class.__post_init__)), record)
    return record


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
        return builder.call(static(Callee(member.fget)), record)
    if inspect.isfunction(member):
        return macro(partial(builder.call, static(Callee(member)), record))
    return constant(builder, getattr(record.subject, name), f"{record.subject.__name__}.{name}")


@method(ANY_RECORD, name="_replace")
@function(dataclasses.replace)
def _replace(builder: Builder, record: Value, /, **changes: Value) -> Value:
    if not (record := builder.present(record)).type.record_class:
        raise Refusal(f"replace(…) takes a record, not {record.type}.")
    fields = dict(zip(field_names(record.subject), fields_of(builder, record), strict=True))
    taken = inspect.signature(record.subject).parameters
    return make(builder, record.subject, **{name: fields[name] for name in taken} | changes)


def _compared(builder: Builder, record: Value) -> list[Value]:
    if issubclass(record.subject, tuple):
        return list(record.parts)
    declared = dataclasses.fields(record.subject)
    return [value for field, value in zip(declared, fields_of(builder, record), strict=True) if field.compare]


@method(ANY_RECORD, name="__eq__")
def _equal(builder: Builder, record: Value, other: Value) -> Code:
    if issubclass(record.subject, tuple):
        if other.type.record_class and not issubclass(other.subject, tuple):
            raise comparing.mismatch(builder, record, other)
        return comparing.equal(
            builder, tuple_of(record.parts), tuple_of(other.parts) if other.parts else other
        )
    if other.subject is not record.subject:
        raise comparing.mismatch(builder, record, other)
    _refuse_own_operator(record.subject, "__eq__")
    if not record.subject.__dataclass_params__.eq:
        return comparing.is_same(builder, record, other)
    if builder.path.count(record.subject):
        raise Refusal(
            f"A {record.subject.__name__} may hold another, so == would never end. Compare them with `is`, "
            "or declare the class with @dataclass(eq=False)."
        )
    with builder.inside_of(record.subject):
        return comparing.equal_parts(builder, _compared(builder, record), _compared(builder, other))


@method(ANY_RECORD, name="__order__")
def _order(builder: Builder, first: Value, sign: str, second: Value) -> Code:
    record_class = first.type.record_class or second.subject
    _refuse_own_operator(record_class, "__lt__")
    if issubclass(record_class, tuple):
        first, second = (tuple_of(own.parts) if own.parts else own for own in (first, second))
        return comparing.in_order(builder, first, sign, second)
    if first.subject is not second.subject or not record_class.__dataclass_params__.order:
        raise Refusal(
            f"A {record_class.__name__} is not larger or smaller than another. Compare a field, give key=…, "
            "or declare the class with @dataclass(order=True)."
        )
    return comparing.parts_in_order(builder, _compared(builder, first), sign, _compared(builder, second))


def _refuse_own_operator(record_class: Any, name: str) -> None:
    """Those that `dataclass` writes have no file."""
    own = vars(record_class).get(name)
    if inspect.isfunction(own) and not own.__code__.co_filename.startswith("<string"):
        raise Refusal(f"A script does not call a class's own {name}. Give that method a name, and call it.")
