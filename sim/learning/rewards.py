"""What each seat is rewarded with for a finished game."""

import numpy as np

from sim.engine.outcomes import leads, payoffs, side_scores, teams_of, win_shares
from sim.engine.variant import Variant
from sim.model.game import STALLED


def payoffs_and_leads(variant: Variant, rows: np.ndarray, stall_cost: float = 0.0) -> np.ndarray:
    """By [which of the two, game, seat]. A lead is in the game's score, and better when higher.

    A game that stalls takes `stall_cost` off every seat's payoff.
    """
    scoring, players = variant.scoring, variant.players
    scores = side_scores(scoring, rows["score"][:, :players].astype(float), teams_of(variant, rows))
    wins, sign = np.array(win_shares(variant, rows)[0]).T, -1 if variant.game.lowest_wins else 1
    costs = stall_cost * (rows["ending"] == STALLED)[:, None]
    both = [payoffs(scoring, wins, lambda: scores) - costs, sign * leads(scoring, scores)]
    return np.nan_to_num(both, posinf=0, neginf=0)


class Scale:
    """Brings payoffs and leads to a mean of 0 and a spread of 1, so that one recipe suits every game."""

    # What each batch counts for, once there have been many.
    _SLOWEST = 0.01
    _LEAST_SPREADS = np.array([0.02, 1e-6])
    _MOST = np.array([12, 4])[:, None, None]

    def __init__(self) -> None:
        self._batches, self._means, self._squares = 0, np.zeros(2), np.zeros(2)

    def follow(self, found: np.ndarray) -> None:
        self._batches += 1
        weight = max(1 / self._batches, self._SLOWEST)
        self._means += weight * (found.mean(axis=(1, 2)) - self._means)
        self._squares += weight * ((found**2).mean(axis=(1, 2)) - self._squares)

    @property
    def spreads(self) -> np.ndarray:
        return np.maximum(np.sqrt(np.maximum(self._squares - self._means**2, 0)), self._LEAST_SPREADS)

    @property
    def of_payoffs(self) -> tuple[float, float]:
        return float(self._means[0]), float(self.spreads[0])

    def standardised(self, found: np.ndarray) -> np.ndarray:
        return np.clip(
            (found - self._means[:, None, None]) / self.spreads[:, None, None], -self._MOST, self._MOST
        )

    def rewards(self, found: np.ndarray, lead_weight: float) -> np.ndarray:
        """By [game, seat]. A beginner who never wins can still learn from the score."""
        payoffs, leads = self.standardised(found)
        return (1 - lead_weight) * payoffs + lead_weight * leads
