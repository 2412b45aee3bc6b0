"""Picks the pairs that are worth a test, from who held which cards and how they did.

`held` and `surplus` are sparse, with a column for each target.
"""

from typing import Any

import numpy as np

MOST_SCREENED = 1_000
# A pair is tested only if the screen shows it so many standard errors above nothing.
MOST_TESTED, LEAST_SIGNAL = 6, 2.0


def likeliest_pairs(held: Any, payoffs: np.ndarray) -> list[tuple[int, int]]:
    """The pairs whose holders do better than each card alone explains. The pair need not be the cause."""
    commonest = _commonest(held)
    held, shares = held[:, commonest], held[:, commonest].mean(axis=0)
    residuals, variance_of_held = _residuals(held, payoffs), shares * (1 - shares)
    variances = len(payoffs) * residuals.var() * np.outer(variance_of_held, variance_of_held)
    return _best_of(_weighted_products(held, residuals) / np.sqrt(variances + 1e-9), commonest)


def luckiest_pairs(held: Any, surplus: Any, by_seat: Any, payoffs: np.ndarray) -> list[tuple[int, int]]:
    """The pairs that do better than each card alone explains, where luck has brought a seat both."""
    commonest = _commonest(held)
    held, surplus = (own[:, commonest].astype(float) for own in (held, surplus))
    residuals, luck = _residuals(by_seat @ held, payoffs), by_seat @ surplus
    copies, stand_ins, surpluses = (
        _weighted_products(own, by_seat.T @ residuals) for own in (held, held - surplus, surplus)
    )
    sums = _weighted_products(luck, residuals) + copies - stand_ins - surpluses
    return _best_of(sums / np.sqrt(_weighted_products(luck * luck, residuals**2) + 1e-9), commonest)


def _commonest(held: Any) -> np.ndarray:
    return np.sort(np.argsort(-held.sum(axis=0), kind="stable")[:MOST_SCREENED])


def _residuals(held: Any, payoffs: np.ndarray) -> np.ndarray:
    """What is left of the payoffs after a ridge regression on each target's own effect."""
    shares, gains = held.mean(axis=0), payoffs - payoffs.mean()
    spreads = (held.T @ held).toarray() - len(gains) * np.outer(shares, shares)
    effects = np.linalg.solve(spreads + np.eye(len(shares)), held.T @ gains)
    return gains - held @ effects + shares @ effects


def _weighted_products(amounts: Any, weights: np.ndarray) -> np.ndarray:
    """By [target, target]."""
    return (amounts.T @ (amounts * weights[:, None])).toarray()


def _best_of(signals: np.ndarray, targets: np.ndarray) -> list[tuple[int, int]]:
    """The signals are in standard errors, by [target, target]."""
    signals = np.triu(signals, 1)
    best = np.argsort(-signals, axis=None, kind="stable")[:MOST_TESTED]
    pairs = zip(*np.unravel_index(best, signals.shape), strict=True)
    return [(int(targets[a]), int(targets[b])) for a, b in pairs if signals[a, b] > LEAST_SIGNAL]
