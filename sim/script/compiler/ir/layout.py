"""How each type is held: in *slots*, which are a function's variables, and as the *words* of a list's item.

Every slot is one number, so what keeps, resamples or shows a value needs to know only the types of its slots.
"""

from collections.abc import Hashable, Iterator

from sim.kernel.bits import bits_of, fraction_of
from sim.script.compiler.ir.code import Code, call
from sim.script.compiler.ir.types import FLAG, HANDLES, WHOLE, Kind, Type
from sim.script.runtime.basics import NONE
from sim.script.runtime.heap import shape_of

WITHOUT_SLOTS = (Kind.STATIC, Kind.NONE, Kind.UNKNOWN)


def has_parts(kind: Type) -> bool:
    return kind.kind in (Kind.TUPLE, Kind.UNION)


def has_flag(kind: Type) -> bool:
    """A tuple that may be None has a flag before its parts."""
    return kind.kind == Kind.TUPLE and kind.optional


def part_types(kind: Type) -> tuple[Type, ...]:
    return tuple(own.or_none for own in kind.items) if kind.kind == Kind.UNION else kind.items


def slot_types(kind: Type) -> Iterator[Type]:
    if has_parts(kind):
        if has_flag(kind):
            yield FLAG
        for part in part_types(kind):
            yield from slot_types(part)
    elif kind.kind not in WITHOUT_SLOTS:
        yield kind


def blank_of(slot: Type) -> float:
    """What a slot holds before it matters. It must not pass for a card or a list."""
    if slot.optional or slot.kind in (Kind.CARD, *HANDLES):
        return float(NONE) if slot.kind == Kind.REAL else NONE
    return 0.0 if slot.kind == Kind.REAL else False if slot == FLAG else 0


def slot_as_word(code: Code, slot: Type) -> Code:
    return call(int, code) if slot == FLAG else call(bits_of, code) if slot.kind == Kind.REAL else code


def slot_from_word(word: Code, slot: Type) -> Code:
    return word.differs(0) if slot == FLAG else call(fraction_of, word) if slot.kind == Kind.REAL else word


def is_packed(item: Type) -> bool:
    """In a list, two or three whole numbers share one word."""
    if item.kind != Kind.TUPLE or item.subject is not None or not 2 <= len(item.items) <= 3:
        return False
    return all(
        part.kind in (Kind.WHOLE, Kind.PLAYER, Kind.UNKNOWN) and not part.optional for part in item.items
    )


def word_types(item: Type) -> list[Type]:
    return [WHOLE] if is_packed(item) else list(slot_types(item)) or [WHOLE]


def is_flat(item: Type) -> bool:
    """Whether an item is one whole number that stands for itself."""
    return is_packed(item) or not (has_parts(item) or item.kind in (Kind.REAL, Kind.STATIC, *HANDLES))


def shape_for(item: Type) -> int:
    words = word_types(item)
    cards = sum(1 << place for place, word in enumerate(words) if word.kind == Kind.CARD)
    handles = sum(1 << place for place, word in enumerate(words) if word.kind in HANDLES)
    return shape_of(len(words), cards, handles)


def is_held_alike(item: Type, wider: Type) -> bool:
    """Whether the words of an item mean the same as one of a type that holds it."""
    if item.kind == Kind.NONE and _encoding(wider) in ("packed", "word", "handle"):
        return True
    return item.kind == Kind.UNKNOWN or _encoding(item) == _encoding(wider)


def _encoding(item: Type) -> Hashable:
    return "packed" if is_packed(item) else _encoding_of_part(item) or "word"


def _encoding_of_part(kind: Type) -> Hashable:
    if has_parts(kind):
        return kind.kind, has_flag(kind), tuple(map(_encoding_of_part, part_types(kind)))
    if kind.kind in WITHOUT_SLOTS:
        return None
    return "handle" if kind.kind in HANDLES else "fraction" if kind.kind == Kind.REAL else "word"


def stack_of(slot: Type) -> str:
    """Where a slot waits for a decision, as `runtime/stacks.py` names it."""
    if slot.kind == Kind.LIST and is_flat(slot.item):
        return "flat_list"
    return (
        "handle" if slot.kind in HANDLES else {Kind.CARD: "card", Kind.REAL: "real"}.get(slot.kind, "number")
    )
