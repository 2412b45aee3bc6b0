"""Makes lists, and moves values into and out of their items. Sets, dicts and records are built on this."""

from collections.abc import Callable
from dataclasses import replace

from sim.kernel.bits import bits_of, fraction_of
from sim.script.compiler.builder.builder import Builder, mixed_items
from sim.script.compiler.builder.statics import Visit
from sim.script.compiler.builder.values import NOTHING, POISON, Value, from_slots, is_there
from sim.script.compiler.ir.code import HEAP, NONE, Code, Operand, Slot, call, either, operation, several
from sim.script.compiler.ir.layout import has_parts, is_held_alike, is_packed, slot_types, word_types
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop, NewList, is_replaced
from sim.script.compiler.ir.types import FLAG, HANDLES, UNKNOWN, WHOLE, Kind, Type, list_of
from sim.script.runtime import lists
from sim.script.runtime.heap import MOST_ITEM_WORDS


def count_of(items: Value) -> Code:
    return HEAP.count[items.code]


def width_of(item: Type) -> int:
    if (width := len(word_types(item))) > MOST_ITEM_WORDS:
        raise Refusal(
            f"A record, or an item of a list, may hold {MOST_ITEM_WORDS} values, and this has {width}. Keep "
            "some of them in a list of their own."
        )
    return width


# Words.


def as_word(value: Value) -> Code:
    """For a value of one slot, or for whole numbers that share a word."""
    if value.kind == Kind.TUPLE:
        word: Code | None = None
        for place, part in enumerate(value.parts):
            shifted = operation("<<", call(lists.packed, as_word(part)), lists.PAIR_BITS * place)
            word = shifted if word is None else operation("|", word, shifted)
        assert word is not None
        return either(is_there(value), word, NONE) if value.type.optional else word
    return _as_word(value.code, value.type)


def _as_word(code: Code, slot: Type) -> Code:
    return call(int, code) if slot == FLAG else call(bits_of, code) if slot.kind == Kind.REAL else code


def slot_words(value: Value) -> list[Code]:
    return list(map(_as_word, value.slots(), slot_types(value.type)))


def words_of(t: Builder, value: Value, item: Type) -> Code:
    """The tuple of the words that hold it as an item of this type."""
    width_of(item)
    value = t.converted(value, item)
    return several([as_word(value)] if is_packed(item) else slot_words(value) or [NONE])


def from_word(t: Builder, kind: Type, word: Code) -> Value:
    if kind.kind == Kind.TUPLE:
        word = t.computed(WHOLE, word).code
        parts = (Value(part, call(lists.unpacked, word, place)) for place, part in enumerate(kind.items))
        return Value(kind, word.differs(NONE), tuple(parts))
    if kind.kind in (Kind.NONE, Kind.UNKNOWN):
        return NOTHING if kind.kind == Kind.NONE else POISON
    return Value(kind, _from_word(word, kind))


def _from_word(word: Code, slot: Type) -> Code:
    return word.differs(0) if slot == FLAG else call(fraction_of, word) if slot.kind == Kind.REAL else word


def is_one_word(item: Type) -> bool:
    return is_packed(item) or not has_parts(item)


def word_type(item: Type) -> Type:
    """For a slot that holds an item's one word. Resampling must find a card, and the heap a handle."""
    return item if item.kind in (Kind.CARD, *HANDLES) else WHOLE


def computed_item(t: Builder, item: Type, word: Code) -> Value:
    return from_word(t, item, t.computed(word_type(item), word).code)


def slots_at(t: Builder, kind: Type, place: Code) -> Value:
    """The value whose slots lie in the heap's words from this place on."""
    start = t.computed(WHOLE, place).code
    codes = (_from_word(HEAP.words[start + offset], slot) for offset, slot in enumerate(slot_types(kind)))
    return t.copied(from_slots(kind, codes))


# Items.


def place_of(items: Value, index: Code) -> Code:
    return call(lists.place_of, items.code, index, width_of(items.type.item))


def read(t: Builder, items: Value, index: Code) -> Value:
    item = items.type.item
    if not is_one_word(item):
        return slots_at(t, item, place_of(items, index))
    word = HEAP.words[place_of(items, index)]
    return computed_item(t, item, word) if item.kind in HANDLES else from_word(t, item, word)


def as_item(t: Builder, items: Value, value: Value) -> Code:
    """The words of something that is to be put in a list, whose type grows to hold it."""
    value = t.picked(t.storable(value))
    return words_of(t, value, t.widen_items(items.type, value.type))


def write(t: Builder, items: Value, index: Code, value: Value) -> None:
    t.do(lists.replace, items.code, index, as_item(t, items, value))


def append(t: Builder, items: Value, value: Value) -> None:
    t.do(lists.append, items.code, as_item(t, items, value))


def go_through(t: Builder, items: Value, loop: Loop, visit: Visit, is_backwards: bool = False) -> None:
    kind = items.type.item
    if kind.kind == Kind.UNKNOWN:
        # Nothing is known to be put in it. If that still holds in the last pass, it is always empty.
        if t.context.reads_on:
            t.apart(lambda: visit(POISON, loop))
        return
    # The body comes first, since a body that gives the name another list must not disturb the loop.
    item = t.new(word_type(kind) if is_one_word(kind) else kind)
    with t.into([]) as body:
        visit(from_word(t, kind, item.code) if is_one_word(kind) else item, loop)
    if is_replaced(items.code, body):
        items = t.copied(items)

    def load(index: Value) -> None:
        place = call(lists.start_of, items.code) + index.code * width_of(kind)
        if is_one_word(kind):
            t.set(item.code, HEAP.words[place])
        else:
            t.store(item, slots_at(t, kind, place))
        t.steps += body

    if is_backwards:
        index = t.computed(WHOLE, count_of(items))
        with t.inside(loop):
            t.set(index.code, index.code - 1)
            t.break_if(operation("or", index.code < 0, index.code >= count_of(items)), loop)
            load(index)
    else:
        t.counting(count_of(items), loop, load)


# New lists.


class Draft:
    """A list that is being filled. What is put in it later, under any name, may widen its type."""

    def __init__(self, t: Builder, item: Type = UNKNOWN) -> None:
        self._builder, self.item = t, item
        slot = t.new(list_of(item)).code
        assert isinstance(slot, Slot)
        self.code, self._step = slot, t.add(NewList(slot, item))

    def add(self, value: Value) -> None:
        """All items must have one type, or the type that the draft was begun with."""
        t = self._builder
        value = t.picked(t.storable(value))
        self.item = mixed_items(self.item, value.type)
        t.do(lists.append, self.code, words_of(t, value, self.item))

    def add_all(self, source: Value, runtime_function: Callable[..., None] = lists.extend) -> None:
        t = self._builder
        self.item = mixed_items(self.item, source.type.item)
        if is_held_alike(source.type.item, self.item):
            t.hold_alike(source.type.item, self.item)
            t.do(runtime_function, self.code, source.code)
        else:
            go_through(t, source, Loop(), lambda item, _: self.add(item))

    def finish(self, like: Type | None = None) -> Value:
        """`like` makes it a set or a dict."""
        t = self._builder
        origin = (t.version, t.unique_path(self.item.kind))
        wanted = mixed_items(self.item, t.context.item_types.get(origin, UNKNOWN))
        draft = self
        if is_held_alike(self.item, wanted):
            t.hold_alike(self.item, wanted)
        else:
            self._step.item = self.item
            t.slots[self.code] = list_of(self.item)
            (draft := Draft(t, wanted)).add_all(Value(list_of(self.item), self.code))
        width_of(wanted)
        kind = replace((like or list_of(wanted)).required, items=(wanted,), origins=frozenset([origin]))
        draft._step.item, t.slots[draft.code] = wanted, kind
        return Value(kind, draft.code)


def filled_by(t: Builder, item: Type, function: Callable[..., None], *arguments: Operand) -> Value:
    """A new list, which a function of the runtime fills."""
    draft = Draft(t, item)
    t.do(function, draft.code, *arguments)
    return draft.finish()


def copy_of(t: Builder, items: Value) -> Value:
    (draft := Draft(t)).add_all(items, lists.copy)
    return draft.finish(items.type)


def replace_items(t: Builder, items: Value, new: Value) -> None:
    """In place, so that it shows under every name."""
    t.do(lists.clear, items.code)
    extend(t, items, new)


def extend(t: Builder, items: Value, others: Value) -> None:
    item = t.widen_items(items.type, others.type.item)
    if is_held_alike(others.type.item, item):
        t.hold_alike(others.type.item, item)
        t.do(lists.extend, items.code, others.code)
    else:
        go_through(t, others, Loop(), lambda own, _: append(t, items, own))
