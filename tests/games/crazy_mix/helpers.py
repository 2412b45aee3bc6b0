import numpy as np

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant

# Chance alone puts an estimate this many standard errors out about once in 15,000 times.
STANDARD_ERRORS = 4


def simulator(rules=None, mode=Mode.CHECKED, **line_up):
    return Simulator(make_variant("crazy_mix", rules, **line_up), 7, mode)


def play(games, rules=None, **line_up):
    return simulator(rules, Mode.DEFAULT, **line_up).play(0, games)


def win_shares(rows, players):
    won = np.array([rows["winners"] >> seat & 1 for seat in range(players)])
    return won / won.sum(axis=0)


def standard_error(sample):
    return np.std(sample) / np.sqrt(len(sample))


def matches(sample, expected, expected_error=0.0):
    error = np.hypot(standard_error(sample), expected_error)
    return abs(np.mean(sample, dtype=float) - expected) <= STANDARD_ERRORS * error


def exceeds(sample, bound=0.0):
    return np.mean(sample) - bound > STANDARD_ERRORS * standard_error(sample)
