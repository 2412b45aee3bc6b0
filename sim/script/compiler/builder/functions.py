"""Python's own functions that a script may call."""

import collections
import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sim.script import annotations
from sim.script.compiler.builder import indexing, items, list_methods, looping, prelude, selections, texts
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import FUNCTIONS, function
from sim.script.compiler.builder.statics import Callee, Lazy, Visit, macro
from sim.script.compiler.builder.values import (
    FALSE,
    NOTHING,
    POISON,
    VARIES,
    Value,
    alternatives_of,
    as_flag,
    as_frozen,
    as_set,
    flag,
    is_there,
    static,
    tuple_of,
    whole,
)
from sim.script.compiler.ir.code import all_of, any_of, call, negation, operation
from sim.script.compiler.ir.records import is_record_class
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import FLAG, NUMBERS, REAL, WHOLE, Kind, Type, join_all
from sim.script.components import Counter
from sim.script.runtime.basics import Fault

_ZERO, _ONE, _EMPTY = whole(0), whole(1), tuple_of([])

function(len)(indexing.length)


@function(range)
def _range(builder: Builder, start: Value, stop: Value | None = None, step: Value = _ONE, /) -> Value:
    if stop is None:
        start, stop = _ZERO, start
    return looping.number_range(builder, start, stop, step)


@function(enumerate)
def _enumerate(builder: Builder, holder: Value, /, start: Value = _ZERO) -> Value:
    return looping.numbered(builder, holder, start)


@function(zip)
def _zip(builder: Builder, first: Value, *others: Value, strict: Value = FALSE) -> Value:
    changes = builder.changes
    sequences = [
        own if own.kind in (Kind.TUPLE, Kind.GRID) else builder.listed(own) for own in (first, *others)
    ]
    if builder.changes > changes:
        raise Refusal(
            "zip(…) cannot take turns with a generator that decides, rolls or changes the game. Make that a "
            "list first, with […], or do it in the loop's body."
        )
    lengths = [indexing.length(builder, own).code for own in sequences]
    if strict.constant is not False:
        for other in lengths[1:]:
            with builder.when(all_of([builder.truth(strict), lengths[0].differs(other)])):
                builder.fail(Fault.UNPACKING, lengths[0], other)
    return looping.zipped(builder, sequences)


def _zip_all(builder: Builder, rows: Value, strict: Value = FALSE) -> Value:
    """zip(*rows). Each column is a list, unless the rows are tuples of several kinds of value."""
    row = rows.type.item
    if strict.constant is not False:
        builder.expand(prelude.require_equal_lengths, rows, strict)
    if row.kind != Kind.TUPLE or join_all(row.items):
        return builder.expand(prelude.transposed, rows)
    with builder.when(items.count_of(rows).equals(0)):
        builder.fail(Fault.UNPACKING, len(row.items), 0)
    columns = (
        macro(lambda own, place=place: builder.present(own).parts[place]) for place in range(len(row.items))
    )
    return tuple_of([as_frozen(builder.expand(prelude.transformed, rows, column)) for column in columns])


def _product_all(builder: Builder, pools: Value) -> Value:
    return selections.product_of(builder, builder.expand(prelude.transformed, pools, static(Callee(list))))


# The functions that take any number of arguments, for when those are spread from a list of any length.
OF_A_WHOLE_LIST: dict[Any, Callable[..., Value]] = {
    zip: _zip_all,
    itertools.product: _product_all,
    itertools.chain: selections.chain_of,
}


@function(list, collections.deque)
def _list(builder: Builder, holder: Value = _EMPTY, /) -> Value:
    if holder.kind != Kind.LIST:
        return builder.listed(holder)
    return as_frozen(as_set(items.copy_of(builder, builder.present(holder)), False), False)


@function(tuple)
def _tuple(builder: Builder, holder: Value = _EMPTY, /) -> Value:
    return as_frozen(_list(builder, holder))


@function(reversed)
def _reversed(builder: Builder, holder: Value, /) -> Value:
    return looping.backwards(builder, holder)


@function(map)
def _map(builder: Builder, transform: Value, holder: Value, /) -> Value:
    holder = builder.kept(holder)

    def run(loop: Loop, visit: Visit) -> None:
        builder.iterate(holder, lambda item, inner: visit(builder.call(transform, item), inner), loop)

    return static(Lazy(run))


@function(sorted)
def _sorted(builder: Builder, holder: Value, /, *, key: Value = NOTHING, reverse: Value = FALSE) -> Value:
    return list_methods.in_order(builder, holder, key, reverse)


@function(sum)
def _sum(builder: Builder, holder: Value, /, start: Value = _ZERO) -> Value:
    is_a_number = start.kind not in (Kind.LIST, Kind.DICT)
    return builder.expand(
        prelude.total, holder, builder.number(start, "The start of a sum") if is_a_number else start
    )


@function(any)
def _any(builder: Builder, holder: Value, /) -> Value:
    return builder.expand(prelude.exists, holder, list_methods.ITSELF)


@function(all)
def _all(builder: Builder, holder: Value, /) -> Value:
    is_false = macro(lambda item: as_flag(negation(builder.truth(item))))
    return as_flag(negation(builder.truth(builder.expand(prelude.exists, holder, is_false))))


@function(iter)
def _iter(builder: Builder, holder: Value, /) -> Value:
    return _map(builder, list_methods.ITSELF, holder)


@function(next)
def _next(builder: Builder, holder: Value, default: Value | None = None, /) -> Value:
    """Only of a generator that is written in the call."""
    if holder.kind not in (Kind.STATIC, Kind.UNKNOWN):
        raise Refusal(
            "next(…) takes a generator, as in next((card for card in hand if card.cost > 3), None)."
        )
    return builder.expand(prelude.first, holder, default or POISON, flag(default is not None))


def _extreme(original: Callable[..., Any], sign: str) -> Callable[..., Value]:
    def extreme(
        builder: Builder, first: Value, /, *others: Value, key: Value = NOTHING, default: Value | None = None
    ) -> Value:
        values = [first, *others]
        if others and key.kind == Kind.NONE and all(value.kind in NUMBERS for value in values):
            kind = REAL if any(value.kind == Kind.REAL for value in values) else WHOLE
            return Value(
                kind,
                call(
                    original, *(builder.converted(builder.number(own, "Each"), kind).code for own in values)
                ),
            )
        key = list_methods.ITSELF if key.kind == Kind.NONE else key
        holder, is_better = tuple_of(values) if others else first, list_methods.ordering(builder, sign)
        return builder.expand(
            prelude.best, holder, key, is_better, default or POISON, flag(default is not None)
        )

    return extreme


FUNCTIONS[max], FUNCTIONS[min] = _extreme(max, ">"), _extreme(min, "<")
OF_A_WHOLE_LIST |= {max: FUNCTIONS[max], min: FUNCTIONS[min]}


@function(abs)
def _abs(builder: Builder, number: Value, /) -> Value:
    number = builder.number(number, "What abs takes")
    return Value(number.type, call(abs, number.code))


@function(bool)
def _bool(builder: Builder, value: Value = FALSE, /) -> Value:
    return as_flag(builder.truth(value))


@function(float)
def _float(builder: Builder, number: Value = _ZERO, /) -> Value:
    if number.kind == Kind.TEXT:
        return replace(texts.looked_up(builder, "float", REAL, number), constant=VARIES)
    return builder.converted(builder.number(number, "What float takes"), REAL)


@function(divmod)
def _divmod(builder: Builder, first: Value, second: Value, /) -> Value:
    codes = [
        builder.kept(builder.typed(Kind.WHOLE, number, "What divmod takes")).code
        for number in (first, second)
    ]
    return tuple_of(Value(WHOLE, operation(sign, *codes)) for sign in ("//", "%"))


def _of_one_number(original: Callable[..., Any], result: Type) -> Callable[..., Value]:
    def compute(builder: Builder, number: Value, /) -> Value:
        number = builder.number(number, f"What {original.__name__} takes")
        return (
            number
            if number.kind == Kind.WHOLE and result == WHOLE
            else Value(result, call(original, number.code))
        )

    return compute


FUNCTIONS |= {own: _of_one_number(own, WHOLE) for own in (round, math.floor, math.ceil)}
FUNCTIONS |= {own: _of_one_number(own, REAL) for own in (math.sqrt, math.log, math.exp)}


@function(int)
def _int(builder: Builder, number: Value = _ZERO, /) -> Value:
    if number.kind == Kind.TEXT:
        return texts.looked_up(builder, "int", WHOLE, number)
    return _of_one_number(int, WHOLE)(builder, number)


_KINDS_OF_CLASSES: dict[Any, tuple[Kind, ...]] = {
    annotations.Card: (Kind.CARD, Kind.ROW),
    annotations.Player: (Kind.PLAYER,),
    annotations.Place: (Kind.PLACE,),
    int: (Kind.WHOLE, Kind.FLAG),
    bool: (Kind.FLAG,),
    float: (Kind.REAL,),
    str: (Kind.TEXT,),
}


@function(isinstance)
def _isinstance(builder: Builder, value: Value, classes: Value, /) -> Value:
    targets: list[Any] = [getattr(own.subject, "target", None) for own in classes.parts or [classes]]
    return Value(FLAG, any_of(is_there(own) for own in alternatives_of(value) if is_of_class(own, targets)))


def is_of_class(value: Value, targets: list[Any]) -> bool:
    if not all(own in _KINDS_OF_CLASSES or is_record_class(own) for own in targets):
        raise Refusal(
            "A script can test for Card, Player, Place, int, float, bool, str or the class of a record."
        )
    kinds = {kind for own in targets for kind in _KINDS_OF_CLASSES.get(own, ())}
    # Where numbers of several kinds have met, all are held as the widest.
    may_be = NUMBERS[: NUMBERS.index(value.kind) + 1] if value.kind in NUMBERS else (value.kind,)
    if len({kind in kinds for kind in may_be}) > 1:
        wider = "(int, float)" if value.kind == Kind.REAL else "int"
        raise Refusal(f"A script cannot tell one kind of number from another here. Test for {wider}.")
    return value.kind in kinds or issubclass(value.type.record_class or object, tuple(targets))


@function(prelude.unset)
def _unset(builder: Builder) -> Value:
    return POISON


@function(prelude.fail)
def _fail(builder: Builder, fault: Value, *details: Value) -> None:
    builder.fail(fault.constant, *(detail.code for detail in details))


def refusal_of(target: Any) -> Refusal:
    """For a function that a script cannot call."""
    name = getattr(target, "__name__", "That")
    module = getattr(target, "__module__", None) or type(getattr(target, "__self__", None)).__module__
    if "random" in module or module == "sim.kernel.streams":
        return Refusal(
            "A script's chance comes from the game: game.roll(6), game.pick(options) or zone.shuffle()."
        )
    if target is Counter:
        return Refusal(
            "This is the Counter that declares a component. To count items, `import collections` at the top, "
            "and write collections.Counter(…)."
        )
    hints = {
        "str": "Text can be compared and printed, but not made.",
        "filter": "Write a comprehension, as in [card for card in hand if card.cost > 3].",
        "input": "Ask with player.choose(…); `evenhand play` then puts the question to you.",
        "pairwise": "Write zip(items, items[1:]).",
        "deepcopy": "Copy each part, as in [list(row) for row in rows].",
    }
    if isinstance(target, type) and module not in ("builtins", "itertools") and name not in hints:
        return Refusal(
            f"A script cannot make a {name}. Keep a few values together in a dataclass or a NamedTuple, "
            "cards in a Zone, and what all can see in a Counter."
        )
    known = ", ".join(
        sorted({own.__qualname__ for own in FUNCTIONS if not _is_the_preludes(own)} | {"print"})
    )
    return Refusal(f"A script cannot call {name}. {hints.get(name, f'Write a loop, or use: {known}.')}")


def _is_the_preludes(own: Any) -> bool:
    return getattr(own, "__module__", None) == prelude.__name__
