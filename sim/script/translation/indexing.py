"""Square brackets, and `len`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sim.errors import unknown
from sim.model.texts import code_of
from sim.script.runtime import basics
from sim.script.runtime.basics import NUMBER_IN_DICT, OTHER_IN_DICT, TEXT_IN_DICT, Fault
from sim.script.translation import card_columns, comparing, counters
from sim.script.translation.aliasing import Changed
from sim.script.translation.builder import AT, NONE, Builder, Lookup, require_listable
from sim.script.translation.card_columns import NAME
from sim.script.translation.counters import Assignable
from sim.script.translation.source import Refusal
from sim.script.translation.specials import CARD_LIST, SEATS, LongTable
from sim.script.translation.values import (
    CARD,
    PLAYER,
    REAL,
    ROW,
    WHOLE,
    Kind,
    Value,
    fits_a_list,
    join_all,
    list_of,
    text_among,
    whole,
)


def length(t: Builder, items: Value) -> Value:
    items = t.present(items)
    if items.kind == Kind.DICT:
        return t.for_its_dict(items, lambda lookup: length(t, lookup))
    if isinstance(items.subject, Lookup):
        items = items.subject.keys
    if isinstance(items.subject, LongTable):
        return whole(items.subject.length)
    if items.kind == Kind.TUPLE:
        return whole(len(items.parts))
    if items.kind == Kind.ZONE:
        return Value(WHOLE, f"_int(_position.size[{items.code}])")
    if items.kind == Kind.GRID:
        item, depth = items.subject
        is_seats = item.component.per_player and depth == 0
        return Value(WHOLE, "_facts.players") if is_seats else whole(item.sizes[depth])
    if items.subject in (SEATS, CARD_LIST):
        return Value(WHOLE, "_facts.players" if items.subject == SEATS else "_facts.row_count")
    if items.kind not in (Kind.LIST, Kind.STATIC):
        raise Refusal(f"len(…) counts a zone or a list, not {items.type}.")
    return Value(WHOLE, f"{t.listed(items).code}[0]")


def item_at(t: Builder, items: Value, index: Value) -> Value:
    found = subscript(t, items, index)
    return found.value if isinstance(found, Assignable) else found


def subscript(t: Builder, items: Value, index: Value) -> Assignable | Value:
    items, index = t.present(items), t.present(index)
    if items.kind == Kind.GRID:
        return _in_grid(t, items, index)
    if items.kind in (Kind.CARD, Kind.ROW):
        return card_columns.property_by_text(t, items, index)
    if isinstance(items.subject, Lookup):
        return look_up(t, items.subject, index, None)
    if items.kind == Kind.DICT:
        return _in_picked_dict(t, items, t.kept(index))
    if items.subject == CARD_LIST and index.kind == Kind.TEXT:
        card_columns.card_list(t)
        t.expect_among(index.type, NAME, is_lookup=True)
        return Value(ROW, f"_naming.only_row_named(_facts, {index.code})")
    if items.kind == Kind.ZONE and index.kind in (Kind.TEXT, Kind.ROW):
        index, items = t.kept(index), t.kept(items)
        card = t.computed(CARD, find_in_zone(t, items, index).code)
        with t.when(f"{card.code} == {NONE}"):
            name = index.code if index.kind == Kind.TEXT else f"_facts.name[{index.code}]"
            t.fail(Fault.NOT_IN_ZONE, items.code, name)
        return card
    # A player is a seat's number here, so that a list can have an item for each.
    index = Value(WHOLE, index.code) if index.kind == Kind.PLAYER else t.a(Kind.WHOLE, index, "An index")
    if items.kind == Kind.ZONE:
        t.look_at(items)
        return Value(CARD, f"_int(_placing.card_at({AT}, {items.code}, {index.code}))")
    if items.kind == Kind.TUPLE:
        return _in_tuple(t, items, index)
    if isinstance(table := items.subject, LongTable):
        code = f"{table.code}[_basics.index_in({index.code}, {table.length})]"
        return Value(WHOLE if table.is_whole else REAL, code)
    if items.subject == SEATS:
        return Value(PLAYER, f"_basics.index_in({index.code}, _facts.players)")
    if items.kind not in (Kind.LIST, Kind.STATIC):
        raise Refusal(f"Square brackets cannot follow {items.type}.")
    items = t.listed(items)
    code = f"{items.code}[_lists.slot_of({items.code}, {index.code})]"
    return Assignable(
        t.unpacked(items.type.item, code), lambda new: t.do(f"{code} = {put_in(t, items, new)}")
    )


def find_in_zone(t: Builder, zone: Value, wanted: Value) -> Value:
    """A card of that name or row, or None."""
    t.look_at(zone)
    if wanted.kind == Kind.TEXT:
        t.expect_among(wanted.type, NAME, is_lookup=True)
        return Value(CARD.or_none, f"_naming.find_named({AT}, {zone.code}, {wanted.code})")
    return Value(CARD.or_none, f"_naming.copy_in({AT}, {zone.code}, {card_columns.row_code(t, wanted)})")


def will_change(t: Builder, items: Value, gives_an_item: bool = False) -> None:
    if items.variable is None and items.shared_with:
        raise Refusal(
            "This list belongs to the caller, to a tuple or to the rules. Make your own with list(…), "
            "and change that."
        )
    if items.variable is None and not gives_an_item:
        raise Refusal(
            "This list is made anew each time that it is read, so the change would be lost. Keep it in a "
            "variable, and change that."
        )
    t.steps.append(Changed(line=t.line, variable=items.variable))


def put_in(t: Builder, items: Value, item: Value) -> str:
    """The code of an item that is to be put in a list, whose type grows to hold it."""
    will_change(t, items)
    require_listable((item := t.picked(item)).type)
    t.widen(items.variable, list_of(item.type))
    return t.packed(item)


def part_of(t: Builder, items: Value, start: Value, stop: Value) -> Value:
    """A slice. An end that was left out is None."""
    items = t.listed(items)
    ends = [_end_of_slice(t, start, "0"), _end_of_slice(t, stop, f"{items.code}[0]")]
    result = t.new(items.type)
    t.do(f"_lists.cut({result.code}, {items.code}, {ends[0]}, {ends[1]})", result.code)
    return result


def _end_of_slice(t: Builder, end: Value, usual: str) -> str:
    if end.kind == Kind.NONE:
        return usual
    code = t.a(Kind.WHOLE, end, "The end of a slice").code
    return f"({usual} if {comparing.is_none(end)} else {code})" if end.type.optional else code


def look_up(t: Builder, lookup: Lookup, key: Value, default: Value | None) -> Value:
    key, pairs = t.kept(key), lookup.pairs
    if key.is_constant:
        if found := [value for own, value in pairs if own.constant == key.constant]:
            return found[0]
        if default is None:
            _require_key([lookup], key)
    return for_its_key(t, lookup, key, lambda value: value, default)


def for_its_key(
    t: Builder, lookup: Lookup, key: Value, use: Callable[[Value], Value], default: Value | None = None
) -> Value:
    """What `use` gives for the value that has this key."""
    tests = comparing.equal_to_each(t, key, lookup.keys.parts)
    cases = [(test, partial(use, value)) for test, value in zip(tests, lookup.values.parts, strict=True)]
    return t.first_case(cases, lambda: default or missing_key(t, key))


def _require_key(lookups: list[Lookup], key: Value) -> None:
    keys = [own.constant for lookup in lookups for own in lookup.keys.parts]
    if key.is_constant and key.constant not in keys:
        raise Refusal(str(unknown("key", key.constant, dict.fromkeys(map(str, keys)))))


def _in_picked_dict(t: Builder, picked: Value, key: Value) -> Value:
    _require_key([lookup for _, lookup in t.dicts_of(picked)], key)
    return t.for_its_dict(picked, lambda lookup: _in_one_of_several(t, lookup.subject, key))


def _in_one_of_several(t: Builder, lookup: Lookup, key: Value) -> Value:
    """A key that this dict lacks is a mistake only if the game gets there."""
    if key.is_constant and key.constant not in [own.constant for own in lookup.keys.parts]:
        return missing_key(t, key)
    return look_up(t, lookup, key, None)


def look_up_twice(t: Builder, lookup: Lookup, key: Value, inner_key: Value) -> Value:
    """In a dict of dicts. Each case looks into its own inner dict, which spares a second search for it."""
    key, inner_key = t.kept(key), t.kept(inner_key)
    if key.is_constant:
        return look_up(t, look_up(t, lookup, key, None).subject, inner_key, None)
    _require_key([inner.subject for inner in lookup.values.parts], inner_key)
    return for_its_key(t, lookup, key, lambda inner: _in_one_of_several(t, inner.subject, inner_key))


def missing_key(t: Builder, key: Value) -> Value:
    if key.type.optional or key.kind not in (Kind.TEXT, Kind.WHOLE):
        return t.failure(Fault.KEY, OTHER_IN_DICT)
    return t.failure(Fault.KEY, TEXT_IN_DICT if key.kind == Kind.TEXT else NUMBER_IN_DICT, key.code)


def _in_tuple(t: Builder, items: Value, index: Value) -> Value:
    count = len(items.parts)
    if index.is_constant:
        if not -count <= index.constant < count:
            raise Refusal(f"The index {index.constant} is out of range: the tuple has {count} items.")
        return items.parts[index.constant]
    place = t.computed(WHOLE, f"_basics.index_in({index.code}, {count})")
    kind = join_all(part.type for part in items.parts)
    if items.is_constant and kind and (kind == REAL or (fits_a_list(kind) and kind.kind != Kind.TUPLE)):
        numbers = [_number_of(part) for part in items.parts]
        code = f"{t.table(numbers, np.float64 if kind == REAL else np.int64)}[{place.code}]"
        return Value(kind, code) if kind == REAL else t.unpacked(kind, code)
    if not items.parts:
        return Value(WHOLE, place.code)
    *others, last = items.parts
    cases = [(f"{place.code} == {n}", lambda part=part: part) for n, part in enumerate(others)]
    return t.first_case(cases, lambda: last) if others else last


def _number_of(constant: Value) -> float:
    if constant.kind == Kind.TEXT:
        return code_of(constant.constant)
    return basics.NONE if constant.kind == Kind.NONE else constant.constant


def _in_grid(t: Builder, grid: Value, index: Value) -> Assignable | Value:
    if index.kind == Kind.TUPLE:
        *outer, last = index.parts
        for part in outer:
            grid = item_at(t, grid, part)
        return subscript(t, grid, last)
    item, depth = grid.subject
    axis, size, is_own = item.axes[depth], item.sizes[depth], grid.type.is_own
    number = (
        list(t.declared.inventory.items).index(item.name) if item.name in t.declared.inventory.items else 0
    )
    if item.component.per_player and depth == 0:
        place, is_own = index.code, index.type.is_own
        if index.kind != Kind.PLAYER:
            place = f"_basics.place_in({t.a(Kind.WHOLE, index, 'A seat').code}, _facts.players, {number})"
    elif index.kind == Kind.TEXT and isinstance(axis, tuple):
        t.expect_among(index.type, text_among(axis), is_lookup=index.is_constant)
        keys = t.table([code_of(name) for name in axis])
        is_known = index.constant in axis
        place = (
            str(axis.index(index.constant)) if is_known else f"_basics.key_in({keys}, {index.code}, {number})"
        )
    else:
        place = (
            index.code
            if index.kind == Kind.PLAYER
            else t.a(Kind.WHOLE, index, f"An index of {item.name}").code
        )
        if index.is_constant and not 0 <= index.constant < size:
            raise Refusal(f"{item.name} has the places 0 to {size - 1} here, and not {index.constant}.")
        place = place if index.is_constant else f"_basics.place_in({place}, {size}, {number})"
    offset = place if grid.code == "0" else f"({grid.code} * {size} + {place})"
    offset = offset if offset.isidentifier() or offset.isdigit() else t.computed(WHOLE, offset).code
    return counters.component(t, item, depth + 1, offset, is_own)
