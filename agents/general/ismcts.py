"""Information-set Monte Carlo tree search: the agent, and the stages of one choice."""

from sim.kit import Agent, AgentOption, Me, Real, Rng, Rules, State, ValuesOption, Whole, ask, random_bits

from . import information_sets, iteration, root, tree, worlds
from .departures import best_departure, keeps_to_its_rollouts
from .determinisation import ROLLOUT, STREAMS, determinise, is_random, list_actions, wins_at_once
from .edges import give_head_start
from .iteration import WIDE, estimate_lead_scale, estimate_payoff_spread
from .root import search_by_bounds, search_by_halving, start_search
from .second_look import look_beyond_shortlist, look_for_a_win
from .shortlist import shortlist
from .tree import MAX_ITERATIONS


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    key = random_bits(rng)
    count = list_actions(state, rules, me, key, rng)
    if count == 1:
        return me.actions[0]
    for index in range(count):
        if wins_at_once(state, rules, me, key, me.actions[index]):
            return me.actions[index]
    if keeps_to_its_rollouts(state, rules, me):
        return best_departure(state, rules, me, key, count, me.iterations)

    shortlisted = shortlist(state, rules, me, key, count) if count > WIDE else 0
    start_search(me, shortlisted or count, rng)
    if not is_random(me.guide):
        _favour_guide(state, rules, me, key)
    pilot_key = random_bits(rng)
    estimate_lead_scale(state, rules, me, pilot_key)
    estimate_payoff_spread(state, rules, me, pilot_key)
    if shortlisted:
        return look_beyond_shortlist(state, rules, me, search_by_halving(state, rules, me, key), rng)
    return look_for_a_win(state, rules, me, key, search_by_bounds(state, rules, me, key, me.iterations))


def _favour_guide(state: State, rules: Rules, me: Me, key: int) -> None:
    determinise(state, rules, me, key, 0)
    advised = ask(me.guide, me.trial, rules, me.choices)
    for edge in range(me.root.count):
        if me.edges[edge].action == advised:
            give_head_start(me.edges[edge], me.trust)


ISMCTS = Agent(
    name="ismcts",
    title="Tree search",
    about="Looks ahead by playing out many games in its head, with a guess for whatever it cannot see.",
    version=2,
    options=(
        Whole(
            "iterations", 500, "Simulated games for each choice.", unit="games", low=1, high=MAX_ITERATIONS
        ),
        Real("explore", 0.6, "How much UCB favours little-tried actions; a win is worth 1.", low=0, high=100),
        Real("margin", 0.5, "The weight of the final lead in score, where wins leave doubt.", low=0, high=1),
        ROLLOUT,
        AgentOption(
            "guide", "random", "An agent whose choices are tried first and favoured; random is none."
        ),
        ValuesOption(
            "values", "random", "A learned player who values positions in place of rollouts; random is none."
        ),
        Real("trust", 3.0, "The head start of the guide's choice.", unit="wins", low=0, high=1000),
    ),
    tables={
        **STREAMS,
        **information_sets.TABLES,
        **iteration.TABLES,
        **tree.TABLES,
        **root.TABLES,
        **worlds.TABLES,
    },
    choose=choose,
    trusted=True,
)
