"""Perfect play for Shut the Box, by dynamic programming over the sets of open tiles."""

import numpy as np

from sim.games.shut_the_box import BITS, BITS_OF, HIGHEST_ROLL, MOST_TILES, TOTALS, open_tiles
from sim.kit import Decision, Player, ScriptAgent, Tabletop

ROLLS = np.arange(HIGHEST_ROLL + 1)
ONE_DIE = ((ROLLS >= 1) & (ROLLS <= 6)) / 6
TWO_DICE = np.maximum(6 - abs(ROLLS - 7), 0) / 36


def solve(may_roll_one: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each set of open tiles: the chance of shutting them all, and how much one die adds to it."""
    positions = np.arange(1 << MOST_TILES)
    chances, gains = (positions == 0).astype(float), np.zeros(len(positions))
    # A turn shuts at least one tile, so positions with fewer tiles are solved first.
    for count in range(1, MOST_TILES + 1):
        layer = positions[np.bitwise_count(positions) == count]
        after_roll = np.zeros((len(ROLLS), len(layer)))
        for bits, total in zip(BITS, TOTALS, strict=True):
            after_roll[total] = np.maximum(after_roll[total], chances[layer ^ bits] * (layer & bits == bits))
        with_one, with_two = ((dice[:, None] * after_roll).sum(axis=0) for dice in (ONE_DIE, TWO_DICE))
        gains[layer] = (with_one - with_two) * (may_roll_one & (layer < 1 << 6))
        chances[layer] = with_two + np.maximum(gains[layer], 0)
    # Rounded, so that equal chances are equal on every processor.
    return chances.round(12), gains.round(12)


CHANCES, _ = solve(may_roll_one=False)
CHANCES_WITH_ONE_DIE, GAINS_OF_ONE_DIE = solve(may_roll_one=True)


def choose(game: Tabletop, player: Player, decision: Decision) -> str:
    are_open = open_tiles(game)
    if decision.name == "dice":
        return "one die" if GAINS_OF_ONE_DIE[are_open] > 0 else "two dice"
    if game.rules.one_die:
        return max(decision.names, key=lambda name: CHANCES_WITH_ONE_DIE[are_open - BITS_OF[name]])
    return max(decision.names, key=lambda name: CHANCES[are_open - BITS_OF[name]])


OPTIMAL = ScriptAgent(
    name="optimal",
    about="Makes the choices that shut the box most often, by dynamic programming.",
    games=["shut_the_box"],
    choose=choose,
    looks_ahead=True,
)
