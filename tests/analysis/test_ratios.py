"""The estimators of a card study, on made-up deals whose true effects are known."""

import numpy as np
import pytest

from sim.analysis.ratios import Ratios, interaction


def test_a_ratios_interval_allows_for_cases_that_share_a_deal():
    """Each of 1,000 ratios has 400 deals. A deal has up to five cases, and all of them go alike."""
    rng = np.random.default_rng(1)
    cases = rng.integers(6, size=(400, 1_000)).astype(float)
    gains = rng.choice([-1, 0, 1], cases.shape, p=[0.2, 0.4, 0.4])
    ratios = Ratios.of(cases * gains, cases)
    means = [ratios.mean(index, 1.0) for index in range(1_000)]
    assert 0.935 < np.mean([own.low <= 0.2 <= own.high for own in means]) < 0.975


def test_single_cases_give_the_sums_of_their_deals():
    rng = np.random.default_rng(1)
    deals, ratios = rng.integers(30, size=200), rng.integers(5, size=200)
    above, below = rng.normal(size=200), rng.integers(2, size=200)
    by_deal = np.zeros((2, 30, 6))
    np.add.at(by_deal, (slice(None), deals, ratios), np.array([above, below]))
    assert Ratios.of_cases(6, deals, ratios, above, below).sums == pytest.approx(Ratios.of(*by_deal).sums)


@pytest.mark.parametrize("bonus", [0.0, 0.3])
def test_a_pairs_bonus_is_not_confused_with_a_leader_who_draws_more(bonus):
    rng, found = np.random.default_rng(2), []
    for _ in range(200):
        is_leading = rng.random((1_500, 2)) < 0.5
        draws = np.where(is_leading, 5, 1)[..., None]
        held, stand_ins = rng.binomial(draws, 0.25, (2, 1_500, 2, 2))
        results = is_leading + 0.5 * held.sum(axis=-1) + bonus * held.prod(axis=-1)
        luck = np.concatenate([held - stand_ins, (held - stand_ins).prod(axis=-1, keepdims=True)], -1)
        found.append(interaction(results - results.mean(), held, luck, 0.05))
    assert np.mean([own.value for own in found]) == pytest.approx(bonus, abs=0.02)
    assert np.mean([own.low <= bonus <= own.high for own in found]) > 0.91
