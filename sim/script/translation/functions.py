"""Python's own functions that a script may call."""

import math
from collections.abc import Callable
from typing import Any

from sim.script.runtime.basics import Fault
from sim.script.translation import indexing, list_methods, looping, operators, prelude
from sim.script.translation.builder import Builder, Macro
from sim.script.translation.comparing import as_flag
from sim.script.translation.registry import FUNCTIONS, function
from sim.script.translation.source import Refusal
from sim.script.translation.values import (
    FALSE,
    NOTHING,
    NUMBERS,
    POISON,
    REAL,
    WHOLE,
    Kind,
    Value,
    as_set,
    flag,
    real,
    static,
    tuple_of,
    whole,
)

_ZERO, _ONE, _EMPTY = whole(0), whole(1), tuple_of([])

function(len)(indexing.length)


@function(range)
def _range(t: Builder, start: Value, stop: Value | None = None, step: Value = _ONE, /) -> Value:
    if stop is None:
        start, stop = _ZERO, start
    return looping.number_range(t, start, stop, step)


@function(enumerate)
def _enumerate(t: Builder, items: Value, start: Value = _ZERO) -> Value:
    return looping.numbered(t, items, start)


@function(zip)
def _zip(t: Builder, first: Value, *others: Value, strict: Value = FALSE) -> Value:
    changes = t.changes
    sequences = [
        items if items.kind in (Kind.TUPLE, Kind.GRID) else t.listed(items) for items in (first, *others)
    ]
    if t.changes > changes:
        raise Refusal(
            "zip(…) cannot take turns with a generator that decides, rolls or changes the game. Make that a "
            "list first, with […], or do it in the loop's body."
        )
    lengths = [indexing.length(t, items).code for items in sequences]
    if strict.constant is not False:
        for other in lengths[1:]:
            with t.when(f"{t.truth(strict)} and {lengths[0]} != {other}"):
                t.fail(Fault.UNPACKING, lengths[0], other)
    return looping.zipped(t, sequences)


@function(list, tuple)
def _list(t: Builder, items: Value = _EMPTY, /) -> Value:
    return as_set(list_methods.copy(t, items), False) if items.kind == Kind.LIST else t.listed(items)


@function(set, frozenset)
def _set(t: Builder, items: Value | None = None, /) -> Value:
    if items is None:
        raise Refusal("A set cannot be filled later. Start with [], and append what is not in it yet.")
    return as_set(t.expand(prelude.distinct, items))


@function(reversed)
def _reversed(t: Builder, items: Value, /) -> Value:
    return looping.backwards(t, items)


@function(sorted)
def _sorted(t: Builder, items: Value, /, *, key: Value = NOTHING, reverse: Value = FALSE) -> Value:
    return list_methods.in_order(t, items, key, reverse)


@function(sum)
def _sum(t: Builder, items: Value, /, start: Value = _ZERO) -> Value:
    return t.expand(prelude.total, items, t.number(start, "The start of a sum"))


@function(any)
def _any(t: Builder, items: Value, /) -> Value:
    return t.expand(prelude.exists, items, list_methods.ITSELF)


@function(all)
def _all(t: Builder, items: Value, /) -> Value:
    is_false = static(Macro(lambda item: operators.negated(t.truth(item))))
    return operators.negated(t.truth(t.expand(prelude.exists, items, is_false)))


@function(next)
def _next(t: Builder, items: Value, default: Value | None = None, /) -> Value:
    """Only of a generator that is written in the call."""
    if items.kind != Kind.STATIC:
        raise Refusal(
            "next(…) takes a generator, as in next((card for card in hand if card.cost > 3), None)."
        )
    return t.expand(prelude.first, items, default or POISON, flag(default is not None))


def _extreme(name: str, sign: str) -> Callable[..., Value]:
    def extreme(
        t: Builder, first: Value, /, *others: Value, key: Value = NOTHING, default: Value | None = None
    ) -> Value:
        values = [first, *others]
        if others and key.kind == Kind.NONE and all(value.kind in NUMBERS for value in values):
            kind = REAL if any(value.kind == Kind.REAL for value in values) else WHOLE
            codes = (t.converted(t.number(value, "Each"), kind).code for value in values)
            return Value(kind, f"_{name}({', '.join(codes)})")
        key = list_methods.ITSELF if key.kind == Kind.NONE else key
        items, is_better = tuple_of(values) if others else first, list_methods.ordering(t, sign)
        return t.expand(prelude.best, items, key, is_better, default or POISON, flag(default is not None))

    return extreme


FUNCTIONS[max], FUNCTIONS[min] = _extreme("max", ">"), _extreme("min", "<")


@function(abs)
def _abs(t: Builder, number: Value, /) -> Value:
    number = t.number(number, "What abs takes")
    return Value(number.type, f"_abs({number.code})")


@function(bool)
def _bool(t: Builder, value: Value, /) -> Value:
    return as_flag(t.truth(value))


@function(float)
def _float(t: Builder, number: Value, /) -> Value:
    if number.kind == Kind.TEXT and number.constant in ("inf", "-inf"):
        return Value(REAL, real(float(number.constant)).code)
    return t.converted(t.number(number, "What float takes"), REAL)


@function(divmod)
def _divmod(t: Builder, first: Value, second: Value, /) -> Value:
    a, b = (t.kept(t.a(Kind.WHOLE, number, "What divmod takes")).code for number in (first, second))
    return tuple_of([Value(WHOLE, f"({a} // {b})"), Value(WHOLE, f"({a} % {b})")])


def _of_one_number(code: str, result: Any) -> Callable[..., Value]:
    def compute(t: Builder, number: Value, /) -> Value:
        number = t.number(number, f"What {code.lstrip('_')} takes")
        if number.kind == Kind.WHOLE and result == WHOLE:
            return number
        return Value(result, f"{code}({number.code})")

    return compute


FUNCTIONS |= {original: _of_one_number(f"_{original.__name__}", WHOLE) for original in (int, round)}
FUNCTIONS |= {f: _of_one_number(f"_math.{f.__name__}", WHOLE) for f in (math.floor, math.ceil)}
FUNCTIONS |= {f: _of_one_number(f"_math.{f.__name__}", REAL) for f in (math.sqrt, math.log, math.exp)}


@function(prelude.unset)
def _unset(t: Builder) -> Value:
    return POISON


@function(prelude.fail)
def _fail(t: Builder, fault: Value) -> None:
    t.fail(fault.constant)


def refusal_of(target: Any) -> Refusal:
    """For a function that a script cannot call."""
    name = getattr(target, "__name__", "That")
    module = getattr(target, "__module__", None) or type(getattr(target, "__self__", None)).__module__
    if "random" in module or module == "sim.kernel.streams":
        return Refusal(
            "A script's chance comes from the game: game.roll(6), game.pick(options) or zone.shuffle()."
        )
    hints = {
        "dict": "Use a Counter with names for its shape, as in Counter(shape=('red', 'blue')).",
        "str": "Text can be compared and printed, but not made.",
        "map": "Write a comprehension, as in [card.cost for card in hand].",
        "filter": "Write a comprehension, as in [card for card in hand if card.cost > 3].",
        "input": "Ask with player.choose(…); `evenhand play` then puts the question to you.",
    }
    if isinstance(target, type) and module != "builtins" and name not in hints:
        return Refusal(
            f"A script cannot make a {name}. Keep cards in a Zone, what changes in a Counter, "
            "and a few values together in a tuple."
        )
    known = ", ".join(sorted({f.__name__ for f in FUNCTIONS if f.__module__ != prelude.__name__} | {"print"}))
    return Refusal(f"A script cannot call {name}. {hints.get(name, f'Write a loop, or use: {known}.')}")
