"""The search tree: a hash map with a node for each information set met, and a pool of their edges."""

import math
from typing import Any

import numpy as np

from sim.kit import HIDES_INFORMATION, STREAM, Me, Rules, copy_state, inline, start_stream, uniform

from .edges import EDGE, start_edge

MAX_ITERATIONS = 250_000
# There is room for one node an iteration, with the map never more than half full.
MAX_NODES = 1 << (2 * MAX_ITERATIONS).bit_length()
# When the pool is used up, the search goes on without growing the tree.
MAX_EDGES = 2_000_000

NODE = np.dtype(
    [("key", np.int64), ("visits", np.int64), ("first", np.int32), ("count", np.int32)], align=True
)
TABLES = {
    "root": NODE,
    "jitter": STREAM,
    "payoff_spread": np.float64,
    "last_slot": np.int64,
    "nodes_left": np.int64,
    "edges_used": np.int64,
    "nodes": (NODE, MAX_NODES),
    "edges": (EDGE, MAX_EDGES),
}


def clear_tree(me: Me, key: int) -> None:
    """Empty the tree. Only as many slots as the budget needs are used, so that clearing is quick."""
    slots = 2
    while slots < 2 * me.iterations:
        slots *= 2
    for slot in range(slots):
        me.nodes[slot].key = 0
    me.last_slot = slots - 1
    me.nodes_left = slots // 2
    me.edges_used = 0
    start_stream(me.jitter, key)


@inline
def slot_for(me: Me, key: int) -> int:
    """The slot of the node with this key, or the empty slot where it belongs."""
    slot = (key >> 1) & me.last_slot
    while me.nodes[slot].key != key and me.nodes[slot].key != 0:
        slot = (slot + 1) & me.last_slot
    return slot


def add_edges(me: Me, count: int) -> int:
    """Make untried edges of the first `count` of `me.actions`, and return the first one's index."""
    first = me.edges_used
    for index in range(count):
        start_edge(me.edges[first + index], me.actions[index])
    me.edges_used += count
    return first


@inline
def select_edge(me: Me, first: int, count: int, visits: int) -> int:
    """The edge with the highest upper confidence bound (UCB1), among those of a node with `visits`."""
    bonus = me.explore * me.payoff_spread * math.sqrt(math.log(visits + 1))
    best, highest = first, -1.0
    for index in range(first, first + count):
        uncertainty = me.edges[index].uncertainty
        if HIDES_INFORMATION:
            # In a simultaneous choice both seats would explore the same pairs of actions in the same order,
            # so add noise.
            uncertainty *= 2 * uniform(me.jitter)
        bound = me.edges[index].value + bonus * uncertainty
        best = index if bound > highest else best
        highest = max(bound, highest)
    return best


def prune(rules: Rules, me: Me, node: Any, edge: int, proven_share: float) -> bool:
    """Keep only an edge proven to win, or drop one proven to lose. Return whether that edge is forced."""
    if proven_share == 1:
        node.first, node.count = edge, 1
    # With three or more seats, one that has lost may still decide who wins, so its edges all stay.
    elif proven_share == 0 and node.count > 1 and rules.players <= 2:
        node.count -= 1
        if edge != node.first + node.count:
            copy_state(me.edges[edge], me.edges[node.first + node.count])
        return False
    return node.count == 1
