"""Pig: roll a die as often as you dare, and bank the turn's total before a 1 wipes it out."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from sim.kit import (
    Clicks,
    Game,
    InputError,
    PerSeat,
    Pick,
    Players,
    Rng,
    Rules,
    Seen,
    State,
    Values,
    Whole,
    below,
    inline,
    see,
)

MAX_GOAL = 1_000

PARAMETERS = (
    Whole("goal", 100, "The banked points that win.", "printed", "points", low=1, high=MAX_GOAL),
    PerSeat("head_start", 0, "Points banked before play.", "printed", "points", low=0, high=MAX_GOAL - 1),
)


class Action(IntEnum):
    ROLL = 0
    HOLD = 1


class Ending(IntEnum):
    GOAL = 1


def prepare(values: Values) -> None:
    if max(values["head_start"]) >= values["goal"]:
        raise InputError(
            f"A head_start of {max(values['head_start'])} wins before play begins. "
            f"Keep it under the goal, {values['goal']}."
        )


def setup(state: State, rules: Rules, rng: Rng) -> None:
    for seat in range(rules.players):
        state.score[seat] = rules.head_start[seat]


@inline
def legal_mask(state: State, rules: Rules) -> int:
    """A player whose turn total is enough to win must hold."""
    may_roll = state.score[state.seat] + state.turn_total < rules.goal
    return int(may_roll) << Action.ROLL | 1 << Action.HOLD


@inline
def apply(state: State, rules: Rules, action: int, rng: Rng) -> None:
    if action == Action.ROLL:
        face = 1 + below(rng, 6)
        if face != 1:
            state.turn_total += face
            return
    else:
        state.score[state.seat] += state.turn_total
        if state.score[state.seat] >= rules.goal:
            state.ending = Ending.GOAL
    state.turn_total = 0
    state.length += 1
    state.seat = state.seat + 1 if state.seat + 1 < rules.players else 0


def see_state(state: State, rules: Rules, seat: int, seen: Seen) -> None:
    """The turn's total, and how far the seat and its best rival are from the goal."""
    best_rival = 0
    for other in range(rules.players):
        if other != seat:
            best_rival = max(best_rival, state.score[other])
    see(seen, 0, state.turn_total)
    see(seen, 1, rules.goal - state.score[seat] - state.turn_total)
    see(seen, 2, rules.goal - best_rival)


def head_starts(values: Values) -> list[Values]:
    """Each seat starts a few points ahead of the one before."""
    staggers = [[step * seat for seat in range(values["players"])] for step in range(1, 7)]
    return [{"head_start": stagger} for stagger in staggers if stagger[-1] < values["goal"]]


def describe_action(before: State, after: State, rules: Rules, action: int) -> str:
    if action == Action.HOLD:
        return f"holds and banks {before.turn_total}"
    if after.turn_total == 0:
        return f"rolls a 1 and loses {before.turn_total}"
    return f"rolls a {after.turn_total - before.turn_total}"


def clicks(state: State, rules: Rules, actions: Sequence[int]) -> list[Clicks]:
    names = (f"hold, and bank {state.turn_total}" if own == Action.HOLD else "roll" for own in actions)
    return [Clicks(name, [Pick(name)]) for name in names]


def describe_state(state: State, rules: Rules) -> str:
    banked = ", ".join(str(state.score[seat]) for seat in range(rules.players))
    return f"banked {banked}; turn total {state.turn_total}"


GAME = Game(
    name="pig",
    about="Roll a die as often as you dare; a 1 loses the turn's points.",
    players=Players(2, 8, provenance="assumed"),
    parameters=PARAMETERS,
    state={"turn_total": np.int64},
    prepare=prepare,
    setup=setup,
    legal_mask=legal_mask,
    apply=apply,
    inputs=3,
    see_state=see_state,
    endings=Ending,
    # Random players, who bank about two points a turn, stay far below this.
    max_length=lambda values: (200 + 20 * values["goal"]) * values["players"],
    length_unit="turns",
    counts_length=True,
    default_agent="hold",
    # `optimal` is left out of both, since it plays only some variants.
    ladder=("random", "hold:at=5", "hold:at=10", "hold:at=20"),
    strategies=("hold:at=15", "hold:at=20", "hold:at=25", "hold:at=30"),
    fixes=head_starts,
    describe_action=describe_action,
    describe_state=describe_state,
    clicks=clicks,
)
