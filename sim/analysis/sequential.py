"""A test that may be looked at after every deal without raising its error rate."""

import math
from typing import Literal

import numpy as np

from sim.analysis.estimates import Estimate

Decision = Literal["first_stronger", "second_stronger", "within_margin", "undecided"]


def confidence_sequence(scores: np.ndarray, alpha: float, margin: float) -> Estimate:
    """An interval for the mean of scores from 0 to 1 that holds at all sample sizes at once.

    It is Waudby-Smith and Ramdas's predictable plug-in empirical Bernstein sequence. Each score's weight
    may be any function of earlier scores; here it never falls below the one that best resolves `margin`.
    """
    seen = np.arange(1, len(scores) + 1)
    means = (0.5 + np.cumsum(scores)) / (seen + 1)
    variances = (0.25 + np.cumsum((scores - means) ** 2)) / (seen + 1)
    mean_before, variance_before = np.r_[0.5, means[:-1]], np.r_[0.25, variances[:-1]]
    budget = math.log(2 / alpha)
    shrinking = np.sqrt(2 * budget / (variance_before * seen * np.log1p(seen)))
    weights = np.minimum(np.maximum(shrinking, margin / (2 * variance_before)), 0.5)
    penalty = ((scores - mean_before) ** 2 * (-np.log1p(-weights) - weights)).sum()
    centre, half = (weights * scores).sum() / weights.sum(), (budget + penalty) / weights.sum()
    mean = float(scores.mean())
    return Estimate(
        mean, float(min(max(centre - half, 0.0), mean)), float(max(min(centre + half, 1.0), mean))
    )


def decide(share: Estimate, margin: float) -> Decision:
    """`share` is the first contestant's; a half is even."""
    if share.low > 0.5 - margin and share.high < 0.5 + margin:
        return "within_margin"
    return "first_stronger" if share.low > 0.5 else "second_stronger" if share.high < 0.5 else "undecided"
