"""Reads a script's value for people: from slots, from the heap, or from what a pause has packed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from sim.kernel.bits import fraction_of
from sim.model.view_text import value_text
from sim.model.views import Value
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.layout import (
    WITHOUT_SLOTS,
    has_flag,
    has_parts,
    is_packed,
    part_types,
    word_types,
)
from sim.script.compiler.ir.records import field_names
from sim.script.compiler.ir.types import HANDLES, Kind, Type
from sim.script.runtime import lists
from sim.script.runtime.basics import NO_CARD, NONE, Position
from sim.script.runtime.heap import AS_A_SET, HOME_WORDS, Heap, cards_in, width_in
from sim.script.runtime.stacks import PACKED_HEADER


@dataclass(frozen=True)
class Labelled:
    """A set, a dict or a record. Each value has its key, its field's name, or in a set `...`."""

    opening: str
    entries: list[tuple[Any, Any]]

    def text(self, show: Callable[[Any], str]) -> str:
        is_a_record = self.opening != "{"
        parts = (
            f"{key}={show(value)}"
            if is_a_record
            else show(value)
            if key is ...
            else f"{show(key)}: {show(value)}"
            for key, value in self.entries
        )
        return f"{self.opening}{', '.join(parts)}{')' if is_a_record else '}'}"

    def __repr__(self) -> str:
        return self.text(repr)

    def __getitem__(self, key: Any) -> Any:
        return next(value for own, value in self.entries if own == key)

    def __getattr__(self, name: str) -> Any:
        if name not in (own for own, _ in vars(self).get("entries", ())):
            raise AttributeError(name)
        return self[name]


def as_value(decoded: Any) -> Value:
    """For a view, which has only tuples and words for what holds several things."""
    if isinstance(decoded, Labelled):
        return decoded.text(lambda own: value_text(as_value(own)))
    return tuple(map(as_value, decoded)) if isinstance(decoded, list | tuple) else decoded


@dataclass(frozen=True)
class Decoder:
    context: Context
    # The words of the list that has a handle.
    words_of: Callable[[int], list[int]]
    # Shows one number, text, card or the like.
    leaf: Callable[[Type, Any], Any]
    # The records that are being read, which may lead back to themselves.
    open_records: tuple[int, ...] = ()

    def from_slots(self, kind: Type, slots: Iterator[Any]) -> Any:
        if not has_parts(kind):
            number = NONE if kind.kind in WITHOUT_SLOTS else next(slots)
            if kind.kind == Kind.PICKED and number != NONE:
                written = self.context.picked[number].as_written()
                return written if isinstance(written, str) else Labelled("{", written)
            return self._held(kind, int(number)) if kind.kind in HANDLES else self.leaf(kind, number)
        is_there = next(slots) if has_flag(kind) else True
        parts = [self.from_slots(part, slots) for part in part_types(kind)]
        if kind.kind == Kind.UNION:
            return next((part for part in parts if part is not None), None)
        if is_there and kind.record_class:
            return Labelled(
                f"{kind.subject.__name__}(", list(zip(field_names(kind.subject), parts, strict=True))
            )
        return tuple(parts) if is_there else None

    def items_of(self, item: Type, handle: int) -> list[Any]:
        words, types = self.words_of(handle), word_types(item)
        if is_packed(item):
            return [unpacked(item, word, self.leaf) for word in words]
        rows = (zip(words[start:], types, strict=False) for start in range(0, len(words), len(types)))
        slots = ((fraction_of(word) if own.kind == Kind.REAL else word for word, own in row) for row in rows)
        return [self.from_slots(item, own) for own in slots]

    def _held(self, kind: Type, handle: int) -> Any:
        if handle == NONE:
            return None
        if kind.kind == Kind.RECORD:
            inner = Decoder(self.context, self.words_of, self.leaf, (*self.open_records, handle))
            return (
                "…"
                if handle in self.open_records
                else inner.items_of(self.context.fields[kind.subject], handle)[0]
            )
        items = self.items_of(kind.item, handle)
        if kind.kind == Kind.DICT:
            return Labelled("{", items)
        return Labelled("{", [(..., item) for item in items]) if kind.is_set else items


def unpacked(kind: Type, word: int, leaf: Callable[[Type, Any], Any]) -> Any:
    parts = (leaf(part, lists.unpacked(word, place)) for place, part in enumerate(kind.items))
    return None if word == NONE else tuple(parts)


def words_in_heap(heap: Heap, handle: int) -> list[int]:
    count = heap.count[handle]
    if heap.room[handle] <= AS_A_SET:
        home = heap.words[HOME_WORDS * handle :][:HOME_WORDS].tolist()
        return [64 * word + bit for word, bits in enumerate(home) for bit in range(64) if bits >> bit & 1][
            :count
        ]
    return heap.words[heap.start[handle] :][: count * width_in(heap.shape[handle])].tolist()


@dataclass(frozen=True)
class PackedList:
    shape: int
    words: list[int]
    # For each word that is a card, its place in `position.held`.
    held: dict[int, int]


def packed_lists(position: Position) -> dict[int, PackedList]:
    """By their ordinals. `stacks.unpack` reads the same for play."""
    packed, found = position.packed[: position.packed_count].tolist(), {}
    place, held = 0, position.first_packed_card
    while place < len(packed):
        ordinal, shape, count = packed[place : place + PACKED_HEADER]
        words = packed[place + PACKED_HEADER :][: count * width_in(shape)]
        cards = [index for index in range(len(words)) if cards_in(shape) >> index % width_in(shape) & 1]
        found[ordinal] = PackedList(shape, words, {index: held + n for n, index in enumerate(cards)})
        for index, own in found[ordinal].held.items():
            words[index] = NONE if position.held[own] == NO_CARD else position.held[own]
        place, held = place + PACKED_HEADER + len(words), held + len(cards)
    return found
