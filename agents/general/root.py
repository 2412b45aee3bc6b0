"""Two ways to divide a budget among the actions at the root. Each returns the index of its best edge."""

from sim.kit import Me, Rng, Rules, State, copy_state, random_bits

from .edges import EDGE, is_better, is_likelier_to_win
from .iteration import run_iteration
from .tree import add_edges, clear_tree, prune, select_edge
from .worlds import forget_worlds

TABLES = {"spare_edge": EDGE}


def start_search(me: Me, count: int, rng: Rng) -> None:
    """Start a new tree, whose root has the first `count` of `me.actions`."""
    clear_tree(me, random_bits(rng))
    forget_worlds(me)
    me.root.first, me.root.count = add_edges(me, count), count
    me.misses_left = 2 * count + me.iterations // 10
    me.moves_simulated = 0


def search_by_bounds(state: State, rules: Rules, me: Me, key: int, budget: int) -> int:
    """UCT: each game goes to the edge with the highest upper confidence bound."""
    root = me.root
    for done in range(budget):
        tried = select_edge(me, root.first, root.count, done)
        prune(rules, me, root, tried, run_iteration(state, rules, me, key, tried))
    return best_root_edge(me)


def best_root_edge(me: Me) -> int:
    """The most visited edge, unless another is likelier to win, or is better and also well tried."""
    first, end = me.root.first, me.root.first + me.root.count
    best = first
    for index in range(first, end):
        if me.edges[index].visits > me.edges[best].visits:
            best = index
    most_visits = me.edges[best].visits
    for index in range(first, end):
        edge, rival = me.edges[index], me.edges[best]
        is_well_tried = 2 * edge.visits >= most_visits
        if is_likelier_to_win(edge, rival) or (is_well_tried and is_better(edge, rival)):
            best = index
    return best


def search_by_halving(state: State, rules: Rules, me: Me, key: int) -> int:
    """Sequential halving: each round tries the remaining edges equally often, and drops the worse half."""
    budget, count = me.iterations, me.root.count
    while count > 1:
        rounds = 1
        while 1 << rounds < count:
            rounds += 1
        for _ in range(budget // (rounds * count)):
            for edge in range(count):
                run_iteration(state, rules, me, key, edge)
            budget -= count
        _sort_root(me, count)
        count = (count + 1) // 2
    return 0


def _sort_root(me: Me, count: int) -> None:
    """Sort the first `count` edges best first, keeping the shortlist's order among equals."""
    for index in range(1, count):
        for place in range(index, 0, -1):
            ahead, behind = me.edges[place - 1], me.edges[place]
            if not is_better(behind, ahead):
                break
            copy_state(me.spare_edge, ahead)
            copy_state(ahead, behind)
            copy_state(behind, me.spare_edge)
