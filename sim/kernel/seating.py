"""Who plays each seat, and what is kept track of between one move and the next.

A game that is written by hand returns after each move. A script would have to put its variables away to do
that, so it *asks in place* wherever the agent has no use for them: it calls `answer_in_place`, and goes on.
The games are the same either way.
"""

from typing import Any

from sim.kernel.bits import lowest_bit, select
from sim.kernel.hooks import hook, inline, never_inline, stays_in_bounds
from sim.kernel.memory import copy_state
from sim.kernel.moves import ask, count_decision, count_move, play, random_action, setup
from sim.kernel.sides import best_scorers, count_sides
from sim.kernel.streams import Rng, choose_below, derive, start_stream
from sim.kernel.vectors import words_at
from sim.model.game import Rules, State

# `engine/layout.py` has its fields.
Seating = Any

RECORDS_LEAD = hook("records_lead")
ASKS_IN_PLACE = hook("asks_in_place")
# False where teams are settled in play, since the lead may then change while the scores do not.
_LEAD_FOLLOWS_SCORES = hook("lead_follows_scores")
# These are `setup` and `apply` with the seating as a further argument.
_setup_in_place = hook("setup_in_place")
_apply_in_place = hook("apply_in_place")

NO_ANSWER = -1
_NEVER = 2**62
# An entry of `seating.leaders` holds a step of the game's length, and below it who leads from then on.
_LEADER_BITS = 8


@inline
def set_up_seated(state: State, rules: Rules, chance: Rng, seating: Seating, chance_key: int) -> None:
    """At the first decision, the stream of the deal gives way to one that starts at `chance_key`."""
    seating.chance_key, seating.is_setting_up = chance_key, True
    seating.draws_at_once = seating.is_all_random and seating.asked_in_place != 0
    seating.noted_length, seating.last_leader, seating.lead_entries = -1, 0, 0
    if ASKS_IN_PLACE:
        _setup_in_place(state, rules, chance, seating)
    else:
        setup(state, rules, chance)
    if ASKS_IN_PLACE and not seating.is_setting_up:
        count_move(state, rules)
    else:
        _end_set_up(chance, seating)
    _follow_lead(state, rules, seating)


@inline
def _end_set_up(chance: Rng, seating: Seating) -> None:
    seating.is_setting_up = False
    start_stream(chance, seating.chance_key)


@inline
def ask_nobody_in_place(seating: Seating) -> None:
    seating.asked_in_place, seating.draws_at_once = 0, False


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
def _is_overdue(state: State, rules: Rules) -> bool:
    """Whether the move that is ending stalls the game. The loop then has the last word."""
    return state.length >= rules.max_length or state.decisions + 1 >= rules.max_decisions


@inline
def may_draw_at_once(state: State, rules: Rules, seating: Seating) -> bool:
    return seating.draws_at_once and not _is_overdue(state, rules)


@inline
@stays_in_bounds
def draw_at_once(
    state: State, rules: Rules, chance: Rng, seating: Seating, seat: int, action_count: int
) -> int:
    """What `answer_in_place` does where all play at random, for which the options need not be laid out.

    A forced action changes nothing. It takes the same way, since a processor could not predict which are.
    """
    is_a_choice = action_count > 1
    if seating.is_setting_up and is_a_choice:
        _end_set_up(chance, seating)
    else:
        count_decision(state, is_a_choice)
    _follow_lead(state, rules, seating, is_a_choice)
    return choose_below(seating.streams[0 if seating.is_a_rollout else seat], action_count)


@never_inline
@stays_in_bounds
def answer_in_place(state: State, rules: Rules, chance: Rng, seating: Seating) -> int:
    """The action of the seat to move. With NO_ANSWER the game must return."""
    if _is_overdue(state, rules) or not seating.asked_in_place >> state.seat & 1:
        return NO_ANSWER
    if seating.is_setting_up:
        _end_set_up(chance, seating)
    else:
        count_move(state, rules)
    _follow_length(state, rules, chance, seating)
    slot = 0 if seating.is_a_rollout else state.seat
    return ask(seating.players[slot], state, rules, seating.streams[slot])


@inline
def _follow_length(state: State, rules: Rules, chance: Rng, seating: Seating) -> None:
    if ASKS_IN_PLACE and seating.is_a_rollout and not seating.is_all_random:
        if state.length > seating.noted_length:
            seating.noted_length = state.length
            start_stream(chance, derive(seating.chance_key, state.length))
    else:
        _follow_lead(state, rules, seating)


@inline
@stays_in_bounds
def _follow_lead(state: State, rules: Rules, seating: Seating, is_due: bool = True) -> None:
    if RECORDS_LEAD and state.length > seating.noted_length:
        have_changed = not _LEAD_FOLLOWS_SCORES or seating.lead_entries == 0
        if ASKS_IN_PLACE:
            have_changed |= seating.has_scored
        for seat in range(0 if ASKS_IN_PLACE else len(state.score)):
            have_changed |= state.score[seat] != seating.noted_scores[seat]
        if have_changed & is_due:
            _note_leader(state, rules, seating)
        seating.noted_length = select(is_due, min(state.length, rules.max_length), seating.noted_length)


@stays_in_bounds
def _note_leader(state: State, rules: Rules, seating: Seating) -> None:
    """The lead changes when a side stands alone in front, and another was the last to do so."""
    best = best_scorers(state, rules)
    leader = lowest_bit(best) + 1 if count_sides(state, rules, best) == 1 else 0
    last = seating.last_leader
    state.lead_changes += int(leader != 0) & int(last != 0) & int(leader != last)
    seating.last_leader = leader if leader else last
    seating.has_scored = False
    for seat in range(0 if ASKS_IN_PLACE else len(state.score)):
        seating.noted_scores[seat] = state.score[seat]
    if seating.noted_length < rules.max_length:
        words_at(seating.leaders)[seating.lead_entries] = (seating.noted_length + 1) << _LEADER_BITS | leader
        seating.lead_entries += 1


@inline
@stays_in_bounds
def leader_at(seating: Seating, length: int) -> int:
    """A seat counted from 1, or 0 for none."""
    entries, first, count = words_at(seating.leaders), 0, seating.lead_entries
    while count > 1:
        first += count // 2 if entries[first + count // 2] >> _LEADER_BITS <= length else 0
        count -= count // 2
    return entries[first] & (1 << _LEADER_BITS) - 1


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
        seating.chance_key, seating.asked_in_place, seating.draws_at_once = (
            chance_key,
            -1,
            seating.is_all_random,
        )
        seating.noted_length = _NEVER if seating.is_all_random else state.length
        while state.ending == 0:
            play_seated(state, rules, ask(player, state, rules, seating.streams[0]), chance, seating)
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
