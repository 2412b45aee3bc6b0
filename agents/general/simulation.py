"""One iteration of the tree search: down the tree, a rollout, and the result back up."""

import math
from typing import Any

import numpy as np

from sim.kit import (
    HIDES_INFORMATION,
    TRACKS_LEAD,
    Me,
    Rules,
    State,
    ask,
    inline,
    legal_actions,
    scratch,
    shuffle,
    win_share,
)

from .imagining import imagine, is_random, lead_of, roll_out, step
from .tree import MAX_EDGES, add_edges, credit, most_promising, prune, slot_for
from .views import view_key

MAX_DEPTH = 256
# A turn with more actions than this is wide: they cannot all be tried often.
WIDE = 16
PILOT_GAMES = 8
UNPROVEN = -1.0

# `patience` runs out if no view is ever met twice. A tree is then of no use, and only costs time.
TABLES = {"large_lead": np.float64, "patience": np.int64}


def simulate(state: State, rules: Rules, me: Me, key: int, root_edge: int) -> float:
    """Return the win share that the root edge is proven to give, or UNPROVEN."""
    trial = me.trial
    slots, path, movers = scratch(MAX_DEPTH), scratch(MAX_DEPTH), scratch(MAX_DEPTH)
    # Every root edge meets the same worlds in the same order.
    imagine(state, rules, me, key, me.edges[root_edge].visits)
    edge, depth, certain_from = root_edge, 0, 0
    while True:
        path[depth], movers[depth] = edge, trial.seat
        depth += 1
        drew = step(rules, me, me.edges[edge].action)
        if HIDES_INFORMATION or drew:
            certain_from = depth
        if trial.ending != 0 or depth == MAX_DEPTH or me.patience == 0:
            break
        view = view_key(rules, me)
        slots[depth] = slot_for(me, view)
        node = me.nodes[slots[depth]]
        if node.key == 0:
            # Most views are never met again, so their actions are listed only at the second meeting.
            node.key, node.visits, node.count = view, 0, 0
            me.patience -= 1
            break
        me.patience = me.iterations
        if node.count == 0 and not _expand(node, rules, me):
            break
        edge = most_promising(me, node.first, _open_edges(node, me), node.visits)
        node.visits += 1

    ended_in_tree = trial.ending != 0
    winning_seats = roll_out(rules, me)
    for level in range(depth):
        credit(me.edges[path[level]], _reward(rules, me, winning_seats, movers[level]))
    if not ended_in_tree:
        return UNPROVEN
    # A result reached with nothing hidden and nothing drawn is a proof, as far up as no seat has a way out.
    for level in range(depth - 1, max(certain_from, 1) - 1, -1):
        if not prune(rules, me, me.nodes[slots[level]], path[level], win_share(winning_seats, movers[level])):
            return UNPROVEN
    return win_share(winning_seats, state.seat) if certain_from == 0 else UNPROVEN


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
    """A wide turn opens its edges gradually, or good advice would drown among random tries."""
    if node.count > WIDE and has_advice(me):
        return min(node.count, 1 + int(math.sqrt(node.visits)))
    return node.count


@inline
def _reward(rules: Rules, me: Me, winning_seats: int, seat: int) -> float:
    """From 0 to 1. The final lead tells a good action from a bad one in fewer games than wins alone."""
    share = win_share(winning_seats, seat)
    if not TRACKS_LEAD or me.large_lead == 0:
        return share
    lead = min(1.0, max(-1.0, lead_of(me.trial, rules, seat) / me.large_lead))
    return (1 - me.margin) * share + me.margin * (1 + lead) / 2


def gauge_leads(state: State, rules: Rules, me: Me, key: int) -> None:
    """Games count in their own units, so a few rollouts find what a large final lead is."""
    me.large_lead = 0.0
    if TRACKS_LEAD and me.margin > 0:
        for world in range(PILOT_GAMES):
            imagine(state, rules, me, key, world)
            roll_out(rules, me)
            me.large_lead += 3 * abs(lead_of(me.trial, rules, state.seat)) / PILOT_GAMES
