"""Who wins from each seat, and how far apart the seats are."""

import itertools
import math

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, Moments, bounded_mean, critical_z


def seat_gap(wins: Moments, alpha: float = ALPHA) -> Estimate:
    """The best seat's win share less the worst's.

    Which seats those are is itself uncertain, so the interval is built from intervals for every pair of
    seats that hold together.
    """
    pairs = list(itertools.combinations(range(len(wins.mean)), 2))
    low = high = 0.0
    for a, b in pairs:
        variance = wins.covariance[a, a] + wins.covariance[b, b] - 2 * wins.covariance[a, b]
        gap = bounded_mean(abs(wins.mean[a] - wins.mean[b]), variance, wins.count, 1.0, alpha / len(pairs))
        low, high = max(low, gap.low), max(high, gap.high)
    return Estimate(float(np.ptp(wins.mean)), low, high)


def games_for_precision(wins: Moments, precision: float) -> int:
    """The games after which every seat's interval should be within ±`precision`; the same if it is now."""
    widest = max(wins.share(seat).half_width for seat in range(len(wins.mean)))
    if widest <= precision:
        return wins.count
    needed = critical_z(ALPHA) ** 2 * wins.covariance.diagonal().max() / precision**2
    # The exact interval is a little wider than the normal one, by about one game in `precision`.
    return math.ceil(max(needed + 2 / precision, wins.count * 1.02))
