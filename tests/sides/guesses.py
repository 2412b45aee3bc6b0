"""A tiny game in every kind of result. Each seat in turn sees a hint, guesses and rolls for its score.

`variation` gives it with other fields, and the files beside this one give it to the command line.
"""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from sim.kit import Agent, Column, Game, Players, Whole, below, side_score


class Ending(IntEnum):
    LAST_GUESS = 1
    MISHAP = 2


def setup(state, rules, rng):
    state.hint = below(rng, 2)
    state.traitor = below(rng, rules.players)
    state.score[0] = rules.head_start


def legal_mask(state, rules):
    return 0b11


def apply(state, rules, action, rng):
    state.score[state.seat] += below(rng, rules.faces) + rules.insight * (action == state.hint)
    state.right_guesses += action == state.hint
    state.hint = below(rng, 2)
    state.seat += 1
    if state.seat == rules.players:
        state.ending = Ending.LAST_GUESS
    elif below(rng, 100) < rules.mishaps:
        state.ending = Ending.MISHAP


def apply_with_roles(state, rules, action, rng):
    """The first role has the bonus."""
    state.score[state.seat] += rules.bonus * (state.role[state.seat] == 0)
    apply(state, rules, action, rng)


def reaches_the_bar(state, rules):
    return state.ending == Ending.LAST_GUESS and side_score(state, rules, 0) >= rules.bar


def team_of(state, rules, seat):
    return int(seat == state.traitor)


def follow_the_hint(state, rules, me, rng):
    return state.hint


FOLLOWER = Agent(name="follower", choose=follow_the_hint)

PLAIN = Game(
    name="guesses",
    players=Players(4, 4),
    parameters=[
        Whole("head_start", 0, "", "printed", low=0, high=9),
        Whole("faces", 20, "", "printed", low=1, high=99),
        Whole("insight", 6, "", "printed", low=0, high=20),
        Whole("bonus", 0, "", "printed", low=0, high=20),
        Whole("bar", 25, "", "printed", low=0, high=99),
        Whole("mishaps", 0, "", "printed", low=0, high=100),
    ],
    state={"hint": np.int64, "traitor": np.int64},
    columns=[Column("right_guesses", "Guesses that followed the hint.")],
    setup=setup,
    legal_mask=legal_mask,
    apply=apply,
    endings=Ending,
    max_length=16,
    tracks_lead=False,
    ladder=["random", "follower"],
    strategies=["random"],
)


def variation(**fields):
    return replace(PLAIN, **fields)
