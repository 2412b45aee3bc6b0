"""Fits that a few odd values do not bend, and what such a fit adds to each value's own measurement."""

from dataclasses import dataclass

import numpy as np
import scipy

from sim.analysis.estimates import ALPHA, Estimate, around

# Residuals of up to so many standard deviations count in full (Huber's constant).
_ORDINARY = 1.345
_REFITS = 8
# The median of a normal variable's square.
_MEDIAN_SQUARE = 0.455
# Theil and Sen's slope looks at every pair of values, so a longer list is thinned to so many.
_MOST_FOR_A_SLOPE = 400


@dataclass(frozen=True)
class Fit:
    # One for each term, with their covariances.
    rates: np.ndarray
    covariance: np.ndarray
    # What each value would be expected to be without its own measurement, and the variance of that guess.
    expected: np.ndarray
    doubts: np.ndarray

    def rate_estimates(self) -> list[Estimate]:
        """Student's intervals, since the values' scatter is judged from those same values."""
        t = scipy.special.stdtrit(max(len(self.expected) - len(self.rates) - 1, 1), 1 - ALPHA / 2)
        return list(map(around, self.rates.tolist(), (t * np.sqrt(self.covariance.diagonal())).tolist()))


def robust_fit(terms: np.ndarray, values: np.ndarray, errors: np.ndarray) -> Fit:
    """`terms` is by [value, term]. A constant is added, and has no rate in the result.

    Each value has its standard error, and also departs from the fit by an amount of its own.
    """
    spreads = np.maximum(terms.std(axis=0), 1e-12)
    design = np.column_stack([(terms - terms.mean(axis=0)) / spreads, np.ones(len(values))])
    ridge = np.diag([*[1 / max(values.var(), 1e-12)] * terms.shape[1], 0.0])
    least = max(values.var(), errors.max() ** 2, 1e-12) * 1e-4
    scatter, trust = float(values.var()), np.ones(len(values))
    for _ in range(_REFITS):
        weights = trust / (errors**2 + scatter + least)
        covariance = np.linalg.inv((design.T * weights) @ design + ridge)
        rates = covariance @ (design.T @ (weights * values))
        reaches = np.einsum("ij,jk,ik->i", design, covariance, design)
        others = np.maximum(1 - weights * reaches, 1e-6)
        misses, doubts = (values - design @ rates) / others, reaches / others
        scatter = _scatter(misses, errors**2)
        trust = np.minimum(
            _ORDINARY * np.sqrt(errors**2 + doubts + scatter + least) / (abs(misses) + 1e-12), 1
        )
    return Fit(
        rates[:-1] / spreads,
        covariance[:-1, :-1] / np.outer(spreads, spreads),
        values - misses,
        doubts + scatter,
    )


def _scatter(misses: np.ndarray, variances: np.ndarray) -> float:
    """The further variance with which half of the misses are as small as they should be."""

    def surplus(scatter: float) -> float:
        return float(np.median(misses**2 / (variances + scatter + 1e-18))) - _MEDIAN_SQUARE

    most = float((misses**2).max()) / _MEDIAN_SQUARE + 1e-12
    return scipy.optimize.brentq(surplus, 0, most) if surplus(0) > 0 else 0.0


def median_line(xs: np.ndarray, ys: np.ndarray, has_slope: bool) -> tuple[float, float]:
    """The slope and the intercept, after Theil and Sen. Of two middle values the lower one counts."""
    some = np.argsort(xs, kind="stable")[:: -(-len(xs) // _MOST_FOR_A_SLOPE)]
    runs, rises = (np.subtract.outer(own[some], own[some]) for own in (xs, ys))
    slope = float(np.median(rises[runs > 0] / runs[runs > 0])) if has_slope else 0.0
    return slope, float(np.quantile(ys - slope * xs, 0.5, method="lower"))


@dataclass(frozen=True)
class Beliefs:
    """For each value, a mixture of normal distributions. Each array is by [part, value]."""

    weights: np.ndarray
    means: np.ndarray
    deviations: np.ndarray

    @classmethod
    def of_measurements(cls, values: np.ndarray, errors: np.ndarray) -> "Beliefs":
        return cls(np.ones((1, len(values))), values[None], errors[None])

    @classmethod
    def shrunk(
        cls,
        values: np.ndarray,
        errors: np.ndarray,
        expected: np.ndarray,
        doubts: np.ndarray,
        odd_share: float,
        odd_size: float,
    ) -> "Beliefs":
        """Most values are as expected. A share are odd, so a clear measurement is never explained away."""
        priors = np.array([doubts, doubts + odd_size**2])
        totals = priors + errors**2
        logs = (
            np.log([[1 - odd_share], [odd_share]]) - (np.log(totals) + (values - expected) ** 2 / totals) / 2
        )
        means = expected + (values - expected) * priors / totals
        return cls(scipy.special.softmax(logs, axis=0), means, errors * np.sqrt(priors / totals))

    def quantiles(self, shares: np.ndarray | float) -> np.ndarray:
        deviations = np.maximum(self.deviations, 1e-12)
        ends = self.means + deviations * scipy.special.ndtri(shares)
        low, high = ends.min(axis=0), ends.max(axis=0)
        for _ in range(40):
            middle = (low + high) / 2
            is_low = (self.weights * scipy.special.ndtr((middle - self.means) / deviations)).sum(
                axis=0
            ) < shares
            low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
        return (low + high) / 2
