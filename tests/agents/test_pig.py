"""Pig's agents. `optimal` is checked against a second solver, written state by state."""

import itertools
from functools import cache

import numpy as np
import pytest
from evenhand_agents.pig import solve
from scipy import stats

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.games.pig import Action
from sim.loading.variants import make_variant

GOAL = 25


@cache
def action_values():
    """The chances of winning by rolling and by holding, for each (banked, rival's, turn total)."""
    values = {}

    def best(banked, rival, total):
        return 1.0 if banked + total >= GOAL else max(values.get((banked, rival, total), (0.5,)))

    for _ in range(40):
        for banked, rival in itertools.product(reversed(range(GOAL)), repeat=2):
            for total in reversed(range(GOAL - banked)):
                rolls = [
                    1 - best(rival, banked, 0),
                    *(best(banked, rival, total + face) for face in range(2, 7)),
                ]
                values[banked, rival, total] = (sum(rolls) / 6, 1 - best(rival, banked + total, 0))
    return values


def test_optimal_takes_the_better_action_in_every_state():
    should_roll = solve(GOAL)
    for (banked, rival, total), (rolling, holding) in action_values().items():
        assert should_roll[banked + total, banked, rival] == (rolling > holding), (banked, rival, total)


@pytest.mark.parametrize("head_start", [[0, 0], [3, 15]])
def test_optimal_wins_the_value_of_the_game(head_start):
    rows = Simulator(make_variant("pig", {"goal": GOAL, "head_start": head_start}, agents="optimal"), 1).play(
        0, 10**6
    )
    value = max(action_values()[*head_start, 0])
    assert stats.binomtest(np.count_nonzero(rows["winners"] == 1), len(rows), value).pvalue > 0.001


@pytest.mark.parametrize("rival", ["hold:at=20", "hold:at=25"])
def test_optimal_beats_thresholds_in_the_usual_game(rival):
    first = Simulator(make_variant("pig", agents=["optimal", rival]), 1).play(0, 100_000)["winners"] == 0b01
    second = Simulator(make_variant("pig", agents=[rival, "optimal"]), 2).play(0, 100_000)["winners"] == 0b10
    assert stats.binomtest(int(first.sum() + second.sum()), 200_000, alternative="greater").pvalue < 1e-6


@pytest.mark.parametrize(
    ("banked", "total", "action"),
    [
        (0, 0, Action.ROLL),
        (0, 24, Action.ROLL),
        (0, 25, Action.HOLD),
        (90, 9, Action.ROLL),
        (90, 10, Action.HOLD),
    ],
)
def test_hold_banks_at_its_threshold_or_the_goal(banked, total, action):
    simulator = Simulator(make_variant("pig", {"head_start": banked}, agents="hold:at=25"), mode=Mode.PYTHON)
    simulator.begin(0)
    simulator.state.turn_total = total
    assert simulator.decide() == action


@pytest.mark.parametrize(
    ("rules", "cause"), [({"players": 3}, "2 players, not 3"), ({"goal": 201}, "not 201")]
)
def test_optimal_refuses_what_it_cannot_solve(rules, cause):
    with pytest.raises(InputError, match=cause):
        make_variant("pig", rules, agents="optimal")
