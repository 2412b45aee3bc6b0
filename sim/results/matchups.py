"""How each role fares in the games that it shares with each other role."""

import itertools

import numpy as np

from sim.analysis.estimates import Estimate, share, variance_from_sums
from sim.model.scoring import Scoring, Unit
from sim.results.blocks import Block


class Matchups:
    """Among rivals, a cell is how often the row finishes ahead of the column, with a draw as a half.

    In a game played for points it is the row's lead over the column. Where all play together it is the
    result of the games that have both.
    """

    def __init__(self, scoring: Scoring, lowest_wins: bool) -> None:
        self._scoring, self._lowest_wins, size = scoring, lowest_wins, len(scoring.roles)
        # The deals that have both roles, and the sums and the squares of those deals' means.
        self._sums = np.zeros((3, size, size))

    def add(self, block: Block) -> None:
        roles, size = block.by_seat("role"), len(self._scoring.roles)
        deals = np.searchsorted(block.deals, block.numbers // block.record.games_a_deal)
        totals, games = np.zeros((2, len(block.deals) * size * size))
        for own, other in itertools.permutations(range(len(roles)), 2):
            cells = (deals * size + roles[own]) * size + roles[other]
            # Partners in a team do not play against each other.
            counts = (block.sides[own] != block.sides[other]) | self._scoring.is_together
            np.add.at(totals, cells, self._result(block, own, other) * counts)
            np.add.at(games, cells, counts.astype(float))
        means = totals / np.maximum(games, 1)
        self._sums += np.array([games > 0, means, means**2]).reshape(3, -1, size, size).sum(axis=1)

    def table(self) -> dict[str, dict[str, Estimate]]:
        scoring, unit = self._scoring, self._scoring.unit
        if scoring.is_for_points and not scoring.is_together:
            unit = Unit(unit.name, -unit.span, unit.span)
        table: dict[str, dict[str, Estimate]] = {}
        for own, other in np.argwhere(self._sums[0]):
            deals, total, squares = self._sums[:, own, other]
            estimate = share(total / deals, deals, variance_from_sums(total, squares, deals))
            table.setdefault(scoring.roles[own], {})[scoring.roles[other]] = estimate.in_unit(unit)
        return table

    def _result(self, block: Block, own: int, other: int) -> np.ndarray:
        payoffs = block.payoffs
        if self._scoring.is_together:
            return payoffs[own]
        if self._scoring.is_for_points:
            return (1 + payoffs[own] - payoffs[other]) / 2
        # Where a third side has won, the better score is ahead.
        by_score = np.sign(block.scores[own] - block.scores[other]) * (-1 if self._lowest_wins else 1)
        neither_won = (payoffs[own] == 0) & (payoffs[other] == 0) & block.wins.any(axis=0)
        return (1 + np.where(neither_won, by_score, np.sign(payoffs[own] - payoffs[other]))) / 2
