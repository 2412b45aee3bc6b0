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
def keys(t: Builder, grid: Value) -> Value:
    if not (names := counters.place_names(grid)):
        raise Refusal("These places have numbers and no names. Use range(len(…)) or enumerate(…).")
    return tuple_of(map(text, names))


@method(Kind.GRID)
def values(t: Builder, grid: Value) -> Value:
    grid = t.kept(grid)
    return _for_each_place(t, grid, lambda index: indexing.item_at(t, grid, index))


@method(Kind.GRID)
def items(t: Builder, grid: Value) -> Value:
    grid, names = t.kept(grid), keys(t, grid)
    return _for_each_place(
        t, grid, lambda index: tuple_of(indexing.item_at(t, own, index) for own in (names, grid))
    )


def _for_each_place(t: Builder, grid: Value, item_at: Callable[[Value], Value]) -> Value:
    def run(loop: Loop, visit: Visit) -> None:
        t.counting(indexing.length(t, grid).code, loop, lambda index: visit(item_at(index), loop))

    return static(Lazy(run))


@method(Kind.GRID)
def pass_on(t: Builder, zones: Value, backwards: Value = FALSE) -> None:
    item = zones.subject[0]
    if not item.is_one_zone_per_player:
        raise Refusal("Only a zone that each player has can be passed on, as in game.hand.pass_on().")
    t.change("passes cards on")
    t.do(moving.pass_on, item.first, either(t.truth(backwards), -1, 1))
