"""The intervals of a fit's rates hold the true ones as often as they claim."""

import numpy as np
import pytest

from sim.analysis.fits import robust_fit


@pytest.mark.parametrize(("count", "terms"), [(10, 3), (14, 5), (40, 8)])
def test_rates_of_columns_that_rise_together_are_covered(count, terms):
    luck, covered = np.random.default_rng(1), []
    for _ in range(100):
        numbers = (luck.normal(4, 1.3, (count, 1)) + luck.normal(0, 1.5, (count, terms))).round()
        rates, errors = luck.choice([0, 0.1, 0.3, 1], terms), luck.uniform(0.2, 0.6, count)
        fit = robust_fit(numbers, numbers @ rates + luck.normal(0, np.hypot(errors, 1.5)), errors)
        covered += [
            own.low <= rate <= own.high for own, rate in zip(fit.rate_estimates(), rates, strict=True)
        ]
    assert 0.94 <= np.mean(covered) < 0.995
