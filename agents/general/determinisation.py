"""What both search agents do: determinise the game in `me.trial`, and roll it out.

To determinise is to draw one *world*: values for all that the seat cannot see, and the dice still to come.
"""

import numpy as np

from sim.kit import (
    IMPOSSIBLE,
    LOWEST_WINS,
    STREAM,
    AgentOption,
    Me,
    Rng,
    Rules,
    State,
    begin_rollout,
    copy_state,
    derive,
    end_rollout,
    inline,
    legal_actions,
    payoff,
    play,
    play_out,
    resample,
    shuffle,
    side_of,
    side_score,
    start_stream,
    winners,
)

ROLLOUT = AgentOption(
    "rollout", "default", "The agent that plays simulated games out; default is the game's own."
)

# Chance and the players' choices use separate streams, so a world has the same dice whatever is chosen.
STREAMS = {"chance": STREAM, "choices": STREAM, "chance_key": np.int64}

# An action that wins 9 times in 10 passes for a sure win about once in a thousand.
WORLDS_FOR_A_SURE_WIN = 64
# A world that proves impossible in play is drawn again. After so many draws it is scored as it stands.
MOST_DRAWS = 16


@inline
def determinise(state: State, rules: Rules, me: Me, key: int, world: int) -> None:
    """Set `me.trial` to a numbered world. Comparing actions in the same worlds cancels much of the noise."""
    start_streams(me, key, world)
    copy_state(me.trial, state)
    resample(me.trial, rules, state.seat, me.chance)


@inline
def start_streams(me: Me, key: int, world: int) -> None:
    me.chance_key = derive(key, 2 * world)
    start_stream(me.chance, me.chance_key)
    start_stream(me.choices, derive(key, 2 * world + 1))


@inline
def key_of_draw(key: int, draw: int) -> int:
    return derive(~key, draw) if draw else key


def play_in_trial(rules: Rules, me: Me, action: int) -> bool:
    """Play an action in `me.trial`, and return whether it drew a random number."""
    length, counter = me.trial.length, me.chance.counter
    play(me.trial, rules, action, me.chance)
    drew = me.chance.counter != counter
    if me.trial.length > length:
        # Restart the stream each turn, so that a turn's dice do not depend on how many were rolled before.
        start_stream(me.chance, derive(me.chance_key, me.trial.length))
    return drew


def roll_out(rules: Rules, me: Me) -> int:
    """Play `me.trial` to its end, and return the winning seats as a bit mask."""
    trial, begun = me.trial, begin_rollout(me.rollout, rules)
    play_out(trial, rules, me.rollout, me.choices, me.chance, me.chance_key)
    end_rollout(rules, begun)
    return winners(trial, rules)


def simulate(state: State, rules: Rules, me: Me, key: int, world: int, action: int) -> int:
    """Play an action in a numbered world, and roll it out. Return the winning seats as a bit mask."""
    for draw in range(MOST_DRAWS):
        determinise(state, rules, me, key_of_draw(key, draw), world)
        play_in_trial(rules, me, action)
        winning_seats = roll_out(rules, me)
        if me.trial.ending != IMPOSSIBLE:
            break
    return winning_seats


@inline
def is_random(player: Me) -> bool:
    return player.noise >= 1.0


def list_actions(state: State, rules: Rules, me: Me, key: int, rng: Rng) -> int:
    """Fill `me.actions` in a random order, so that ties favour no action."""
    determinise(state, rules, me, key, 0)
    count = legal_actions(me.trial, rules, me.actions)
    shuffle(rng, me.actions, count)
    return count


def wins_at_once(state: State, rules: Rules, me: Me, key: int, action: int) -> bool:
    """Whether an action ends the game with the best possible payoff, in every world tried."""
    for world in range(WORLDS_FOR_A_SURE_WIN):
        determinise(state, rules, me, key, world)
        play_in_trial(rules, me, action)
        if me.trial.ending in (0, IMPOSSIBLE):
            return False
        if payoff(me.trial, rules, winners(me.trial, rules), state.seat) < 1:
            return False
    return True


def lead_of(state: State, rules: Rules, seat: int) -> float:
    """How far the score of a seat's side is ahead of its best rival's, or of 0 where it has no rival."""
    sign, own = -1.0 if LOWEST_WINS else 1.0, side_of(state, rules, seat)
    rival, has_rival = 0.0, False
    for other in range(rules.players):
        if not own >> other & 1:
            score = sign * side_score(state, rules, other)
            rival, has_rival = max(rival, score) if has_rival else score, True
    return sign * side_score(state, rules, seat) - rival
