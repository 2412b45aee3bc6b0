"""What a plan may count in a script's game: the zones and counters that its seat can see."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.kernel.generated import define
from sim.model.contents import NotedCounter
from sim.model.plans import Countable
from sim.script.compiler.ir.context import Context
from sim.script.contents import noted_counters
from sim.script.inventory import BOX, Inventory
from sim.script.runtime import planning


def countable_in(inventory: Inventory) -> Countable:
    """A player's zone is known by the first seat's."""
    zones = {number: zone for number, zone in enumerate(inventory.zones) if number != BOX and not zone.owner}
    return Countable(
        {zone.label: number for number, zone in zones.items() if zone.is_seen_by(0)},
        {counter.name: number for number, counter in enumerate(_counters_in_sight(inventory))},
        tuple(number for number, zone in zones.items() if zone.owner is not None),
    )


def _counters_in_sight(inventory: Inventory) -> Iterator[NotedCounter]:
    return noted_counters([item for item in inventory.counters if item.component.seen_by != "nobody"])


def planning_bindings(context: Context) -> dict[str, Any]:
    inventory = context.declared.inventory
    lines = ["def counter_for_plan(_state, _number):", "_seat = _state.seat"]
    for number, counter in enumerate(_counters_in_sight(inventory)):
        lines += [f"if _number == {number}:", f"    return round(1.0 * {counter.code})"]
    names: dict[str, Any] = {"__name__": __name__}
    define(ast.parse("\n    ".join([*lines, "return 0"])), "<counters>", names)
    return {
        "counter_for_plan": names["counter_for_plan"],
        "zone_strides": np.array(inventory.zone_strides, np.int64),
        "takes_turns": "turns" in context.analysis.length_counters,
        **{name: getattr(planning, name) for name in ("find_option", "count_for_plan", "copies_picked")},
    }
