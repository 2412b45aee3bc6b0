"""The kernel's gradient against finite differences of the objective, which is written out plainly here."""

import numpy as np
import pytest
from scipy.special import log_softmax

from sim.engine.engine import Mode, general_kernel
from sim.engine.simulator import Simulator
from sim.kernel.network import HIDDEN_BIAS, SCORE, TAPE_START, VALUE, VALUE_BIAS
from sim.kernel.vectors import WIDTH
from sim.learning import gradients
from sim.loading.variants import make_variant
from sim.model.game import MAX_SEATS
from tests.learning.untrained import recording

TRACE, ADVANTAGE_WEIGHT, ENTROPY_WEIGHT, VALUE_WEIGHT = 0.7, 1.3, 0.4, 0.6
GAMES = 3


def decisions_on(tape, fractions):
    def rows(start, count):
        return tape[start : start + count], fractions[start : start + count].astype(float)

    place = TAPE_START
    while place < tape[0]:
        game, seat, chosen, count, view_rows = tape[place : place + 5]
        view, options = rows(place + 5, view_rows), []
        place += 5 + view_rows
        for _ in range(count):
            options.append((tape[place], rows(place + 2, tape[place + 1])))
            place += 2 + tape[place + 1]
        yield (game, seat), chosen, view, options


def forward(weights, view, options):
    """The value, and each option's log chance."""
    hidden = weights[HIDDEN_BIAS] + view[1] @ weights[view[0]]
    active = np.maximum(hidden, 0)
    scores = [
        np.maximum(hidden + factors @ weights[rows], 0) @ weights[SCORE] + active @ weights[kind]
        for kind, (rows, factors) in options
    ]
    return active @ weights[VALUE] + weights[VALUE_BIAS, 0], log_softmax(scores)


def advantages_of(weights, decisions, rewards):
    later, found = {}, []
    for who, _, view, options in reversed(decisions):
        value, _ = forward(weights, view, options)
        next_value, next_advantage = later.get(who, (rewards[who], 0.0))
        later[who] = value, next_value - value + TRACE * next_advantage
        found.append(later[who][1])
    return found[::-1]


def objective(weights, decisions, advantages):
    total = 0.0
    for (_, chosen, view, options), advantage in zip(decisions, advantages, strict=True):
        value, logs = forward(weights, view, options)
        total += advantage * (ADVANTAGE_WEIGHT * logs[chosen] + VALUE_WEIGHT * value)
        total -= ENTROPY_WEIGHT * np.exp(logs) @ logs
    return total


@pytest.mark.parametrize("game", ["leduc_poker", "love_letter", "tic_tac_toe"])
def test_the_gradient_is_that_of_the_objective(game):
    variant, tables = recording(make_variant(game))
    Simulator(variant, 2, Mode.PYTHON).play(0, GAMES)
    tape, fractions, weights = tables["tape"], tables["tape_fractions"], tables["weights"]
    rng = np.random.default_rng(4)
    rewards, slopes = rng.normal(size=(GAMES, MAX_SEATS)), np.zeros_like(weights)
    lesson, used = np.zeros(1, gradients.LESSON), np.zeros(len(weights) // WIDTH, np.uint8)
    settings = ["trace", "advantage_weight", "entropy_weight", "value_weight"]
    lesson[settings] = TRACE, ADVANTAGE_WEIGHT, ENTROPY_WEIGHT, VALUE_WEIGHT
    learn = general_kernel(gradients.learn, gradients.LEARN_ARRAYS)
    count = learn(lesson, weights, slopes, used, tape, fractions, rewards.ravel(), np.zeros(999, np.int32))

    decisions, exact = list(decisions_on(tape, fractions)), weights.reshape(-1, WIDTH).astype(float)
    assert count == len(decisions) >= GAMES
    advantages, slopes = advantages_of(exact, decisions, rewards), slopes.reshape(-1, WIDTH)
    assert not slopes[used == 0].any()
    own_rows = [np.arange(len(exact)) == row for row in range(4)]
    for rows in (*own_rows, *(rng.random(len(exact)) < 0.5 for _ in range(6))):
        step = 1e-7 * rng.normal(size=exact.shape) * rows[:, None]
        above, below = (objective(exact + sign * step, decisions, advantages) for sign in (1, -1))
        assert (slopes * step).sum() * 1e7 == pytest.approx((above - below) / 2e-7, rel=2e-3, abs=2e-3)
