"""How the means of a variant differ from those of its baseline, on the same deals or on separate ones."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from sim.analysis.estimates import Estimate, Moments, critical_z, least_variance, student


@dataclass(frozen=True)
class Comparison:
    """`joint` holds the baseline's quantities, then the variant's. Methods take each side's own places."""

    joint: Moments
    base_size: int
    # Each side's own deals, where they are not the same ones.
    separate: tuple[Moments, Moments] | None = None

    @classmethod
    def unpaired(cls, base: Moments, variant: Moments) -> "Comparison":
        from scipy.linalg import block_diag

        sides, fewer = (base, variant), min(base.count, variant.count)
        # Scaled so that dividing by the smaller count gives each side's own squared error.
        covariance = block_diag(*(side.covariance * fewer / side.count for side in sides))
        presence = [np.ones(len(side.mean)) if side.presence is None else side.presence for side in sides]
        joint = Moments(
            fewer, np.concatenate([base.mean, variant.mean]), covariance, np.concatenate(presence)
        )
        return cls(joint, len(base.mean), sides)

    def bounded(
        self, before: dict[int, float], after: dict[int, float], bound: float, alpha: float
    ) -> Estimate:
        """The change in a weighted sum of means. It cannot lie outside ±`bound`."""
        weights = np.zeros(len(self.joint.mean))
        for place, weight in before.items():
            weights[place] -= weight
        for place, weight in after.items():
            weights[self.base_size + place] += weight
        return self.joint.contrast(weights, bound, alpha)

    def average(self, before: int, after: int, bound: float, alpha: float, is_whole: bool) -> Estimate:
        """The change in a mean that has no useful range: by Student if paired, and else by Welch."""
        pair = self.joint.part([before, self.base_size + after])
        value = float(pair.mean[1] - pair.mean[0])
        if not self.separate:
            variance = float(pair.covariance.trace() - 2 * pair.covariance[0, 1])
            return student(value, variance, pair.count, (-bound, bound), alpha, is_whole)
        if pair.count < 2:
            return Estimate(value, -bound, bound)
        counts = np.array([side.count for side in self.separate])
        variances = pair.covariance.diagonal() * counts / pair.count
        least = [least_variance(count, alpha) if is_whole else 0.0 for count in counts]
        errors = np.maximum(variances, least) / counts
        if not errors.any():
            return Estimate(value, value, value)
        freedom = errors.sum() ** 2 / (errors**2 / (counts - 1)).sum()
        half = float(stdtrit(freedom, 1 - alpha / 2)) * math.sqrt(errors.sum())
        return Estimate(value, max(value - half, -bound), min(value + half, bound))

    def gap(
        self, before: Sequence[int], after: Sequence[int], spans: tuple[float, float], alpha: float
    ) -> Estimate:
        """The change in the widest gap among payoffs from 0 to 1, each side's counted in its own span.

        It is the most, over pairs after, of the least, over pairs before, of a mean. Bounds that hold for all
        those means together therefore bound it, whichever are best and worst.
        """
        joint = self.joint.part([*before, *(self.base_size + place for place in after)])
        unit, present = np.eye(len(joint.mean)), joint.fewest_present(range(len(joint.mean)))
        old, new = (
            span * np.array([a - b for a, b in itertools.permutations(rows, 2)])
            for span, rows in zip(spans, np.split(unit, [len(before)]), strict=True)
        )
        values = (new @ joint.mean)[:, None] - old @ joint.mean
        old_variances, new_variances = (((side @ joint.covariance) * side).sum(axis=1) for side in (old, new))
        variances = np.maximum(
            new_variances[:, None] + old_variances - 2 * new @ joint.covariance @ old.T, 0.0
        )
        # Each contrast's negative is among them too, and shares its interval.
        z = critical_z(alpha / (values.size / 2))
        unseen = (sum(spans) * z) ** 2 / (joint.count * present**2)
        halves = z * np.sqrt((variances + unseen) / joint.count)
        low, high = ((values + sign * halves).min(axis=1).max() for sign in (-1, 1))
        return Estimate(
            float(values.min(axis=1).max()), float(max(low, -spans[0])), float(min(high, spans[1]))
        )
