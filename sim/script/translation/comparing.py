"""Equality and order. Each function gives the code of a test."""

from collections.abc import Sequence
from enum import Enum

from sim.script.translation import card_columns, counters, prelude
from sim.script.translation.builder import NONE, Builder, require_result
from sim.script.translation.source import Refusal
from sim.script.translation.values import FLAG, NUMBERS, SEQUENCES, Kind, Value, text, text_among

_FACES = (Kind.CARD, Kind.ROW)


def equal(t: Builder, first: Value, second: Value) -> str:
    first, second = _as_choice(first, second), _as_choice(second, first)
    kinds = {first.kind, second.kind}
    if Kind.UNKNOWN in kinds:
        t.present(first if first.kind == Kind.UNKNOWN else second)
    if Kind.NONE in kinds:
        require_result(first)
        require_result(second)
        return is_none(second if first.kind == Kind.NONE else first)
    if Kind.GRID in kinds and kinds <= {Kind.GRID, Kind.LIST, Kind.TUPLE}:
        return _equal_grids(t, first, second)
    if Kind.DICT in kinds:
        raise Refusal("Dicts cannot be compared. Compare what they hold, as in one[key] == other[key].")
    if kinds <= set(_FACES):
        return f"({_face(first)} == {_face(second)})"
    if kinds <= set(SEQUENCES) and (first.type.is_set or second.type.is_set):
        if first.type.is_set != second.type.is_set:
            raise Refusal("This compares a set with a list or a tuple. Write set(…) on both sides.")
        return t.expand(prelude.have_same_items, t.listed(first), t.listed(second)).code
    if kinds == {Kind.TUPLE}:
        return _equal_tuples(t, first, second)
    if kinds <= set(SEQUENCES) and kinds != {Kind.ZONE}:
        first, second = t.listed(first), t.listed(second)
        if Kind.UNKNOWN in (first.type.item.kind, second.type.item.kind):
            # A list that never gets an item has no type.
            return f"({first.code}[0] == {second.code}[0])"
        return t.expand(prelude.are_equal, first, second).code
    if kinds == {Kind.TEXT}:
        # Where neither is a column, the one with fewer values is more likely the misspelt one.
        ends = sorted((first.type, second.type), key=lambda kind: (bool(kind.columns), len(kind.names)))
        # A constant at the top of the file may be a switch, which is set one way for now.
        if not (first.is_constant and second.is_constant):
            t.expect_among(ends[0], ends[1])
    elif not kinds <= set(NUMBERS) and (len(kinds) > 1 or Kind.STATIC in kinds):
        raise _mismatch(t, first, second)
    return f"({t.packed(first)} == {t.packed(second)})"


def equal_to_each(t: Builder, wanted: Value, items: Sequence[Value]) -> list[str]:
    """For the keys of a dict, or the items of a tuple. Not all of those need ever be asked for."""
    are_names = all(item.kind == Kind.TEXT and item.is_constant for item in items)
    if not are_names or wanted.kind != Kind.TEXT or wanted.type.columns:
        return [equal(t, wanted, item) for item in items]
    if not wanted.is_constant:
        t.expect_among(text_among(item.constant for item in items), wanted.type, may_be_unused=True)
    return [f"({wanted.code} == {item.code})" for item in items]


def _equal_grids(t: Builder, first: Value, second: Value) -> str:
    """Place by place, as lists or as dicts are compared."""
    if counters.place_names(first) != counters.place_names(second) or first.type.is_set or second.type.is_set:
        raise Refusal(
            "These are not of the same shape. Compare their places, as in all(one[key] == other[key] for …)."
        )
    if first.type.optional or second.type.optional:
        raise Refusal("One of these may be None. Keep to a component on each side.")
    return t.expand(prelude.have_equal_places, first, second).code


def is_same(t: Builder, first: Value, second: Value) -> str:
    """`is`. Two copies of a card are equal, but not the same."""
    if first.kind == second.kind == Kind.CARD:
        t.context.learn(t.context, "tells_copies_apart", True)
        return f"({first.code} == {second.code})"
    if Kind.FLAG in (kinds := {first.kind, second.kind}) and kinds & {Kind.WHOLE, Kind.REAL}:
        raise Refusal("A number is never True or False itself. Compare it with 0 or 1.")
    if kinds == {Kind.LIST}:
        if first.variable and first.variable == second.variable:
            return "True"
        # The translator refuses it later, if it turns out that the two may be one list.
        t.compared_lists.append((t.line, first.shared_with, second.shared_with))
        return "False"
    if kinds == {Kind.GRID}:
        return f"({first.code} == {second.code})" if first.subject == second.subject else "False"
    if kinds == {Kind.DICT}:
        return f"({first.code} == {second.code})"
    if kinds == set(_FACES):
        raise Refusal("A card is never a row of the card list itself. Compare them with ==.")
    if Kind.NONE not in kinds and kinds & {Kind.LIST, Kind.TUPLE, Kind.GRID}:
        raise Refusal(f"`is` cannot be used between {first.type} and {second.type}. Compare them with ==.")
    return equal(t, first, second)


def is_none(value: Value) -> str:
    if not value.type.optional:
        return str(value.kind == Kind.NONE)
    return f"(not {value.code})" if value.kind == Kind.TUPLE else f"({value.code} == {NONE})"


def in_order(t: Builder, first: Value, sign: str, second: Value) -> str:
    """`sign` is one of < <= > >=."""
    first, second = t.present(first), t.present(second)
    if first.type.is_set or second.type.is_set:
        raise Refusal("Sets cannot be compared by size. Write all(item in second for item in first).")
    if first.kind == second.kind == Kind.TUPLE and len(first.parts) == len(second.parts) > 0:
        *others, last = zip(t.kept(first).parts, t.kept(second).parts, strict=True)
        test = in_order(t, last[0], sign, last[1])
        for one, other in reversed(others):
            test = f"({in_order(t, one, sign[0], other)} or ({equal(t, one, other)} and {test}))"
        return test
    for value in (first, second):
        if value.kind not in NUMBERS:
            hint = " Compare a column, as in card.rank, or give key=lambda card: card.rank."
            hints = {Kind.CARD: hint, Kind.ROW: hint, Kind.PLAYER: " Compare player.score or player.seat."}
            cause = hints.get(value.kind, "") + card_columns.why_text(t, value)
            raise Refusal(
                f"Only numbers, and tuples of them, are larger or smaller; not {value.type}.{cause}"
            )
    if first.is_constant and second.is_constant:
        a, b = first.constant, second.constant
        return str({"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[sign])
    return f"({t.packed(first)} {sign} {t.packed(second)})"


def as_flag(test: str) -> Value:
    return Value(FLAG, test, constant=test == "True") if test in ("True", "False") else Value(FLAG, test)


def _face(card: Value) -> str:
    if card.kind == Kind.ROW:
        return card.code
    return f"_naming.row_of(_facts, {card.code})" if card.type.optional else f"_facts.row[{card.code}]"


def _equal_tuples(t: Builder, first: Value, second: Value) -> str:
    if len(first.parts) != len(second.parts):
        return f"({is_none(first)} and {is_none(second)})"
    parts = " and ".join(equal(t, *pair) for pair in zip(first.parts, second.parts, strict=True)) or "True"
    if not (first.type.optional or second.type.optional):
        return f"({parts})"
    return f"({is_none(first)} == {is_none(second)} and ({is_none(first)} or ({parts})))"


def _as_choice(value: Value, other: Value) -> Value:
    """A Choice parameter is text in a script, and may be compared with its enum's members too."""
    is_member = isinstance(value.constant, Enum) and value.kind == Kind.WHOLE
    return text(value.constant.name.lower()) if is_member and other.kind == Kind.TEXT else value


def _mismatch(t: Builder, first: Value, second: Value) -> Refusal:
    kinds, hint = {first.kind, second.kind}, ""
    if Kind.TEXT in kinds and kinds & set(_FACES):
        hint = " Compare the card's name, as in card.name == …."
    elif kinds == {Kind.PLAYER, Kind.WHOLE}:
        hint = " Compare player.seat, which counts from 0."
    cause = card_columns.why_text(t, first) + card_columns.why_text(t, second)
    return Refusal(f"This compares {first.type} with {second.type}, and they are never equal.{hint}{cause}")
