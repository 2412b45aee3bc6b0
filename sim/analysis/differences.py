"""How a variant differs from its baseline, on the same deals or on separate ones."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from sim.analysis.estimates import (
    ZERO,
    Estimate,
    Moments,
    bounded_mean,
    critical_z,
    least_variance,
    mean_from_sums,
    variance_from_sums,
)

# Each variant is compared on the first seat, the gap, length, ties and stalls.
MEASURES = 5


@dataclass(frozen=True)
class Difference:
    """The variant less the baseline. `first_seat` is seat 1's win share above its fair share."""

    paired: bool
    games: int
    first_seat: Estimate
    gap: Estimate
    length: Estimate
    ties: Estimate
    stalls: Estimate


@dataclass(frozen=True)
class Outcomes:
    """One variant's games. `moments` are of each seat's win share, then a tie, then a stall."""

    moments: Moments
    length_sum: float
    length_squares: float

    @property
    def tied(self) -> float:
        return float(self.moments.mean[-2])

    @property
    def stalled(self) -> float:
        return float(self.moments.mean[-1])

    @property
    def wins(self) -> Moments:
        return Moments(self.moments.count, self.moments.mean[:-2], self.moments.covariance[:-2, :-2])


def no_difference(games: int) -> Difference:
    """For variants that are the same in everything but name."""
    return Difference(True, games, ZERO, ZERO, ZERO, ZERO, ZERO)


def paired_difference(
    joint: Moments, base_seats: int, length_sums: tuple[float, float], longest: int, alpha: float
) -> Difference:
    """`joint` holds the baseline's outcomes, then the variant's; `length_sums` are of the difference."""
    length = mean_from_sums(*length_sums, joint.count, (-longest, longest), alpha, is_whole=True)
    return _difference(joint, base_seats, length, alpha, paired=True, games=joint.count)


def unpaired_difference(base: Outcomes, variant: Outcomes, longest: int, alpha: float) -> Difference:
    from scipy.linalg import block_diag

    fewer = min(base.moments.count, variant.moments.count)
    # Scaled so that dividing by the smaller count gives each side's own squared error.
    covariance = block_diag(
        *(side.moments.covariance * fewer / side.moments.count for side in (base, variant))
    )
    joint = Moments(fewer, np.concatenate([base.moments.mean, variant.moments.mean]), covariance)
    length = _welch(base, variant, longest, alpha)
    return _difference(joint, len(base.wins.mean), length, alpha, paired=False, games=variant.moments.count)


def _welch(base: Outcomes, variant: Outcomes, longest: int, alpha: float) -> Estimate:
    sides = [(side.length_sum, side.length_squares, side.moments.count) for side in (base, variant)]
    value = float(sides[1][0] / sides[1][2] - sides[0][0] / sides[0][2])
    if min(count for _, _, count in sides) < 2:
        return Estimate(value, -longest, longest)
    errors = [max(variance_from_sums(*side), least_variance(side[2], alpha)) / side[2] for side in sides]
    freedom = sum(errors) ** 2 / sum(
        error**2 / (side[2] - 1) for error, side in zip(errors, sides, strict=True)
    )
    half = float(stdtrit(freedom, 1 - alpha / 2)) * math.sqrt(sum(errors))
    return Estimate(value, max(value - half, -longest), min(value + half, longest))


def _difference(
    joint: Moments, base_seats: int, length: Estimate, alpha: float, paired: bool, games: int
) -> Difference:
    start = base_seats + 2
    seats = len(joint.mean) - start - 2

    def change(before: int, after: int) -> Estimate:
        value = float(joint.mean[after] - joint.mean[before])
        covariance = joint.covariance
        variance = covariance[after, after] + covariance[before, before] - 2 * covariance[after, before]
        return bounded_mean(value, variance, joint.count, 1.0, alpha)

    return Difference(
        paired=paired,
        games=games,
        first_seat=change(0, start).shifted(1 / base_seats - 1 / seats),
        gap=_gap_change(joint, range(base_seats), range(start, start + seats), alpha),
        length=length,
        ties=change(base_seats, start + seats),
        stalls=change(base_seats + 1, start + seats + 1),
    )


def _gap_change(joint: Moments, before: range, after: range, alpha: float) -> Estimate:
    """The change is the most, over pairs of seats after, of the least, over pairs before, of a mean.

    Bounds that hold for all those means together therefore bound it, whichever seats are best and worst.
    """
    unit = np.eye(len(joint.mean))
    old, new = (
        np.array([unit[a] - unit[b] for a, b in itertools.permutations(s, 2)]) for s in (before, after)
    )
    contrasts = new[:, None, :] - old[None, :, :]
    values = contrasts @ joint.mean
    variances = np.maximum(((contrasts @ joint.covariance) * contrasts).sum(axis=2), 0.0)
    # Each contrast's negative is among them too, and shares its interval.
    z = critical_z(alpha / (values.size / 2))
    halves = z * np.sqrt((variances + (2 * z) ** 2 / joint.count) / joint.count)
    low, high = ((values + sign * halves).min(axis=1).max() for sign in (-1, 1))
    value = np.ptp(joint.mean[after]) - np.ptp(joint.mean[before])
    return Estimate(float(value), float(max(low, -1.0)), float(min(high, 1.0)))
