"""The peers' work, each done its fastest way, and our search beside OpenSpiel's.

Each rate leaves out loading and compilation. JAX starts a thread for every core that it may use, so pin the
process to one core before calling `pgx_connect_four`. The peers are imported only where they are used.
"""

import os
import time
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant

SIMULATIONS = 1000
# OpenSpiel's examples use 2, on returns from -1 to 1.
THEIR_EXPLORE = 2.0
THEIR_MEMORY_MB = 1000


class WinShare(NamedTuple):
    """With its 95% interval."""

    share: float
    low: float
    high: float


def openspiel_rate(name: str, games: int) -> float:
    """Random games a second."""
    import pyspiel

    loaded = pyspiel.load_game(name)
    new_state, play = loaded.new_initial_state, pyspiel.evaluate_bots
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(loaded.num_players())]
    start = time.perf_counter()
    for game in range(games):
        play(new_state(), bots, game)
    return games / (time.perf_counter() - start)


def pyminion_rate(games: int) -> float:
    """Games a second of its Smithy bot against its money bot, with its logging off."""
    import logging

    from pyminion.bots.examples import BigMoney, BigMoneySmithy
    from pyminion.expansions.base import base_set, smithy
    from pyminion.game import Game

    logging.disable()
    game = Game([BigMoneySmithy(), BigMoney()], [base_set], [smithy], log_stdout=False)
    start = time.perf_counter()
    for _ in range(games):
        game.play()
    return games / (time.perf_counter() - start)


def openspiel_hearts_search(hands: int) -> float:
    """Simulations a second of its MCTS, which sees all cards. Its IS-MCTS bot crashed on Hearts."""
    import pyspiel

    game, luck, searches, seconds = pyspiel.load_game("hearts"), np.random.default_rng(1), 0, 0.0
    bot = _their_searcher(game, seed=1, solve=False)
    for _ in range(hands):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node() or len(state.legal_actions()) == 1:
                state.apply_action(int(luck.choice(state.legal_actions())))
                continue
            start = time.perf_counter()
            state.apply_action(bot.step(state))
            searches, seconds = searches + 1, seconds + time.perf_counter() - start
    return searches * SIMULATIONS / seconds


def our_search_in_play(game: str, games: int, options: str = "", simulations: int = SIMULATIONS) -> float:
    """Simulations a second of `ismcts`, at every real choice of games that it plays."""
    simulator = Simulator(make_variant(game, agents=f"ismcts:iterations={simulations}{options}"), 1)
    searches, seconds = 0, 0.0
    for number in range(games):
        simulator.begin(number)
        while not simulator.state.ending:
            searches += len(simulator.legal_actions()) > 1
            start = time.perf_counter()
            action = simulator.decide()
            seconds += time.perf_counter() - start
            simulator.advance(action)
    return searches * simulations / seconds


def pgx_connect_four(games: int, batch: int = 1024) -> float:
    """Random games a second, over `games` rounded up to whole batches."""
    play_batch = _pgx_player(batch)
    batches = -(-games // batch)
    start = time.perf_counter()
    for seed in range(batches):
        play_batch(seed).block_until_ready()
    return batches * batch / (time.perf_counter() - start)


@cache
def _pgx_player(batch: int) -> Any:
    """One compiled call plays a whole batch to the end."""
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    import jax
    import jax.numpy as jnp
    import pgx

    game = pgx.make("connect_four")

    def move(carried: Any) -> Any:
        states, key = carried
        key, draw = jax.random.split(key)
        # One random number a game, where `categorical` would draw one a column.
        legal_so_far = jnp.cumsum(states.legal_action_mask, axis=1)
        place = jax.random.uniform(draw, (batch, 1)) * legal_so_far[:, -1:]
        return jax.vmap(game.step)(states, jnp.argmax(legal_so_far > place, axis=1)), key

    @jax.jit
    def play_batch(seed: int) -> Any:
        deal, key = jax.random.split(jax.random.key(seed))
        states = jax.vmap(game.init)(jax.random.split(deal, batch))
        states, _ = jax.lax.while_loop(lambda carried: ~carried[0].terminated.all(), move, (states, key))
        return states.rewards

    play_batch(0).block_until_ready()
    return play_batch


def openspiel_search(positions: int) -> float:
    """Simulations a second of OpenSpiel's C++ MCTS on Connect Four."""
    import pyspiel

    game = pyspiel.load_game("connect_four")
    bot = _their_searcher(game, seed=1, solve=False)
    simulations, seconds = 0, 0.0
    for moves in _positions(positions):
        state = game.new_initial_state()
        for move in moves:
            state.apply_action(move)
        start = time.perf_counter()
        simulations += bot.mcts_search(state).explore_count
        seconds += time.perf_counter() - start
    return simulations / seconds


def our_search(positions: int) -> float:
    """Simulations a second of `ismcts`, on the same positions."""
    simulator = _our_searcher(seed=1)
    seconds = 0.0
    for game, moves in enumerate(_positions(positions)):
        simulator.begin(game)
        for move in moves:
            simulator.advance(move)
        start = time.perf_counter()
        simulator.decide()
        seconds += time.perf_counter() - start
    return positions * SIMULATIONS / seconds


@cache
def _positions(count: int) -> list[tuple[int, ...]]:
    """Positions from searched games. Forced moves and immediate wins are left out: we search neither."""
    simulator = _our_searcher(seed=0)
    found: list[tuple[int, ...]] = []
    game = 0
    while len(found) < count:
        simulator.begin(game)
        moves: tuple[int, ...] = ()
        while simulator.state.ending == 0:
            has_choice = len(simulator.legal_actions()) > 1
            move = simulator.decide()
            simulator.advance(move)
            if has_choice and simulator.state.ending == 0:
                found.append(moves)
            moves += (move,)
        game += 1
    return found[:count]


def search_match(pairs: int, seed: int = 1, solve: bool = True) -> WinShare:
    """Our win share against OpenSpiel's MCTS at equal simulations, over `pairs` games from each seat.

    `solve` lets OpenSpiel back up proven wins and losses, as its examples do.
    """
    import pyspiel

    game = pyspiel.load_game("connect_four")
    simulator, bot = _our_searcher(seed), _their_searcher(game, seed, solve)
    shares = np.empty(2 * pairs)
    for number in range(2 * pairs):
        our_seat = number % 2
        simulator.begin(number)
        state = game.new_initial_state()
        while not state.is_terminal():
            move = simulator.decide() if state.current_player() == our_seat else bot.step(state)
            simulator.advance(move)
            state.apply_action(move)
        shares[number] = (state.returns()[our_seat] + 1) / 2
    # Clopper-Pearson, with a draw as half a win: draws and balanced seats only make it cautious.
    wins, losses = shares.sum(), len(shares) - shares.sum()
    low = stats.beta.ppf(0.025, wins, losses + 1) if wins else 0.0
    high = stats.beta.ppf(0.975, wins + 1, losses) if losses else 1.0
    return WinShare(float(shares.mean()), float(low), float(high))


def _our_searcher(seed: int) -> Simulator:
    return Simulator(
        make_variant("connect_four", agents=f"ismcts:iterations={SIMULATIONS}:rollout=random"), seed
    )


def _their_searcher(game: Any, seed: int, solve: bool) -> Any:
    import pyspiel

    one_rollout = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, one_rollout, THEIR_EXPLORE, SIMULATIONS, THEIR_MEMORY_MB, solve, seed, False)
