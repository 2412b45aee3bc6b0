"""Information-set Monte Carlo tree search. This file spends the budget among the actions at the root."""

from sim.kit import Agent, AgentOption, Me, Real, Rng, Rules, State, Whole, ask, random_bits

from . import information_sets, iteration, tree
from .determinisation import ROLLOUT, STREAMS, determinise, is_random, list_actions, wins_at_once
from .iteration import WIDE, estimate_lead_scale, run_iteration
from .shortlist import shortlist
from .tree import MAX_ITERATIONS, UNTRIED, add_edges, clear_tree, prune, select_edge


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    key = random_bits(rng)
    count = list_actions(state, rules, me, key, rng)
    if count == 1:
        return me.actions[0]
    for index in range(count):
        if wins_at_once(state, rules, me, key, me.actions[index]):
            return me.actions[index]

    shortlisted = shortlist(state, rules, me, key, count) if count > WIDE else 0
    count = shortlisted or count
    clear_tree(me, random_bits(rng))
    add_edges(me, count)
    me.misses_left = 2 * count + me.iterations // 10
    if not is_random(me.guide):
        _favour_guide(state, rules, me, key, count)
    estimate_lead_scale(state, rules, me, random_bits(rng))
    if shortlisted:
        return _search_by_halving(state, rules, me, key, count)
    return _search_by_bounds(state, rules, me, key, count)


def _favour_guide(state: State, rules: Rules, me: Me, key: int, count: int) -> None:
    """Try the guide's choice first, and give it a head start in reward that fades as its visits grow."""
    determinise(state, rules, me, key, 0)
    advised = ask(me.guide, me.trial, rules, me.choices)
    for edge in range(count):
        if me.edges[edge].action == advised:
            me.edges[edge].total = me.trust
            me.edges[edge].mean = 2 * UNTRIED


def _search_by_bounds(state: State, rules: Rules, me: Me, key: int, count: int) -> int:
    """Search by UCT, and choose the action that was visited most."""
    root = me.root
    root.first, root.count = 0, count
    for done in range(me.iterations):
        tried = select_edge(me, root.first, root.count, done)
        prune(rules, me, root, tried, run_iteration(state, rules, me, key, tried))
    best = me.edges[root.first]
    for index in range(root.first + 1, root.first + root.count):
        edge = me.edges[index]
        if edge.visits > best.visits or (edge.visits == best.visits and edge.total > best.total):
            best = edge
    return best.action


def _search_by_halving(state: State, rules: Rules, me: Me, key: int, count: int) -> int:
    """Sequential halving: each round tries the actions still in equally often, and drops the worse half."""
    budget = me.iterations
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
    return me.edges[0].action


def _sort_root(me: Me, count: int) -> None:
    """Sort the edges best first, keeping the shortlist's order among equals.

    They have all had the same number of visits, so only the action and the total need to move.
    """
    for index in range(1, count):
        for place in range(index, 0, -1):
            ahead, behind = me.edges[place - 1], me.edges[place]
            if behind.total <= ahead.total:
                break
            ahead.action, behind.action = behind.action, ahead.action
            ahead.total, behind.total = behind.total, ahead.total


ISMCTS = Agent(
    name="ismcts",
    about="Tree search over what each seat can see; UCT where nothing is hidden.",
    options=(
        Whole(
            "iterations", 500, "Simulated games for each choice.", unit="games", low=1, high=MAX_ITERATIONS
        ),
        Real("explore", 0.6, "How much UCB favours little-tried actions; a win is worth 1.", low=0, high=100),
        Real(
            "margin", 0.5, "The share of the reward that comes from the final lead in score.", low=0, high=1
        ),
        ROLLOUT,
        AgentOption(
            "guide", "random", "An agent whose choices are tried first and favoured; random is none."
        ),
        Real("trust", 3.0, "The head start of the guide's choice.", unit="wins", low=0, high=1000),
    ),
    tables={**STREAMS, **information_sets.TABLES, **iteration.TABLES, **tree.TABLES},
    choose=choose,
    trusted=True,
)
