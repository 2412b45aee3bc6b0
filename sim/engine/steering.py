"""Players under orders, for the experiments of a card study. They are never stored with a run."""

from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from sim.engine.variant import Player
from sim.kernel import steering
from sim.kernel.events import Form
from sim.kernel.steering import (
    MOST_DECISIONS,
    MOST_NAMES,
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
    memory={"has_begun": np.bool_, "has_taken": (np.bool_, MOST_TARGETS)},
    tables={"orders": BY_ADDRESS, "order_count": np.int64, "game_number": np.int64},
    trusted=True,
)


@dataclass(frozen=True)
class Target:
    """One option, or a few that count as one, at some decisions. Its numbers are those of events."""

    form: Form
    names: tuple[int, ...]
    decisions: tuple[int, ...] = ()

    def words(self, steer: Steer) -> list[int]:
        """An order has a fixed size, so short lists are repeated to fill their places."""
        decisions = islice(cycle(self.decisions), MOST_DECISIONS)
        names = islice(cycle(self.names), MOST_NAMES)
        return [steer, self.form, *decisions, *names]


def order_for(seats: int, *targets: tuple[Steer, Target], hides_at_once: bool = False) -> np.ndarray:
    """`seats` is a bit mask. A learner needs `hides_at_once`, since it must be asked only once."""
    order = np.zeros(ORDER_WORDS, np.int64)
    words = [seats, hides_at_once, *(word for steer, target in targets for word in target.words(steer))]
    order[: len(words)] = words
    return order


def steered(player: Player, orders: np.ndarray) -> Player:
    """Games take the orders in turn, by their numbers or by their places in a list."""
    tables = {"orders": np.ascontiguousarray(orders).reshape(-1), "order_count": orders.size // ORDER_WORDS}
    return Player(player.label, STEERED, {"noise": 0.0}, consulted={"player": player}, tables=tables)
