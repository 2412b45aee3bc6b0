"""Agents for Pig: a fixed threshold, and perfect two-player play."""

from functools import cache

import numpy as np

from sim.games.pig import MAX_GOAL, Action
from sim.kit import Agent, InputError, Me, Rng, Rules, State, Values, Whole

# Solving takes time and memory that grow with the cube of the goal.
MAX_SOLVED_GOAL = 200
PRECISION = 1e-13


def hold_at(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    enough = min(me.at, rules.goal - state.score[state.seat])
    return Action.HOLD if state.turn_total >= enough else Action.ROLL


def play_optimally(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    banked = state.score[state.seat]
    at_stake = banked + state.turn_total
    if at_stake < rules.goal and me.should_roll[at_stake, banked, state.score[1 - state.seat]]:
        return Action.ROLL
    return Action.HOLD


@cache
def solve(goal: int) -> np.ndarray:
    """Whether to roll, by [banked points + turn total, banked points, the opponent's points].

    Value iteration on the chance of winning from the start of a turn. Each sweep works back through one turn,
    for all pairs of scores at once.
    """
    should_roll = np.zeros((goal, goal, goal), np.int8)
    wins = np.ones((goal + 6, goal, goal))
    at_turn_start = np.full((goal, goal), 0.5)
    while True:
        after_passing = 1 - at_turn_start.T
        previous = at_turn_start.copy()
        for total in reversed(range(goal)):
            banked = slice(total + 1)
            rolling = (after_passing[banked] + wins[total + 2 : total + 7, banked].sum(axis=0)) / 6
            holding = after_passing[total]
            # When the result is nearly certain, the two differ only by rounding. Rolling then avoids a stall.
            should_roll[total, banked] = rolling >= holding - PRECISION
            wins[total, banked] = np.maximum(rolling, holding)
            at_turn_start[total] = wins[total, total]
        if np.abs(at_turn_start - previous).max() < PRECISION:
            return should_roll


def prepare_optimal(options: Values, rules: Values) -> Values:
    if rules["players"] != 2:
        raise InputError(f"optimal solves Pig for 2 players, not {rules['players']}. Use hold instead.")
    if rules["goal"] > MAX_SOLVED_GOAL:
        raise InputError(
            f"optimal solves Pig up to a goal of {MAX_SOLVED_GOAL}, not {rules['goal']}. "
            "Lower the goal, or use hold."
        )
    return {"should_roll": solve(rules["goal"])}


HOLD = Agent(
    name="hold",
    title="Banking at a fixed total",
    about="Banks when the turn total reaches a threshold, or the goal.",
    games=("pig",),
    options=(Whole("at", 20, "The turn total at which it banks.", unit="points", low=1, high=MAX_GOAL),),
    choose=hold_at,
    trusted=True,
)

OPTIMAL = Agent(
    name="optimal",
    about=f"Plays the two-player game perfectly, for goals up to {MAX_SOLVED_GOAL}.",
    games=("pig",),
    tables={"should_roll": (np.int8, (MAX_SOLVED_GOAL,) * 3)},
    prepare=prepare_optimal,
    choose=play_optimally,
    looks_ahead=True,
    trusted=True,
)
