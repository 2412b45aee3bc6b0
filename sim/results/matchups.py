"""How each role fares in the games that it shares with each other role."""

import itertools

import numpy as np

from sim.analysis.estimates import Estimate, share, variance_from_sums
from sim.results.blocks import DealBlock
from sim.results.yardsticks import Yardstick


class Matchups:
    """A cell is the mean of the yardstick's `matchup`, over the games that have both roles."""

    def __init__(self, yardstick: Yardstick, lowest_wins: bool) -> None:
        self._yardstick, self._lowest_wins, size = yardstick, lowest_wins, len(yardstick.scoring.roles)
        # The deals that have both roles, and the sums and the squares of those deals' means.
        self._sums = np.zeros((3, size, size))

    def add(self, block: DealBlock) -> None:
        roles, size = block.by_seat("role"), len(self._yardstick.scoring.roles)
        deals = np.searchsorted(block.deals, block.numbers // block.record.games_a_deal)
        totals, games = np.zeros((2, len(block.deals) * size * size))
        for own, other in itertools.permutations(range(len(roles)), 2):
            cells = (deals * size + roles[own]) * size + roles[other]
            results, counts = self._yardstick.matchup(block, own, other, self._lowest_wins)
            np.add.at(totals, cells, results * counts)
            np.add.at(games, cells, counts.astype(float))
        means = totals / np.maximum(games, 1)
        self._sums += np.array([games > 0, means, means**2]).reshape(3, -1, size, size).sum(axis=1)

    def table(self) -> dict[str, dict[str, Estimate]]:
        scoring, unit = self._yardstick.scoring, self._yardstick.unit
        table: dict[str, dict[str, Estimate]] = {}
        for own, other in np.argwhere(self._sums[0]):
            deals, total, squares = self._sums[:, own, other]
            estimate = share(total / deals, deals, variance_from_sums(total, squares, deals))
            table.setdefault(scoring.roles[own], {})[scoring.roles[other]] = estimate.in_unit(unit)
        return table
