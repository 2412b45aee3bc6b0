"""Makes lists, and moves values into and out of their items. Sets, dicts and records are built on this."""

from collections.abc import Callable
from dataclasses import replace

from sim.script.compiler.builder.builder import Builder, mixed_items
from sim.script.compiler.builder.statics import Visit
from sim.script.compiler.builder.values import NOTHING, POISON, Value, from_slots, is_there
from sim.script.compiler.ir.code import (
    HEAP,
    NONE,
    Call,
    Code,
    Operand,
    Slot,
    call,
    either,
    operation,
    several,
)
from sim.script.compiler.ir.layout import (
    has_parts,
    is_held_alike,
    is_packed,
    slot_as_word,
    slot_from_word,
    slot_types,
    word_types,
)
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import CallFunction, Loop, NewList, Step, is_replaced, walk
from sim.script.compiler.ir.types import HANDLES, UNKNOWN, WHOLE, Kind, Type, list_of
from sim.script.runtime import lists
from sim.script.runtime.basics import Fault
from sim.script.runtime.heap import MOST_ITEM_WORDS

_RESIZING = {lists.append, lists.extend, lists.pop, lists.delete, lists.clear}


def count_of(items: Value) -> Code:
    return HEAP.count[items.code]


def width_of(item: Type) -> int:
    if (width := len(word_types(item))) > MOST_ITEM_WORDS:
        raise Refusal(
            f"A record, or an item of a list, may hold {MOST_ITEM_WORDS} values, and this has {width}. Keep "
            "some of them in a list of their own."
        )
    return width


def require_hashable(key: Type) -> None:
    """For a dict's key or a set's item. One that changed afterwards would be found in the wrong place."""
    if key.record_class and key.subject.__hash__ is None:
        cure = "Declare its class with @dataclass(frozen=True), or with eq=False to tell equal ones apart."
    elif key.kind == Kind.DICT or (key.kind in (Kind.LIST, Kind.TUPLE) and key.is_frozen is False):
        cure = f"Use a frozen copy, as in {'frozenset' if key.is_set else 'tuple'}(…)."
    else:
        for part in key.items:
            require_hashable(part)
        return
    raise Refusal(f"What can change cannot be a dict's key or be in a set, and this is {key}. {cure}")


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
    return slot_as_word(value.code, value.type)


def slot_words(value: Value) -> list[Code]:
    return list(map(slot_as_word, value.slots(), slot_types(value.type)))


def words_of(builder: Builder, value: Value, item: Type) -> Code:
    """The tuple of the words that hold it as an item of this type."""
    width_of(item)
    value = builder.converted(value, item)
    return several([as_word(value)] if is_packed(item) else slot_words(value) or [NONE])


def from_word(builder: Builder, kind: Type, word: Code) -> Value:
    if kind.kind == Kind.TUPLE:
        word = builder.computed(WHOLE, word).code
        parts = (Value(part, call(lists.unpacked, word, place)) for place, part in enumerate(kind.items))
        return Value(kind, word.differs(NONE), tuple(parts))
    if kind.kind in (Kind.NONE, Kind.UNKNOWN):
        return NOTHING if kind.kind == Kind.NONE else POISON
    return Value(kind, slot_from_word(word, kind))


def is_one_word(item: Type) -> bool:
    return is_packed(item) or not has_parts(item)


def word_type(item: Type) -> Type:
    """For a slot that holds an item's one word. Resampling must find a card, and the heap a handle."""
    return item if item.kind in (Kind.CARD, *HANDLES) else WHOLE


def computed_item(builder: Builder, item: Type, word: Code) -> Value:
    return from_word(builder, item, builder.computed(word_type(item), word).code)


def slots_at(builder: Builder, kind: Type, place: Code) -> Value:
    """The value whose slots lie in the heap's words from this place on."""
    start = builder.computed(WHOLE, place).code
    codes = (slot_from_word(HEAP.words[start + offset], slot) for offset, slot in enumerate(slot_types(kind)))
    return builder.copied(from_slots(kind, codes))


# Items.


def place_of(items: Value, index: Code) -> Code:
    return call(lists.place_of, items.code, index, width_of(items.type.item))


def read(builder: Builder, items: Value, index: Code) -> Value:
    item = items.type.item
    if not is_one_word(item):
        return slots_at(builder, item, place_of(items, index))
    word = HEAP.words[place_of(items, index)]
    return computed_item(builder, item, word) if item.kind in HANDLES else from_word(builder, item, word)


def as_item(builder: Builder, items: Value, value: Value) -> Code:
    """The words of something that is to be put in a list, whose type grows to hold it."""
    value = builder.picked(builder.storable(value))
    return words_of(builder, value, builder.widen_items(items.type, value.type))


def write(builder: Builder, items: Value, index: Code, value: Value) -> None:
    builder.do(lists.replace, items.code, index, as_item(builder, items, value))


def append(builder: Builder, items: Value, value: Value) -> None:
    builder.do(lists.append, items.code, as_item(builder, items, value))


def go_through(builder: Builder, items: Value, loop: Loop, visit: Visit, is_backwards: bool = False) -> None:
    kind = items.type.item
    if kind.kind == Kind.UNKNOWN:
        # Nothing is known to be put in it. If that still holds in the last pass, it is always empty.
        if builder.context.reads_on:
            builder.apart(lambda: visit(POISON, loop))
        return
    # The body comes first, since a body that gives the name another list must not disturb the loop.
    item = builder.new(word_type(kind) if is_one_word(kind) else kind)
    with builder.into([]) as body:
        visit(from_word(builder, kind, item.code) if is_one_word(kind) else item, loop)
    if is_replaced(items.code, body):
        items = builder.copied(items)
    check: list[Step] = []
    if (items.kind == Kind.DICT or items.type.is_set) and _may_resize(builder, body, items.type):
        count = builder.computed(WHOLE, count_of(items)).code
        with builder.into(check), builder.when(count_of(items).differs(count)):
            builder.fail(Fault.RESIZED_IN_LOOP)

    def load(index: Value) -> None:
        place = HEAP.start[items.code] + index.code * width_of(kind)
        if is_one_word(kind):
            builder.set(item.code, HEAP.words[place])
        else:
            builder.store(item, slots_at(builder, kind, place))
        builder.steps += body

    if kind.kind in (Kind.CARD, Kind.PLACE):
        builder.do(lists.start_of, items.code)
    if is_backwards:
        index = builder.computed(WHOLE, count_of(items))
        with builder.inside(loop):
            builder.set(index.code, index.code - 1)
            builder.break_if(operation("or", index.code < 0, index.code >= count_of(items)), loop)
            load(index)
    else:
        builder.counting(count_of(items), loop, load)
    loop.body[:0] = check


def _may_resize(builder: Builder, steps: list[Step], holder: Type) -> bool:
    """Under any name. A record may lead to any list."""
    for step in walk(steps):
        called = {own.function for own in step.expressions() if isinstance(own, Call)}
        if isinstance(step, CallFunction) or called & _RESIZING:
            given = (own for slot in step.reads() for own in builder.slots[slot].within())
            if any(own.kind == Kind.RECORD or own.origins & holder.origins for own in given):
                return True
    return False


# New lists.


class Draft:
    """A list that is being filled. What is put in it later, under any name, may widen its type."""

    def __init__(self, builder: Builder, item: Type = UNKNOWN) -> None:
        self._builder, self.item = builder, item
        slot = builder.new(list_of(item)).code
        assert isinstance(slot, Slot)
        self.code, self._step = slot, builder.add(NewList(slot, item))

    def add(self, value: Value) -> None:
        """All items must have one type, or the type that the draft was begun with."""
        builder = self._builder
        value = builder.picked(builder.storable(value))
        self.item = mixed_items(self.item, value.type)
        builder.do(lists.append, self.code, words_of(builder, value, self.item))

    def add_all(self, source: Value, runtime_function: Callable[..., None] = lists.extend) -> None:
        builder = self._builder
        self.item = mixed_items(self.item, source.type.item)
        if is_held_alike(source.type.item, self.item):
            builder.hold_alike(source.type.item, self.item)
            builder.do(runtime_function, self.code, source.code)
        else:
            go_through(builder, source, Loop(), lambda item, _: self.add(item))

    def finish(self, like: Type | None = None) -> Value:
        """`like` makes it a set or a dict."""
        builder = self._builder
        origin = (builder.version, builder.unique_path(self.item.kind))
        wanted = mixed_items(self.item, builder.context.item_types.get(origin, UNKNOWN))
        draft = self
        if is_held_alike(self.item, wanted):
            builder.hold_alike(self.item, wanted)
        else:
            self._step.item = self.item
            builder.slots[self.code] = list_of(self.item)
            (draft := Draft(builder, wanted)).add_all(Value(list_of(self.item), self.code))
        width_of(wanted)
        kind = replace((like or list_of(wanted)).required, items=(wanted,), origins=frozenset([origin]))
        draft._step.item, builder.slots[draft.code] = wanted, kind
        return Value(kind, draft.code)


def filled_by(builder: Builder, item: Type, function: Callable[..., None], *arguments: Operand) -> Value:
    """A new list, which a function of the runtime fills."""
    draft = Draft(builder, item)
    builder.do(function, draft.code, *arguments)
    return draft.finish()


def copy_of(builder: Builder, items: Value) -> Value:
    (draft := Draft(builder)).add_all(items, lists.copy)
    return draft.finish(items.type)


def replace_items(builder: Builder, items: Value, new: Value) -> None:
    """In place, so that it shows under every name."""
    builder.make_changeable(items.type)
    builder.do(lists.clear, items.code)
    extend(builder, items, new)


def extend(builder: Builder, items: Value, others: Value) -> None:
    item = builder.widen_items(items.type, others.type.item)
    if is_held_alike(others.type.item, item):
        builder.hold_alike(others.type.item, item)
        builder.do(lists.extend, items.code, others.code)
    else:
        go_through(builder, others, Loop(), lambda own, _: append(builder, items, own))
