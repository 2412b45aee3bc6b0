"""Arithmetic, comparisons and `in`."""

import ast
import operator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sim.script.compiler.builder import card_columns, comparing, indexing, items, prelude
from sim.script.compiler.builder.builder import Builder, mixed_items
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.registry import special
from sim.script.compiler.builder.statics import Lazy, Lookup
from sim.script.compiler.builder.values import Value, as_flag, as_frozen, tuple_of
from sim.script.compiler.ir.code import Code, any_of, call, negation, operation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import FLAG, NUMBERS, REAL, SEQUENCES, WHOLE, Kind
from sim.script.runtime import basics, naming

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


def sign_of(node: ast.operator) -> str:
    if type(node) not in _ARITHMETIC:
        raise Refusal("A script cannot use @. Write a loop.")
    return _ARITHMETIC[type(node)][0]


def binary(builder: Builder, first: Value, node: ast.operator, second: Value) -> Value:
    sign, compute = sign_of(node), _ARITHMETIC[type(node)][1]
    first, second = builder.narrowed(first, *NUMBERS), builder.narrowed(second, *NUMBERS)
    for own in (first, second):
        if (handler := special(own, "binary")) and (result := handler(builder, first, sign, second)):
            return result
    if first.kind in (*SEQUENCES, Kind.STATIC) or second.kind in SEQUENCES:
        known = (own.type.is_frozen for own in (first, second) if own.kind not in NUMBERS)
        is_frozen = next((own for own in known if own is not None), None)
        return as_frozen(_of_sequences(builder, first, sign, second), is_frozen)
    for value in (first, second):
        if value.kind == Kind.TEXT:
            cause = (
                card_columns.why_text(builder, value)
                or " Text cannot be joined. To read a number, write int(…)."
            )
            raise Refusal(f"{sign} needs numbers, and this is text.{cause}")
    if compute and first.is_constant and second.is_constant:
        # A division by zero is left to stop the run, if it is ever reached.
        with suppress(ArithmeticError, TypeError):
            return constant(builder, compute(first.constant, second.constant), "The result")
    if sign in ("&", "|", "^") and first.kind == second.kind == Kind.FLAG:
        return Value(FLAG, operation(sign, first.code, second.code))
    role = f"Each side of {sign}"
    first, second = (
        builder.typed(Kind.WHOLE, own, role) if sign in _BITWISE else builder.number(own, role)
        for own in (first, second)
    )
    is_real = sign == "/" or Kind.REAL in (first.kind, second.kind)
    if sign == "**" and not is_real:
        if second.is_constant and second.constant < 0:
            first, is_real = builder.converted(first, REAL), True
        elif not second.is_constant:
            second = Value(WHOLE, call(basics.exponent, second.code))
    return Value(REAL if is_real else WHOLE, operation(sign, first.code, second.code, may_overflow=True))


def _of_sequences(builder: Builder, first: Value, sign: str, second: Value) -> Value:
    if sign == "*" and (first.kind in NUMBERS or second.kind in NUMBERS):
        own, times = (second, first) if first.kind in NUMBERS else (first, second)
        return builder.expand(
            prelude.repeated, builder.listed(own), builder.typed(Kind.WHOLE, times, "The number of repeats")
        )
    if sign != "+" or not {first.kind, second.kind} <= {*SEQUENCES, Kind.STATIC}:
        raise Refusal(
            f"{sign} cannot be used between {first.type} and {second.type}. Use len(…) for a count."
        )
    if first.kind == second.kind == Kind.TUPLE:
        joined = tuple_of([*first.parts, *second.parts])
        return replace(joined, type=replace(joined.type, origins=first.type.origins | second.type.origins))
    return concatenated(builder, builder.listed(first), builder.listed(second))


def concatenated(builder: Builder, first: Value, second: Value) -> Value:
    draft = items.Draft(builder, mixed_items(first.type.item, second.type.item))
    draft.add_all(first)
    draft.add_all(second)
    return draft.finish()


def unary(builder: Builder, node: ast.unaryop, value: Value) -> Value:
    sign = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}[type(node)]
    role = f"What follows {sign}"
    value = builder.typed(Kind.WHOLE, value, role) if sign == "~" else builder.number(value, role)
    if value.is_constant and sign == "-":
        return constant(builder, -value.constant, "The number")
    return Value(value.type, operation(sign, value.code))


def compare(builder: Builder, first: Value, node: ast.cmpop, second: Value) -> Value:
    if type(node) in _ORDERS:
        return as_flag(comparing.in_order(builder, first, _ORDERS[type(node)], second))
    if isinstance(node, ast.In | ast.NotIn):
        test = is_in(builder, first, second)
    elif isinstance(node, ast.Is | ast.IsNot):
        test = comparing.is_same(builder, first, second)
    else:
        test = comparing.equal(builder, first, second)
    return as_flag(negation(test) if isinstance(node, ast.NotIn | ast.IsNot | ast.NotEq) else test)


def is_in(builder: Builder, wanted: Value, holder: Value) -> Code:
    holder = builder.present(holder)
    if holder.kind in indexing.ONE_OF_SEVERAL:
        wanted = builder.kept(wanted)
        return builder.by_case(holder, lambda own: as_flag(is_in(builder, wanted, own))).code
    if handler := special(holder, "contains"):
        return handler(builder, holder, wanted)
    if isinstance(holder.subject, Lookup):
        holder = holder.subject.keys
    is_a_face = wanted.kind in (Kind.TEXT, Kind.ROW, Kind.CARD) and not wanted.type.optional
    if holder.kind == Kind.ZONE and is_a_face:
        return indexing.search_zone(builder, holder, wanted, naming.has_named, naming.has_copy)
    if holder.kind == Kind.TUPLE:
        wanted = builder.kept(wanted)
        test = comparing.equal_to(builder, wanted).subject.expand
        if wanted.kind == Kind.TEXT and all(part.kind == Kind.TEXT for part in holder.parts):
            return any_of(comparing.equal_to_each(builder, wanted, holder.parts))
        return any_of([test(part).code for part in holder.parts])
    return builder.expand(prelude.exists, holder, comparing.equal_to(builder, wanted)).code


def matches(builder: Builder, value: Value, wanted: Value) -> Code:
    """As in where(suit=wanted), which takes one value, or several of which any will do."""
    is_several = wanted.kind in (Kind.TUPLE, Kind.LIST) or isinstance(wanted.subject, Lazy)
    return (is_in if is_several else comparing.equal)(builder, value, wanted)
