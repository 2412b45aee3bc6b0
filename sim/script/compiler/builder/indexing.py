"""Square brackets, and `len`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sim.errors import unknown
from sim.model.texts import code_of
from sim.script.compiler.builder import card_columns, comparing, counters, items, places, prelude
from sim.script.compiler.builder.builder import Builder, same
from sim.script.compiler.builder.card_columns import NAME
from sim.script.compiler.builder.registry import Assignable, special, value_of
from sim.script.compiler.builder.statics import CARD_LIST, SEATS, Lazy, LongTable, Lookup
from sim.script.compiler.builder.values import NOTHING, Value, as_frozen, is_none, tuple_of, whole
from sim.script.compiler.ir.code import FACTS, NONE, POSITION, ZERO, Code, Constant, Slot, call, either
from sim.script.compiler.ir.counters import array_of
from sim.script.compiler.ir.layout import is_flat
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import CARD, PLAYER, REAL, ROW, WHOLE, Kind, Type, join_all, text_among
from sim.script.runtime import basics, dice, lists, naming, placing
from sim.script.runtime.basics import NUMBER_IN_DICT, OTHER_IN_DICT, TEXT_IN_DICT, Fault

ONE_OF_SEVERAL = (Kind.PICKED, Kind.UNION)


def length(builder: Builder, holder: Value) -> Value:
    holder = builder.present(holder)
    if holder.kind in ONE_OF_SEVERAL:
        return builder.by_case(holder, partial(length, builder))
    if handler := special(holder, "len"):
        return handler(builder, holder)
    if isinstance(holder.subject, Lookup):
        holder = holder.subject.keys
    if isinstance(holder.subject, LongTable):
        return whole(holder.subject.length)
    if isinstance(holder.subject, Lazy) and holder.subject.length is not None:
        return Value(WHOLE, holder.subject.length)
    if holder.kind == Kind.TUPLE:
        return whole(len(holder.parts))
    if holder.kind == Kind.ZONE:
        return Value(WHOLE, POSITION.size[holder.code])
    if holder.kind == Kind.GRID:
        item, depth = holder.subject
        if counters.dice_of(holder):
            most = item.places_per_owner
            return Value(WHOLE, call(dice.count_of, array_of(item), holder.code * most, most))
        is_seats = item.component.per_player and depth == 0
        return Value(WHOLE, FACTS.players) if is_seats else whole(item.sizes[depth])
    if holder.subject in (SEATS, CARD_LIST):
        return Value(WHOLE, FACTS.players if holder.subject == SEATS else FACTS.row_count)
    if holder.kind not in (Kind.LIST, Kind.STATIC):
        raise Refusal(f"len(…) counts a zone or a list, not {holder.type}.")
    return Value(WHOLE, items.count_of(builder.listed(holder)))


def item_at(builder: Builder, holder: Value, index: Value) -> Value:
    return value_of(subscript(builder, holder, index))


def in_each_case(builder: Builder, value: Value, find: Callable[[Value], Assignable | Value]) -> Assignable:
    """What `find` gives for whichever of several things the value is."""

    def store(new: Value) -> None:
        new = builder.kept(new)
        builder.do_by_case(value, lambda own: assignable(builder, find(own)).store(new))

    return Assignable(lambda: builder.by_case(value, lambda own: value_of(find(own))), store)


def assignable(builder: Builder, found: Assignable | Value) -> Assignable:
    if isinstance(found, Assignable):
        return found
    if found.kind == Kind.ZONE:
        raise Refusal("A zone cannot be replaced. Move cards into it, as in cards.move_to(zone).")
    if found.kind == Kind.GRID:
        raise Refusal(
            "There are several of these, such as one for each player. Set one at a time, "
            "as in player.coins = 0 or game.stock[kind] = 0."
        )
    raise Refusal(NEVER_CHANGES)


NEVER_CHANGES = (
    "Only variables, counters, and what lists, dicts and dataclasses hold can be set. The card list, the "
    "rules, tuples and constants never change; for a number on a card, declare a Counter with per_card=True."
)


def _unless_written_out(builder: Builder, holder: Value, read: Callable[[], Value]) -> Assignable | Value:
    """A tuple or a constant dict may stand for a list or a dict, which only now proves to change."""
    if not holder.type.origins:
        return read()

    def store(_: Value) -> None:
        builder.make_changeable(holder.type)
        raise Refusal(NEVER_CHANGES)

    return Assignable(read, store)


def subscript(builder: Builder, holder: Value, index: Value) -> Assignable | Value:
    holder = builder.present(holder)
    if handler := special(holder, "getitem"):
        return handler(builder, holder, index)
    if isinstance(holder.subject, Lookup):
        has_none = any(key.kind == Kind.NONE for key in holder.subject.keys.parts)
        key = index if has_none else builder.present(index)
        return _unless_written_out(builder, holder, partial(look_up, builder, holder.subject, key, None))
    index = builder.present(index)
    if holder.kind == Kind.PICKED:
        return _unless_written_out(builder, holder, partial(_in_picked, builder, holder, builder.kept(index)))
    if holder.kind == Kind.UNION:
        return in_each_case(builder, holder, partial(subscript, builder, index=builder.kept(index)))
    if index.kind == Kind.UNION:
        return in_each_case(builder, index, partial(subscript, builder, builder.kept(holder)))
    if holder.kind == Kind.GRID:
        return _in_grid(builder, holder, index)
    if holder.kind in (Kind.CARD, Kind.ROW):
        return card_columns.property_by_text(builder, holder, index)
    if holder.subject == CARD_LIST and index.kind == Kind.TEXT:
        card_columns.card_list(builder)
        builder.expect_among(index.type, NAME, is_lookup=True)
        return Value(ROW, call(naming.only_row_named, index.code))
    if holder.kind == Kind.ZONE and index.kind in (Kind.TEXT, Kind.ROW):
        return _named_in_zone(builder, holder, index)
    return _at_place(builder, holder, as_index(builder, index))


def as_index(builder: Builder, index: Value) -> Value:
    """A player is a seat's number here, so that a list can have an item for each."""
    index = builder.present(index)
    return (
        Value(WHOLE, index.code)
        if index.kind == Kind.PLAYER
        else builder.typed(Kind.WHOLE, index, "An index")
    )


def _at_place(builder: Builder, holder: Value, index: Value) -> Assignable | Value:
    if holder.kind == Kind.ZONE:
        builder.look_at(holder)
        return Value(CARD, call(placing.card_at, holder.code, index.code))
    if holder.kind == Kind.TUPLE:
        return _unless_written_out(builder, holder, partial(_in_tuple, builder, holder, index))
    if isinstance(table := holder.subject, LongTable):
        return Value(
            WHOLE if table.is_whole else REAL, table.code[call(basics.index_in, index.code, table.length)]
        )
    if holder.subject == SEATS:
        return Value(PLAYER, call(basics.index_in, index.code, FACTS.players))
    if holder.kind not in (Kind.LIST, Kind.STATIC):
        raise Refusal(f"Square brackets cannot follow {holder.type}.")
    own = builder.listed(holder)

    def store(new: Value) -> None:
        require_lasting(builder, own)
        items.write(builder, own, index.code, new)

    return Assignable(partial(items.read, builder, own, index.code), store)


def require_changeable(builder: Builder, own: Value) -> None:
    builder.make_changeable(own.type)
    if own.type.is_frozen:
        frozen, cure = ("frozenset", "set") if own.type.is_set else ("tuple", "list")
        raise Refusal(f"A {frozen} never changes. Copy it first, with {cure}(…).")


def require_lasting(builder: Builder, own: Value) -> None:
    """For a list that is about to change. It must not be a mere copy of what Python would change."""
    require_changeable(builder, own)
    if own.is_fresh:
        raise Refusal(
            "This list is made anew each time that it is read, so the change would be lost. Keep it in a "
            "variable, and change that."
        )


def _named_in_zone(builder: Builder, zone: Value, wanted: Value) -> Value:
    wanted, zone = builder.kept(wanted), builder.kept(zone)
    card = builder.computed(CARD, find_in_zone(builder, zone, wanted))
    with builder.when(card.code.equals(NONE)):
        builder.fail(
            Fault.NOT_IN_ZONE, zone.code, wanted.code if wanted.kind == Kind.TEXT else FACTS.name[wanted.code]
        )
    return card


def find_in_zone(builder: Builder, zone: Value, wanted: Value) -> Code:
    """A card of that name or row, or None."""
    return search_zone(builder, zone, wanted, naming.find_named, naming.copy_in)


def search_zone(
    builder: Builder, zone: Value, wanted: Value, by_name: Callable[..., int], by_row: Callable[..., int]
) -> Code:
    builder.look_at(zone)
    if wanted.kind == Kind.TEXT:
        builder.expect_among(wanted.type, NAME, is_lookup=True)
        return call(by_name, zone.code, wanted.code)
    return call(by_row, zone.code, card_columns.row_code(builder, wanted))


def part_of(builder: Builder, holder: Value, start: Value, stop: Value, step: Value = NOTHING) -> Value:
    """A slice. What was left out is None."""
    holder = builder.present(holder)
    if holder.kind == Kind.UNION:
        return builder.by_case(holder, lambda own: part_of(builder, own, start, stop, step))
    if handler := special(holder, "getslice"):
        return handler(builder, holder, start, stop, step)
    is_mixed = holder.kind == Kind.TUPLE and join_all(holder.type.items) is None
    if is_mixed and holder.type.is_frozen and all(end.is_constant for end in (start, stop, step)):
        return tuple_of(holder.parts[start.constant : stop.constant : step.constant])
    return as_frozen(_part_of_list(builder, builder.listed(holder), start, stop, step), holder.type.is_frozen)


def _part_of_list(builder: Builder, own: Value, start: Value, stop: Value, step: Value) -> Value:
    if step.kind != Kind.NONE:
        ends = (
            builder.converted(end, WHOLE.or_none) if end.kind == Kind.NONE else end for end in (start, stop)
        )
        return builder.expand(
            prelude.stepped, own, *ends, builder.typed(Kind.WHOLE, step, "The step of a slice")
        )
    first, last = _end_of_slice(builder, start, ZERO), _end_of_slice(builder, stop, items.count_of(own))
    return items.filled_by(builder, own.type.item, lists.extend_by_part, own.code, first, last)


def _end_of_slice(builder: Builder, end: Value, usual: Code) -> Code:
    if end.kind == Kind.NONE:
        return usual
    code = builder.typed(Kind.WHOLE, end, "The end of a slice").code
    return either(is_none(end), usual, code) if end.type.optional else code


def look_up(builder: Builder, lookup: Lookup, key: Value, default: Value | None) -> Value:
    key, pairs = builder.kept(key), lookup.pairs
    default = default or (whole(0) if lookup.is_a_counter else None)
    if key.is_constant:
        if found := [value for own, value in pairs if own.constant == key.constant]:
            return found[0]
        if default is None:
            _require_key([lookup], key)
    return for_its_key(builder, lookup, key, same, default)


def for_its_key(
    builder: Builder, lookup: Lookup, key: Value, use: Callable[[Value], Value], default: Value | None = None
) -> Value:
    """What `use` gives for the value that has this key."""
    tests = comparing.equal_to_each(builder, key, lookup.keys.parts)
    cases = [(test, partial(use, value)) for test, value in zip(tests, lookup.values.parts, strict=True)]
    return builder.first_case(cases, lambda: default or missing_key(builder, key), may_mix=True)


def _require_key(lookups: list[Lookup], key: Value) -> None:
    keys = [own.constant for lookup in lookups for own in lookup.keys.parts]
    if key.is_constant and key.constant not in keys and not any(own.is_a_counter for own in lookups):
        raise Refusal(str(unknown("key", key.constant, dict.fromkeys(map(str, keys)))))


def _in_picked(builder: Builder, picked: Value, key: Value) -> Value:
    lookups = [own for _, own in builder.picks_of(picked)]
    if not all(isinstance(own, Lookup) for own in lookups):
        raise Refusal("Square brackets cannot follow a function. Call it with round ones.")
    _require_key(lookups, key)
    return builder.by_case(picked, lambda lookup: _in_one_of_several(builder, lookup.subject, key))


def _in_one_of_several(builder: Builder, lookup: Lookup, key: Value) -> Value:
    """A key that this dict lacks is a mistake only if the game gets there."""
    if key.is_constant and key.constant not in [own.constant for own in lookup.keys.parts]:
        return whole(0) if lookup.is_a_counter else missing_key(builder, key)
    return look_up(builder, lookup, key, None)


def look_up_twice(builder: Builder, lookup: Lookup, key: Value, inner_key: Value) -> Value:
    """In a dict of dicts. Each case looks into its own inner dict, which spares a second search for it."""
    key, inner_key = builder.kept(key), builder.kept(inner_key)
    if key.is_constant:
        return look_up(builder, look_up(builder, lookup, key, None).subject, inner_key, None)
    _require_key([inner.subject for inner in lookup.values.parts], inner_key)
    return for_its_key(
        builder, lookup, key, lambda inner: _in_one_of_several(builder, inner.subject, inner_key)
    )


def missing_key(builder: Builder, key: Value) -> Value:
    if key.type.optional or key.kind not in (Kind.TEXT, Kind.WHOLE):
        return builder.failure(Fault.KEY, OTHER_IN_DICT)
    return builder.failure(Fault.KEY, TEXT_IN_DICT if key.kind == Kind.TEXT else NUMBER_IN_DICT, key.code)


def _in_tuple(builder: Builder, holder: Value, index: Value) -> Value:
    count = len(holder.parts)
    if index.is_constant:
        if not -count <= index.constant < count:
            raise Refusal(f"The index {index.constant} is out of range: the tuple has {count} items.")
        return holder.parts[index.constant]
    place = builder.computed(WHOLE, call(basics.index_in, index.code, count))
    kind = join_all(holder.type.items)
    if holder.is_constant and kind and (kind == REAL or (is_flat(kind) and kind.kind != Kind.TUPLE)):
        numbers = [_number_of(part) for part in holder.parts]
        code = builder.table(numbers, np.float64 if kind == REAL else np.int64)[place.code]
        return Value(kind, code) if kind == REAL else items.from_word(builder, kind, code)
    if not holder.parts:
        return Value(WHOLE, place.code)
    *others, last = holder.parts
    cases = [(place.code.equals(number), partial(same, part)) for number, part in enumerate(others)]
    return builder.first_case(cases, lambda: last, may_mix=True) if others else last


def _number_of(constant: Value) -> float:
    if constant.kind == Kind.TEXT:
        return code_of(constant.constant)
    return basics.NONE if constant.kind == Kind.NONE else constant.constant


def _in_grid(builder: Builder, grid: Value, index: Value) -> Assignable | Value:
    item, depth = grid.subject
    if index.kind == Kind.TUPLE and item.board and depth == len(item.axes) - 1:
        index = item_at(builder, Value(Type(Kind.BOARD, subject=item.board)), index)
    if index.kind == Kind.TUPLE:
        *outer, last = index.parts
        for part in outer:
            grid = item_at(builder, grid, part)
        return subscript(builder, grid, last)
    axis, size, is_own = item.axes[depth], item.sizes[depth], grid.type.is_own
    number = builder.declared.inventory.subject_of(item)
    if item.component.per_player and depth == 0:
        if index.kind == Kind.PLACE:
            raise Refusal(f"Each player has their own {item.name}. Write player.{item.name}[place].")
        place, is_own = index.code, index.type.is_own
        if index.kind != Kind.PLAYER:
            place = call(
                basics.place_in, builder.typed(Kind.WHOLE, index, "A seat").code, FACTS.players, number
            )
    elif item.board and index.kind != Kind.WHOLE:
        place = places.as_place(builder, item.board, index).code
    elif index.kind == Kind.TEXT and isinstance(axis, tuple):
        builder.expect_among(index.type, text_among(axis), is_lookup=index.is_constant)
        place = builder.analysis.place_among([code_of(name) for name in axis], index.code, number)
        place = Constant(axis.index(index.constant)) if index.constant in axis else place
    else:
        place = (
            index
            if index.kind == Kind.PLAYER
            else builder.typed(Kind.WHOLE, index, f"An index of {item.name}")
        ).code
        if index.is_constant and not 0 <= index.constant < size:
            raise Refusal(f"{item.name} has the places 0 to {size - 1} here, and not {index.constant}.")
        place = place if index.is_constant else call(basics.place_in, place, size, number)
    offset = place if grid.code == ZERO else grid.code * size + place
    offset = offset if isinstance(offset, Slot | Constant) else builder.computed(WHOLE, offset).code
    return counters.component(builder, item, depth + 1, offset, is_own)
