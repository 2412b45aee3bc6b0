"""Pig against dynamic programming."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.sparse.linalg import spsolve

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.games.pig import Action
from sim.kernel.interpreted import snapshot
from sim.loading.variants import make_variant


def turn_gains(roll_chance, needed):
    """The chance of banking each total in a turn, for a player who rolls with `roll_chance(total)`."""
    reached, gains = Counter({0: 1.0}), Counter()
    for total in range(needed + 6):
        rolls = reached[total] * roll_chance(total) if total < needed else 0.0
        gains[total] += reached[total] - rolls
        gains[0] += rolls / 6
        for face in range(2, 7):
            reached[total + face] += rolls / 6
    return gains


def exact_wins(policies, goal, start):
    """Each seat's chance of winning, from the linear equations that link the starts of turns."""
    seats = len(policies)
    states = itertools.product(range(seats), itertools.product(range(goal), repeat=seats))
    number = {state: index for index, state in enumerate(states)}
    equations, wins = sparse.eye(len(number), format="lil"), np.zeros((len(number), seats))
    gains = [[turn_gains(policy, goal - banked) for banked in range(goal)] for policy in policies]
    for (seat, scores), index in number.items():
        for gain, chance in gains[seat][scores[seat]].items():
            after = (*scores[:seat], scores[seat] + gain, *scores[seat + 1 :])
            if after[seat] >= goal:
                wins[index, seat] += chance
            elif chance:
                equations[index, number[(seat + 1) % seats, after]] -= chance
    return spsolve(equations.tocsc(), wins)[number[0, tuple(start)]]


POLICIES = {
    "random": lambda total: 0.5,
    "hold:at=4": lambda total: float(total < 4),
    "hold:at=9": lambda total: float(total < 9),
    "hold": lambda total: float(total < 20),
}


@pytest.mark.parametrize(
    ("agents", "goal", "head_start"),
    [
        (["hold", "hold:at=9"], 30, [0, 0]),
        (["random", "hold:at=4"], 20, [7, 2]),
        (["hold:at=9", "random", "hold:at=4"], 10, [0, 5, 1]),
    ],
)
def test_win_shares_match_dynamic_programming(agents, goal, head_start):
    rows = Simulator(make_variant("pig", {"goal": goal, "head_start": head_start}, agents=agents), 1).play(
        0, 400_000
    )
    exact = exact_wins([POLICIES[agent] for agent in agents], goal, head_start)
    seen = [np.count_nonzero(rows["winners"] == 1 << seat) for seat in range(len(agents))]
    assert stats.chisquare(seen, exact * len(rows)).pvalue > 0.001
    reached_goal = rows["score"] >= goal
    assert (reached_goal.sum(axis=1) == 1).all()
    assert (rows["winners"] == 1 << reached_goal.argmax(axis=1)).all()


def test_only_banked_points_score_and_each_move_is_described():
    simulator = Simulator(make_variant("pig", {"goal": 25}, players=3, agents="random"), 1, Mode.PYTHON)
    state, turns = simulator.state, 0
    simulator.begin(0)
    while state.ending == 0:
        before, action = snapshot(state), simulator.decide()
        simulator.advance(action)
        said = simulator.variant.game.describe_action(before, state, simulator.rules, action)
        banked = before.turn_total if action == Action.HOLD else 0
        assert state.score[before.seat] == before.score[before.seat] + banked
        if state.seat == before.seat:
            assert said == f"rolls a {state.turn_total - before.turn_total}"
        else:
            turns += 1
            assert said == (
                f"holds and banks {banked}" if action else f"rolls a 1 and loses {before.turn_total}"
            )
    assert state.length == turns


def test_a_head_start_that_already_wins_is_refused():
    with pytest.raises(InputError, match="Keep it under the goal, 50"):
        make_variant("pig", {"goal": 50, "head_start": [0, 50]})
