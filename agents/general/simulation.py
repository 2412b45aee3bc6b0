"""One iteration of the tree search: down the tree, a rollout, and the result back up."""

import math
from typing import Any

import numpy as np

from agents.general.imagining import has_won, imagine, is_random, lead_of, roll_out, step
from agents.general.tree import MAX_EDGES, add_edges, credit, most_promising, slot_for
from agents.general.views import view_key
from sim.core.moves import TRACKS_LEAD
from sim.kit import (
    HIDES_INFORMATION,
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

MAX_DEPTH = 256
# A turn with more actions than this is wide: they cannot all be tried often.
WIDE = 16
PILOT_GAMES = 8

TABLES = {"large_lead": np.float64}


def simulate(state: State, rules: Rules, me: Me, key: int, root_edge: int) -> None:
    """Every root edge meets the same worlds in the same order."""
    trial = me.trial
    path, movers = scratch(MAX_DEPTH), scratch(MAX_DEPTH)
    imagine(state, rules, me, key, me.edges[root_edge].visits)
    path[0], movers[0], depth = root_edge, state.seat, 1
    step(rules, me, me.edges[root_edge].action)
    while trial.ending == 0 and depth < MAX_DEPTH:
        view = view_key(rules, me)
        node = me.nodes[slot_for(me, view)]
        if node.key == 0:
            # Most views are never met again, so their actions are listed only at the second meeting.
            node.key, node.visits, node.count = view, 0, 0
            break
        if node.count == 0 and not _expand(node, rules, me):
            break
        edge = most_promising(me, node.first, _open_edges(node, me), node.visits)
        node.visits += 1
        seat, luck = trial.seat, me.chance.counter
        path[depth], movers[depth] = edge, seat
        depth += 1
        step(rules, me, me.edges[edge].action)
        if (
            trial.ending != 0
            and not HIDES_INFORMATION
            and me.chance.counter == luck
            and has_won(trial, rules, seat)
        ):
            # Nothing was hidden and nothing drawn, so this win is certain and the other edges are of no use.
            node.first, node.count = edge, 1
    winning_seats = roll_out(rules, me)
    for level in range(depth):
        credit(me.edges[path[level]], _reward(rules, me, winning_seats, movers[level]))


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
