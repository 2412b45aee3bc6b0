"""What an expression gives: its type, and the code for each of its slots."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

from sim.model.texts import code_of
from sim.script.compiler.ir import code
from sim.script.compiler.ir.code import Code, Constant, any_of, negation
from sim.script.compiler.ir.layout import WITHOUT_SLOTS, blank_of, has_flag, has_parts, part_types, slot_types
from sim.script.compiler.ir.types import FLAG, NONE, REAL, UNKNOWN, WHOLE, Kind, Type, text_among

# Stands in `Value.constant` for a value that is known only during play.
VARIES: Any = object()


@dataclass(frozen=True)
class Value:
    """`code` has no side effects. For a tuple it says whether there is one, as against None."""

    type: Type
    code: Code = code.ZERO
    parts: tuple["Value", ...] = ()
    constant: Any = VARIES
    # For a list that the game makes anew each time that it is read, such as `player.others`.
    is_fresh: bool = False

    @property
    def kind(self) -> Kind:
        return self.type.kind

    @property
    def is_constant(self) -> bool:
        return self.constant is not VARIES

    @property
    def subject(self) -> Any:
        return self.type.subject

    def slots(self) -> Iterator[Code]:
        """The code for each of its `slot_types`."""
        if has_parts(self.type):
            if has_flag(self.type):
                yield self.code
            for part in self.parts:
                yield from part.slots()
        elif self.kind not in WITHOUT_SLOTS:
            yield self.code


NOTHING = Value(NONE, code.NONE, constant=None)
# The result of an expression that has a mistake in it. It fits anywhere, so that the reading can go on.
POISON = Value(UNKNOWN)


def from_slots(kind: Type, codes: Iterator[Code]) -> Value:
    if has_parts(kind):
        flag = next(codes) if has_flag(kind) else code.TRUE
        return Value(kind, flag, tuple(from_slots(part, codes) for part in part_types(kind)))
    if kind.kind in WITHOUT_SLOTS:
        return replace(NOTHING, type=kind) if kind.kind == Kind.NONE else Value(kind)
    return Value(kind, next(codes))


def blank(kind: Type) -> Value:
    """None, if the type has room for that."""
    return from_slots(kind, (Constant(blank_of(slot)) for slot in slot_types(kind)))


def is_there(value: Value) -> Code:
    """Whether it is not None."""
    if not value.type.optional:
        return Constant(value.kind != Kind.NONE)
    if value.kind == Kind.UNION:
        return any_of(map(is_there, value.parts))
    return value.code if value.kind == Kind.TUPLE else value.code.differs(code.NONE)


def alternatives_of(value: Value) -> tuple[Value, ...]:
    return value.parts if value.kind == Kind.UNION else (value,)


def is_none(value: Value) -> Code:
    return negation(is_there(value))


def known_to_be_there(value: Value) -> Value:
    if value.kind == Kind.FLAG and value.type.optional:
        return Value(FLAG, value.code.differs(0))
    return replace(value, type=value.type.required)


def no_result(method: str) -> Value:
    """What a method of the game gives if it has no result. It may be dropped or returned, but not used."""
    return replace(NOTHING, type=Type(Kind.NONE, names=frozenset([method])))


def static(subject: Any) -> Value:
    return Value(Type(Kind.STATIC, subject=subject))


def whole(number: int) -> Value:
    return Value(WHOLE, Constant(number), constant=number)


def real(number: float) -> Value:
    return Value(REAL, Constant(number), constant=number)


def flag(is_true: bool) -> Value:
    return Value(FLAG, Constant(is_true), constant=is_true)


FALSE = flag(False)


def as_flag(test: Code) -> Value:
    return flag(test.value) if isinstance(test, Constant) else Value(FLAG, test)


def text(words: str) -> Value:
    return Value(text_among([words]), Constant(code_of(words)), constant=words)


def tuple_of(parts: Iterable[Value], subject: Any = None) -> Value:
    parts = tuple(parts)
    # A dataclass is not equal to the tuple of its fields, so nothing may be worked out from that.
    is_constant = all(part.is_constant for part in parts) and not is_dataclass(subject)
    constant = tuple(part.constant for part in parts) if is_constant else VARIES
    kind = Type(Kind.TUPLE, items=tuple(part.type for part in parts), subject=subject, is_frozen=True)
    return Value(kind, code.TRUE, parts, constant)


def as_frozen(items: Value, is_frozen: bool | None = True) -> Value:
    if items.kind not in (Kind.LIST, Kind.TUPLE):
        return items
    return replace(items, type=replace(items.type, is_frozen=is_frozen))


def as_set(items: Value, is_set: bool = True) -> Value:
    return replace(items, type=replace(items.type, is_set=is_set))
