"""Equality and order. Each function gives the code of a test."""

import operator
from collections.abc import Sequence
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from itertools import product
from typing import Any

from sim.script.compiler.builder import card_columns, counters, items, prelude, texts
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.hints import require_result
from sim.script.compiler.builder.registry import special
from sim.script.compiler.builder.statics import Lookup, is_function, macro
from sim.script.compiler.builder.values import (
    FALSE,
    Value,
    alternatives_of,
    as_flag,
    is_none,
    is_there,
    known_to_be_there,
    text,
)
from sim.script.compiler.ir.code import FACTS, Code, Constant, all_of, any_of, call, operation
from sim.script.compiler.ir.source import Refusal, UnknownValue
from sim.script.compiler.ir.types import HANDLES, NUMBERS, SEQUENCES, Kind, text_among
from sim.script.runtime import naming

_FACES = (Kind.CARD, Kind.ROW)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def equal(builder: Builder, first: Value, second: Value) -> Code:
    first, second = _as_choice(first, second), _as_choice(second, first)
    kinds = {first.kind, second.kind}
    if Kind.UNKNOWN in kinds:
        builder.present(first if first.kind == Kind.UNKNOWN else second)
    if Kind.NONE in kinds:
        require_result(first)
        require_result(second)
        return is_none(second if first.kind == Kind.NONE else first)
    if Kind.UNION in kinds:
        return _in_any_alternative(builder, first, second, equal)
    if Kind.GRID in kinds and kinds <= {Kind.GRID, Kind.LIST, Kind.TUPLE}:
        return _equal_grids(builder, first, second)
    if kinds & {Kind.TUPLE, *HANDLES} and (first.type.optional or second.type.optional):
        return _equal_unless_none(builder, first, second)
    for own, other in ((first, second), (second, first)):
        if handler := special(own, "eq"):
            return handler(builder, own, other)
    if Kind.PICKED in kinds or is_function(first) or is_function(second):
        return _same_function(builder, first, second)
    if kinds <= set(_FACES):
        return _face(first).equals(_face(second))
    if kinds == {Kind.TUPLE}:
        return equal_parts(builder, first.parts, second.parts)
    if kinds <= set(SEQUENCES) and kinds != {Kind.ZONE}:
        first, second = builder.listed(first), builder.listed(second)
        if Kind.UNKNOWN in (first.type.item.kind, second.type.item.kind):
            # A list that never gets an item has no type.
            return items.count_of(first).equals(items.count_of(second))
        return builder.expand(prelude.are_equal, first, second).code
    if kinds == {Kind.TEXT}:
        # Where neither is a column, the one with fewer values is more likely the misspelt one.
        ends = [own.type for own in sorted((first, second), key=_breadth)]
        # A constant at the top of the file may be a switch, which is set one way for now.
        if not (first.is_constant and second.is_constant):
            builder.expect_among(ends[0], ends[1])
    elif not kinds <= set(NUMBERS) and (len(kinds) > 1 or Kind.STATIC in kinds):
        raise mismatch(builder, first, second)
    return first.code.equals(second.code)


def _breadth(own: Value) -> tuple[bool, int, bool]:
    return bool(own.type.columns or own.type.origins), len(own.type.names), not own.is_constant


def equal_parts(builder: Builder, first: Sequence[Value], second: Sequence[Value]) -> Code:
    if len(first) != len(second):
        return any_of([])
    return all_of(equal(builder, *pair) for pair in zip(first, second, strict=True))


def _equal_unless_none(builder: Builder, first: Value, second: Value) -> Code:
    both = all_of(map(is_there, (first, second)))
    are_equal = builder.short_circuit(
        both, True, lambda: equal(builder, *map(known_to_be_there, (first, second)))
    )
    return any_of([are_equal, all_of(map(is_none, (first, second)))])


def _in_any_alternative(builder: Builder, first: Value, second: Value, compare: Any) -> Code:
    """Alternatives of different kinds are simply not equal."""
    tests = []

    def test(one: Value, other: Value) -> Code:
        both, values = all_of(map(is_there, (one, other))), map(known_to_be_there, (one, other))
        return builder.short_circuit(both, True, partial(compare, builder, *values))

    with builder.pooling_texts():
        for pair in product(alternatives_of(first), alternatives_of(second)):
            if (code := builder.attempt(partial(test, *pair))) is not None:
                tests.append(code)
    if not tests:
        raise mismatch(builder, first, second)
    return any_of([*tests, all_of(map(is_none, (first, second)))])


def _same_function(builder: Builder, first: Value, second: Value) -> Code:
    first, second = builder.picked(first), builder.picked(second)
    if first.kind != second.kind:
        raise mismatch(builder, first, second)
    if any(isinstance(own, Lookup) for _, own in builder.picks_of(first)):
        return builder.by_case(
            first, lambda own: builder.by_case(second, lambda other: as_flag(equal(builder, own, other)))
        ).code
    return first.code.equals(second.code)


def equal_to_each(builder: Builder, wanted: Value, keys: Sequence[Value]) -> list[Code]:
    """For the keys of a dict, or the items of a tuple. Not all of those need ever be asked for."""
    are_names = all(key.kind == Kind.TEXT and key.is_constant for key in keys)
    if not are_names or wanted.kind != Kind.TEXT or wanted.type.columns:
        return [equal(builder, wanted, key) for key in keys]
    if not wanted.is_constant:
        builder.expect_among(text_among(key.constant for key in keys), wanted.type, may_be_unused=True)
    return [wanted.code.equals(key.code) for key in keys]


def equal_to(builder: Builder, wanted: Value) -> Value:
    """A test for the prelude. Among cards, text stands for a card's name."""
    wanted = builder.kept(wanted)

    def test(item: Value) -> Value:
        if item.kind in _FACES and wanted.kind == Kind.TEXT:
            item = card_columns.property_of(builder, item, "name")
        # A list that never gets an item has no type.
        return FALSE if item.kind == Kind.UNKNOWN else as_flag(equal(builder, item, wanted))

    return macro(test)


def _equal_grids(builder: Builder, first: Value, second: Value) -> Code:
    """Place by place, as lists or as dicts are compared."""
    if counters.place_names(first) != counters.place_names(second) or first.type.is_set or second.type.is_set:
        raise Refusal(
            "These are not of the same shape. Compare their places, as in all(one[key] == other[key] for …)."
        )
    if first.type.optional or second.type.optional:
        raise Refusal("One of these may be None. Keep to a component on each side.")
    return builder.expand(prelude.have_equal_places, first, second).code


def is_same(builder: Builder, first: Value, second: Value) -> Code:
    """`is`. Two copies of a card are equal, but not the same."""
    kinds = {first.kind, second.kind}
    if Kind.NONE in kinds or Kind.UNKNOWN in kinds:
        return equal(builder, first, second)
    if Kind.UNION in kinds:
        return _in_any_alternative(builder, first, second, is_same)
    if kinds == {Kind.CARD}:
        builder.context.learn(builder.context, "tells_copies_apart", True)
    if Kind.FLAG in kinds and kinds & {Kind.WHOLE, Kind.REAL}:
        raise Refusal("A number is never True or False itself. Compare it with 0 or 1.")
    for own in (first, second):
        builder.make_changeable(own.type)
        if (
            own.kind == Kind.TUPLE
            and own.subject not in builder.context.changeable
            and is_dataclass(own.subject)
        ):
            builder.context.changeable.add(own.subject)
            raise UnknownValue("`is` cannot be used on the game's records in an agent. Compare them with ==.")
    if len(kinds) == 1 and first.kind in (Kind.CARD, Kind.PICKED, *HANDLES):
        return first.code.equals(second.code)
    if kinds == {Kind.GRID}:
        return first.code.equals(second.code) if first.subject == second.subject else Constant(False)
    if kinds == set(_FACES):
        raise Refusal("A card is never a row of the card list itself. Compare them with ==.")
    if kinds & {Kind.TUPLE, Kind.GRID, *HANDLES}:
        raise Refusal(f"`is` cannot be used between {first.type} and {second.type}. Compare them with ==.")
    if kinds <= {Kind.PICKED, Kind.STATIC} and (first := builder.picked(first)).kind == Kind.PICKED:
        return first.code.equals(builder.picked(second).code)
    return equal(builder, first, second)


def in_order(builder: Builder, first: Value, sign: str, second: Value) -> Code:
    """`sign` is one of < <= > >=."""
    first, second = (builder.narrowed(own, *NUMBERS) for own in (first, second))
    if first.kind == Kind.UNION:
        second = builder.kept(second)
        return builder.by_case(first, lambda own: as_flag(in_order(builder, own, sign, second))).code
    if second.kind == Kind.UNION:
        first = builder.kept(first)
        return builder.by_case(second, lambda own: as_flag(in_order(builder, first, sign, own))).code
    for own in (first, second):
        if handler := special(own, "order"):
            return handler(builder, first, sign, second)
    kinds = {first.kind, second.kind}
    if kinds == {Kind.TUPLE} and len(first.parts) == len(second.parts) > 0:
        return parts_in_order(builder, builder.kept(first).parts, sign, builder.kept(second).parts)
    if kinds == {Kind.TUPLE} and (shared := min(len(first.parts), len(second.parts))):
        # Where one is the beginning of the other, the shorter is the smaller.
        at_a_tie = "=" * _ORDERS[sign](len(first.parts), len(second.parts))
        one, other = (builder.kept(own).parts[:shared] for own in (first, second))
        return parts_in_order(builder, one, sign[0] + at_a_tie, other)
    if kinds <= {Kind.TUPLE, Kind.LIST}:
        return _lists_in_order(builder, builder.listed(first), sign, builder.listed(second))
    if kinds == {Kind.TEXT}:
        return operation(sign, texts.rank_of(builder, first), texts.rank_of(builder, second))
    for value in (first, second):
        if value.kind not in NUMBERS:
            hint = " Compare a column, as in card.rank, or give key=lambda card: card.rank."
            hints = {Kind.CARD: hint, Kind.ROW: hint, Kind.PLAYER: " Compare player.score or player.seat."}
            cause = hints.get(value.kind, "") + card_columns.why_text(builder, value)
            raise Refusal(
                f"Only numbers, and tuples of them, are larger or smaller; not {value.type}.{cause}"
            )
    if first.is_constant and second.is_constant:
        return Constant(_ORDERS[sign](first.constant, second.constant))
    return operation(sign, first.code, second.code)


def parts_in_order(builder: Builder, first: Sequence[Value], sign: str, second: Sequence[Value]) -> Code:
    if len(first) == 1:
        return in_order(builder, first[0], sign, second[0])
    rest = partial(parts_in_order, builder, first[1:], sign, second[1:])
    is_ahead = in_order(builder, first[0], sign[0], second[0])
    return builder.short_circuit(
        is_ahead, False, lambda: builder.short_circuit(equal(builder, first[0], second[0]), True, rest)
    )


def _lists_in_order(builder: Builder, first: Value, sign: str, second: Value) -> Code:
    counts = items.count_of(first), items.count_of(second)
    by_length = as_flag(operation(sign, *counts))
    if Kind.UNKNOWN in (first.type.item.kind, second.type.item.kind):
        return by_length.code
    index = builder.expand(prelude.first_difference, first, second).code

    def by_item() -> Value:
        return as_flag(
            in_order(builder, items.read(builder, first, index), sign, items.read(builder, second, index))
        )

    return builder.first_case([(all_of(index < count for count in counts), by_item)], lambda: by_length).code


def _face(card: Value) -> Code:
    if card.kind == Kind.ROW:
        return card.code
    return call(naming.row_of, card.code) if card.type.optional else FACTS.row[card.code]


def _as_choice(value: Value, other: Value) -> Value:
    """A Choice parameter is text in a script, and may be compared with its enum's members too."""
    is_member = isinstance(value.constant, Enum) and value.kind == Kind.WHOLE
    return text(value.constant.name.lower()) if is_member and other.kind == Kind.TEXT else value


def mismatch(builder: Builder, first: Value, second: Value) -> Refusal:
    kinds, hint = {first.kind, second.kind}, ""
    if Kind.TEXT in kinds and kinds & set(_FACES):
        hint = " Compare the card's name, as in card.name == …."
    elif kinds == {Kind.PLAYER, Kind.WHOLE}:
        hint = " Compare player.seat, which counts from 0."
    cause = card_columns.why_text(builder, first) + card_columns.why_text(builder, second)
    return Refusal(f"This compares {first.type} with {second.type}, and they are never equal.{hint}{cause}")
