"""The methods of lists. A `collections.deque` is a list too."""

from sim.script.compiler.builder import comparing, indexing, items, prelude
from sim.script.compiler.builder.builder import Builder, same
from sim.script.compiler.builder.indexing import require_changeable, require_lasting
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import SEATS, Lazy, macro
from sim.script.compiler.builder.values import FALSE, NOTHING, Value, as_flag, as_set, whole
from sim.script.compiler.ir.code import NONE, Code, call
from sim.script.compiler.ir.layout import is_held_alike
from sim.script.compiler.ir.steps import walk
from sim.script.compiler.ir.types import WHOLE, Kind, mix
from sim.script.runtime import lists
from sim.script.runtime.basics import Fault

ITSELF = macro(same)
_FIRST, _LAST = whole(0), whole(-1)


@method(Kind.LIST)
def append(builder: Builder, own: Value, item: Value) -> None:
    require_lasting(builder, own)
    items.append(builder, own, item)


@method(Kind.LIST)
def insert(builder: Builder, own: Value, index: Value, item: Value) -> None:
    require_lasting(builder, own)
    builder.do(
        lists.insert,
        own.code,
        builder.typed(Kind.WHOLE, index, "The index").code,
        items.as_item(builder, own, item),
    )


@method(Kind.LIST)
def extend(builder: Builder, own: Value, others: Value) -> None:
    require_lasting(builder, own)
    listed, steps = builder.apart(lambda: builder.listed(others))
    origins, read = own.type.origins, {slot for step in walk(steps) for slot in step.reads()}
    if isinstance(others.subject, Lazy) and any(builder.slots[slot].origins & origins for slot in read):
        # As in Python, a generator sees the items that it has added so far.
        builder.iterate(others, lambda item, _: items.append(builder, own, item))
    else:
        builder.steps += steps
        items.extend(builder, own, listed)


@method(Kind.LIST)
def pop(builder: Builder, own: Value, index: Value = _LAST) -> Value:
    require_changeable(builder, own)
    place, item = builder.typed(Kind.WHOLE, index, "The index"), own.type.item
    if items.is_one_word(item):
        return items.computed_item(builder, item, call(lists.pop, own.code, place.code))
    place = builder.kept(place)
    result = items.read(builder, own, place.code)
    builder.do(lists.delete, own.code, place.code, items.width_of(item))
    return result


@method(Kind.LIST)
def popleft(builder: Builder, own: Value) -> Value:
    return pop(builder, own, _FIRST)


@method(Kind.LIST)
def appendleft(builder: Builder, own: Value, item: Value) -> None:
    insert(builder, own, _FIRST, item)


@method(Kind.LIST, name="__delitem__")
def _delete(builder: Builder, own: Value, index: Value) -> None:
    require_lasting(builder, own)
    pop(builder, own, indexing.as_index(builder, index))


@method(Kind.LIST)
def remove(builder: Builder, own: Value, item: Value) -> None:
    require_lasting(builder, own)
    pop(builder, own, index(builder, own, item))


@method(Kind.LIST, Kind.TUPLE, Kind.ZONE, SEATS)
def index(builder: Builder, holder: Value, item: Value) -> Value:
    found = find(builder, builder.listed(holder), item)
    with builder.when(found.equals(NONE)):
        builder.fail(Fault.NOT_IN_LIST)
    return Value(WHOLE, found)


def find(builder: Builder, own: Value, item: Value) -> Code:
    """The index of the first equal item, or None. A card is looked for as that very copy first."""
    if item.kind == own.type.item.kind == Kind.CARD:
        return builder.computed(WHOLE, call(lists.find_card, own.code, item.code)).code
    return builder.expand(prelude.first_index, own, comparing.equal_to(builder, item)).code


def find_this_very(builder: Builder, own: Value, item: Value) -> Code:
    """Like `find`, for the item that has these very cards and lists in it."""
    mixed = mix(own.type.item, item.type)
    if mixed is None or not is_held_alike(own.type.item, mixed):
        return NONE
    return builder.computed(
        WHOLE, call(lists.find_words, own.code, items.words_of(builder, item, mixed))
    ).code


@method(Kind.LIST, Kind.DICT)
def clear(builder: Builder, own: Value) -> None:
    require_lasting(builder, own)
    builder.do(lists.clear, own.code)


@method(Kind.LIST)
def reverse(builder: Builder, own: Value) -> None:
    require_lasting(builder, own)
    builder.do(lists.reverse, own.code)


@method(Kind.LIST, Kind.DICT, Kind.TUPLE)
def copy(builder: Builder, own: Value) -> Value:
    if own.kind == Kind.TUPLE:
        return as_set(builder.listed(own), own.type.is_set)
    return items.copy_of(builder, own)


@method(Kind.LIST)
def sort(builder: Builder, own: Value, *, key: Value = NOTHING, reverse: Value = FALSE) -> None:
    require_lasting(builder, own)
    items.replace_items(builder, own, in_order(builder, own, key, reverse))


def in_order(builder: Builder, holder: Value, key: Value, reverse: Value) -> Value:
    def key_of(item: Value) -> Value:
        # It is worked out again at each comparison.
        with builder.reading_only("a sort's key"):
            return item if key.kind == Kind.NONE else builder.call(key, item)

    def by_sign(sign: str) -> Value:
        return builder.expand(prelude.in_order, holder, macro(key_of), ordering(builder, sign))

    if reverse.is_constant:
        return by_sign(">" if reverse.constant else "<")
    return builder.first_case([(builder.truth(reverse), lambda: by_sign(">"))], lambda: by_sign("<"))


def ordering(builder: Builder, sign: str) -> Value:
    return macro(lambda first, second: as_flag(comparing.in_order(builder, first, sign, second)))
