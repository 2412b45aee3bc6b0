"""The play loop, and the same steps one at a time for checks and for people who play."""

from enum import IntEnum
from typing import Any

from sim.errors import PlayError
from sim.kernel import events
from sim.kernel.events import HAS_EVENTS, Header, notes_of
from sim.kernel.hooks import hook, inline
from sim.kernel.memory import begin_game, clear_state, copy_state
from sim.kernel.moves import ask, legal_actions, random_action, resample
from sim.kernel.seating import (
    ASKS_IN_PLACE,
    RECORDS_LEAD,
    Seating,
    ask_nobody_in_place,
    leader_at,
    play_seated,
    set_up_seated,
)
from sim.kernel.sides import player_count, team_of, winners
from sim.kernel.streams import derive, start_stream
from sim.kernel.vectors import words_at
from sim.model.game import Game, Rules, State

_give_roles = hook("give_roles")
_deal_of = hook("deal_of")
_record_teams = hook("record_teams")
_PLAYER_SETS = hook("player_sets")
_MOST_SEATS = hook("most_seats")
# A script ends its own rounds. In other games a round is one step of the length, or one for each player.
_LOOP_ENDS_ROUNDS = hook("loop_ends_rounds")
_COUNTS_OWN_ROUNDS = hook("counts_own_rounds")
_ROUND_IS_A_LAP = hook("round_is_a_lap")


class Pace(IntEnum):
    """How far one call of the loop goes. With these a replay needs no kernel of its own."""

    WHOLE_GAMES = 0
    SET_UP = 1
    # These two go on from the game as it stands.
    ONE_MOVE = 2
    THE_REST = 3


def play_games(workspaces: Any, rule_sets: Any, rows: Any, first: int) -> int:
    """Fill `rows` with the games from number `first` on. Returns how many: a full log ends it early."""
    workspace, rules = workspaces[0], rule_sets[0]
    state, notes = workspace.state, notes_of(rules)
    notes_events = HAS_EVENTS and workspace.notes_events
    is_unwatched = (
        workspace.pace == Pace.WHOLE_GAMES or workspace.pace == Pace.THE_REST
    ) and not notes_events
    ask_nobody_in_place(workspace.seating)
    if is_unwatched:
        workspace.seating.asked_in_place = workspace.seats_in_place
    for index in range(len(rows)):
        game = words_at(workspace.schedule)[first + index] if workspace.has_schedule else first + index
        if notes_events:
            if not events.has_room_for_a_game(words_at(notes._log)):
                return index
            events.begin_noting(words_at(notes._log), game)
            notes._is_noting = True
        if workspace.pace < Pace.ONE_MOVE:
            _begin(workspace, rules, game, first + index)
        if not ASKS_IN_PLACE and workspace.seating.is_all_random and is_unwatched:
            _finish_at_random(workspace, rules)
        while state.ending == 0:
            if workspace.pace == Pace.SET_UP:
                return 0
            if notes_events:
                _end_rounds(state, rules)
                notes._is_noting = False
            action = _decide(workspace, rules)
            if notes_events:
                notes._is_noting = True
            _advance(workspace, rules, action)
            if workspace.pace == Pace.ONE_MOVE:
                workspace.last_action = action
                if state.ending == 0:
                    return 0
        if notes_events:
            _end_last_round(state, rules)
        _conclude(state, rules, workspace.seating)
        copy_state(rows[index], state)
    return len(rows)


def _end_rounds(state: State, rules: Rules) -> None:
    """Before a decision. The first one ends the set-up."""
    log = words_at(notes_of(rules)._log)
    if _LOOP_ENDS_ROUNDS:
        finished = min(state.length, rules.max_length) // (rules.players if _ROUND_IS_A_LAP else 1)
        while log[Header.ROUND] <= finished:
            events.end_round(state, rules)
    elif _COUNTS_OWN_ROUNDS and log[Header.ROUND] == 0:
        events.end_round(state, rules)


def _end_last_round(state: State, rules: Rules) -> None:
    notes = notes_of(rules)
    if _COUNTS_OWN_ROUNDS:
        events.reopen_empty_round(words_at(notes._log))
    events.end_round(state, rules)
    notes._is_noting = False


def _finish_at_random(workspace: Any, rules: Rules) -> None:
    """The same games as `_decide` gives. With no call by address, values stay in registers."""
    while workspace.state.ending == 0:
        stream = workspace.seating.streams[_seat_to_move(workspace, rules)]
        _advance(workspace, rules, random_action(workspace.state, rules, stream))


@inline
def _begin(workspace: Any, rules: Rules, game: int, place: int) -> None:
    """`place` is the game's place in a schedule, and otherwise its number."""
    workspace.game, seating = game, workspace.seating
    # The deal ignores the replica, so that one deal can be played many ways.
    deal = _deal_of(rules, game)
    start_stream(workspace.chance, derive(workspace.deal_key, deal))
    key = derive(workspace.play_key, deal)
    for seat in range(player_count(rules)):
        start_stream(seating.streams[seat], derive(~key, seat))
        for player_set in range(_PLAYER_SETS):
            begin_game(seating.players[player_set * _MOST_SEATS + seat], place)
    clear_state(workspace.state)
    _give_roles(workspace.state, rules, workspace.deal_key, game)
    set_up_seated(workspace.state, rules, workspace.chance, seating, key)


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
    return ask(workspace.seating.players[player], workspace.state, rules, workspace.seating.streams[seat])


@inline
def _advance(workspace: Any, rules: Rules, action: int) -> None:
    play_seated(workspace.state, rules, action, workspace.chance, workspace.seating)


@inline
def _conclude(state: State, rules: Rules, seating: Seating) -> None:
    state.winners = winners(state, rules)
    _record_teams(state, rules)
    if RECORDS_LEAD:
        state.halfway_leader = leader_at(seating, min(max(state.length, 0) // 2, rules.max_length))


def _store_teams(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        state.final_team[seat] = team_of(state, rules, seat)


@inline
def _store_no_teams(state: State, rules: Rules) -> None:
    return


def player_sets(game: Game) -> int:
    """Where teams are settled in play, each seat has a player of its own, and then one for each team."""
    return 1 if game.team_of is None else 1 + len(game.teams)


def bindings(game: Game) -> dict[str, Any]:
    return {
        "record_teams": _store_teams if game.teams else _store_no_teams,
        "records_lead": game.records_lead,
        "lead_follows_scores": game.team_of is None,
        "asks_in_place": game.adapter.asks_in_place,
        "player_sets": player_sets(game),
        "most_seats": game.players.high,
    }


class Stepping(IntEnum):
    BEGIN = 0
    LIST_ACTIONS = 1
    DECIDE = 2
    DRAW_ACTION = 3
    ADVANCE = 4
    RESAMPLE = 5


def take_step(workspaces: Any, rule_sets: Any, actions: Any, step: int, argument: int) -> int:
    """Every single step behind one entry, so that they share one compilation."""
    workspace, rules = workspaces[0], rule_sets[0]
    ask_nobody_in_place(workspace.seating)
    if step == Stepping.LIST_ACTIONS:
        return legal_actions(workspace.state, rules, actions)
    if step == Stepping.DECIDE:
        return _decide(workspace, rules)
    if step == Stepping.DRAW_ACTION:
        return random_action(workspace.state, rules, workspace.spare)
    if step == Stepping.RESAMPLE:
        resample(workspace.state, rules, argument, workspace.spare)
        return 0
    if step == Stepping.BEGIN:
        _begin(workspace, rules, argument, argument)
    else:
        _advance(workspace, rules, argument)
    if workspace.state.ending != 0:
        _conclude(workspace.state, rules, workspace.seating)
    return 0
