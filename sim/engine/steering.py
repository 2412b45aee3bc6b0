"""Players under orders, for the experiments of a card study. They are never stored with a run."""

from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np

from sim.engine.variant import Player
from sim.kernel import steering
from sim.kernel.events import Form
from sim.kernel.steering import (
    MOST_DECISIONS,
    MOST_NAMES,
    MOST_PUSHED,
    MOST_TARGETS,
    ORDER_WORDS,
    Steer,
)
from sim.kernel.vectors import BY_ADDRESS
from sim.model.agent import Agent, AgentOption

STEERED = Agent(
    name="steered",
    choose=steering.choose,
    options=(AgentOption("player", "random"),),
    memory={
        "has_begun": np.bool_,
        "taken": (np.int64, MOST_TARGETS),
        "pushed": (np.int64, MOST_PUSHED),
        "pushed_count": np.int64,
    },
    tables={
        "orders": BY_ADDRESS,
        "order_count": np.int64,
        "game_number": np.int64,
        "lots": BY_ADDRESS,
        "slots": BY_ADDRESS,
        "slot_count": np.int64,
    },
    trusted=True,
)


@dataclass(frozen=True)
class Target:
    """One option, or a few that count as one, at some decisions. Its numbers are those of events."""

    form: Form
    names: tuple[int, ...]
    decisions: tuple[int, ...] = ()
    # How often a player who is told to take it does so.
    times: int = 1

    def words(self, steer: Steer) -> list[int]:
        """An order has a fixed size, so short lists are repeated to fill their places."""
        decisions = islice(cycle(self.decisions), MOST_DECISIONS)
        names = islice(cycle(self.names), MOST_NAMES)
        return [steer, self.times, self.form, *decisions, *names]


def order_for(seats: int, *targets: tuple[Steer, Target], hides_at_once: bool = False) -> np.ndarray:
    """`seats` is a bit mask. A learner needs `hides_at_once`, since it must be asked only once."""
    order = np.zeros(ORDER_WORDS, np.int64)
    words = [seats, hides_at_once, 0, *(word for steer, target in targets for word in target.words(steer))]
    order[: len(words)] = words
    return order


def lots_for(lots: np.ndarray, slots: np.ndarray, slot_count: int) -> dict[str, Any]:
    """`slots` has each card's slot. From an order's first lot on, each seat in turn has a Steer for each."""
    return {"lots": lots.astype(np.int64), "slots": slots.astype(np.int64), "slot_count": slot_count}


def steered(player: Player, orders: np.ndarray, lots: dict[str, Any] | None = None) -> Player:
    """Games take the orders in turn, by their numbers or by their places in a list."""
    tables = {"orders": np.ascontiguousarray(orders).reshape(-1), "order_count": orders.size // ORDER_WORDS}
    tables |= lots or lots_for(np.zeros(1), np.zeros(1), 0)
    return Player(player.label, STEERED, {"noise": 0.0}, consulted={"player": player}, tables=tables)
