"""`itertools.combinations`, `permutations`, `product` and `chain`.

A selection of a constant size is a tuple. One whose size is known only in play is a list, which a script can
use in the same ways.
"""

import itertools
from collections.abc import Callable
from functools import partial

from sim.script.compiler.builder import indexing, items, looping, operators, prelude
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import function
from sim.script.compiler.builder.statics import Lazy, Visit, macro
from sim.script.compiler.builder.values import NOTHING, Value, as_frozen, static, tuple_of, whole
from sim.script.compiler.ir.code import Code, Operand, any_of, call, negation
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import FLAG, WHOLE, Kind
from sim.script.runtime import selections

_ONE = whole(1)
# A larger selection is a list too, since a tuple is written out item by item.
_MOST_IN_A_TUPLE = 12


def _selections(
    builder: Builder,
    size: Value,
    step: int,
    has_any: Code,
    advance: Callable[[Code], Code],
    take: Callable[[Value, Value], Value],
) -> Value:
    """`take(place, index)` gives the item for one place. The indexes begin at 0, and rise by `step`."""

    def run(loop: Loop, visit: Visit) -> None:
        indexes = items.filled_by(builder, WHOLE, selections.first_selection, size.code, step)
        goes_on, is_first = builder.computed(FLAG, has_any).code, builder.computed(FLAG, True).code

        def take_at(place: Value) -> Value:
            return builder.kept(take(place, indexing.item_at(builder, indexes, place)))

        with builder.inside(loop):
            with builder.when(negation(is_first)):
                builder.set(goes_on, advance(indexes.code))
            builder.set(is_first, False)
            builder.break_if(negation(goes_on), loop)
            if size.is_constant and size.constant <= _MOST_IN_A_TUPLE:
                visit(tuple_of(take_at(whole(place)) for place in range(size.constant)), loop)
            else:
                places = looping.number_range(builder, whole(0), size, _ONE)
                visit(as_frozen(builder.expand(prelude.transformed, places, macro(take_at))), loop)

    return static(Lazy(run))


def _pool(builder: Builder, source: Value) -> Value:
    """As in Python, the items are those that it has at the start."""
    own = builder.listed(source)
    return items.copy_of(builder, own) if source.kind == Kind.LIST else own


def _from_one_pool(
    builder: Builder, source: Value, size: Value, step: int, advance: Callable[..., bool], *more: Operand
) -> Value:
    pool = _pool(builder, source)
    count = items.count_of(pool)
    size = builder.kept(
        Value(WHOLE, count) if size.kind == Kind.NONE else builder.typed(Kind.WHOLE, size, "The size")
    )
    has_any = count >= size.code if step else any_of([count > 0, size.code.equals(0)])
    return _selections(
        builder,
        size,
        step,
        has_any,
        lambda indexes: call(advance, indexes, count, *more),
        lambda _, index: indexing.item_at(builder, pool, index),
    )


@function(itertools.combinations)
def _combinations(builder: Builder, source: Value, r: Value) -> Value:
    return _from_one_pool(builder, source, r, 1, selections.next_combination, 1)


@function(itertools.combinations_with_replacement)
def _with_replacement(builder: Builder, source: Value, r: Value) -> Value:
    return _from_one_pool(builder, source, r, 0, selections.next_combination, 0)


@function(itertools.permutations)
def _permutations(builder: Builder, source: Value, r: Value = NOTHING) -> Value:
    return _from_one_pool(builder, source, r, 1, selections.next_permutation)


@function(itertools.product)
def _product(builder: Builder, *sources: Value, repeat: Value = _ONE) -> Value:
    pools, repeat = (
        tuple_of(_pool(builder, source) for source in sources),
        builder.typed(Kind.WHOLE, repeat, "repeat"),
    )
    if repeat.is_constant:
        return product_of(builder, tuple_of(pools.parts * repeat.constant))
    return product_of(builder, builder.expand(prelude.repeated, pools, repeat))


def product_of(builder: Builder, pools: Value) -> Value:
    """For a tuple or a list of lists."""
    counts = builder.expand(prelude.transformed, pools, macro(partial(indexing.length, builder)))
    has_any = negation(operators.is_in(builder, whole(0), counts))
    return _selections(
        builder,
        builder.kept(indexing.length(builder, pools)),
        0,
        has_any,
        lambda indexes: call(selections.next_product, indexes, counts.code),
        lambda place, index: indexing.item_at(builder, indexing.item_at(builder, pools, place), index),
    )


@function(itertools.chain)
def _chain(builder: Builder, *sources: Value) -> Value:
    return chain_of(builder, tuple_of(builder.copied(builder.listed(own)) for own in sources))


@function(itertools.chain.from_iterable)
def chain_of(builder: Builder, sources: Value) -> Value:
    sources = builder.kept(sources)
    return static(
        Lazy(lambda loop, visit: builder.iterate(sources, lambda own, _: builder.iterate(own, visit), loop))
    )
