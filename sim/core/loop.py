"""The play loop, and the same steps one at a time for replays and checks."""

from enum import IntEnum
from typing import Any

from sim.core.bits import count_bits, lowest_bit
from sim.core.errors import PlayError
from sim.core.game import Rules, State
from sim.core.hooks import inline
from sim.core.memory import clear_memory, clear_state, copy_state
from sim.core.moves import (
    TRACKS_LEAD,
    ask,
    best_scorers,
    legal_actions,
    play,
    random_action,
    resample,
    setup,
    winners,
)
from sim.core.streams import derive, start_stream


def play_games(tables: Any, rule_sets: Any, leaders: Any, rows: Any, first: int) -> int:
    """Fill `rows` with the games from number `first` on."""
    table, rules = tables[0], rule_sets[0]
    state = table.state
    for index in range(len(rows)):
        _begin(table, rules, leaders, first + index)
        if table.is_all_random:
            _finish_at_random(table, rules, leaders)
        while state.ending == 0:
            _advance(table, rules, leaders, _decide(table, rules))
        _conclude(state, rules, leaders)
        copy_state(rows[index], state)
    return len(rows)


def _finish_at_random(table: Any, rules: Rules, leaders: Any) -> None:
    """The same games as `_decide` gives. With no call by address, values stay in registers."""
    while table.state.ending == 0:
        stream = table.streams[_seat_to_move(table, rules)]
        _advance(table, rules, leaders, random_action(table.state, rules, stream))


@inline
def _begin(table: Any, rules: Rules, leaders: Any, game: int) -> None:
    table.game = game
    # The deal ignores the replica, so that one deal can be played many ways.
    start_stream(table.chance, derive(table.deal_key, game))
    clear_state(table.state)
    setup(table.state, rules, table.chance)
    key = derive(table.play_key, game)
    start_stream(table.chance, key)
    for seat in range(rules.players):
        start_stream(table.streams[seat], derive(~key, seat))
        clear_memory(table.players[seat])
    if TRACKS_LEAD:
        table.noted_length = -1
        table.last_leader = 0
        _note_leader(table, rules, leaders)


@inline
def _seat_to_move(table: Any, rules: Rules) -> int:
    seat = table.state.seat
    if not 0 <= seat < rules.players:
        raise PlayError("state.seat must be from 0 to rules.players - 1 until the game ends.")
    return seat


@inline
def _decide(table: Any, rules: Rules) -> int:
    seat = _seat_to_move(table, rules)
    return ask(table.players[seat], table.state, rules, table.streams[seat])


@inline
def _advance(table: Any, rules: Rules, leaders: Any, action: int) -> None:
    play(table.state, rules, action, table.chance)
    if TRACKS_LEAD and table.state.length > table.noted_length:
        _note_leader(table, rules, leaders)


@inline
def _note_leader(table: Any, rules: Rules, leaders: Any) -> None:
    """The lead changes when a seat stands alone in front, and another was the last to do so."""
    best = best_scorers(table.state, rules)
    leader = lowest_bit(best) + 1 if count_bits(best) == 1 else 0
    table.state.lead_changes += (
        int(leader != 0) & int(table.last_leader != 0) & int(leader != table.last_leader)
    )
    table.last_leader = leader if leader else table.last_leader
    while table.noted_length < min(table.state.length, rules.max_length):
        table.noted_length += 1
        leaders[table.noted_length] = leader


@inline
def _conclude(state: State, rules: Rules, leaders: Any) -> None:
    state.winners = winners(state, rules)
    if TRACKS_LEAD:
        state.halfway_leader = leaders[min(max(state.length, 0) // 2, rules.max_length)]


class Step(IntEnum):
    BEGIN = 0
    LIST_ACTIONS = 1
    DECIDE = 2
    DRAW_ACTION = 3
    ADVANCE = 4
    RESAMPLE = 5


def take_step(tables: Any, rule_sets: Any, leaders: Any, actions: Any, step: int, argument: int) -> int:
    """Every single step behind one entry, so that they share one compilation."""
    table, rules = tables[0], rule_sets[0]
    if step == Step.LIST_ACTIONS:
        return legal_actions(table.state, rules, actions)
    if step == Step.DECIDE:
        return _decide(table, rules)
    if step == Step.DRAW_ACTION:
        return random_action(table.state, rules, table.spare)
    if step == Step.RESAMPLE:
        resample(table.state, rules, argument, table.spare)
        return 0
    if step == Step.BEGIN:
        _begin(table, rules, leaders, argument)
    else:
        _advance(table, rules, leaders, argument)
    if table.state.ending != 0:
        _conclude(table.state, rules, leaders)
    return 0
