"""Ratings and the sequential test, on synthetic results whose truth is known."""

import itertools
import math

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit, log_expit

from sim.analysis import ratings
from sim.analysis.sequential import confidence_sequence, decide

TRUE_ELO = np.array([-150.0, -20.0, 40.0, 130.0])


def results_of(chances, seats, deals, rng, shared_luck=0.7, block=1):
    """`chances[lone, field]` are win chances. All of a deal's games may turn on one stroke of luck."""
    size = len(chances)
    shape = (deals, size, size, seats)
    luck = np.where(
        rng.random((deals, 1, 1, 1)) < shared_luck, rng.random((deals, 1, 1, 1)), rng.random(shape)
    )
    shares = (luck < chances[:, :, None]).mean(axis=3)
    if seats == 2:
        for first, second in itertools.combinations(range(size), 2):
            shares[:, second, first] = 1 - shares[:, first, second]
    blocks = shares.reshape(-1, block, size, size).mean(axis=1)
    return ratings.HeadToHead(blocks, np.full(len(blocks), block), seats)


def luce(elo, seats):
    strength = 10 ** (elo / 400)
    return strength[:, None] / (strength[:, None] + (seats - 1) * strength[None, :])


@pytest.mark.parametrize(("seats", "deals", "block"), [(2, 300, 1), (4, 300, 1), (2, 600, 3)])
def test_ratings_cover_about_95_percent(seats, deals, block):
    rng = np.random.default_rng(seats)
    found = [
        ratings.ratings(results_of(luce(TRUE_ELO, seats), seats, deals, rng, block=block), 400)
        for _ in range(200)
    ]
    hits = [r.low <= true <= r.high for trial in found for r, true in zip(trial, TRUE_ELO, strict=True)]
    assert 0.92 <= np.mean(hits) <= 0.98


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("deals", [1, 3, 10])
def test_ratings_from_a_few_deals_are_not_too_sure(seats, deals):
    rng = np.random.default_rng(deals)
    found = [ratings.ratings(results_of(luce(TRUE_ELO, seats), seats, deals, rng), 400) for _ in range(60)]
    assert (
        np.mean([r.low <= true <= r.high for trial in found for r, true in zip(trial, TRUE_ELO, strict=True)])
        >= 0.9
    )


@pytest.mark.parametrize("seats", [2, 5])
def test_the_fit_is_the_peak_that_scipy_finds(seats):
    rng = np.random.default_rng(5)
    results = results_of(rng.random((6, 6)) ** 4, seats, 40, rng)
    wins, apart = results.shares.sum(axis=0), 1 - np.eye(6)

    def loss(strength):
        odds = strength[:, None] - strength[None, :] - math.log(seats - 1)
        likelihood = (wins + 0.5) * log_expit(odds) + (40.5 - wins) * log_expit(-odds)
        return strength.sum() ** 2 - (likelihood * apart).sum()

    peak = optimize.minimize(loss, np.zeros(6)).x * 400 / math.log(10)
    assert [rating.value for rating in ratings.ratings(results, 10)] == pytest.approx(peak, abs=0.01)


@pytest.mark.parametrize("seats", [2, 8])
@pytest.mark.parametrize("deals", [1, 50, 10**7])
@pytest.mark.parametrize("size", [2, 12])
def test_clean_sweeps_give_finite_ratings_in_order(size, deals, seats):
    results = ratings.HeadToHead(np.tril(np.ones((size, size)), -1)[None], np.array([deals]), seats)
    found = ratings.ratings(results, 200)
    assert np.all(np.diff([rating.value for rating in found]) > 0)
    assert all(math.isfinite(r.high - r.low) and r.high - r.low > 20 for r in found)
    assert results.lone_share(1, 0).low < results.lone_share(1, 0).value == 1


def test_one_deal_shows_nobody_to_be_stronger():
    loser, winner = ratings.ratings(ratings.HeadToHead(np.array([[[0.5, 0], [1, 0.5]]]), np.array([1]), 2))
    assert winner.low < 0 < loser.high


def test_rock_paper_scissors_gives_its_cycle_and_an_even_mix():
    chances = np.array([[0.5, 0.8, 0.2], [0.2, 0.5, 0.8], [0.8, 0.2, 0.5]])
    results = results_of(chances, 2, 2_000, np.random.default_rng(6))
    assert ratings.cycles(results) == [(0, 1, 2)]
    for estimates, truth in ((ratings.equilibrium(results), 1 / 3), (ratings.ratings(results), 0)):
        # Two half-widths are four standard errors.
        assert all(abs(estimate.value - truth) < 2 * estimate.half_width for estimate in estimates)
    assert all(mix.half_width < 0.03 for mix in ratings.equilibrium(results, 50))


def test_a_plain_order_has_no_cycle_and_one_best_choice():
    results = results_of(luce(TRUE_ELO, 2), 2, 2_000, np.random.default_rng(7))
    assert ratings.cycles(results) == []
    assert [mix.value for mix in ratings.equilibrium(results, 20)] == pytest.approx([0, 0, 0, 1])


def test_the_confidence_sequence_is_the_published_one_worked_a_score_at_a_time():
    scores = np.random.default_rng(8).choice([0, 0.5, 1], 500, p=[0.2, 0.3, 0.5])
    mean, variance, total, squares, weights, weighted, penalty = 0.5, 0.25, 0.5, 0.25, 0.0, 0.0, 0.0
    for seen, score in enumerate(scores, 1):
        weight = min(math.sqrt(2 * math.log(40) / (variance * seen * math.log(1 + seen))), 0.5)
        penalty += 4 * (score - mean) ** 2 * (-math.log(1 - weight) - weight) / 4
        weights, weighted, total = weights + weight, weighted + weight * score, total + score
        mean = total / (seen + 1)
        squares += (score - mean) ** 2
        variance = squares / (seen + 1)
    centre, half = weighted / weights, (math.log(40) + penalty) / weights
    found = confidence_sequence(scores, 0.05, margin=0)
    assert (found.low, found.high) == pytest.approx((centre - half, centre + half))


def first_decision(scores, margin):
    for deals in range(1, len(scores) + 1):
        if (decision := decide(confidence_sequence(scores[:deals], 0.05, margin), margin)) != "undecided":
            return decision, deals
    return "undecided", len(scores)


@pytest.mark.parametrize(
    ("chance", "wrong"),
    [(0.5, {"first_stronger", "second_stronger"}), (0.65, {"within_margin", "second_stronger"})],
)
def test_the_sequential_test_keeps_its_error_rate_when_looked_at_after_every_deal(chance, wrong):
    rng, trials = np.random.default_rng(9), 200
    found = [first_decision((rng.random(3_000) < chance).astype(float), 0.15) for _ in range(trials)]
    assert stats.binomtest(sum(d in wrong for d, _ in found), trials, 0.05, "greater").pvalue > 0.01
    assert all(decision != "undecided" for decision, _ in found)
    # A fixed test of this power needs 145 deals.
    assert np.median([deals for _, deals in found]) < 300


def test_the_sequence_holds_at_every_look_of_a_long_run():
    rng, truth = np.random.default_rng(10), expit(0.1)
    looks = np.unique(np.geomspace(1, 20_000, 40).astype(int))
    missed = 0
    for _ in range(100):
        scores = rng.binomial(2, truth, looks[-1]) / 2
        intervals = [confidence_sequence(scores[:deals], 0.05, 0.02) for deals in looks]
        missed += any(not interval.low <= truth <= interval.high for interval in intervals)
        assert decide(intervals[-1], 0.02) == "first_stronger"
    assert missed <= 5
