"""Measures one contestant among copies of another, from every side, without storing the games."""

import math
import time
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Estimate, bounded_mean_of_sample, share, share_of_sample
from sim.engine.outcomes import check_outcomes
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.model.game import STALLED
from sim.results.blocks import Block
from sim.results.deals import Yardstick
from sim.studies.tournament import Contestant, seatings
from sim.studies.training.crew import Crew

FEWEST_DEALS = 8


@dataclass(frozen=True)
class Match:
    """`results` has one for each deal, on the yardstick's scale from 0 to 1."""

    yardstick: Yardstick
    results: np.ndarray
    # The share of its games that stalled.
    stalled: float

    @property
    def deals(self) -> int:
        return len(self.results)

    @property
    def estimate(self) -> Estimate:
        return share_of_sample(self.results)

    @property
    def shown(self) -> Estimate:
        return self.yardstick.shown(self.estimate)

    @property
    def stalls(self) -> Estimate:
        return share(self.stalled, self.deals)

    def gain_over(self, other: "Match") -> Estimate:
        """For two matches on the same deals. The gain is on the yardstick's scale too."""
        return bounded_mean_of_sample(self.results - other.results)


def tables_of(lone: Variant, field: Variant) -> list[Variant]:
    """One for each side. Where all play together, the lone contestant has the game to itself."""
    seated = seatings([Contestant("lone", lone), Contestant("field", field)], 0, 1)
    return seated[: Yardstick.of(lone).sides]


def play_match(
    lone: Variant, field: Variant, seed: int, crew: Crew, deals: int, seconds: float = math.inf
) -> Match:
    """Both variants have their contestant in every seat. It ends at `deals`, or after about `seconds`."""
    tables, yardstick = tables_of(lone, field), Yardstick.of(lone)
    simulators = [[Simulator(table, seed, crew.mode) for table in tables] for _ in range(crew.size)]
    for simulator in simulators[0]:
        # The clock starts once all is compiled.
        simulator.play(0, 0)
    found: list[np.ndarray] = []
    played, wanted, deadline = 0, min(FEWEST_DEALS, deals), time.perf_counter() + seconds
    while wanted > 0:
        edges, began = np.linspace(played, played + wanted, crew.size + 1).astype(int), time.perf_counter()

        def work(number: int, edges: np.ndarray = edges) -> np.ndarray:
            return _results(simulators[number], yardstick, int(edges[number]), int(edges[number + 1]))

        found += crew.spread(
            work, [number for number in range(crew.size) if edges[number + 1] > edges[number]]
        )
        now, played = time.perf_counter(), played + wanted
        wanted = int(min(deals - played, 4 * played, 20_000, wanted * (deadline - now) / (now - began)))
    results, stalls = np.concatenate(found, axis=1)
    return Match(yardstick, results, float(stalls.mean()))


def _results(
    simulators: list[Simulator], yardstick: Yardstick, first_deal: int, stop_deal: int
) -> np.ndarray:
    """Two rows, by deal: the lone contestant's result, and the share of the games that stalled."""
    by_side = []
    for side, simulator in enumerate(simulators):
        variant = simulator.variant
        first = first_deal * variant.games_a_deal
        rows = simulator.play(first, (stop_deal - first_deal) * variant.games_a_deal)
        check_outcomes(variant, rows, first)
        stalls = (rows["ending"] == STALLED).reshape(-1, variant.games_a_deal).mean(axis=1)
        by_side.append([yardstick.results(Block.of_rows(variant, rows, first))[side], stalls])
    return np.mean(by_side, axis=0)
