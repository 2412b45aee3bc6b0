"""The types of a script's values, and how each is held in the kernel's numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from sim.model.texts import code_of
from sim.script.runtime.basics import NONE as NONE_CODE


class Kind(Enum):
    """The values are how messages name them."""

    WHOLE = "a whole number"
    REAL = "a fraction"
    FLAG = "True or False"
    TEXT = "text"
    CARD = "a card"
    ROW = "a row of the card list"
    PLAYER = "a player"
    ZONE = "a zone"
    LIST = "a list"
    TUPLE = "a tuple"
    # A component that still needs an index. Its subject is its Item and the number of indexes so far.
    GRID = "a grid of components"
    # One of several constant dicts, which is picked in play. It is held as its place in `Context.dicts`.
    DICT = "a dict"
    ACTION = "an agent's answer"
    NONE = "None"
    # Known when translating, such as `game` or a function. It takes no memory.
    STATIC = "something that cannot be stored"
    # Not worked out yet, or the result of a mistake that has been noted.
    UNKNOWN = "something unknown"


NUMBERS = (Kind.FLAG, Kind.WHOLE, Kind.REAL)
SEQUENCES = (Kind.LIST, Kind.ZONE, Kind.TUPLE)
_WITHOUT_SLOTS = (Kind.STATIC, Kind.NONE, Kind.UNKNOWN)
# A text that has this among its columns could be anything.
ANY_TEXT = "*"


@dataclass(frozen=True)
class Type:
    kind: Kind
    # Whether it may be None.
    optional: bool = False
    items: tuple["Type", ...] = ()
    # The constants that a text may be, and the columns that it may come from. For a zone, its declarations;
    # for a dict, its possible places; and for None, the methods that gave it for want of a result.
    names: frozenset[str] = frozenset()
    columns: frozenset[str] = frozenset()
    subject: Any = None
    # In an agent: the agent's own player, or a component that this player sees.
    is_own: bool = False
    # For a list or a tuple: Python would hold a set, so its order does not count in a comparison.
    is_set: bool = False

    @property
    def item(self) -> "Type":
        return self.items[0]

    @property
    def required(self) -> "Type":
        return replace(self, optional=False)

    @property
    def or_none(self) -> "Type":
        return replace(self, optional=True)

    def __str__(self) -> str:
        if self.kind == Kind.STATIC:
            return getattr(self.subject, "described", None) or f"the {type(self.subject).__name__} constant"
        if self.kind == Kind.LIST and self.item.kind in _PLURALS:
            return f"a list of {_PLURALS[self.item.kind]}"
        return self.kind.value


_PLURALS = {Kind.CARD: "cards", Kind.PLAYER: "players", Kind.WHOLE: "numbers", Kind.TEXT: "texts"}
WHOLE, REAL, FLAG, CARD, ROW, PLAYER, NONE, UNKNOWN = (
    Type(Kind[name]) for name in ("WHOLE", "REAL", "FLAG", "CARD", "ROW", "PLAYER", "NONE", "UNKNOWN")
)
# A card that a decision or `game.pick` has given.
PICKED_CARD = Type(Kind.CARD, names=frozenset(["picked"]))
PAIR, TRIPLE = (Type(Kind.TUPLE, items=(WHOLE,) * count) for count in (2, 3))


def list_of(item: Type) -> Type:
    return Type(Kind.LIST, items=(item,))


def as_picked(item: Type) -> Type:
    return replace(PICKED_CARD, optional=item.optional) if item.kind == Kind.CARD else item


def text_among(names: Iterable[str]) -> Type:
    return Type(Kind.TEXT, names=frozenset(names))


def join(first: Type, second: Type) -> Type | None:
    """The type that holds the values of both; None if there is none."""
    for one, other in ((first, second), (second, first)):
        if one.kind == Kind.UNKNOWN:
            return other
    if first.kind == second.kind == Kind.NONE:
        return replace(first, names=first.names | second.names)
    for one, other in ((first, second), (second, first)):
        if one.kind == Kind.NONE:
            return None if other.kind in (Kind.REAL, Kind.LIST, Kind.STATIC) else other.or_none
    optional, is_set = first.optional or second.optional, first.is_set or second.is_set
    if first.kind in NUMBERS and second.kind in NUMBERS:
        kind = max(first.kind, second.kind, key=NUMBERS.index)
        return None if optional and kind == Kind.REAL else Type(kind, optional)
    if (first.kind, len(first.items)) != (second.kind, len(second.items)):
        # Sequences of different kinds or lengths can still meet as a list.
        items = [item_type(first), item_type(second)]
        item = join_all(items) if None not in items and not optional else None  # type: ignore[arg-type]
        return replace(list_of(item), is_set=is_set) if item and fits_a_list(item) else None
    joined = [join(*pair) for pair in zip(first.items, second.items, strict=True)]
    if None in joined or first.subject != second.subject:
        return None
    names, columns = first.names | second.names, first.columns | second.columns
    items_joined = tuple(item for item in joined if item)
    is_own = first.is_own and second.is_own
    return Type(first.kind, optional, items_joined, names, columns, first.subject, is_own, is_set)


def join_all(types: Iterable[Type]) -> Type | None:
    joined: Type | None = UNKNOWN
    for kind in types:
        joined = joined and join(joined, kind)
    return joined


def item_type(sequence: Type) -> Type | None:
    if sequence.kind == Kind.ZONE:
        return CARD
    return join_all(sequence.items) if sequence.kind in SEQUENCES else None


def fits_a_list(item: Type) -> bool:
    """A list's item is one whole number."""
    if item.kind == Kind.TUPLE:
        return 2 <= len(item.items) <= 3 and all(part in (WHOLE, PLAYER, UNKNOWN) for part in item.items)
    return item.kind not in (Kind.REAL, Kind.LIST, Kind.STATIC)


def packed_type(item: Type) -> Type:
    """The type of the one number that holds a list's item. A card stays a card, for resampling to find."""
    return item if item.kind == Kind.CARD else WHOLE


def slot_types(kind: Type) -> Iterator[Type]:
    """The kernel variables that hold a value. A tuple that may be None has a flag before its parts."""
    if kind.kind == Kind.TUPLE:
        if kind.optional:
            yield FLAG
        for part in kind.items:
            yield from slot_types(part)
    elif kind.kind not in _WITHOUT_SLOTS:
        yield kind


# Stands in `Value.constant` for a value that is known only during play.
VARIES: Any = object()


@dataclass(frozen=True)
class Value:
    """`code` is a Python expression without side effects. For a list it names an array."""

    type: Type
    code: str = ""
    parts: tuple["Value", ...] = ()
    constant: Any = VARIES
    # For a list: the key of the variable that it is, and of all that Python would share it with.
    variable: Any = None
    shared_with: frozenset[Any] = frozenset()
    # For a copy of one of several lists, as `a or b` gives: each list, with the steps of its case.
    cases: tuple[tuple["Value", list[Any]], ...] = field(default=(), compare=False)

    @property
    def kind(self) -> Kind:
        return self.type.kind

    @property
    def is_constant(self) -> bool:
        return self.constant is not VARIES

    @property
    def subject(self) -> Any:
        return self.type.subject

    def slots(self) -> Iterator[str]:
        """The code for each of its `slot_types`."""
        if self.kind == Kind.TUPLE:
            if self.type.optional:
                yield self.code
            for part in self.parts:
                yield from part.slots()
        elif self.kind not in _WITHOUT_SLOTS:
            yield self.code


NOTHING = Value(NONE, f"({NONE_CODE})", constant=None)
FALSE = Value(FLAG, "False", constant=False)
# The result of an expression that has a mistake in it. It fits anywhere, so that translation can go on.
POISON = Value(UNKNOWN, "0")


# The code and the type of each of some kernel variables.
Slots = list[tuple[str, Type]]


def slots_of(values: Iterable[Value]) -> Slots:
    return [pair for value in values for pair in zip(value.slots(), slot_types(value.type), strict=True)]


def from_slots(kind: Type, codes: Iterator[str]) -> Value:
    if kind.kind == Kind.TUPLE:
        flag = next(codes) if kind.optional else ""
        return Value(kind, flag, tuple(from_slots(part, codes) for part in kind.items))
    if kind.kind in _WITHOUT_SLOTS:
        return replace(NOTHING, type=kind) if kind.kind == Kind.NONE else Value(kind, "0")
    return Value(kind, next(codes))


def no_result(method: str) -> Value:
    """What a method of the game gives if it has no result. It may be dropped or returned, but not used."""
    return replace(NOTHING, type=Type(Kind.NONE, names=frozenset([method])))


def static(subject: Any) -> Value:
    return Value(Type(Kind.STATIC, subject=subject))


def whole(number: int) -> Value:
    return Value(WHOLE, f"({number})" if number < 0 else str(number), constant=number)


def real(number: float) -> Value:
    code = repr(number).replace("inf", "_math.inf").replace("nan", "_math.nan")
    return Value(REAL, f"({code})", constant=number)


def flag(is_true: bool) -> Value:
    return Value(FLAG, str(is_true), constant=is_true)


def text(words: str) -> Value:
    return Value(text_among([words]), str(code_of(words)), constant=words)


def tuple_of(parts: Iterable[Value]) -> Value:
    parts = tuple(parts)
    constant = tuple(part.constant for part in parts) if all(part.is_constant for part in parts) else VARIES
    kind = Type(Kind.TUPLE, items=tuple(part.type for part in parts))
    shared_with = frozenset().union(*(part.shared_with for part in parts))
    return Value(kind, parts=parts, constant=constant, shared_with=shared_with)


def sharing(value: Value, keys: frozenset[Any]) -> Value:
    """The value, where Python would share each list in it with these variables."""
    if not any(kind.kind == Kind.LIST for kind in slot_types(value.type)):
        return value
    return replace(value, parts=tuple(sharing(part, keys) for part in value.parts), shared_with=keys)


def as_set(items: Value, is_set: bool = True) -> Value:
    return replace(items, type=replace(items.type, is_set=is_set))


def zero_of(kind: Type) -> str:
    """What a variable holds before it matters."""
    return "0.0" if kind.kind == Kind.REAL else "False" if kind == FLAG else "0"
