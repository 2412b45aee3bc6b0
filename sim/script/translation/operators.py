"""Arithmetic, comparisons and `in`."""

import ast
import operator
from contextlib import suppress
from typing import Any

from sim.script.translation import card_columns, comparing, indexing, prelude
from sim.script.translation.builder import Builder, Lookup, Macro
from sim.script.translation.comparing import as_flag
from sim.script.translation.source import Refusal
from sim.script.translation.specials import constant
from sim.script.translation.values import (
    FLAG,
    NUMBERS,
    REAL,
    SEQUENCES,
    WHOLE,
    Kind,
    Value,
    join,
    static,
    tuple_of,
)

_ARITHMETIC: dict[type, tuple[str, Any]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", None),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
    ast.LShift: ("<<", None),
    ast.RShift: (">>", None),
}
_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_BITWISE = ("&", "|", "^", "<<", ">>")


def binary(t: Builder, first: Value, operation: ast.operator, second: Value) -> Value:
    if type(operation) not in _ARITHMETIC:
        raise Refusal("A script cannot use @. Write a loop.")
    sign, compute = _ARITHMETIC[type(operation)]
    first, second = t.present(first), t.present(second)
    if first.kind in (*SEQUENCES, Kind.STATIC) or second.kind in SEQUENCES:
        return _of_sequences(t, first, sign, second)
    for value in (first, second):
        if value.kind == Kind.TEXT:
            cause = (
                card_columns.why_text(t, value) or " Text can be compared, but not joined or computed with."
            )
            raise Refusal(f"{sign} needs numbers, and this is text.{cause}")
    if compute and first.is_constant and second.is_constant:
        # A division by zero is left to stop the run, if it is ever reached.
        with suppress(ArithmeticError, TypeError):
            return constant(t, compute(first.constant, second.constant), "The result")
    if sign in ("&", "|", "^") and first.kind == second.kind == Kind.FLAG:
        return Value(FLAG, f"({first.code} {sign} {second.code})")
    role = f"Each side of {sign}"
    first, second = (
        t.a(Kind.WHOLE, v, role) if sign in _BITWISE else t.number(v, role) for v in (first, second)
    )
    is_real = sign == "/" or Kind.REAL in (first.kind, second.kind)
    if sign == "**" and not is_real:
        if second.is_constant and second.constant < 0:
            first, is_real = t.converted(first, REAL), True
        elif not second.is_constant:
            second = Value(WHOLE, f"_basics.exponent({second.code})")
    return Value(REAL if is_real else WHOLE, f"({first.code} {sign} {second.code})")


def _of_sequences(t: Builder, first: Value, sign: str, second: Value) -> Value:
    if sign == "*" and (first.kind in NUMBERS or second.kind in NUMBERS):
        items, times = (second, first) if first.kind in NUMBERS else (first, second)
        return t.expand(prelude.repeated, t.listed(items), t.a(Kind.WHOLE, times, "The number of repeats"))
    if sign != "+" or not {first.kind, second.kind} <= {*SEQUENCES, Kind.STATIC}:
        raise Refusal(
            f"{sign} cannot be used between {first.type} and {second.type}. Use len(…) for a count."
        )
    if first.kind == second.kind == Kind.TUPLE:
        return tuple_of([*first.parts, *second.parts])
    first, second = t.listed(first), t.listed(second)
    if (kind := join(first.type, second.type)) is None:
        raise Refusal(f"One list cannot hold both {first.type} and {second.type}.")
    t.store(result := t.new(kind), first)
    t.do(f"_lists.extend({result.code}, {second.code})")
    return result


def unary(t: Builder, operation: ast.unaryop, value: Value) -> Value:
    sign = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}[type(operation)]
    value = (
        t.a(Kind.WHOLE, value, "What follows ~") if sign == "~" else t.number(value, f"What follows {sign}")
    )
    if value.is_constant and sign == "-":
        return constant(t, -value.constant, "The number")
    return Value(value.type, f"({sign}{value.code})")


def negated(test: str) -> Value:
    return as_flag({"True": "False", "False": "True"}.get(test, f"(not {test})"))


def compare(t: Builder, first: Value, operation: ast.cmpop, second: Value) -> Value:
    if type(operation) in _ORDERS:
        return as_flag(comparing.in_order(t, first, _ORDERS[type(operation)], second))
    if isinstance(operation, ast.In | ast.NotIn):
        test = is_in(t, first, second)
    elif isinstance(operation, ast.Is | ast.IsNot):
        test = comparing.is_same(t, first, second)
    else:
        test = comparing.equal(t, first, second)
    return negated(test) if isinstance(operation, ast.NotIn | ast.IsNot | ast.NotEq) else as_flag(test)


def equal_to(t: Builder, wanted: Value) -> Value:
    """A test for the prelude. Among cards, text stands for a card's name."""
    wanted = t.kept(wanted)

    def test(item: Value) -> Value:
        if item.kind in (Kind.CARD, Kind.ROW) and wanted.kind == Kind.TEXT:
            item = card_columns.property_of(t, item, "name")
        # A list that never gets an item has no type.
        return as_flag("False" if item.kind == Kind.UNKNOWN else comparing.equal(t, item, wanted))

    return static(Macro(test))


def is_in(t: Builder, wanted: Value, items: Value) -> str:
    items = t.present(items)
    if items.kind == Kind.DICT:
        wanted = t.kept(wanted)
        return t.for_its_dict(items, lambda lookup: as_flag(is_in(t, wanted, lookup))).code
    if isinstance(items.subject, Lookup):
        items = items.subject.keys
    if items.kind == wanted.kind == Kind.TEXT:
        return card_columns.contains(t, t.kept(items), wanted).code
    if (
        items.kind == Kind.ZONE
        and wanted.kind in (Kind.TEXT, Kind.ROW, Kind.CARD)
        and not wanted.type.optional
    ):
        return f"({indexing.find_in_zone(t, items, wanted).code} >= 0)"
    if items.kind == Kind.TUPLE:
        wanted = t.kept(wanted)
        test = equal_to(t, wanted).subject.expand
        if wanted.kind == Kind.TEXT and all(part.kind == Kind.TEXT for part in items.parts):
            tests = comparing.equal_to_each(t, wanted, items.parts)
        else:
            tests = [test(part).code for part in items.parts]
        return f"({' or '.join(tests) or False})"
    return t.expand(prelude.exists, items, equal_to(t, wanted)).code
