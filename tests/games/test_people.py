from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from sim.games.people import _exp, draw_pace, duration, reach_bits, reach_time_for_bits
from tests.helpers import stream


def person(**changes):
    traits = {"speed": 1.0, "hand_speed": 1.0, "pace_spread": 0.15, "reach_start": 0.1, "reach_per_bit": 0.2}
    return SimpleNamespace(**traits | changes)


def lognormal(mean, spread):
    law = stats.lognorm(spread, scale=mean * np.exp(-(spread**2) / 2))
    assert law.mean() == pytest.approx(mean)
    return law


@pytest.mark.parametrize("spread", [0.3, 1.0])
def test_durations_are_log_normal_with_the_given_mean(spread):
    rng = stream(1)
    times = [duration(rng, 0.75, spread) for _ in range(20_000)]
    assert stats.kstest(times, lognormal(0.75, spread).cdf).pvalue > 0.001


def test_a_duration_without_spread_is_its_mean():
    assert duration(stream(1), 0.75, 0.0) == 0.75


def test_twice_the_speed_is_half_the_pace():
    rng = stream(2)
    paces = [draw_pace(rng, person(speed=2.0)) for _ in range(20_000)]
    assert stats.kstest(paces, lognormal(0.5, 0.15).cdf).pvalue > 0.001


def test_reaches_follow_fitts():
    assert reach_time_for_bits(person(), reach_bits(0.0, 2.0)) == pytest.approx(0.1)
    assert reach_time_for_bits(person(), reach_bits(14.0, 2.0)) == pytest.approx(0.1 + 3 * 0.2)
    assert reach_time_for_bits(person(hand_speed=2.0), reach_bits(14.0, 2.0)) == pytest.approx(0.35)


def test_the_tabled_exponential_is_the_librarys():
    powers = np.linspace(-12, 12, 20_011)
    np.testing.assert_allclose([_exp(power) for power in powers], np.exp(powers), rtol=1e-12)
