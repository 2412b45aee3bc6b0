"""Strength from a tournament: head-to-head shares, ratings, cycles and the equilibrium mix.

For each ordered pair, one contestant sat alone among copies of the other, on every side in turn. The input
is the lone contestant's mean result, from 0 to 1: `shares[block, lone, field]`, for blocks of whole deals.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean, share

ELO_SCALE = 400 / math.log(10)
RESAMPLES = 1_000
# Half a deal swept by each side of each pair keeps a clean sweep's rating finite (Jeffreys's prior).
PRIOR_DEALS = 0.5
MOST_NEWTON_STEPS = 200


@dataclass(frozen=True)
class HeadToHead:
    shares: np.ndarray
    # The deals in each block.
    deals: np.ndarray
    sides: int

    @property
    def size(self) -> int:
        return self.shares.shape[1]

    def mean_and_variance(self, values: np.ndarray) -> tuple[float, float]:
        """Of one deal's value, from the blocks' means."""
        mean = float(np.average(values, weights=self.deals))
        return mean, float((self.deals * (values - mean) ** 2).sum() / max(len(values) - 1, 1))

    def lone_share(self, lone: int, field: int, alpha: float = ALPHA) -> Estimate:
        mean, variance = self.mean_and_variance(self.shares[:, lone, field])
        return share(mean, int(self.deals.sum()), variance, alpha)

    def edge(self, first: int, second: int, alpha: float = ALPHA) -> Estimate:
        """How much more the first wins alone among the second than the other way round."""
        mean, variance = self.mean_and_variance(self.shares[:, first, second] - self.shares[:, second, first])
        return bounded_mean(mean, variance, int(self.deals.sum()), 1.0, alpha)


def ratings(results: HeadToHead, resamples: int = RESAMPLES) -> list[Estimate]:
    """Elo-scale ratings that average zero, with percentile intervals from reweighting whole deals."""
    strengths = _fit(*_reweighted(results, resamples), results.sides) * ELO_SCALE
    return _percentiles(strengths[0], strengths[1:])


def mean_edges(results: HeadToHead) -> list[Estimate]:
    """Ratings in the results' own terms: each contestant's `edge` over the others, on average."""
    edges = (results.shares - results.shares.swapaxes(1, 2)).sum(axis=2) / (results.size - 1)
    deals = int(results.deals.sum())
    return [bounded_mean(*results.mean_and_variance(own), deals, 1.0) for own in edges.T]


def _reweighted(results: HeadToHead, resamples: int) -> tuple[np.ndarray, np.ndarray]:
    """Deals won and lost by [sample, lone, field]: as played, then by Rubin's Bayesian bootstrap."""
    rng, size = np.random.default_rng(0), results.size
    weights = np.ones((1 + resamples, len(results.deals)))
    weights[1:] = rng.exponential(size=weights[1:].shape)
    # The prior's deals are reweighted too: a clean sweep alone would claim certainty.
    prior = np.full((1 + resamples, size, size), PRIOR_DEALS)
    prior[1:] = rng.gamma(prior[1:])
    deals, apart = weights * results.deals, 1 - np.eye(size)
    wins, losses = (np.tensordot(deals, side, 1) for side in (results.shares, 1 - results.shares))
    return (wins + prior) * apart, (losses + prior.swapaxes(1, 2)) * apart


def _fit(wins: np.ndarray, losses: np.ndarray, sides: int) -> np.ndarray:
    """Luce's rule, which for two sides is Bradley and Terry's: a side wins in proportion to its strength.

    Newton's method fits all samples at once. SciPy would take seconds over them, one at a time.
    """
    samples, size, _ = wins.shape
    strength = np.zeros((samples, size))
    for _ in range(MOST_NEWTON_STEPS):
        odds = strength[:, :, None] - strength[:, None, :] - math.log(sides - 1)
        winning, losing = expit(odds), expit(-odds)
        surprise, weight = wins * losing - losses * winning, (wins + losses) * winning * losing
        weight = weight + weight.swapaxes(1, 2)
        # Adding 1 keeps the mean at zero.
        curvature = weight.sum(axis=2)[:, :, None] * np.eye(size) - weight + 1
        step = np.linalg.solve(curvature, (surprise.sum(axis=2) - surprise.sum(axis=1))[:, :, None])[:, :, 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        # A step of at most a half cannot overshoot this likelihood's peak enough to lose ground.
        strength += step / np.maximum(2 * longest, 1.0)
        if longest.max() < 1e-7:
            break
    return strength - strength.mean(axis=1, keepdims=True)


def cycles(results: HeadToHead) -> list[tuple[int, int, int]]:
    """Triples in which each beats the next, by intervals that hold for all pairs together."""
    pairs = list(itertools.permutations(range(results.size), 2))
    beats = {pair for pair in pairs if results.edge(*pair, ALPHA / (len(pairs) / 2)).low > 0}
    triples = itertools.permutations(range(results.size), 3)
    return [(a, b, c) for a, b, c in triples if a < min(b, c) and {(a, b), (b, c), (c, a)} <= beats]


def equilibrium(results: HeadToHead, resamples: int = 200) -> list[Estimate]:
    """For two sides: how often to play each contestant so that none of them beats the mix."""
    wins, losses = _reweighted(results, resamples)
    mixes = np.array(
        [unbeaten_mix(payoff) for payoff in (wins - losses) / (wins + losses + np.eye(results.size))]
    )
    return _percentiles(mixes[0], mixes[1:])


def unbeaten_mix(payoff: np.ndarray) -> np.ndarray:
    """`payoff[a, b]` is what a gains against b, and so what b loses."""
    size = len(payoff)
    # Most tables have one who beats all others, and an interval asks this hundreds of times.
    if (beats_all := (payoff + np.eye(size) > 0).all(axis=1)).any():
        return beats_all.astype(float)
    from scipy.optimize import linprog

    # Maximise the worst payoff: the last variable.
    solution = linprog(
        c=[0] * size + [-1],
        A_ub=np.column_stack([-payoff.T, np.ones(size)]),
        b_ub=np.zeros(size),
        A_eq=[[1] * size + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * size + [(None, None)],
    )
    return np.clip(solution.x[:size], 0.0, 1.0) + 0.0


def _percentiles(values: np.ndarray, draws: np.ndarray) -> list[Estimate]:
    lows, highs = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    return [
        Estimate(float(value), float(min(low, value)), float(max(high, value)))
        for value, low, high in zip(values, lows, highs, strict=True)
    ]
