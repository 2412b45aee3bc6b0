"""Strength from a tournament: head-to-head shares, ratings, cycles and the equilibrium mix.

For each ordered pair, one contestant sat alone among copies of the other, in every seat in turn. The input
is the lone contestant's mean win share: `shares[block, lone, field]`, for blocks of whole deals.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import expit, log_expit

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean, share

ELO_SCALE = 400 / math.log(10)
RESAMPLES = 1_000
# Half a win and half a loss for each pair keep a clean sweep's rating finite (Jeffreys's prior).
PRIOR_WINS = 0.5


@dataclass(frozen=True)
class Results:
    shares: np.ndarray
    # The deals in each block.
    deals: np.ndarray
    seats: int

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


def ratings(results: Results, resamples: int = RESAMPLES) -> list[Estimate]:
    """Elo-scale ratings that average zero, with percentile intervals from resampling whole deals."""
    rng = np.random.default_rng(0)
    prior = np.full((results.size, results.size), PRIOR_WINS)
    best = _fit(results, np.ones(len(results.deals)), prior, np.zeros(results.size))
    # The prior's games are redrawn too: resampling a clean sweep alone would claim certainty.
    draws = [
        _fit(results, weights, rng.gamma(prior), best) for weights in _resampled(results, resamples, rng)
    ]
    return _percentiles(best * ELO_SCALE, np.array(draws) * ELO_SCALE)


def _fit(results: Results, weights: np.ndarray, prior: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Luce's rule, which for two seats is Bradley and Terry's: a seat wins in proportion to its strength."""
    # With two seats both ordered pairs are the same games, so each counts half.
    games = weights * results.deals * (results.seats if results.seats > 2 else 1)
    apart = 1 - np.eye(results.size)
    wins = np.tensordot(games, results.shares, 1) * apart
    losses = (games.sum() - wins + prior.T / 2) * apart
    wins = (wins + prior / 2) * apart
    total, others = wins + losses, math.log(results.seats - 1)

    def odds(strength: np.ndarray) -> np.ndarray:
        return strength[:, None] - strength[None, :] - others

    def loss(strength: np.ndarray) -> tuple[float, np.ndarray]:
        surprise = total * expit(odds(strength)) - wins
        value = -(wins * log_expit(odds(strength)) + losses * log_expit(-odds(strength))).sum()
        # The last term pins the mean at zero.
        return value + strength.sum() ** 2 / 2, surprise.sum(axis=1) - surprise.sum(axis=0) + strength.sum()

    def curvature(strength: np.ndarray) -> np.ndarray:
        weight = total * expit(odds(strength)) * expit(-odds(strength))
        return np.diag((weight + weight.T).sum(axis=1)) - weight - weight.T + 1

    return minimize(loss, start, jac=True, hess=curvature, method="trust-exact").x


def cycles(results: Results) -> list[tuple[int, int, int]]:
    """Triples in which each beats the next, by intervals that hold for all pairs together."""
    pairs = list(itertools.permutations(range(results.size), 2))
    beats = {pair for pair in pairs if results.edge(*pair, ALPHA / (len(pairs) / 2)).low > 0}
    triples = itertools.permutations(range(results.size), 3)
    return [(a, b, c) for a, b, c in triples if a < min(b, c) and {(a, b), (b, c), (c, a)} <= beats]


def equilibrium(results: Results, resamples: int = 200) -> list[Estimate]:
    """For two seats: how often to play each contestant so that none of them beats the mix."""
    rng = np.random.default_rng(0)
    shape = (results.size, results.size)
    best = _mix(results, np.ones(len(results.deals)), np.full(shape, PRIOR_WINS))
    draws = [_mix(results, w, rng.gamma(PRIOR_WINS, size=shape)) for w in _resampled(results, resamples, rng)]
    return _percentiles(best, np.array(draws))


def _mix(results: Results, weights: np.ndarray, prior: np.ndarray) -> np.ndarray:
    wins = np.tensordot(2 * weights * results.deals, results.shares, 1) + prior
    payoff = (wins - wins.T) / (wins + wins.T)
    size = results.size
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


def _resampled(results: Results, resamples: int, rng: np.random.Generator) -> np.ndarray:
    blocks = len(results.deals)
    return rng.multinomial(blocks, np.full(blocks, 1 / blocks), size=resamples)


def _percentiles(values: np.ndarray, draws: np.ndarray) -> list[Estimate]:
    lows, highs = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    return [
        Estimate(float(value), float(min(low, value)), float(max(high, value)))
        for value, low, high in zip(values, lows, highs, strict=True)
    ]
