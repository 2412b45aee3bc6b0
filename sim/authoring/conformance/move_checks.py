"""Checks on a game's functions, one position at a time."""

import time
from collections import Counter

import numpy as np

from sim.authoring.conformance.run_checks import every_variant
from sim.authoring.trial import (
    SEED,
    CheckFailure,
    CheckWarning,
    Trial,
    checked_simulator,
    copy_of,
    differences,
    differing_fields,
    moment,
    positions,
)
from sim.engine.engine import Mode, is_compiling_refused
from sim.engine.simulator import Simulator, unheard
from sim.engine.variant import Variant
from sim.errors import PlayError

# With this many draws for each action, a fair draw misses one less than once in 10**10 tries.
_DRAWS_AN_ACTION = 30
_FEWEST_DRAWS = 1_000
_MOST_ACTIONS_COUNTED = 500
_FALSE_ALARM = 1e-7
# Plain Python is slow and its cost differs widely between games, so its check is limited by time.
_PLAIN_SECONDS_A_GAME = 0.03


def legal_actions(trial: Trial) -> str:
    seen = most = 0
    for variant in trial.smallest_and_largest():
        with checked_simulator(variant) as simulator:
            for _ in positions(simulator, 5 * trial.games):
                before = copy_of(simulator.state)
                actions = simulator.legal_actions()
                if fields := differences(before, copy_of(simulator.state)):
                    raise CheckFailure(
                        f"{moment(simulator)}, listing the actions changed {fields}. Do that in `apply`."
                    )
                if not actions:
                    # If play fails here too, its error is the one that the other checks will meet.
                    simulator.decide()
                    raise CheckFailure(
                        f"{moment(simulator)}, no action is legal. Set state.ending, or offer a pass."
                    )
                if len(set(actions)) < len(actions):
                    raise CheckFailure(
                        f"{moment(simulator)}, an action is listed twice, so random play would favour it: "
                        f"{actions!s:.200}. List each once, and return how many were written."
                    )
                seen, most = seen + 1, max(most, len(actions))
    return f"{seen:,} positions, with up to {most:,} actions."


def random_actions(trial: Trial) -> str:
    if trial.game.random_action is None:
        return "The engine draws from the legal actions."
    counted = 0
    for variant in trial.smallest_and_largest():
        with checked_simulator(variant) as simulator:
            sizes: set[int] = set()
            for number in positions(simulator, 5 * trial.games):
                before, actions = copy_of(simulator.state), simulator.legal_actions()
                # Counting is slow, so it is done once for each number of actions, and for few of those.
                is_counted = len(actions) not in sizes and len(sizes) <= trial.games // 10
                is_counted &= 1 < len(actions) <= _MOST_ACTIONS_COUNTED
                count = max(_DRAWS_AN_ACTION * len(actions), _FEWEST_DRAWS) if is_counted else 2
                draws = Counter(simulator.random_action(number << 20 | key) for key in range(count))
                if fields := differences(before, copy_of(simulator.state)):
                    raise CheckFailure(
                        f"{moment(simulator)}, random_action changed {fields}. It may only read the state."
                    )
                if illegal := draws.keys() - set(actions):
                    raise CheckFailure(
                        f"{moment(simulator)}, random_action gave {min(illegal)}, which is not legal."
                    )
                if is_counted:
                    _check_uniform(simulator, [draws[action] for action in actions], actions)
                    sizes.add(len(actions))
            counted += len(sizes)
    return f"Draws were counted at {counted} positions."


def _check_uniform(simulator: Simulator, counts: list[int], actions: list[int]) -> None:
    from scipy.stats import chisquare

    if min(counts) == 0 or chisquare(counts).pvalue < _FALSE_ALARM:
        rarest, commonest = actions[np.argmin(counts)], actions[np.argmax(counts)]
        raise CheckFailure(
            f"{moment(simulator)}, random_action drew action {rarest} {min(counts)} times "
            f"and action {commonest} "
            f"{max(counts)} times. Make all legal actions equally likely, or leave random_action out."
        )


def compiled_and_plain(trial: Trial) -> str:
    if is_compiling_refused():
        raise CheckWarning("Not checked, since nothing was compiled.")
    variants = dict(every_variant(trial))
    # Half of the time goes to the usual rules, so that whole games are compared too.
    half = _PLAIN_SECONDS_A_GAME * trial.games / 2
    steps = _play_side_by_side(trial.variant(), trial.games, time.monotonic() + half)
    share = half / len(variants)
    for label, variant in variants.items():
        try:
            steps += _play_side_by_side(variant, trial.games, time.monotonic() + share)
        except PlayError as error:
            raise CheckFailure(f"With {label}: {error}") from None
    return f"{steps:,} decisions under {len(variants)} rule sets."


def _play_side_by_side(variant: Variant, games: int, deadline: float) -> int:
    plain, steps = Simulator(variant, SEED, Mode.PYTHON, unheard), 0
    with checked_simulator(variant) as compiled:
        for game in range(games):
            for simulator in (compiled, plain):
                simulator.begin(game)
            while True:
                if fields := _differences_beyond_rounding(copy_of(compiled.state), copy_of(plain.state)):
                    raise CheckFailure(
                        f"{moment(plain)}, compiled and plain play differ in {fields}. Look for a number "
                        "beyond 64 bits, a scratch array read before it is written, or chance not from rng."
                    )
                if plain.state.ending != 0:
                    break
                if steps and time.monotonic() > deadline:
                    return steps
                for simulator in (compiled, plain):
                    simulator.advance(simulator.decide())
                steps += 1
    return steps


def _differences_beyond_rounding(one: np.ndarray, other: np.ndarray) -> str:
    """A power or a logarithm may differ in its last digit between Python and compiled code."""
    if one.tobytes() == other.tobytes():
        return ""
    return ", ".join(
        name
        for name in differing_fields(one, other)
        if one[name].dtype.kind != "f" or not np.allclose(one[name], other[name], 1e-6, 1e-12, equal_nan=True)
    )
