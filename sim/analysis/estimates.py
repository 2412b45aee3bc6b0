"""Estimates with intervals, from frequency tables. docs/methods.md gives the reasons."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

# scipy.stats takes a second to import, and its distributions are functions of scipy.special. That is loaded
# on first use, so the process that draws charts does without it.
import scipy

from sim.model.scoring import Unit

ALPHA = 0.05
UNLIMITED = (-math.inf, math.inf)

Verdict = Literal["fair", "unfair", "undecided"]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def shifted(self, offset: float) -> "Estimate":
        return Estimate(self.value + offset, self.low + offset, self.high + offset)

    def scaled(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        # Adding 0.0 turns -0.0 into 0.0, which prints without a sign.
        return Estimate(self.value * factor + 0.0, low + 0.0, high + 0.0)

    def in_unit(self, unit: Unit) -> "Estimate":
        """A payoff from 0 to 1, as a level in the unit."""
        return self.scaled(unit.best - unit.worst).shifted(unit.worst)

    @property
    def half_width(self) -> float:
        return max(self.value - self.low, self.high - self.value)


ZERO = Estimate(0.0, 0.0, 0.0)


def around(value: float, half_width: float) -> Estimate:
    return Estimate(value, value - half_width, value + half_width)


def mean_of(estimates: Sequence[Estimate], weights: Sequence[float] | None = None) -> Estimate:
    """The ends are averaged too, which holds however the errors are related."""
    ends = [[own.value, own.low, own.high] for own in estimates]
    return Estimate(*np.average(ends, axis=0, weights=weights).tolist())


@dataclass(frozen=True)
class Moments:
    """The means of some quantities over `count` independent deals, and `count` times their covariances."""

    count: int
    mean: np.ndarray
    covariance: np.ndarray
    # For each quantity, the share of deals that have it, such as those in which a role plays. None: all do.
    presence: np.ndarray | None = None

    def part(self, places: Sequence[int]) -> "Moments":
        places = list(places)
        presence = None if self.presence is None else self.presence[places]
        return Moments(self.count, self.mean[places], self.covariance[np.ix_(places, places)], presence)

    def fewest_present(self, places: Sequence[int]) -> float:
        return 1.0 if self.presence is None else float(self.presence[list(places)].min())

    def share(self, index: int, alpha: float = ALPHA) -> Estimate:
        """For a quantity from 0 to 1."""
        present = self.fewest_present([index])
        variance = max(self.covariance[index, index], 0.0) * present
        return share(self.mean[index], self.count * present, variance, alpha)

    def contrast(self, weights: np.ndarray, bound: float, alpha: float = ALPHA) -> Estimate:
        """A weighted sum of the means, which cannot lie outside ±`bound`."""
        present = self.fewest_present(np.flatnonzero(weights).tolist() or [0])
        variance = float(weights @ self.covariance @ weights) * present
        return bounded_mean(float(weights @ self.mean), variance, self.count * present, bound, alpha)

    def average(
        self,
        index: int,
        limits: tuple[float, float] = UNLIMITED,
        alpha: float = ALPHA,
        is_whole: bool = False,
    ) -> Estimate:
        """For a quantity with no useful range."""
        present = self.fewest_present([index])
        variance = self.covariance[index, index] * present
        return student(float(self.mean[index]), variance, self.count * present, limits, alpha, is_whole)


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
    low = scipy.special.betaincinv(wins, losses + 1, alpha / 2) if wins > 0 else 0.0
    high = scipy.special.betaincinv(wins + 1, losses, 1 - alpha / 2) if losses > 0 else 1.0
    return Estimate(value, float(low), float(high))


def bounded_mean(value: float, variance: float, count: float, bound: float, alpha: float = ALPHA) -> Estimate:
    """The mean of a quantity within ±`bound`, such as a difference between two win shares."""
    guarded = max(variance, 0.0) + _unseen_variance(bound + abs(value), count, alpha)
    half = critical_z(alpha) * math.sqrt(guarded / count)
    return Estimate(float(value), float(max(value - half, -bound)), float(min(value + half, bound)))


def share_of_sample(values: np.ndarray, alpha: float = ALPHA) -> Estimate:
    """`share`, for independent values from 0 to 1."""
    return share(values.mean(), len(values), float(values.var(ddof=1)), alpha)


def bounded_mean_of_sample(values: np.ndarray, bound: float = 1.0, alpha: float = ALPHA) -> Estimate:
    """`bounded_mean`, for independent values within ±`bound`."""
    return bounded_mean(values.mean(), values.var(ddof=1), len(values), bound, alpha)


def mean_of_sample(
    values: Sequence[float] | np.ndarray,
    limits: tuple[float, float] = (0, np.inf),
    alpha: float = ALPHA,
    is_whole: bool = False,
) -> Estimate:
    """`student`, for independent values. Unless `limits` say otherwise, none can be below 0."""
    numbers = np.asarray(values, float)
    return mean_from_sums(numbers.sum(), numbers @ numbers, len(numbers), limits, alpha, is_whole)


def mean_from_sums(
    total: float,
    squares: float,
    count: float,
    limits: tuple[float, float] = UNLIMITED,
    alpha: float = ALPHA,
    is_whole: bool = False,
) -> Estimate:
    variance = variance_from_sums(total, squares, count)
    return student(float(total / count), variance, count, limits, alpha, is_whole)


def student(
    mean: float, variance: float, count: float, limits: tuple[float, float], alpha: float, is_whole: bool
) -> Estimate:
    """Student's interval. One game says only that the mean is within the `limits`."""
    if count < 2:
        return Estimate(mean, *limits)
    variance = max(variance, least_variance(count, alpha) if is_whole else 0.0)
    half = float(scipy.special.stdtrit(count - 1, 1 - alpha / 2)) * math.sqrt(variance / count)
    return Estimate(mean, max(mean - half, limits[0]), min(mean + half, limits[1]))


def variance_from_sums(total: float, squares: float, count: float) -> float:
    return float(max(squares - total * total / count, 0.0) / max(count - 1, 1))


def least_variance(count: float, alpha: float) -> float:
    """For whole numbers. A sample in which all are alike does not show that they never differ."""
    return _unseen_variance(1.0, count, alpha)


def critical_z(alpha: float) -> float:
    return float(scipy.special.ndtri(1 - alpha / 2))


def judge(estimate: Estimate, limit: float) -> Verdict:
    """By size, not significance: the whole interval must lie on one side of the limit."""
    return "fair" if estimate.high < limit else "unfair" if estimate.low > limit else "undecided"


def judge_within(estimate: Estimate, low: float, high: float) -> Verdict:
    """The whole interval must lie inside the range, or outside it."""
    if estimate.high < low or estimate.low > high:
        return "unfair"
    return "fair" if low <= estimate.low and estimate.high <= high else "undecided"


def worst_verdict(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=("unfair", "undecided", "fair").index, default="undecided")


def _unseen_variance(reach: float, count: float, alpha: float) -> float:
    """What z² games at the far end of the range would add, as in Agresti and Coull's interval."""
    return (critical_z(alpha) * reach) ** 2 / count
