"""Who plays each seat, and what is kept track of between one move and the next.

A game that is written by hand returns after each move. A script would have to put its variables away to do
that, so it *asks in place* wherever the agent has no use for them: it calls `answer_in_place`, and goes on.
The games are the same either way.
"""

from typing import Any

from sim.kernel.bits import lowest_bit
from sim.kernel.hooks import hook, inline, never_inline
from sim.kernel.memory import copy_state
from sim.kernel.moves import ask, count_move, play, random_action, setup
from sim.kernel.sides import best_scorers, count_sides
from sim.kernel.streams import Rng, below, derive, start_stream
from sim.kernel.vectors import integers_at
from sim.model.game import Rules, State

# `engine/layout.py` has its fields.
Seating = Any

RECORDS_LEAD = hook("records_lead")
ASKS_IN_PLACE = hook("asks_in_place")
# These are `setup` and `apply` with the seating as a further argument.
_setup_in_place = hook("setup_in_place")
_apply_in_place = hook("apply_in_place")

NO_ANSWER = -1


@inline
def set_up_seated(state: State, rules: Rules, chance: Rng, seating: Seating, chance_key: int) -> None:
    """At the first decision, the stream of the deal gives way to one that starts at `chance_key`."""
    seating.chance_key, seating.is_setting_up = chance_key, True
    seating.noted_length, seating.last_leader = -1, 0
    if ASKS_IN_PLACE:
        _setup_in_place(state, rules, chance, seating)
    else:
        setup(state, rules, chance)
    if ASKS_IN_PLACE and not seating.is_setting_up:
        count_move(state, rules)
    else:
        _end_set_up(chance, seating)
    _follow_length(state, rules, chance, seating)


@inline
def _end_set_up(chance: Rng, seating: Seating) -> None:
    seating.is_setting_up = False
    start_stream(chance, seating.chance_key)


@inline
def play_seated(state: State, rules: Rules, action: int, chance: Rng, seating: Seating) -> None:
    """Play a legal action, and every further one that is asked for in place."""
    if ASKS_IN_PLACE:
        _apply_in_place(state, rules, action, chance, seating)
        count_move(state, rules)
    else:
        play(state, rules, action, chance)
    _follow_length(state, rules, chance, seating)


@inline
def answer_in_place(state: State, rules: Rules, chance: Rng, seating: Seating, action_count: int) -> int:
    """The action of the seat to move. With NO_ANSWER the game must return, as it does to be stopped."""
    is_overdue = state.length >= rules.max_length or state.decisions + 1 >= rules.max_decisions
    if is_overdue or not seating.asked_in_place >> state.seat & 1:
        return NO_ANSWER
    if seating.is_setting_up:
        _end_set_up(chance, seating)
    else:
        count_move(state, rules)
    _follow_length(state, rules, chance, seating)
    slot = 0 if seating.is_a_rollout else state.seat
    if seating.is_all_random:
        return below(seating.streams[slot], action_count)
    return _ask(seating.players[slot], state, rules, seating.streams[slot])


@never_inline
def _ask(player: Any, state: State, rules: Rules, rng: Rng) -> int:
    return ask(player, state, rules, rng)


@inline
def _follow_length(state: State, rules: Rules, chance: Rng, seating: Seating) -> None:
    if ASKS_IN_PLACE and seating.is_a_rollout:
        if not seating.is_all_random and state.length > seating.noted_length:
            seating.noted_length = state.length
            start_stream(chance, derive(seating.chance_key, state.length))
    elif RECORDS_LEAD and state.length > seating.noted_length:
        _note_leader(state, rules, seating)


@inline
def _note_leader(state: State, rules: Rules, seating: Seating) -> None:
    """The lead changes when a side stands alone in front, and another was the last to do so."""
    best = best_scorers(state, rules)
    leader = lowest_bit(best) + 1 if count_sides(state, rules, best) == 1 else 0
    last = seating.last_leader
    state.lead_changes += int(leader != 0) & int(last != 0) & int(leader != last)
    seating.last_leader = leader if leader else last
    while seating.noted_length < min(state.length, rules.max_length):
        seating.noted_length += 1
        integers_at(seating.leaders)[seating.noted_length] = leader


def play_out(state: State, rules: Rules, player: Any, choices: Rng, chance: Rng, chance_key: int) -> None:
    """Have one player finish an imagined game.

    Unless it plays at random, `chance` starts anew from `chance_key` in each turn. A turn's dice then do not
    depend on how many were rolled before.
    """
    if ASKS_IN_PLACE and player.is_asked_in_place:
        seating = rules._seating
        copy_state(seating.players[0], player)
        copy_state(seating.streams[0], choices)
        seating.is_a_rollout, seating.is_all_random = True, player.noise >= 1.0
        seating.chance_key, seating.noted_length, seating.asked_in_place = chance_key, state.length, -1
        while state.ending == 0:
            play_seated(state, rules, _ask(player, state, rules, seating.streams[0]), chance, seating)
        copy_state(choices, seating.streams[0])
    elif not ASKS_IN_PLACE and player.noise >= 1.0:
        # The call by address in `ask` would slow these down.
        while state.ending == 0:
            play(state, rules, random_action(state, rules, choices), chance)
    while state.ending == 0:
        length = state.length
        play(state, rules, ask(player, state, rules, choices), chance)
        if state.length > length and player.noise < 1.0:
            start_stream(chance, derive(chance_key, state.length))
