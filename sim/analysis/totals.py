"""Running sums over deals, from which means and their covariances follow. docs/methods.md has the reasons.

Games of one deal are not independent, and a role or a team need not be in every game. So each mean is a
ratio: what a quantity adds up to in all deals, over the number of games that have it.
"""

from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Moments


@dataclass(frozen=True)
class DealSums:
    """For some deals: each quantity's sum by [quantity, deal], and counts of games by [kind, deal]."""

    deals: np.ndarray
    sums: np.ndarray
    counts: np.ndarray
    # For each quantity, the kind of game that it is averaged over.
    kinds: np.ndarray

    def beside(self, other: "DealSums") -> "DealSums":
        """These quantities and then the other's, for the deals that both have."""
        deals, own, others = self.deals, slice(None), slice(None)
        if not np.array_equal(deals, other.deals):
            deals, own, others = np.intersect1d(deals, other.deals, True, return_indices=True)  # type: ignore[assignment]
        return DealSums(
            deals,
            np.concatenate([self.sums[:, own], other.sums[:, others]]),
            np.concatenate([self.counts[:, own], other.counts[:, others]]),
            np.concatenate([self.kinds, other.kinds + len(self.counts)]),
        )


class Totals:
    def __init__(self) -> None:
        self.deals = 0
        self._kinds = np.zeros(0, int)
        self._totals, self._products, self._present = np.zeros(1), np.zeros(1), np.zeros(1)

    def add(self, block: DealSums) -> None:
        both = np.concatenate([block.sums, block.counts])
        self.deals, self._kinds = self.deals + len(block.deals), block.kinds
        self._totals = self._totals + both.sum(axis=1)
        self._products = self._products + both @ both.T
        self._present = self._present + np.count_nonzero(block.counts, axis=1)

    def moments(self) -> Moments:
        """By the delta method. A quantity that no game has gets a mean of 0, and a presence of 0."""
        size = len(self._kinds)
        games = np.maximum(self._totals[size + self._kinds], 1)
        mean = self._totals[:size] / games
        # Each row turns a deal's sums and counts into its deviation from one mean.
        deviations = np.eye(size, len(self._totals))
        deviations[np.arange(size), size + self._kinds] = -mean
        deviations *= (self.deals / games)[:, None]
        covariance = deviations @ self._products @ deviations.T / max(self.deals - 1, 1)
        return Moments(self.deals, mean, covariance, self._present[self._kinds] / self.deals)
