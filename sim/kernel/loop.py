"""The play loop, and the same steps one at a time for replays and checks."""

from enum import IntEnum
from typing import Any

from sim.errors import PlayError
from sim.kernel.bits import lowest_bit
from sim.kernel.hooks import hook, inline
from sim.kernel.memory import begin_game, clear_state, copy_state
from sim.kernel.moves import (
    ask,
    legal_actions,
    play,
    random_action,
    resample,
    setup,
)
from sim.kernel.sides import best_scorers, count_sides, team_of, winners
from sim.kernel.streams import derive, start_stream
from sim.model.game import Game, Rules, State

_give_roles = hook("give_roles")
_deal_of = hook("deal_of")
_record_teams = hook("record_teams")
_RECORDS_LEAD = hook("records_lead")
_PLAYER_SETS = hook("player_sets")
_MOST_SEATS = hook("most_seats")


def play_games(workspaces: Any, rule_sets: Any, leaders: Any, rows: Any, first: int) -> int:
    """Fill `rows` with the games from number `first` on."""
    workspace, rules = workspaces[0], rule_sets[0]
    state = workspace.state
    for index in range(len(rows)):
        _begin(workspace, rules, leaders, first + index)
        if workspace.is_all_random:
            _finish_at_random(workspace, rules, leaders)
        while state.ending == 0:
            _advance(workspace, rules, leaders, _decide(workspace, rules))
        _conclude(state, rules, leaders)
        copy_state(rows[index], state)
    return len(rows)


def _finish_at_random(workspace: Any, rules: Rules, leaders: Any) -> None:
    """The same games as `_decide` gives. With no call by address, values stay in registers."""
    while workspace.state.ending == 0:
        stream = workspace.streams[_seat_to_move(workspace, rules)]
        _advance(workspace, rules, leaders, random_action(workspace.state, rules, stream))


@inline
def _begin(workspace: Any, rules: Rules, leaders: Any, game: int) -> None:
    workspace.game = game
    # The deal ignores the replica, so that one deal can be played many ways.
    deal = _deal_of(rules, game)
    start_stream(workspace.chance, derive(workspace.deal_key, deal))
    clear_state(workspace.state)
    _give_roles(workspace.state, rules, workspace.deal_key, game)
    setup(workspace.state, rules, workspace.chance)
    key = derive(workspace.play_key, deal)
    start_stream(workspace.chance, key)
    for seat in range(rules.players):
        start_stream(workspace.streams[seat], derive(~key, seat))
        for player_set in range(_PLAYER_SETS):
            begin_game(workspace.players[player_set * _MOST_SEATS + seat], game)
    if _RECORDS_LEAD:
        workspace.noted_length = -1
        workspace.last_leader = 0
        _note_leader(workspace, rules, leaders)


@inline
def _seat_to_move(workspace: Any, rules: Rules) -> int:
    seat = workspace.state.seat
    if not 0 <= seat < rules.players:
        raise PlayError("state.seat must be from 0 to rules.players - 1 until the game ends.")
    return seat


@inline
def _decide(workspace: Any, rules: Rules) -> int:
    seat = _seat_to_move(workspace, rules)
    player = seat
    if _PLAYER_SETS > 1 and workspace.follows_teams:
        player += (1 + team_of(workspace.state, rules, seat)) * _MOST_SEATS
    return ask(workspace.players[player], workspace.state, rules, workspace.streams[seat])


@inline
def _advance(workspace: Any, rules: Rules, leaders: Any, action: int) -> None:
    play(workspace.state, rules, action, workspace.chance)
    if _RECORDS_LEAD and workspace.state.length > workspace.noted_length:
        _note_leader(workspace, rules, leaders)


@inline
def _note_leader(workspace: Any, rules: Rules, leaders: Any) -> None:
    """The lead changes when a side stands alone in front, and another was the last to do so."""
    best = best_scorers(workspace.state, rules)
    leader = lowest_bit(best) + 1 if count_sides(workspace.state, rules, best) == 1 else 0
    workspace.state.lead_changes += (
        int(leader != 0) & int(workspace.last_leader != 0) & int(leader != workspace.last_leader)
    )
    workspace.last_leader = leader if leader else workspace.last_leader
    while workspace.noted_length < min(workspace.state.length, rules.max_length):
        workspace.noted_length += 1
        leaders[workspace.noted_length] = leader


@inline
def _conclude(state: State, rules: Rules, leaders: Any) -> None:
    state.winners = winners(state, rules)
    _record_teams(state, rules)
    if _RECORDS_LEAD:
        state.halfway_leader = leaders[min(max(state.length, 0) // 2, rules.max_length)]


def _store_teams(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        state.final_team[seat] = team_of(state, rules, seat)


@inline
def _store_no_teams(state: State, rules: Rules) -> None:
    return


def player_sets(game: Game) -> int:
    """Where teams are settled in play, each seat has a player of its own, and then one for each team."""
    return 1 + len(game.teams) * (game.team_of is not None)


def bindings(game: Game) -> dict[str, Any]:
    return {
        "record_teams": _store_teams if game.teams else _store_no_teams,
        "records_lead": game.records_lead,
        "player_sets": player_sets(game),
        "most_seats": game.players.high,
    }


class Step(IntEnum):
    BEGIN = 0
    LIST_ACTIONS = 1
    DECIDE = 2
    DRAW_ACTION = 3
    ADVANCE = 4
    RESAMPLE = 5


def take_step(workspaces: Any, rule_sets: Any, leaders: Any, actions: Any, step: int, argument: int) -> int:
    """Every single step behind one entry, so that they share one compilation."""
    workspace, rules = workspaces[0], rule_sets[0]
    if step == Step.LIST_ACTIONS:
        return legal_actions(workspace.state, rules, actions)
    if step == Step.DECIDE:
        return _decide(workspace, rules)
    if step == Step.DRAW_ACTION:
        return random_action(workspace.state, rules, workspace.spare)
    if step == Step.RESAMPLE:
        resample(workspace.state, rules, argument, workspace.spare)
        return 0
    if step == Step.BEGIN:
        _begin(workspace, rules, leaders, argument)
    else:
        _advance(workspace, rules, leaders, argument)
    if workspace.state.ending != 0:
        _conclude(workspace.state, rules, leaders)
    return 0
