"""Two players show a sign at once. Stone beats shears for double stakes, so even play mixes 1 : 2 : 1."""

from enum import IntEnum

import numpy as np

from sim.kit import Agent, Game, Players, Points, Whole, below

SIGNS = ("stone", "paper", "shears")


class Ending(IntEnum):
    SHOWN = 1


def legal_mask(state, rules):
    return 0b111


def apply(state, rules, action, rng):
    if state.seat == 0:
        state.first, state.seat = action, 1
        return
    stake = rules.stone_stake if state.first + action == 2 else 1
    won = (0, stake, -stake)[(state.first - action) % 3] + rules.bonus
    state.score[0], state.score[1] = won, -won
    state.ending = Ending.SHOWN


def resample(state, rules, seat, rng):
    if seat == 1 and state.seat == 1:
        state.first = below(rng, 3)


def loves_stone(state, rules, me, rng):
    return 0 if below(rng, 2) else below(rng, 3)


STONY = Agent(name="stony", choose=loves_stone)

GAME = Game(
    name="hand_signs",
    players=Players(2, 2),
    parameters=[
        Whole("stone_stake", 2, "What stone wins from shears.", "printed", low=1, high=4),
        Whole("bonus", 0, "What the second seat pays the first.", "printed", low=0, high=1),
    ],
    state={"first": np.int64},
    legal_mask=legal_mask,
    apply=apply,
    resample=resample,
    describe_action=lambda before, after, rules, action: f"shows {SIGNS[action]}",
    endings=Ending,
    played_for=Points(-5, 5, margin=0.2),
    score_unit="chips",
    default_agent="stony",
)
