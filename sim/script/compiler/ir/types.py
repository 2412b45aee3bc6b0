"""The types of a script's values, and the one type that holds the values of two."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any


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
    # The subject of these three is the board's Item. A board is held as the seat that owns it, or as 0.
    BOARD = "a board"
    PLACE = "a place"
    PLACEMENT = "a placement"
    LIST = "a list"
    # Its item is an entry: a tuple of a key and a value.
    DICT = "a dict"
    # A record whose fields are set somewhere. Its subject is its class, which `Context.fields` has types for.
    RECORD = "a record"
    # With a class for its subject, it is a record that never changes.
    TUPLE = "a tuple"
    # Its items are its alternatives, of which one is not None.
    UNION = "one of several kinds of value"
    # A component that still needs an index. Its subject is its Item and the number of indexes so far.
    GRID = "a grid of components"
    # One of several functions or constant dicts. It is held as its place in `Context.picked`.
    PICKED = "a function or a constant dict"
    ACTION = "an agent's answer"
    NONE = "None"
    # Known when compiling, such as `game` or a function. It takes no memory.
    STATIC = "something that cannot be stored"
    # Not worked out yet, or the result of a mistake that has been noted.
    UNKNOWN = "something unknown"

    # An Enum's own is written in Python, and types are hashed all the time.
    __hash__ = object.__hash__


NUMBERS = (Kind.FLAG, Kind.WHOLE, Kind.REAL)
SEQUENCES = (Kind.LIST, Kind.ZONE, Kind.TUPLE)
# These lie in the heap, and a variable holds a handle to one.
HANDLES = (Kind.LIST, Kind.DICT, Kind.RECORD)
# These may meet in a variable, as other kinds may only in a list.
_TARGETS = ({Kind.CARD, Kind.PLAYER}, {Kind.CARD, Kind.PLACE}, {Kind.PLAYER, Kind.PLACE})
# A text that has this among its columns could be anything.
ANY_TEXT = "*"
# The subject of a tuple that is a dict's entry.
ENTRY = "entry"


@dataclass(frozen=True)
class Type:
    kind: Kind
    # Whether it may be None.
    optional: bool = False
    items: tuple["Type", ...] = ()
    # The constants that a text may be, and the columns that it may come from. For a zone, its declarations;
    # for what is picked, its possible places; and for None, the methods that gave it for want of a result.
    names: frozenset[Any] = frozenset()
    columns: frozenset[str] = frozenset()
    subject: Any = None
    # In an agent: the agent's own player, or a component that this player sees.
    is_own: bool = False
    # For a list or a tuple: Python would hold a set, so its order does not count in a comparison.
    is_set: bool = False
    # For a list or a dict, the expressions that may have made it. For a text, the methods that may have.
    origins: frozenset[Any] = frozenset()
    # For a list or a tuple: whether Python would hold a tuple or a frozenset. With None, it may hold either.
    is_frozen: bool | None = False

    @property
    def item(self) -> "Type":
        return self.items[0]

    @property
    def required(self) -> "Type":
        return replace(self, optional=False) if self.optional else self

    @property
    def or_none(self) -> "Type":
        return replace(self, optional=True)

    @property
    def record_class(self) -> Any:
        return self.subject if self.kind in (Kind.TUPLE, Kind.RECORD) and self.subject != ENTRY else None

    @property
    def depth(self) -> int:
        return 1 + max((item.depth for item in self.items), default=0)

    def within(self) -> Iterator["Type"]:
        """Itself, and the types of all that it holds."""
        yield self
        for item in self.items:
            yield from item.within()

    def __str__(self) -> str:
        if self.kind == Kind.STATIC:
            return getattr(self.subject, "described", None) or f"the {type(self.subject).__name__} constant"
        if self.record_class:
            return f"a record of {self.subject.__name__}"
        if self.kind in (Kind.PLACE, Kind.PLACEMENT):
            return f"{self.kind.value} on {self.subject.name}"
        if self.kind == Kind.DICT and self.subject:
            return str(self.subject)
        if self.kind == Kind.UNION:
            return " or ".join(dict.fromkeys(map(str, self.items)))
        if self.kind == Kind.LIST and self.item.kind in _PLURALS:
            return f"a {'set' if self.is_set else 'list'} of {_PLURALS[self.item.kind]}"
        if self.kind == Kind.TUPLE and self.origins and not self.is_set:
            return Kind.LIST.value
        return "a set" if self.is_set else self.kind.value


_PLURALS = {
    Kind.CARD: "cards",
    Kind.PLAYER: "players",
    Kind.PLACE: "places",
    Kind.WHOLE: "numbers",
    Kind.REAL: "fractions",
    Kind.TEXT: "texts",
    Kind.LIST: "lists",
}
WHOLE, REAL, FLAG, CARD, ROW, PLAYER, NONE, UNKNOWN = (
    Type(Kind[name]) for name in ("WHOLE", "REAL", "FLAG", "CARD", "ROW", "PLAYER", "NONE", "UNKNOWN")
)
# A card that a decision or `game.pick` has given.
PICKED_CARD = Type(Kind.CARD, names=frozenset(["picked"]))
PAIR, TRIPLE = (Type(Kind.TUPLE, items=(WHOLE,) * count, is_frozen=True) for count in (2, 3))


def list_of(item: Type) -> Type:
    return Type(Kind.LIST, items=(item,))


def place_on(board: Any) -> Type:
    return Type(Kind.PLACE, subject=board)


def as_picked(item: Type) -> Type:
    if item.kind in (Kind.TUPLE, Kind.UNION):
        return replace(item, items=tuple(map(as_picked, item.items)))
    return replace(PICKED_CARD, optional=item.optional) if item.kind == Kind.CARD else item


def text_among(names: Iterable[str]) -> Type:
    return Type(Kind.TEXT, names=frozenset(names))


def item_type(sequence: Type) -> Type | None:
    if sequence.kind == Kind.ZONE:
        return CARD
    return join_all(sequence.items) if sequence.kind in SEQUENCES else None


def join(first: Type, second: Type) -> Type | None:
    """The type of a variable that holds the values of both; None if there is none."""
    if first is second or second.kind == Kind.UNKNOWN:
        return first
    if first.kind == Kind.UNKNOWN:
        return second
    if first.kind == second.kind == Kind.NONE:
        return replace(first, names=first.names | second.names)
    for one, other in ((first, second), (second, first)):
        if one.kind == Kind.NONE:
            return None if other.kind == Kind.STATIC else other.or_none
    kinds, optional = {first.kind, second.kind}, first.optional or second.optional
    if Kind.UNION in kinds or kinds in _TARGETS:
        return _union(first, second)
    if kinds <= set(NUMBERS):
        return Type(max(kinds, key=NUMBERS.index), optional)
    if (first.kind, len(first.items)) != (second.kind, len(second.items)):
        return _as_one_list(first, second)
    joined = [join(*pair) for pair in zip(first.items, second.items, strict=True)]
    return None if None in joined else _merged(first, second, tuple(item for item in joined if item))


def _merged(first: Type, second: Type, items: tuple[Type, ...]) -> Type | None:
    if first.subject != second.subject:
        return None
    return Type(
        first.kind,
        first.optional or second.optional,
        items,
        first.names | second.names,
        first.columns | second.columns,
        first.subject,
        first.is_own and second.is_own,
        first.is_set or second.is_set,
        first.origins | second.origins,
        _is_frozen(first, second),
    )


def _is_frozen(first: Type, second: Type) -> bool | None:
    return first.is_frozen if first.is_frozen == second.is_frozen else None


def _as_one_list(first: Type, second: Type) -> Type | None:
    """Sequences of different kinds or lengths can still meet as a list."""
    items = item_type(first), item_type(second)
    item = join(items[0], items[1]) if items[0] and items[1] else None
    if item is None or item.kind == Kind.STATIC or first.subject or second.subject:
        return None
    return replace(
        list_of(item),
        optional=first.optional or second.optional,
        is_set=first.is_set or second.is_set,
        origins=first.origins | second.origins,
        is_frozen=_is_frozen(first, second),
    )


def _folded(combine: Callable[[Type, Type], Type | None], types: Iterable[Type]) -> Type | None:
    combined: Type | None = UNKNOWN
    for kind in types:
        combined = combined and combine(combined, kind)
    return combined


def join_all(types: Iterable[Type]) -> Type | None:
    return _folded(join, types)


def mix(first: Type, second: Type) -> Type | None:
    """Like `join`, for what a list, a dict or a record holds. That may be of several kinds."""
    return _joined_alternative(first, second) or _union(first, second)


def mix_all(types: Iterable[Type]) -> Type | None:
    return _folded(mix, types)


def blend(first: Type, second: Type) -> Type | None:
    """Like `join`, but tuples and records of several kinds may meet too, as the moves of a game do."""
    kinds = {first.kind, second.kind}
    # A constant record would seem to be changeable, beside one of its class that is.
    are_of_one_class = len(kinds) > 1 and first.subject == second.subject
    may_mix = kinds <= {Kind.TUPLE, Kind.RECORD} and not are_of_one_class
    return join(first, second) or (mix(first, second) if may_mix else None)


def blend_all(types: Iterable[Type]) -> Type | None:
    return _folded(blend, types)


def _joined_alternative(first: Type, second: Type) -> Type | None:
    if {first.kind, second.kind} in _TARGETS:
        return None
    if first.kind == second.kind == Kind.TUPLE:
        if len(first.items) != len(second.items):
            return None
        if first.subject is not None and first.subject == second.subject:
            mixed = [mix(*pair) for pair in zip(first.items, second.items, strict=True)]
            return None if None in mixed else _merged(first, second, tuple(item for item in mixed if item))
    return join(first, second)


def alternative_for(alternatives: Iterable[Type], kind: Type) -> int | None:
    """The place of the alternative that holds such a value, or else of the first that could grow to."""
    joined = [(own, _joined_alternative(own, kind.required)) for own in alternatives]
    fitting = [place for place, (_, both) in enumerate(joined) if both and both.kind != Kind.UNION]
    return min(fitting, key=lambda place: joined[place][0] != joined[place][1], default=None)


def _union(first: Type, second: Type) -> Type | None:
    alternatives: list[Type] = []
    for side in (first, second):
        for kind in side.items if side.kind == Kind.UNION else [side.required]:
            if kind.kind == Kind.STATIC:
                return None
            if (place := alternative_for(alternatives, kind)) is None:
                alternatives.append(kind)
            else:
                alternatives[place] = _joined_alternative(alternatives[place], kind) or kind
    return Type(Kind.UNION, first.optional or second.optional, tuple(sorted(alternatives, key=_rank)))


def _rank(kind: Type) -> tuple[str, str, list[Any]]:
    """Alternatives have one order however they met, so that all names of a list read its words alike."""
    name = Kind.WHOLE.name if kind.kind in NUMBERS else kind.kind.name
    return name, kind.subject.__qualname__ if kind.record_class else "", list(map(_rank, kind.items))
