"""How results are counted and compared, with one class for each kind of contest.

Results and studies ask a `Yardstick` to do whatever differs between the kinds.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol, TypeVar

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean_of_sample, share_of_sample
from sim.analysis.ratings import HeadToHead, mean_edges
from sim.analysis.ratings import ratings as elo_ratings
from sim.experiments.aims import TargetRange
from sim.model.scoring import Contest, Scoring, Unit
from sim.results.blocks import DealBlock, by_group

T = TypeVar("T")


class Seated(Protocol):
    """A variant, its stored record, or its summary."""

    @property
    def scoring(self) -> Scoring: ...

    @property
    def players(self) -> int: ...


@dataclass(frozen=True)
class Yardstick(ABC):
    """A contestant's *result* is counted on a scale from 0 to 1, and `shown` in the yardstick's unit."""

    scoring: Scoring
    players: int

    # The range in which a study wants the result, unless the designer gives another.
    assumed_target: ClassVar[TargetRange | None] = None
    # The games whose scores show how well the players did. None where a score means little beside a rival's.
    scored_games: ClassVar[Literal["lost", "all"] | None] = None

    @staticmethod
    def of(variant: Seated) -> "Yardstick":
        return _of(variant.scoring, variant.players)

    @property
    def by_wins(self) -> "Yardstick":
        return _of(self.scoring.by_wins, self.players)

    @property
    def sides(self) -> int:
        return self.scoring.side_count(self.players)

    @property
    def unit(self) -> Unit:
        return self.scoring.unit

    def shown(self, result: Estimate) -> Estimate:
        return result.in_unit(self.unit)

    @property
    def even(self) -> float:
        """What `versus` and `head_to_head` give for two contestants that are equally strong."""
        return 0.0

    @property
    def versus_span(self) -> float:
        """How far apart the best and the worst values of `versus` lie."""
        return 2 * self.scoring.unit.span

    @property
    def rating_unit(self) -> Unit:
        return self.unit

    @property
    def even_matchup(self) -> float | None:
        """What two equal roles get against each other, in the unit. None where they do not compete."""
        return None

    def edge_in_duel(self, share: Estimate) -> Estimate | None:
        """A duel's share of the results, of which a half is even, as a lead in the game's unit."""
        return share.shifted(-0.5).scaled(self.versus_span)

    @abstractmethod
    def results(self, block: DealBlock) -> np.ndarray:
        """By [side, deal]."""

    @abstractmethod
    def line_ups(self, lone: T, field: T) -> list[list[T]]:
        """What to play to compare two contestants: for each line-up, who is on each side.

        The first `sides` line-ups hold the lone contestant's results, on each side in turn.
        """

    @abstractmethod
    def versus(self, own: np.ndarray, rivals_own: Callable[[], np.ndarray], alpha: float = ALPHA) -> Estimate:
        """How a contestant fares against another, in the unit, from its result in each deal.

        `rivals_own` gives the other's results on the same deals. It is called only where the two cannot meet.
        """

    @abstractmethod
    def head_to_head(self, results: HeadToHead, lone: int, field: int) -> Estimate:
        """`versus`, for two contestants of a tournament."""

    @abstractmethod
    def ratings(self, results: HeadToHead) -> list[Estimate]:
        """Each contestant's strength, in `rating_unit`."""

    @abstractmethod
    def matchup(
        self, block: DealBlock, own: int, other: int, lowest_wins: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """By game, the result of one seat beside another, and whether that game counts."""

    @abstractmethod
    def swings(self, gains: np.ndarray) -> np.ndarray:
        """How far each round moves the game, from the scores gained by [round, seat]."""


class _BetweenRivals(Yardstick):
    """One contestant takes each side in turn, with copies of the other on the rest."""

    def line_ups(self, lone: T, field: T) -> list[list[T]]:
        sides = range(self.sides)
        return [[lone if other == side else field for other in sides] for side in sides]

    def versus(self, own: np.ndarray, rivals_own: Callable[[], np.ndarray], alpha: float = ALPHA) -> Estimate:
        return self.shown(share_of_sample(own, alpha))

    def head_to_head(self, results: HeadToHead, lone: int, field: int) -> Estimate:
        return self.shown(results.lone_share(lone, field))

    def matchup(
        self, block: DealBlock, own: int, other: int, lowest_wins: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        # Partners in a team do not play against each other.
        return (1 + self._lead(block, own, other, lowest_wins)) / 2, block.sides[own] != block.sides[other]

    def swings(self, gains: np.ndarray) -> np.ndarray:
        return np.ptp(gains, axis=1)

    def _above_average(self, payoffs: np.ndarray, block: DealBlock) -> np.ndarray:
        """From [seat, game] to [side, game]."""
        means, present = by_group(payoffs, block.sides, self.sides)
        return (means - means.sum(axis=0) / present.sum(axis=0)) * present

    @abstractmethod
    def _lead(self, block: DealBlock, own: int, other: int, lowest_wins: bool) -> np.ndarray:
        """By game, how far one seat is ahead of another, from -1 to 1."""


class WinShare(_BetweenRivals):
    """Rivals play to win. A result is the side's share of the win, where a game that all lose is a draw."""

    @property
    def even(self) -> float:
        return 1 / self.sides

    @property
    def versus_span(self) -> float:
        return 1.0

    @property
    def rating_unit(self) -> Unit:
        return Unit("Elo")

    @property
    def even_matchup(self) -> float:
        return 0.5

    def edge_in_duel(self, share: Estimate) -> None:
        """The share of the wins says it all."""

    def results(self, block: DealBlock) -> np.ndarray:
        if not (self.scoring.teams or self.scoring.all_may_lose):
            return block.mean_by_deal(block.wins)
        return block.mean_by_deal(np.clip(self._above_average(block.wins, block) + self.even, 0, 1))

    def ratings(self, results: HeadToHead) -> list[Estimate]:
        return elo_ratings(results)

    def _lead(self, block: DealBlock, own: int, other: int, lowest_wins: bool) -> np.ndarray:
        # Where a third side has won, the better score is ahead.
        wins = block.wins
        by_score = np.sign(block.scores[own] - block.scores[other]) * (-1 if lowest_wins else 1)
        neither_won = (wins[own] == 0) & (wins[other] == 0) & wins.any(axis=0)
        return np.where(neither_won, by_score, np.sign(wins[own] - wins[other]))


class Edge(_BetweenRivals):
    """Rivals play for points. A result is how much better the side scores than the average side."""

    @property
    def unit(self) -> Unit:
        unit = self.scoring.unit
        return Unit(unit.name, -unit.span, unit.span)

    @property
    def even_matchup(self) -> float:
        return 0.0

    def results(self, block: DealBlock) -> np.ndarray:
        return block.mean_by_deal((1 + self._above_average(block.payoffs, block)) / 2)

    def ratings(self, results: HeadToHead) -> list[Estimate]:
        return [edge.scaled(self.scoring.unit.span) for edge in mean_edges(results)]

    def _lead(self, block: DealBlock, own: int, other: int, lowest_wins: bool) -> np.ndarray:
        return block.payoffs[own] - block.payoffs[other]


class _AgainstTheGame(Yardstick):
    """Two contestants cannot meet, so each has the game to itself, and they are compared deal by deal."""

    def line_ups(self, lone: T, field: T) -> list[list[T]]:
        return [[lone], [field]]

    def versus(self, own: np.ndarray, rivals_own: Callable[[], np.ndarray], alpha: float = ALPHA) -> Estimate:
        return bounded_mean_of_sample(own - rivals_own(), alpha=alpha).scaled(self.unit.span)

    def head_to_head(self, results: HeadToHead, lone: int, field: int) -> Estimate:
        return results.edge(lone, field).scaled(self.unit.span)

    def ratings(self, results: HeadToHead) -> list[Estimate]:
        # Its result is the same whoever it is listed with, so any other contestant will do.
        return [self.shown(results.lone_share(own, 0 if own else 1)) for own in range(results.size)]

    def matchup(
        self, block: DealBlock, own: int, other: int, lowest_wins: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        return block.payoffs[own], np.ones(len(block.numbers), bool)

    def swings(self, gains: np.ndarray) -> np.ndarray:
        return abs(gains[:, 0])


class WinRate(_AgainstTheGame):
    """All play together to win. A result is whether they do."""

    # Assumed: see docs/methods.md.
    assumed_target = (0.2, 0.8)
    scored_games = "lost"

    def results(self, block: DealBlock) -> np.ndarray:
        return block.mean_by_deal(block.wins[:1])


class MeanScore(_AgainstTheGame):
    """All play together for points. A result is their score, and nothing says what a good one is."""

    scored_games = "all"

    def results(self, block: DealBlock) -> np.ndarray:
        return block.mean_by_deal(block.payoffs[:1])


_YARDSTICKS: dict[Contest, type[Yardstick]] = {
    Contest.RIVALS_TO_WIN: WinShare,
    Contest.RIVALS_FOR_POINTS: Edge,
    Contest.TOGETHER_TO_WIN: WinRate,
    Contest.TOGETHER_FOR_POINTS: MeanScore,
}


def _of(scoring: Scoring, players: int) -> Yardstick:
    return _YARDSTICKS[scoring.contest](scoring, players)
