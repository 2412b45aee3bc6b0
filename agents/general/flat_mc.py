"""Flat Monte Carlo: play each action out equally often, and take the one that wins most."""

from sim.kit import Agent, Me, Rng, Rules, State, Whole, payoff, random_bits

from .departures import best_departure, keeps_to_its_rollouts
from .determinisation import ROLLOUT, STREAMS, list_actions, simulate, wins_at_once


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    key = random_bits(rng)
    count = list_actions(state, rules, me, key, rng)
    best, most_wins = me.actions[0], -1.0
    if count == 1:
        return best
    if keeps_to_its_rollouts(state, rules, me):
        return best_departure(state, rules, me, key, count, count * me.rollouts)
    for index in range(count):
        action = me.actions[index]
        if wins_at_once(state, rules, me, key, action):
            return action
        wins = 0.0
        for world in range(me.rollouts):
            wins += payoff(me.trial, rules, simulate(state, rules, me, key, world, action), state.seat)
        if wins > most_wins:
            best, most_wins = action, wins
    return best


FLAT_MC = Agent(
    name="flat_mc",
    title="Playing each move out",
    about="Plays each action out equally often, and takes the one that wins most.",
    options=(
        Whole("rollouts", 10, "Simulated games for each legal action.", unit="games", low=1, high=1_000_000),
        ROLLOUT,
    ),
    tables=STREAMS,
    choose=choose,
    trusted=True,
)
