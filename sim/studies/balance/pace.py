"""Finds out, before a study begins, which players it can afford.

A study with a budget of time asks the clock. One that counts its games must repeat on any machine, so it
counts the moves that its own search would play, and takes the designer's players as they are.
"""

from statistics import fmean

from sim.engine.engine import Mode, compiles
from sim.experiments.setting import Setting
from sim.runs.compute import Compute
from sim.runs.study_file import BalancePlan
from sim.studies.balance.line_ups import SEARCH_BUDGETS, LineUps, entrant_for, searches
from sim.studies.balance.watching import watch
from sim.studies.playing.budget import FEWEST_GAMES

# A search gets more than its least iterations if so many of its games at each player count fit a tenth of
# the study's time.
SEARCHED_GAMES = 50
# A player takes part if the fewest games that would be asked of it fit this part of the time. It plays at
# each player count, and in about so many other line-ups.
SLOW_PLAYER_SHARE, OTHER_LINE_UPS = 0.25, 5
# On a busy machine any game may take this long, so no player is left out for less.
NEVER_SLOW_SECONDS = 0.02
# Where games are counted: the work that a search may do in one game, in moves of a game written by hand.
# It is roughly a tenth of a second's. A move in plain Python is assumed to cost so many of those.
MOST_SEARCH_WORK = 2_000_000
PLAIN_PYTHON_MOVE_COST = 3_000
# What an iteration does besides its rollout, in moves.
ITERATION_MOVES = 4
COUNTED_GAMES = 20


def affordable_search(setting: Setting, plan: BalancePlan, compute: Compute) -> int:
    """The iterations of the general search. In a long game a search costs more than all the rest."""
    most, *_, least = SEARCH_BUDGETS
    if setting.game.ladder and not plan.has_league:
        return most
    if plan.games:
        affordable = _counted_iterations(setting, compute.mode)
    else:
        seconds = plan.seconds / 10 / SEARCHED_GAMES / _player_counts(setting)
        variant = entrant_for(setting, searches(least)[-1]).variant
        affordable = least * seconds / compute.timings.of(variant, seconds)
    return next((iterations for iterations in SEARCH_BUDGETS if iterations <= affordable), least)


def slow_players(setting: Setting, line_ups: LineUps, plan: BalancePlan, compute: Compute) -> list[str]:
    """The labels of those that the study cannot afford."""
    if plan.games:
        if not line_ups.searches or plan.search_budget <= _counted_iterations(setting, compute.mode):
            return []
        return [entrant.label for entrant in line_ups.searches]
    games = FEWEST_GAMES * (_player_counts(setting) + OTHER_LINE_UPS) / compute.worker_count
    limit = max(SLOW_PLAYER_SHARE * plan.seconds / games, NEVER_SLOW_SECONDS)
    variants = {own.label: own.variant for own in line_ups.everyone if own.player.agent.choose}
    return [label for label, variant in variants.items() if compute.timings.of(variant, limit) > limit]


def _player_counts(setting: Setting) -> int:
    return setting.game.players.high - setting.game.players.low + 1


def _counted_iterations(setting: Setting, mode: Mode) -> float:
    """At each decision, each iteration plays the rest of the game at random: half of it, on average."""
    lengths = map(len, watch(entrant_for(setting, "random").variant, 0, mode, COUNTED_GAMES))
    moves = fmean(length * (length / 2 + ITERATION_MOVES) for length in lengths)
    cost = setting.game.move_cost
    return MOST_SEARCH_WORK / max(moves, 1) / (cost if compiles(mode) else PLAIN_PYTHON_MOVE_COST)
