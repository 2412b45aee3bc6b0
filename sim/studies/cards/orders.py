"""Puts a card study's players under orders to take a card, or to leave it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from sim.engine.steering import Target, order_for, steered
from sim.engine.variant import Player, Variant
from sim.kernel.steering import Steer

# The shares of its training games in which a seat is made to take no target, one and two.
TRIED_OUT = (0.4, 0.4, 0.2)
# Games take so many random orders in turn. It is a prime, so that they keep in step with no other cycle.
ORDERS = 4_099


def under(variant: Variant, orders: np.ndarray) -> Variant:
    """For a variant that has the same player in every seat."""
    return variant.played_by(steered(variant.line_up[0], orders))


def trying_out(targets: Sequence[Target], players: int, seed: int) -> Callable[[Player], Player]:
    """Makes one seat take some of the targets, in a share of the games that a player trains on.

    Left alone, it would never learn to use a card that it does not like, which would then seem too weak.
    """
    if not targets:
        return lambda player: player
    luck = np.random.default_rng(seed)

    def order() -> np.ndarray:
        count = int(luck.choice(len(TRIED_OUT), p=TRIED_OUT))
        wanted = [(Steer.TAKE_AT_ONCE, targets[place]) for place in luck.integers(len(targets), size=count)]
        return order_for(1 << int(luck.integers(players)), *wanted)

    return partial(steered, orders=np.array([order() for _ in range(ORDERS)]))
