"""The methods of components that have a shape, or that each player has."""

from collections.abc import Callable

from sim.script.compiler.builder import counters, indexing
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import Lazy, Visit
from sim.script.compiler.builder.values import FALSE, Value, static, text, tuple_of
from sim.script.compiler.ir.code import either
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import Kind
from sim.script.runtime import moving


@method(Kind.GRID)
def keys(builder: Builder, grid: Value) -> Value:
    if not (names := counters.place_names(grid)):
        raise Refusal("These places have numbers and no names. Use range(len(…)) or enumerate(…).")
    return tuple_of(map(text, names))


@method(Kind.GRID)
def values(builder: Builder, grid: Value) -> Value:
    grid = builder.kept(grid)
    return _for_each_place(builder, grid, lambda index: indexing.item_at(builder, grid, index))


@method(Kind.GRID)
def items(builder: Builder, grid: Value) -> Value:
    grid, names = builder.kept(grid), keys(builder, grid)
    return _for_each_place(
        builder, grid, lambda index: tuple_of(indexing.item_at(builder, own, index) for own in (names, grid))
    )


def _for_each_place(builder: Builder, grid: Value, item_at: Callable[[Value], Value]) -> Value:
    def run(loop: Loop, visit: Visit) -> None:
        builder.counting(indexing.length(builder, grid).code, loop, lambda index: visit(item_at(index), loop))

    return static(Lazy(run))


@method(Kind.GRID)
def pass_on(builder: Builder, zones: Value, backwards: Value = FALSE) -> None:
    item = zones.subject[0]
    if not item.is_one_zone_per_player:
        raise Refusal("Only a zone that each player has can be passed on, as in game.hand.pass_on().")
    builder.change("passes cards on")
    builder.do(moving.pass_on, item.first, either(builder.truth(backwards), -1, 1))
