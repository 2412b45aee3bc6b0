"""A user's game that is sound as printed, and whose parameters each plant one fault.

In each of four rounds each player sees a hint, picks one of two actions and rolls a die.
It declares no ladder, strategies or fixes, so the study must find its own.
"""

from enum import IntEnum

import numpy as np

from sim.kit import Game, PerSeat, Players, Real, Skills, Whole, below, chance

ROUNDS = 4


class Ending(IntEnum):
    LAST_ROUND = 1


def setup(state, rules, rng):
    state.hint = below(rng, 2)
    for seat in range(rules.players):
        state.score[seat] = rules.head_start[seat] + below(rng, 1 + rules.dealt)
    state.score[0] += rules.opening_bonus


def legal_mask(state, rules):
    return 0b11


def apply(state, rules, action, rng):
    seat = state.seat
    state.score[seat] += 1 + below(rng, rules.faces) + action * rules.favourite
    if chance(rng, rules.skills[seat].aim) and action == state.hint:
        state.score[seat] += rules.insight
    state.hint = below(rng, 2)
    state.seat = 1 - seat
    if state.seat == 0 and state.score[0] != state.score[1]:
        state.score[0 if state.score[0] > state.score[1] else 1] += rules.snowball
    if state.length == 2 * ROUNDS - 1:
        state.ending = Ending.LAST_ROUND


GAME = Game(
    name="planted",
    players=Players(2, 2),
    parameters=[
        PerSeat("head_start", 0, "Points before play.", "printed", low=0, high=20),
        Whole("insight", 4, "Points for following the hint.", "printed", low=0, high=20),
        Whole("favourite", 0, "Points for action 1.", "printed", low=0, high=20),
        Whole("snowball", 0, "Points for leading after a round.", "printed", low=0, high=20),
        Whole("dealt", 0, "The most points dealt at set-up.", "printed", low=0, high=500),
        Whole("opening_bonus", 0, "Points for going first.", readings=(5,), low=0, high=20),
        Whole("faces", 6, "The die's faces.", readings=(7,), low=1, high=20),
    ],
    skills=Skills(
        [Real("aim", 1.0, "The chance that a hint pays.", readings=(0.0,), low=0, high=1)], {"average": {}}
    ),
    state={"hint": np.int64},
    setup=setup,
    legal_mask=legal_mask,
    apply=apply,
    endings=Ending,
    max_length=2 * ROUNDS,
)
