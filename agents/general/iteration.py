"""One iteration of the tree search: selection, expansion, a rollout and backpropagation."""

import math
from typing import Any

import numpy as np

from sim.kit import (
    HIDES_INFORMATION,
    IMPOSSIBLE,
    PLAYS_FOR_POINTS,
    TRACKS_LEAD,
    Me,
    Rules,
    State,
    ask,
    expected_payoffs,
    inline,
    legal_actions,
    payoff,
    scratch,
    shuffle,
    side_of,
)

from .determinisation import MOST_DRAWS, determinise, is_random, key_of_draw, lead_of, play_in_trial, roll_out
from .edges import back_up
from .information_sets import information_set_key
from .tree import MAX_EDGES, add_edges, prune, select_edge, slot_for
from .worlds import enter_world

MAX_DEPTH = 256
# A turn with more actions than this is wide: they cannot all be tried often.
WIDE = 16
PILOT_GAMES = 8
# Wins and losses lie two standard deviations apart. A few games often understate one, so it is doubled.
SPREAD_A_DEVIATION = 4
# In `moves_simulated`, which limits the search beyond the budget, no game counts for more moves than this.
LONG_GAME = 64
UNPROVEN = -1.0
_DRAW_AGAIN = -2.0

# `misses_left` counts down while no information set is met twice. At zero the search stops building
# the tree, which would only cost time.
TABLES = {"lead_scale": np.float64, "misses_left": np.int64, "moves_simulated": np.int64}


def run_iteration(state: State, rules: Rules, me: Me, key: int, root_edge: int) -> float:
    """Simulate one game through a root edge. Return the payoff that it is proven to give, or UNPROVEN."""
    draw, proven_share = 0, _DRAW_AGAIN
    while proven_share == _DRAW_AGAIN:
        proven_share = _simulate(state, rules, me, key_of_draw(key, draw), root_edge, draw + 1 < MOST_DRAWS)
        draw += 1
    return proven_share


@inline
def _simulate(state: State, rules: Rules, me: Me, key: int, root_edge: int, may_draw_again: bool) -> float:
    trial = me.trial
    slots, path, movers = scratch(MAX_DEPTH), scratch(MAX_DEPTH), scratch(MAX_DEPTH)
    # Numbering worlds by the edge's visits compares all root edges in the same worlds.
    enter_world(state, rules, me, key, me.edges[root_edge].visits)
    edge, depth, certain_from = root_edge, 0, 0
    while True:
        path[depth], movers[depth] = edge, trial.seat
        depth += 1
        drew = play_in_trial(rules, me, me.edges[edge].action)
        if HIDES_INFORMATION or drew:
            certain_from = depth
        if trial.ending != 0 or depth == MAX_DEPTH or me.misses_left == 0:
            break
        set_key = information_set_key(rules, me)
        slots[depth] = slot_for(me, set_key)
        node = me.nodes[slots[depth]]
        if node.key == 0:
            # Most information sets are never met again, so a node is expanded only at its second visit.
            if me.nodes_left > 0:
                node.key, node.visits, node.count = set_key, 0, 0
                me.nodes_left -= 1
            me.misses_left -= 1
            break
        me.misses_left = me.iterations
        if node.count == 0 and not _expand(node, rules, me):
            break
        edge = select_edge(me, node.first, _open_edges(node, me), node.visits)
        node.visits += 1

    ended_in_tree = trial.ending != 0
    if not (ended_in_tree or is_random(me.values)):
        _back_up_values(rules, me, path, movers, depth)
        return UNPROVEN
    winning_seats = roll_out(rules, me)
    me.moves_simulated += min(max(trial.length - state.length, 1), LONG_GAME)
    if trial.ending == IMPOSSIBLE and may_draw_again:
        return _DRAW_AGAIN
    for level in range(depth):
        share = payoff(trial, rules, winning_seats, movers[level])
        back_up(me.edges[path[level]], share, _reward(rules, me, share, movers[level]))
    if not ended_in_tree:
        return UNPROVEN
    # A result reached with nothing hidden or drawn is certain. Pass it up until a seat has another choice.
    for level in range(depth - 1, max(certain_from, 1) - 1, -1):
        share = payoff(trial, rules, winning_seats, movers[level])
        if not prune(rules, me, me.nodes[slots[level]], path[level], share):
            return UNPROVEN
    if certain_from > 0:
        return UNPROVEN
    proven_share = payoff(trial, rules, winning_seats, state.seat)
    if proven_share == 0:
        # The edge's earlier wins came from mistakes that the tree has since ruled out.
        me.edges[root_edge].wins = me.edges[root_edge].head_start = 0
    return proven_share


def _back_up_values(rules: Rules, me: Me, path: Any, movers: Any, depth: int) -> None:
    """In place of a rollout."""
    own, others = expected_payoffs(me.values, me.trial, rules, me.choices)
    side = side_of(me.trial, rules, me.trial.seat)
    me.moves_simulated += LONG_GAME
    for level in range(depth):
        share = own if side >> movers[level] & 1 else others
        back_up(me.edges[path[level]], share, share)


def _expand(node: Any, rules: Rules, me: Me) -> bool:
    """Give a node its edges, if there is room: the advised action, then the others in a random order."""
    count = legal_actions(me.trial, rules, me.actions)
    if count <= 0 or me.edges_used + count > MAX_EDGES:
        return False
    shuffle(me.choices, me.actions, count)
    if has_advice(me):
        if is_random(me.guide):
            advised = ask(me.rollout, me.trial, rules, me.choices)
        else:
            advised = ask(me.guide, me.trial, rules, me.choices)
        for index in range(count):
            if me.actions[index] == advised:
                me.actions[0], me.actions[index] = advised, me.actions[0]
    node.first, node.count = add_edges(me, count), count
    return True


@inline
def has_advice(me: Me) -> bool:
    return not (is_random(me.guide) and is_random(me.rollout))


@inline
def _open_edges(node: Any, me: Me) -> int:
    """Progressive widening: if a wide turn opened all its edges, the advised one would rarely be played."""
    if node.count > WIDE and has_advice(me):
        return min(node.count, 1 + int(math.sqrt(node.visits)))
    return node.count


@inline
def _reward(rules: Rules, me: Me, share: float, seat: int) -> float:
    """A reward from 0 to 1. It includes the final lead, which ranks actions in fewer games than wins do."""
    if not TRACKS_LEAD or me.lead_scale == 0:
        return share
    lead = min(1.0, max(-1.0, lead_of(me.trial, rules, seat) / me.lead_scale))
    lead_weight = me.margin
    return (1 - lead_weight) * share + lead_weight * (1 + lead) / 2


def estimate_lead_scale(state: State, rules: Rules, me: Me, key: int) -> None:
    """Each game scores in its own units, so a few rollouts estimate the size of a large final lead."""
    me.lead_scale = 0.0
    if TRACKS_LEAD and not PLAYS_FOR_POINTS and me.margin > 0 and is_random(me.values):
        for world in range(PILOT_GAMES):
            determinise(state, rules, me, key, world)
            roll_out(rules, me)
            me.lead_scale += 3 * abs(lead_of(me.trial, rules, state.seat)) / PILOT_GAMES


def estimate_payoff_spread(state: State, rules: Rules, me: Me, key: int) -> None:
    """Scores seldom use all of their declared range, so UCB's bonus is scaled to what they do use."""
    me.payoff_spread = 1.0
    if PLAYS_FOR_POINTS:
        total, squares = 0.0, 0.0
        for world in range(PILOT_GAMES):
            determinise(state, rules, me, key, world)
            value = payoff(me.trial, rules, roll_out(rules, me), state.seat)
            total, squares = total + value, squares + value * value
        deviation = math.sqrt(max(squares - total * total / PILOT_GAMES, 0.0) / (PILOT_GAMES - 1))
        # Where the pilot games all end alike, they say nothing of what a rarer one may bring.
        me.payoff_spread = min(SPREAD_A_DEVIATION * deviation, 1.0) if deviation > 1e-6 else 1.0
