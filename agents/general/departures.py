"""The search for partners who go by clues: it departs from the rollout agent only for a clear gain.

Their choices differ by far less than their games do, and each relies on what the others would do. So the
action that merely looks best in a few rollouts is mostly a mistake, and a game has many such choices.
"""

import math

from sim.kit import HAS_CLUES, Me, Rules, State, ask, payoff, side_of

from .determinisation import determinise, is_random, simulate

# A gain must be so many standard errors, and more where few rollouts leave that error in doubt.
CLEARLY, FEW = 2.0, 16


def keeps_to_its_rollouts(state: State, rules: Rules, me: Me) -> bool:
    is_one_side = side_of(state, rules, state.seat) == (1 << rules.players) - 1
    return HAS_CLUES and is_one_side and not is_random(me.rollout)


def best_departure(state: State, rules: Rules, me: Me, key: int, count: int, rollouts: int) -> int:
    """Half of the rollouts pick a challenger, and the rest test it in other worlds."""
    determinise(state, rules, me, key, 0)
    usual = ask(me.rollout, me.trial, rules, me.choices)
    worlds, challenger, best = max(rollouts // (2 * (count - 1)), 1), usual, -math.inf
    for index in range(count):
        if me.actions[index] != usual:
            total = 0.0
            for world in range(worlds if count > 2 else 0):
                total += _payoff_of(state, rules, me, key, world, me.actions[index])
            if total > best:
                challenger, best = me.actions[index], total
    pairs, gains, squares = max(rollouts // (4 if count > 2 else 2), 2), 0.0, 0.0
    for world in range(worlds, worlds + pairs):
        gain = _payoff_of(state, rules, me, key, world, challenger)
        gain -= _payoff_of(state, rules, me, key, world, usual)
        gains, squares = gains + gain, squares + gain * gain
    error = math.sqrt(max(squares - gains * gains / pairs, 0.0) / (pairs - 1) / pairs)
    return challenger if gains / pairs > CLEARLY * (1 + FEW / pairs) * error else usual


def _payoff_of(state: State, rules: Rules, me: Me, key: int, world: int, action: int) -> float:
    winning_seats = simulate(state, rules, me, key, world, action)
    return payoff(me.trial, rules, winning_seats, state.seat)
