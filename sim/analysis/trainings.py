"""Intervals that allow for the luck of a training, as well as that of the deals."""

from collections.abc import Sequence

import numpy as np

from sim.analysis.estimates import ALPHA, UNLIMITED, Estimate, student

# Student's interval from two values is thirteen standard errors wide, and would decide nothing.
FEWEST_TRAININGS = 3


def across_players(
    by_deals: Estimate,
    trainings: Sequence[float],
    others: Sequence[float] = (),
    limits: tuple[float, float] = UNLIMITED,
) -> Estimate:
    """Widens an estimate to cover the figure of a typical training, and the other players' values.

    Each training's value comes from games of its own, so their spread holds both kinds of luck.
    """
    ends = [by_deals.low, by_deals.high, *others, *trainings]
    if len(trainings) >= FEWEST_TRAININGS:
        values = np.array(trainings)
        spread = _interval(values)
        low = spread.low
        if limits[0] == 0 and values.min() > 0:
            # Stalls of 20%, 45% and 70% differ by factors, and are no reason to think that none may stall.
            low = max(low, float(np.exp(_interval(np.log(values)).low)))
        ends += [low, spread.high]
    return Estimate(by_deals.value, max(min(ends), limits[0]), min(max(ends), limits[1]))


def _interval(values: np.ndarray) -> Estimate:
    return student(float(values.mean()), float(values.var(ddof=1)), len(values), UNLIMITED, ALPHA, False)
