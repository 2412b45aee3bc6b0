"""Search beyond the budget, where the score may have hidden a better chance of winning.

The extra effort is limited in moves and not in games. It therefore goes furthest near the end of a game,
where games are cheap to simulate and the score is most likely to mislead.
"""

from sim.kit import Me, Rng, Rules, State, random_bits

from .determinisation import list_actions
from .edges import wins_more
from .iteration import LONG_GAME, run_iteration
from .root import best_root_edge, search_by_bounds, start_search

# So many games miss a 2% chance about once in 175 tries.
GAMES_FOR_A_SMALL_CHANCE = 256
# A search of all the actions of a wide turn may simulate this many moves for each iteration of the budget.
_MOVES_FOR_ALL_ACTIONS = 8
# With fewer games an action than this, that search would pick one almost at random.
_FEWEST_GAMES_AN_ACTION = 4


def look_for_a_win(state: State, rules: Rules, me: Me, key: int, favourite: int) -> int:
    """Return the favourite edge's action, unless that edge never wins and another one does."""
    root, edge = me.root, me.edges[favourite]
    if edge.wins > 0 or root.count == 1:
        return edge.action
    allowance = LONG_GAME * me.iterations
    most_games = max(GAMES_FOR_A_SMALL_CHANCE, me.iterations // root.count)
    # The favourite goes first, so that a run of bad luck does not lose it its place to a worse action.
    me.moves_simulated = 0
    while edge.visits < most_games and me.moves_simulated < allowance // 4:
        run_iteration(state, rules, me, key, favourite)
        if edge.wins > 0:
            return edge.action
    for games in range(most_games):
        for index in range(root.first, root.first + root.count):
            if me.edges[index].visits == games and me.moves_simulated < allowance:
                run_iteration(state, rules, me, key, index)
            if me.edges[index].wins > 0:
                edge.head_start = 0
                return me.edges[best_root_edge(me)].action
        if me.moves_simulated >= allowance:
            break
    return edge.action


def look_beyond_shortlist(state: State, rules: Rules, me: Me, favourite: int, rng: Rng) -> int:
    """Return the action of the shortlist's best edge, unless any other is found to win clearly more."""
    edge = me.edges[favourite]
    action, has_won = edge.action, edge.wins > 0
    if edge.wins == edge.visits:
        return action
    moves_a_game = me.moves_simulated / me.iterations
    budget = int(_MOVES_FOR_ALL_ACTIONS * me.iterations / moves_a_game)

    key = random_bits(rng)
    count = list_actions(state, rules, me, key, rng)
    start_search(me, count, rng)
    # From here on, only wins count.
    me.lead_scale = 0.0
    if budget >= _FEWEST_GAMES_AN_ACTION * count:
        budget = min(budget, GAMES_FOR_A_SMALL_CHANCE * count)
        challenger = me.edges[search_by_bounds(state, rules, me, key, budget)]
        if challenger.wins > 0:
            if has_won and challenger.action != action:
                return _play_off(state, rules, me, action, challenger.action, budget // 4, rng)
            return challenger.action
    if not has_won:
        for index in range(me.root.first, me.root.first + me.root.count):
            if me.edges[index].action == action:
                return look_for_a_win(state, rules, me, key, index)
        # The favourite has been dropped as a proven loss.
        return look_for_a_win(state, rules, me, key, best_root_edge(me))
    return action


def _play_off(
    state: State, rules: Rules, me: Me, favourite: int, challenger: int, games: int, rng: Rng
) -> int:
    """Compare two actions in new worlds, because the best of many owes part of its record to luck."""
    me.actions[0], me.actions[1] = favourite, challenger
    start_search(me, 2, rng)
    key = random_bits(rng)
    for game in range(games):
        run_iteration(state, rules, me, key, game % 2)
    return challenger if wins_more(me.edges[1], me.edges[0], 2.0) else favourite
