"""How well a deal alone predicts its winner. docs/methods.md gives the reasons."""

import math
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Estimate, bounded_mean_of_sample, share_of_sample

# The seats' overall shares count as this many more games of each deal.
PRIOR_WEIGHTS = (1, 4, 16, 64, 1e9)


@dataclass(frozen=True)
class Prediction:
    # The win share of the predicted seat in held-out games, knowing the deal and not knowing it.
    informed: Estimate
    blind: Estimate
    # Their difference. A better predictor could gain more, but none more than the ceiling.
    gain: Estimate
    ceiling: Estimate
    # The replicas said too little about each deal, so the same seat was predicted for all of them.
    fell_back: bool

    @property
    def best_gain(self) -> Estimate:
        """What a perfect predictor would gain, which is never less than nothing."""
        high = max(self.ceiling.high, 0.0)
        return Estimate(min(max(self.gain.value, 0.0), high), min(max(self.gain.low, 0.0), high), high)


def predict_from_deal(wins: np.ndarray, held_out: int, alpha: float) -> Prediction:
    """`wins` holds win shares by [replica, deal, seat]. The last replicas are held out, to score on."""
    training, outcomes = wins[:-held_out], wins[-held_out:].mean(axis=0)
    # Where the deal says little, a few replicas mislead. The last two of them choose how far to trust it.
    prior_weight = max(
        PRIOR_WEIGHTS,
        key=lambda weight: _hits(_predicted(training[:-2], weight), training[-2:].mean(axis=0)).mean(),
    )
    predicted, favourite = _predicted(training, prior_weight), training.mean(axis=(0, 1)).argmax()
    informed, blind = _hits(predicted, outcomes), outcomes[:, favourite]
    ceilings = _hindsight_ceiling(wins, favourite, alpha / 2), _variance_ceiling(wins, alpha / 2)
    return Prediction(
        share_of_sample(informed),
        share_of_sample(blind),
        gain=bounded_mean_of_sample(informed - blind, alpha=alpha),
        ceiling=min(ceilings, key=lambda ceiling: ceiling.high),
        fell_back=bool((predicted == favourite).all()),
    )


def _predicted(training: np.ndarray, prior_weight: float) -> np.ndarray:
    return (training.sum(axis=0) + prior_weight * training.mean(axis=(0, 1))).argmax(axis=1)


def _hits(predicted: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    return outcomes[np.arange(len(outcomes)), predicted]


def _hindsight_ceiling(wins: np.ndarray, favourite: np.intp, alpha: float) -> Estimate:
    """No predictor beats one that is told which seat won most of a deal's replicas."""
    by_deal = wins.mean(axis=0)
    return bounded_mean_of_sample(by_deal.max(axis=1) - by_deal[:, favourite], alpha=alpha)


def _variance_ceiling(wins: np.ndarray, alpha: float) -> Estimate:
    """No predictor gains more than the seats' chances vary from deal to deal.

    Two replicas have only their deal in common, so their covariance is that variance.
    """
    replicas, _, seats = wins.shape
    centred = wins - wins.mean(axis=(0, 1))
    products = (centred.sum(axis=0) ** 2 - (centred**2).sum(axis=0)) / (replicas * (replicas - 1))
    variance = bounded_mean_of_sample(products.sum(axis=1), alpha=alpha)
    # Of deviations that add up to zero, the largest is at most this part of their norm.
    bounds = (variance.value, variance.low, variance.high)
    return Estimate(*(math.sqrt(max(bound, 0.0) * (seats - 1) / seats) for bound in bounds))
