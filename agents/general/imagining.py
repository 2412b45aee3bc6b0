"""What both search agents do: imagine a game that fits what the seat sees, and play it out in `me.trial`."""

import numpy as np

from sim.kit import (
    LOWEST_WINS,
    STREAM,
    AgentOption,
    Me,
    Rng,
    Rules,
    State,
    ask,
    copy_state,
    derive,
    inline,
    legal_actions,
    play,
    random_action,
    resample,
    shuffle,
    start_stream,
    winners,
)

ROLLOUT = AgentOption(
    "rollout", "default", "The agent that plays imagined games out; default is the game's own."
)

# Chance has a stream apart from the choices, so that one world keeps its cards and dice whatever is chosen.
STREAMS = {"chance": STREAM, "choices": STREAM, "luck": np.int64}

# An action that wins 9 times in 10 passes for a sure win about once in a thousand.
PROOFS_OF_A_WIN = 64


@inline
def imagine(state: State, rules: Rules, me: Me, key: int, world: int) -> None:
    """Start an imagined game. Actions compared in the same worlds have the same luck, which then cancels."""
    me.luck = derive(key, 2 * world)
    start_stream(me.chance, me.luck)
    start_stream(me.choices, derive(key, 2 * world + 1))
    copy_state(me.trial, state)
    resample(me.trial, rules, state.seat, me.chance)


def step(rules: Rules, me: Me, action: int) -> bool:
    """Play an action in the imagined game, and say whether chance had a part in it."""
    length, counter = me.trial.length, me.chance.counter
    play(me.trial, rules, action, me.chance)
    drew = me.chance.counter != counter
    if me.trial.length > length:
        # Each turn of a world has its own dice, however many the turns before it used.
        start_stream(me.chance, derive(me.luck, me.trial.length))
    return drew


def roll_out(rules: Rules, me: Me) -> int:
    """Finish the imagined game, and return its winners."""
    trial = me.trial
    if is_random(me.rollout):
        # A loop with no call through an address stays in registers.
        while trial.ending == 0:
            play(trial, rules, random_action(trial, rules, me.choices), me.chance)
    while trial.ending == 0:
        step(rules, me, ask(me.rollout, trial, rules, me.choices))
    return winners(trial, rules)


@inline
def is_random(player: Me) -> bool:
    return player.noise >= 1.0


def list_actions(state: State, rules: Rules, me: Me, key: int, rng: Rng) -> int:
    """Fill `me.actions` in a random order, so that ties favour no action."""
    imagine(state, rules, me, key, 0)
    count = legal_actions(me.trial, rules, me.actions)
    shuffle(rng, me.actions, count)
    return count


def wins_at_once(state: State, rules: Rules, me: Me, key: int, action: int) -> bool:
    """Whether an action wins outright in every world tried."""
    for world in range(PROOFS_OF_A_WIN):
        imagine(state, rules, me, key, world)
        step(rules, me, action)
        if me.trial.ending == 0 or winners(me.trial, rules) != 1 << state.seat:
            return False
    return True


def lead_of(state: State, rules: Rules, seat: int) -> float:
    """How far a seat's score is ahead of its best rival's."""
    sign = -1.0 if LOWEST_WINS else 1.0
    rival = sign * state.score[1 if seat == 0 else 0]
    for other in range(rules.players):
        if other != seat:
            rival = max(rival, sign * state.score[other])
    return sign * state.score[seat] - rival
