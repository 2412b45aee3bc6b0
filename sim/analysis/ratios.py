"""Many ratios of two sums at once, such as each card's gain over the times that it was on offer.

Deals are independent, and what happens within one is not, so sums are first taken by deal.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean, critical_z, share

# With less than this beneath the line, the normal approximation is not to be trusted.
FEWEST_CASES = 20


@dataclass(frozen=True)
class Ratios:
    # By [sum, ratio]: the deals that count, above, below, above², above × below, below².
    sums: np.ndarray

    @classmethod
    def empty(cls, count: int) -> "Ratios":
        return cls(np.zeros((6, count)))

    @classmethod
    def of(cls, above: Any, below: Any) -> "Ratios":
        """From two of SciPy's sparse arrays, by [deal, ratio]."""
        terms = below != 0, above, below, above * above, above * below, below * below
        return cls(np.array([term.sum(axis=0) for term in terms], float))

    def __add__(self, other: "Ratios") -> "Ratios":
        return Ratios(self.sums + other.sums)

    def cases(self, index: int) -> float:
        return float(self.sums[2, index])

    def value(self, index: int) -> float | None:
        return float(self.sums[1, index] / self.sums[2, index]) if self.sums[2, index] > 0 else None

    def mean(self, index: int, bound: float, alpha: float = ALPHA) -> Estimate | None:
        """By the delta method, for a ratio within ±`bound`."""
        deals, above, below, above_squared, product, below_squared = self.sums[:, index]
        if min(deals, below) < FEWEST_CASES:
            return None
        value, count = above / below, min(deals, below)
        residual = above_squared - 2 * value * product + value**2 * below_squared
        return bounded_mean(min(max(value, -bound), bound), residual * count / below**2, count, bound, alpha)

    def share(self, index: int, alpha: float = ALPHA) -> Estimate | None:
        """Each deal counts as one case, which can only widen the interval."""
        deals, above, below = self.sums[:3, index]
        return share(above / below, deals, alpha=alpha) if deals else None


def interaction(results: np.ndarray, amounts: np.ndarray, luck: np.ndarray, alpha: float) -> Estimate | None:
    """What the product of two amounts adds to a result, by instrumental variables.

    All go by [deal, case], and the last two then by which amount. `luck` is the part of each that chance
    decided. None where the two hardly ever come together, or where they do no better than either alone.
    """
    terms, instruments = (
        np.concatenate([np.ones_like(own[..., :1]), own, own.prod(axis=-1, keepdims=True)], -1).astype(float)
        for own in (amounts, luck)
    )
    moments = np.einsum("dci,dcj->ij", instruments, terms)
    if (terms[..., 3] > 0).sum() < FEWEST_CASES or np.linalg.cond(moments) > 1e10:
        return None
    inverse = np.linalg.inv(moments)
    effects = inverse @ np.einsum("dci,dc->i", instruments, results)
    errors = np.einsum("dci,dc->di", instruments, results - terms @ effects) @ inverse[3]
    half, (_, first, second, bonus) = critical_z(alpha) * math.sqrt(errors @ errors), effects.tolist()
    is_best_together = bonus + min(first, second, first + second) > 0
    return Estimate(bonus, bonus - half, bonus + half) if is_best_together else None
