"""What the search has learnt about one action, and how two actions compare.

An edge counts its wins apart from its rewards, which mix in the final lead in score. The lead ranks actions
in fewer games than wins do, but the aim is to win. So the lead counts only within the standard error of the
win rate, which shrinks as the search goes on.

Throughout the search, *wins* are payoffs from 0 to 1: in a game played for points, scores within their range.
"""

import math
from typing import Any

import numpy as np

from sim.kit import TRACKS_LEAD, inline

EDGE = np.dtype(
    [
        ("action", np.int64),
        ("visits", np.int32),
        # The sums of its games' win shares and of their rewards.
        ("wins", np.float32),
        ("rewards", np.float32),
        # Wins credited to the guide's choice without being played.
        ("head_start", np.float32),
        # UCB's two terms, stored because an edge is compared far more often than it is taken.
        ("value", np.float32),
        ("uncertainty", np.float32),
    ],
    align=True,
)
Edge = Any

# An untried edge's value is above every upper bound, so each edge is tried before any is repeated.
_UNTRIED = 1e9


@inline
def start_edge(edge: Edge, action: int) -> None:
    edge.action = action
    edge.visits, edge.wins, edge.rewards, edge.head_start = 0, 0, 0, 0
    edge.value, edge.uncertainty = _UNTRIED, 0


def give_head_start(edge: Edge, wins: float) -> None:
    """Have an untried edge tried first, with a credit that counts for less as its visits grow."""
    edge.head_start = wins
    edge.value = 2 * _UNTRIED


@inline
def back_up(edge: Edge, share: float, reward: float) -> None:
    """Record one game. The edge's value is its mean reward, held within a standard error of its win rate."""
    edge.visits += 1
    edge.wins += share
    edge.rewards += reward
    edge.uncertainty = 1 / math.sqrt(edge.visits)
    value = _mean_reward(edge)
    if TRACKS_LEAD:
        rate, error = _win_rate(edge), math.sqrt(_variance_of_win_rate(edge))
        value = min(max(value, rate - error), rate + error)
    edge.value = value


def wins_more(edge: Edge, rival: Edge, standard_errors: float) -> bool:
    """Whether an edge's win rate is above its rival's by so many standard errors of the difference."""
    error = math.sqrt(_variance_of_win_rate(edge) + _variance_of_win_rate(rival))
    return _win_rate(edge) - _win_rate(rival) > standard_errors * error


def is_likelier_to_win(edge: Edge, rival: Edge) -> bool:
    """Whether wins alone favour an edge. One win is enough against none, since that may be a sure loss."""
    if _win_rate(rival) == 0:
        return _win_rate(edge) > 0
    return wins_more(edge, rival, 1.0)


def is_better(edge: Edge, rival: Edge) -> bool:
    """Compare by wins, and by mean reward where wins favour neither."""
    if is_likelier_to_win(rival, edge):
        return False
    return is_likelier_to_win(edge, rival) or _mean_reward(edge) > _mean_reward(rival)


@inline
def _win_rate(edge: Edge) -> float:
    return (edge.wins + edge.head_start) / max(edge.visits, 1)


@inline
def _mean_reward(edge: Edge) -> float:
    return (edge.rewards + edge.head_start) / max(edge.visits, 1)


@inline
def _variance_of_win_rate(edge: Edge) -> float:
    # One extra win and one extra loss keep the variance above zero when all games have ended alike.
    rate = (edge.wins + 1) / (edge.visits + 2)
    return rate * (1 - rate) / max(edge.visits, 1)
