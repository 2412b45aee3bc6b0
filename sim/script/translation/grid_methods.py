"""The methods of components that have a shape, or that each player has."""

from collections.abc import Callable

from sim.script.translation import counters, indexing, looping
from sim.script.translation.builder import AT, Builder, Lazy, Visit
from sim.script.translation.registry import method
from sim.script.translation.source import Refusal
from sim.script.translation.steps import Loop
from sim.script.translation.values import FALSE, Kind, Value, static, text, tuple_of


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
        looping.counting(t, indexing.length(t, grid).code, loop, lambda index: visit(item_at(index), loop))

    return static(Lazy(run))


@method(Kind.GRID)
def pass_on(t: Builder, zones: Value, backwards: Value = FALSE) -> None:
    item = zones.subject[0]
    if not item.is_one_zone_per_player:
        raise Refusal("Only a zone that each player has can be passed on, as in game.hand.pass_on().")
    t.change("passes cards on")
    t.do(f"_moving.pass_on({AT}, {item.first}, -1 if {t.truth(backwards)} else 1)")
