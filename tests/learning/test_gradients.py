"""The kernel's gradient against finite differences of the objective, which is written out plainly here."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import log_softmax

from sim.engine.engine import Mode, general_kernel
from sim.engine.simulator import Simulator
from sim.kernel.layers import HIDDEN_BIAS, SCORE, VALUE, VALUE_BIAS
from sim.kernel.tape import TAPE_START
from sim.kernel.vectors import WIDTH
from sim.learning import gradients
from sim.loading.player_files import Advice
from sim.loading.variants import make_variant
from sim.model.game import MAX_SEATS
from tests.learning.untrained import recording

TRACE, ADVANTAGE_WEIGHT, ENTROPY_WEIGHT, VALUE_WEIGHT = 0.7, 1.3, 0.4, 0.6
GAMES = 3


def decisions_on(tape, fractions, looks_ahead):
    def rows(start, count):
        return tape[start : start + count], fractions[start : start + count].astype(float)

    place = TAPE_START
    while place < tape[0]:
        game, seat, chosen, count, view_rows = tape[place : place + 5]
        decision = SimpleNamespace(who=(game, seat), chosen=chosen, view=rows(place + 5, view_rows))
        decision.options, decision.outcome, told = [], None, []
        place += 5 + view_rows
        for _ in range(count):
            decision.options.append((tape[place], rows(place + 3, tape[place + 1])))
            told.append(fractions[place : place + 3])
            place += 3 + tape[place + 1]
        decision.chances, decision.values, decision.priors = np.array(told, float).T
        if looks_ahead:
            decision.outcome = rows(place + 1, tape[place]) if tape[place] else None
            place += 1 + tape[place]
        yield decision


def first_layer(weights, inputs):
    return weights[HIDDEN_BIAS] + inputs[1] @ weights[inputs[0]]


def forward(weights, decision):
    """The value, and each option's log chance."""
    hidden = first_layer(weights, decision.view)
    active = np.maximum(hidden, 0)
    scores = [
        np.maximum(hidden + factors @ weights[rows], 0) @ weights[SCORE] + active @ weights[kind]
        for kind, (rows, factors) in decision.options
    ]
    return active @ weights[VALUE] + weights[VALUE_BIAS, 0], log_softmax(scores + decision.priors)


def judged(weights, outcome):
    active = np.maximum(first_layer(weights, outcome), 0)
    second = np.maximum(weights[-WIDTH - 1] + active @ weights[-WIDTH:], 0)
    return active @ weights[VALUE] + weights[VALUE_BIAS, 0] + second @ weights[SCORE]


def surprises_of(weights, decisions, rewards):
    """How much better each decision turned out than was foreseen."""
    returns, found, looks_ahead = {}, [], len(weights) > 1
    for own in reversed(decisions):
        expected = own.chances @ own.values if looks_ahead else forward(weights[0], own)[0]
        found.append(
            returns.get(own.who, rewards[own.who]) - (own.values[own.chosen] if looks_ahead else expected)
        )
        returns[own.who] = expected + (1 if looks_ahead and not own.outcome else TRACE) * found[-1]
    return found[::-1]


def objective(weights, decisions, surprises):
    total = 0.0
    for own, surprise in zip(decisions, surprises, strict=True):
        value, logs = forward(weights[0], own)
        if len(weights) > 1:
            value = judged(weights[1], own.outcome) if own.outcome else 0.0
        total += surprise * (ADVANTAGE_WEIGHT * logs[own.chosen] + VALUE_WEIGHT * value)
        total += np.exp(logs) @ (ADVANTAGE_WEIGHT * own.values - ENTROPY_WEIGHT * (logs - own.priors))
    return total


@pytest.mark.parametrize(
    ("game", "looks_ahead", "adviser"),
    [
        ("leduc_poker", False, None),
        ("love_letter", False, "keep_high"),
        ("love_letter", True, "keep_high"),
        ("tic_tac_toe", True, None),
    ],
)
def test_the_gradient_is_that_of_the_objective(game, looks_ahead, adviser):
    variant, tables = recording(make_variant(game), looks_ahead, adviser and Advice(agent=adviser, weight=1))
    Simulator(variant, 2, Mode.PYTHON).play(0, GAMES)
    tape, fractions, weights = tables["tape"], tables["tape_fractions"], tables["all_weights"]
    rng, rows = np.random.default_rng(4), weights.shape[1]
    rewards, slopes = rng.normal(size=(GAMES, MAX_SEATS)), np.zeros_like(weights)
    lesson, used = np.zeros(1, gradients.LESSON), np.zeros(weights.shape[:2], np.uint8)
    settings = ["trace", "advantage_weight", "entropy_weight", "value_weight", "judge_row", "second_layer"]
    lesson[settings] = (
        TRACE,
        ADVANTAGE_WEIGHT,
        ENTROPY_WEIGHT,
        VALUE_WEIGHT,
        rows * looks_ahead,
        rows - WIDTH - 1,
    )
    learn = general_kernel(gradients.learn, gradients.LEARN_ARRAYS)
    arrays = weights, slopes, used, tape, fractions, rewards
    count = learn(lesson, *(own.reshape(-1) for own in arrays), np.zeros(999, np.int32))

    decisions, exact = list(decisions_on(tape, fractions, looks_ahead)), weights.astype(float)
    assert count == len(decisions) >= GAMES
    for own in decisions:
        np.testing.assert_allclose(np.exp(forward(exact[0], own)[1]), own.chances, atol=1e-4)
        if own.outcome:
            assert judged(exact[1], own.outcome) == pytest.approx(own.values[own.chosen], abs=1e-4)
    surprises = surprises_of(exact, decisions, rewards)
    assert not slopes[used == 0].any()
    own_rows = [np.arange(rows) == row for row in (*range(4), rows - WIDTH - 1)]
    for changed in (*own_rows, *(rng.random(rows) < 0.5 for _ in range(3))):
        step = np.zeros_like(exact)
        step[(used > 0) & changed] = 1e-7 * rng.normal(size=(((used > 0) & changed).sum(), WIDTH))
        above, below = (objective(exact + sign * step, decisions, surprises) for sign in (1, -1))
        assert (slopes * step).sum() * 1e7 == pytest.approx((above - below) / 2e-7, rel=2e-3, abs=2e-3)
