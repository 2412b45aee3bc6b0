"""What a plan may count in a script's game: the zones and counters that its seat can see."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.kernel.generated import define
from sim.model.contents import NotedCounter
from sim.model.plans import Countable
from sim.script.compiler.codegen.python import source_of
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.counters import array_of, start_word
from sim.script.contents import noted_counters
from sim.script.inventory import BOX, Inventory
from sim.script.runtime import planning
from sim.script.runtime.dice import count_showing
from sim.script.runtime.places import count_marked

MOST_FACES = 12


def countable_in(inventory: Inventory) -> Countable:
    """A player's zone is known by the first seat's."""
    zones = {
        number: zone
        for number, zone in enumerate(inventory.zones_in_play)
        if number != BOX and not zone.owner
    }
    return Countable(
        {zone.label: number for number, zone in zones.items() if zone.is_seen_by(0)},
        {counter.name: number for number, counter in enumerate(_counters_in_sight(inventory))},
        tuple(number for number, zone in zones.items() if zone.owner is not None),
    )


def _counters_in_sight(inventory: Inventory) -> Iterator[NotedCounter]:
    """Beside the plain counters, a plan can count the dice that show a face, and the places that are set."""
    in_sight = [item for item in inventory.counters if item.component.seen_by in ("all", "owner")]
    yield from noted_counters(in_sight)
    for item in in_sight:
        owner, each = "_seat" if item.component.per_player else "0", item.places_per_owner
        for face in list(dict.fromkeys(item.component.sides))[:MOST_FACES] if item.is_dice else ():
            dice = f"{source_of(array_of(item))}, {owner} * {each}, {each}"
            yield NotedCounter(f"{item.name}[{face}]", True, f"count_showing({dice}, {start_word(face)})")
        if item.first_mark is not None:
            yield NotedCounter(item.name, True, f"count_marked(_state.script, {item.first_mark} + {owner})")


def planning_bindings(context: Context) -> dict[str, Any]:
    inventory = context.declared.inventory
    lines = ["def counter_for_plan(_state, _number):", "_seat = _state.seat"]
    for number, counter in enumerate(_counters_in_sight(inventory)):
        lines += [f"if _number == {number}:", f"    return round(1.0 * {counter.code})"]
    names: dict[str, Any] = {
        "__name__": __name__,
        "count_showing": count_showing,
        "count_marked": count_marked,
    }
    define(ast.parse("\n    ".join([*lines, "return 0"])), "<counters>", names)
    return {
        "counter_for_plan": names["counter_for_plan"],
        "zone_strides": np.array(inventory.zone_strides, np.int64),
        "takes_turns": "turns" in context.analysis.length_counters,
        **{name: getattr(planning, name) for name in ("find_option", "count_for_plan", "copies_picked")},
    }
