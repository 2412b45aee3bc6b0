"""Search plays for its side, and for points where the game does."""

from dataclasses import replace
from enum import IntEnum

import pytest

import sim
from sim.kit import Game, Players, Points, below


class Ending(IntEnum):
    OVER = 1


def three_actions(state, rules):
    return 0b111


def give(state, rules, action, rng):
    """Seat 1 takes a point, or gives three to the seat after the next, or gambles for nine."""
    if action == 2:
        state.score[0] = 9 if below(rng, 2) else -1
    else:
        state.score[2 * action] = 1 + 2 * action
    state.score[1] = rival_score(rules)
    state.ending = Ending.OVER


def rival_score(rules):
    return 2 if rules.players == 4 else 0


GAME = Game(
    name="gift", players=Players(3, 4), state={}, legal_mask=three_actions, apply=give, endings=Ending
)


@pytest.mark.parametrize("agent", ["ismcts:iterations=200", "flat_mc:rollouts=100"])
@pytest.mark.parametrize(
    ("fields", "players", "scores"),
    [
        ({}, 3, {1}),
        ({"teams": ["us", "them"], "adds_scores": True}, 4, {0}),
        ({"played_for": Points(-1, 9)}, 3, {-1, 9}),
        ({"played_for": Points(-1, 9), "lowest_wins": True}, 3, {0}),
        ({"cooperative": True, "winners": lambda state, rules: state.score[2] > 0}, 3, {0}),
    ],
    ids=["to win", "for a partner", "for points", "for few points", "together"],
)
def test_the_same_position_is_played_for_what_the_game_declares(agent, fields, players, scores):
    run = sim.run(
        replace(GAME, **fields), players=players, agents=agent, games=12, seed=1, report=False, jit=False
    )
    assert set(run.games().score_1) == scores
