"""Estimates with intervals, from frequency tables. docs/methods.md gives the reasons."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

# scipy.stats takes a second to import; its distributions are these functions.
from scipy.special import betaincinv, ndtri, stdtrit

ALPHA = 0.05

Verdict = Literal["fair", "unfair", "undecided"]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def shifted(self, offset: float) -> "Estimate":
        return Estimate(self.value + offset, self.low + offset, self.high + offset)

    @property
    def half_width(self) -> float:
        return max(self.value - self.low, self.high - self.value)


ZERO = Estimate(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Moments:
    """The means and covariances of some quantities over `count` games."""

    count: int
    mean: np.ndarray
    covariance: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, counts: np.ndarray) -> "Moments":
        """`values` has a row for each distinct outcome, which occurred `counts` times."""
        count = counts.sum()
        mean = (counts[:, None] * values).sum(axis=0) / count
        centred = values - mean
        return cls(int(count), mean, (centred.T * counts) @ centred / max(count - 1, 1))

    def share(self, index: int, alpha: float = ALPHA) -> Estimate:
        return share(self.mean[index], self.count, self.covariance[index, index], alpha)


def share(value: float, count: float, variance: float | None = None, alpha: float = ALPHA) -> Estimate:
    """The mean of a quantity from 0 to 1: Clopper and Pearson's interval.

    Shared wins vary less than coin flips. Given their `variance`, the count is raised to match (Korn and
    Graubard's effective sample size), allowing for rare outcomes that the sample has not shown.
    """
    value = min(max(float(value), 0.0), 1.0)
    if variance is not None and 0 < value < 1:
        guarded = variance + _unseen_variance(max(value, 1 - value), count, alpha)
        count *= max(1.0, value * (1 - value) / guarded)
    wins, losses = value * count, (1 - value) * count
    low = betaincinv(wins, losses + 1, alpha / 2) if wins > 0 else 0.0
    high = betaincinv(wins + 1, losses, 1 - alpha / 2) if losses > 0 else 1.0
    return Estimate(value, float(low), float(high))


def bounded_mean(value: float, variance: float, count: int, bound: float, alpha: float = ALPHA) -> Estimate:
    """The mean of a quantity within ±`bound`, such as a difference between two win shares."""
    guarded = max(variance, 0.0) + _unseen_variance(bound + abs(value), count, alpha)
    half = critical_z(alpha) * math.sqrt(guarded / count)
    return Estimate(float(value), float(max(value - half, -bound)), float(min(value + half, bound)))


def mean_from_sums(
    total: float,
    squares: float,
    count: float,
    limits: tuple[float, float] = (-math.inf, math.inf),
    alpha: float = ALPHA,
    is_whole: bool = False,
) -> Estimate:
    """Student's interval. One game says only that the mean is within the `limits`."""
    mean = float(total / count)
    if count < 2:
        return Estimate(mean, *limits)
    variance = max(variance_from_sums(total, squares, count), least_variance(count, alpha) * is_whole)
    half = float(stdtrit(count - 1, 1 - alpha / 2)) * math.sqrt(variance / count)
    return Estimate(mean, max(mean - half, limits[0]), min(mean + half, limits[1]))


def variance_from_sums(total: float, squares: float, count: float) -> float:
    return float(max(squares - total * total / count, 0.0) / max(count - 1, 1))


def least_variance(count: float, alpha: float) -> float:
    """For whole numbers. A sample in which all are alike does not show that they never differ."""
    return _unseen_variance(1.0, count, alpha)


def critical_z(alpha: float) -> float:
    return float(ndtri(1 - alpha / 2))


def judge(estimate: Estimate, limit: float) -> Verdict:
    """By size, not significance: the whole interval must lie on one side of the limit."""
    return "fair" if estimate.high < limit else "unfair" if estimate.low > limit else "undecided"


def _unseen_variance(reach: float, count: float, alpha: float) -> float:
    """What z² games at the far end of the range would add, as in Agresti and Coull's interval."""
    return (critical_z(alpha) * reach) ** 2 / count
