"""How far apart the seats, the teams or the roles are."""

import itertools
import math

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, Moments, critical_z


def widest_gap(payoffs: Moments, alpha: float = ALPHA) -> Estimate:
    """The best mean payoff less the worst, for payoffs from 0 to 1.

    Which two those are is itself uncertain, so the interval is built from intervals for every pair that hold
    together.
    """
    unit = np.eye(len(payoffs.mean))
    pairs = list(itertools.combinations(np.argsort(-payoffs.mean), 2))
    gaps = [payoffs.contrast(unit[a] - unit[b], 1.0, alpha / len(pairs)) for a, b in pairs]
    low, high = (max(0.0, *ends) for ends in zip(*((gap.low, gap.high) for gap in gaps), strict=True))
    return Estimate(float(np.ptp(payoffs.mean)), low, high)


def deals_for_precision(payoffs: Moments, precision: float) -> int:
    """The deals after which every interval should be within ±`precision`; the same number if it is now."""
    widest = max(payoffs.share(place).half_width for place in range(len(payoffs.mean)))
    if widest <= precision:
        return payoffs.count
    needed = critical_z(ALPHA) ** 2 * payoffs.covariance.diagonal().max() / precision**2
    # The exact interval is a little wider than the normal one, by about one deal in `precision`.
    return math.ceil(max(needed + 2 / precision, payoffs.count * 1.02))
