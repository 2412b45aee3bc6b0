"""Many ratios of two sums at once, such as each card's gain over the times that it was on offer.

Deals are independent, and what happens within one is not, so sums are first taken by deal.
"""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from sim.analysis.estimates import ALPHA, Estimate, around, bounded_mean, critical_z, share

# With a smaller denominator, or fewer deals, the normal approximation is not to be trusted.
FEWEST_CASES = 20
# A win share of 0 or 1 has no odds.
_RAREST_WIN = 1e-6


@dataclass(frozen=True)
class Ratios:
    """*Above* is what one deal adds to a ratio's numerator, and *below* what it adds to the denominator."""

    # By [sum, ratio]: the deals that count, above, below, above², above × below, below².
    sums: np.ndarray

    @classmethod
    def empty(cls, count: int) -> "Ratios":
        return cls(np.zeros((6, count)))

    @classmethod
    def of(cls, above: np.ndarray, below: np.ndarray) -> "Ratios":
        """Both are by [deal, ratio]."""
        return cls(np.array([term.sum(axis=0) for term in _terms(above, below)], float))

    @classmethod
    def of_cases(
        cls, count: int, deals: np.ndarray, ratios: np.ndarray, above: np.ndarray, below: np.ndarray
    ) -> "Ratios":
        """Each case adds to one of `count` ratios in one deal. Most deals have no case for most ratios."""
        cells, cell_of_case = np.unique(deals * count + ratios, return_inverse=True)
        by_cell = (np.bincount(cell_of_case, own, len(cells)) for own in (above, below))
        return cls(np.array([np.bincount(cells % count, term, count) for term in _terms(*by_cell)], float))

    @classmethod
    def of_totals(cls, deals: np.ndarray, above: np.ndarray, below: np.ndarray) -> "Ratios":
        """These lack the squares, so they give `value` and `share`, but no `mean`."""
        return cls(np.vstack([deals, above, below, np.zeros((3, len(deals)))]))

    def __add__(self, other: "Ratios") -> "Ratios":
        return Ratios(self.sums + other.sums)

    @property
    def numerators(self) -> np.ndarray:
        return self.sums[1]

    @property
    def denominators(self) -> np.ndarray:
        return self.sums[2]

    def value(self, index: int) -> float | None:
        below = self.denominators[index]
        return float(self.numerators[index] / below) if below > 0 else None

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


def _terms(above: np.ndarray, below: np.ndarray) -> tuple[np.ndarray, ...]:
    return below != 0, above, below, above * above, above * below, below * below


def bonus_of_odds(neither: float, first: float, second: float) -> float:
    """From three win shares: the bonus that two things show together if each just multiplies the odds.

    Where a win is rare, it takes several good things at once. They then seem to help each other.
    """
    base, one, other = scipy.special.logit(np.clip([neither, first, second], _RAREST_WIN, 1 - _RAREST_WIN))
    return float(scipy.special.expit(one + other - base)) - (first + second - neither)


def interaction(
    results: np.ndarray, amounts: np.ndarray, luck: np.ndarray, alpha: float, are_wins: bool = False
) -> Estimate | None:
    """What the product of two amounts adds to a result, by instrumental variables.

    `results` is by [deal, case]. `amounts` is by [deal, case, which of the two]. `luck` is likewise the
    part of each that chance decided, and then that of their product. Returns None where the two hardly ever
    come together, or where together they do no better than either alone, or than neither, or than their odds
    explain.
    """
    # The four terms are a constant, each amount, and their product.
    ones = np.ones_like(amounts[..., :1], float)
    terms = np.concatenate([ones, amounts, amounts.prod(axis=-1, keepdims=True)], -1)
    instruments = np.concatenate([ones, luck], -1)
    moments = np.einsum("dci,dcj->ij", instruments, terms)
    if (terms[..., 3] > 0).sum() < FEWEST_CASES or np.linalg.cond(moments) > 1e10:
        return None
    inverse = np.linalg.inv(moments)
    effects = inverse @ np.einsum("dci,dc->i", instruments, results)
    errors = np.einsum("dci,dc->di", instruments, results - terms @ effects) @ inverse[3]
    neither, first, second, bonus = effects.tolist()
    found = around(bonus, critical_z(alpha) * math.sqrt(errors @ errors))
    is_best_together = bonus + min(first, second, first + second) > 0
    is_explained = are_wins and found.low <= bonus_of_odds(neither, neither + first, neither + second)
    return found if is_best_together and not is_explained else None
