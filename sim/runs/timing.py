"""Times a few games, to foresee what more of them would take."""

import math
import time
from collections.abc import Sequence

import numpy as np

from sim.engine.engine import Mode
from sim.engine.faults import AbandonedError
from sim.engine.layout import layout_of
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.engine.watchdog import abandoned_when, abandoning_condition
from sim.runs.parts import play_batches

# A timing between these rests on a game or two, which another program may have held up. It is taken again.
SHORT_GAME_SECONDS, LONG_GAME_SECONDS = 0.001, 0.05


class Timings:
    """The seconds that a game takes on one core. Each line-up is timed once, under the first rules met."""

    def __init__(self, mode: Mode) -> None:
        self.mode = mode
        self._known: dict[tuple[str, ...], float] = {}
        # For the line-ups whose timing was given up: the limit that they did not keep.
        self._slower_than: dict[tuple[str, ...], float] = {}

    def of(self, variant: Variant, limit: float = math.inf, seed: int = 0) -> float:
        """A game that is still going after `limit` seconds is given up, and counts as infinite."""
        line_up = tuple(sorted(player.label for player in (*variant.line_up, *variant.team_line_up)))
        if line_up not in self._known and limit > self._slower_than.get(line_up, 0.0):
            seconds = _seconds_within(limit, variant, self.mode, seed)
            if SHORT_GAME_SECONDS < seconds < LONG_GAME_SECONDS:
                seconds = min(seconds, _seconds_within(limit, variant, self.mode, seed))
            if seconds < math.inf:
                self._known[line_up] = seconds
            else:
                self._slower_than[line_up] = limit
        return self._known.get(line_up, math.inf)

    def total(self, variants: Sequence[Variant], limit: float = math.inf, seed: int = 0) -> float:
        """For one game of each. Once that is known to be above `limit`, the rest are not timed."""
        total = 0.0
        for variant in variants:
            if (total := total + self.of(variant, limit - total, seed)) > limit:
                return math.inf
        return total


def seconds_a_game(
    variant: Variant, mode: Mode, seconds: float = 0.002, first: int = 0, seed: int = 0
) -> float:
    """Compiles what the variant needs, then plays until `seconds` have been spent."""
    simulator = Simulator(variant, seed, mode)
    dtype = layout_of(variant.game).row
    simulator.play(0, 0)
    games, began = 0, time.perf_counter()
    while (spent := time.perf_counter() - began) < seconds or not games:
        rows = np.empty(min(games + 1, 10_000), dtype)
        play_batches(simulator, rows, first + games, lambda count: None)
        games += len(rows)
    return spent / games


def compile_variant(variant: Variant, mode: Mode) -> None:
    Simulator(variant, mode=mode).play(0, 0)


def _seconds_within(limit: float, variant: Variant, mode: Mode, seed: int) -> float:
    compile_variant(variant, mode)
    # A timing plays on for a moment, however quick its games are.
    deadline = time.perf_counter() + limit + LONG_GAME_SECONDS
    try:
        with abandoned_when(lambda: time.perf_counter() > deadline):
            return seconds_a_game(variant, mode, seed=seed)
    except AbandonedError:
        if abandoning_condition()():
            raise
        return math.inf
