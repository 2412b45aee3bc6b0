"""The methods of lists."""

from sim.script.compiler.builder import comparing, indexing, items, prelude
from sim.script.compiler.builder.builder import Builder, same
from sim.script.compiler.builder.indexing import require_lasting
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import SEATS, Lazy, macro
from sim.script.compiler.builder.values import FALSE, NOTHING, Value, as_flag, whole
from sim.script.compiler.ir.code import NONE, Code, call
from sim.script.compiler.ir.layout import is_held_alike
from sim.script.compiler.ir.steps import walk
from sim.script.compiler.ir.types import WHOLE, Kind, mix
from sim.script.runtime import lists
from sim.script.runtime.basics import Fault

ITSELF = macro(same)
_LAST = whole(-1)


@method(Kind.LIST)
def append(t: Builder, own: Value, item: Value) -> None:
    require_lasting(own)
    items.append(t, own, item)


@method(Kind.LIST)
def insert(t: Builder, own: Value, index: Value, item: Value) -> None:
    require_lasting(own)
    t.do(lists.insert, own.code, t.typed(Kind.WHOLE, index, "The index").code, items.as_item(t, own, item))


@method(Kind.LIST)
def extend(t: Builder, own: Value, others: Value) -> None:
    require_lasting(own)
    listed, steps = t.apart(lambda: t.listed(others))
    origins, read = own.type.origins, {slot for step in walk(steps) for slot in step.reads()}
    if isinstance(others.subject, Lazy) and any(t.slots[slot].origins & origins for slot in read):
        # As in Python, a generator sees the items that it has added so far.
        t.iterate(others, lambda item, _: items.append(t, own, item))
    else:
        t.steps += steps
        items.extend(t, own, listed)


@method(Kind.LIST)
def pop(t: Builder, own: Value, index: Value = _LAST) -> Value:
    place, item = t.typed(Kind.WHOLE, index, "The index"), own.type.item
    if items.is_one_word(item):
        return items.computed_item(t, item, call(lists.pop, own.code, place.code))
    place = t.kept(place)
    result = items.read(t, own, place.code)
    t.do(lists.delete, own.code, place.code, items.width_of(item))
    return result


@method(Kind.LIST, name="__delitem__")
def _delete(t: Builder, own: Value, index: Value) -> None:
    require_lasting(own)
    pop(t, own, indexing.as_index(t, index))


@method(Kind.LIST)
def remove(t: Builder, own: Value, item: Value) -> None:
    require_lasting(own)
    pop(t, own, index(t, own, item))


@method(Kind.LIST, Kind.TUPLE, Kind.ZONE, SEATS)
def index(t: Builder, holder: Value, item: Value) -> Value:
    found = find(t, t.listed(holder), item)
    with t.when(found.equals(NONE)):
        t.fail(Fault.NOT_IN_LIST)
    return Value(WHOLE, found)


def find(t: Builder, own: Value, item: Value) -> Code:
    """The index of the first equal item, or None. A card is looked for as that very copy first."""
    if item.kind == own.type.item.kind == Kind.CARD:
        return t.computed(WHOLE, call(lists.find_card, own.code, item.code)).code
    return t.expand(prelude.first_index, own, comparing.equal_to(t, item)).code


def find_this_very(t: Builder, own: Value, item: Value) -> Code:
    """Like `find`, for the item that has these very cards and lists in it."""
    mixed = mix(own.type.item, item.type)
    if mixed is None or not is_held_alike(own.type.item, mixed):
        return NONE
    return t.computed(WHOLE, call(lists.find_words, own.code, items.words_of(t, item, mixed))).code


@method(Kind.LIST, Kind.DICT)
def clear(t: Builder, own: Value) -> None:
    require_lasting(own)
    t.do(lists.clear, own.code)


@method(Kind.LIST)
def reverse(t: Builder, own: Value) -> None:
    require_lasting(own)
    t.do(lists.reverse, own.code)


@method(Kind.LIST, Kind.DICT)
def copy(t: Builder, own: Value) -> Value:
    return items.copy_of(t, own)


@method(Kind.LIST)
def sort(t: Builder, own: Value, *, key: Value = NOTHING, reverse: Value = FALSE) -> None:
    require_lasting(own)
    items.replace_items(t, own, in_order(t, own, key, reverse))


def in_order(t: Builder, holder: Value, key: Value, reverse: Value) -> Value:
    def key_of(item: Value) -> Value:
        # It is worked out again at each comparison.
        with t.reading_only("a sort's key"):
            return item if key.kind == Kind.NONE else t.call(key, item)

    def by_sign(sign: str) -> Value:
        return t.expand(prelude.in_order, holder, macro(key_of), ordering(t, sign))

    if reverse.is_constant:
        return by_sign(">" if reverse.constant else "<")
    return t.first_case([(t.truth(reverse), lambda: by_sign(">"))], lambda: by_sign("<"))


def ordering(t: Builder, sign: str) -> Value:
    return macro(lambda first, second: as_flag(comparing.in_order(t, first, sign, second)))
