"""An equilibrium player for three-card Kuhn poker. Against itself, seat 1 loses 1/18 of a chip a hand.

evenhand run examples/kuhn_poker.py --agents examples/kuhn_agent.py:bluff=0.2,random
"""

import numpy as np

from sim.kit import Agent, InputError, Real, chance

PASS, BET = 0, 1


def prepare(options, rules):
    """The chance of betting or calling, by seat, by whether a bet is faced, and by card."""
    if (rules["cards"], rules["bet"]) != (3, 1):
        raise InputError("equilibrium knows only the game with cards=3 and bet=1.")
    bluff = options["bluff"]
    first = [[bluff, 0, 3 * bluff], [0, bluff + 1 / 3, 1]]
    second = [[1 / 3, 0, 1], [0, 1 / 3, 1]]
    return {"bet_chance": [first, second]}


def choose(state, rules, me, rng):
    seat = state.seat
    return BET if chance(rng, me.bet_chance[seat, int(state.facing_bet), state.card[seat]]) else PASS


AGENT = Agent(
    name="equilibrium",
    about="Cannot be beaten for chips, over both seats.",
    games=["kuhn_poker"],
    options=[Real("bluff", 0.2, "How often seat 1 opens with the lowest card.", low=0, high=1 / 3)],
    tables={"bet_chance": (np.float64, (2, 2, 3))},
    prepare=prepare,
    choose=choose,
)
