"""A learned player's inputs for a game that is written by hand. `engine/learned.py` names their places."""

from sim.kernel.hooks import hook, inline
from sim.kernel.inputs import Seen, note_value
from sim.kernel.memory import copy_state
from sim.kernel.moves import play, resample
from sim.kernel.streams import start_stream
from sim.model.game import MAX_SEATS, Rules, State

_own_see_state = hook("own_see_state")
_own_see_action = hook("own_see_action")
_see_roles = hook("see_roles")
_OWN_INPUTS = hook("own_inputs")
_HAS_OWN_SEE_ACTION = hook("has_own_see_action")
# Whether the game's functions are given a copy in which all that is hidden has been redrawn.
_SEES_A_COPY = hook("sees_a_copy")
_HAS_MANY_ACTIONS = hook("has_many_actions")

# Every game has these places. The seats in them are counted from the viewer's.
SEAT, PLAYERS, SCORES, LEADS = range(0, 4 * MAX_SEATS, MAX_SEATS)
LENGTH = 4 * MAX_SEATS
COMMON_PLACES = LENGTH + 1
# Then come the kinds of action, the game's own places and, for the state after an action, all of those again.
ACTION_KINDS = 64


def see_state(state: State, rules: Rules, seat: int, seen: Seen) -> None:
    if _SEES_A_COPY:
        # With a fixed stream, the copy depends only on what the seat sees.
        copy_state(seen.seen, state)
        start_stream(seen.luck, 0)
        resample(seen.seen, rules, seat, seen.luck)
    _see_position(seen.seen if _SEES_A_COPY else state, rules, seat, seen, 0)


def _see_position(state: State, rules: Rules, seat: int, seen: Seen, first: int) -> None:
    note_value(seen, first + SEAT + seat, 1)
    note_value(seen, first + PLAYERS + rules.players - 1, 1)
    note_value(seen, first + LENGTH, state.length)
    for steps in range(rules.players):
        other = (seat + steps) % rules.players
        note_value(seen, first + SCORES + steps, round(state.score[other]))
        note_value(seen, first + LEADS + steps, round(state.score[seat] - state.score[other]))
    seen.first_place = first + COMMON_PLACES + ACTION_KINDS
    _own_see_state(state, rules, seat, seen)
    _see_roles(state, rules, seat, seen)


def see_option(state: State, rules: Rules, action: int, seen: Seen) -> int:
    """Where actions are many and the game does not describe them, each is judged by what it leads to."""
    if seen.wants_only_kind:
        pass
    elif _HAS_OWN_SEE_ACTION:
        _own_see_action(seen.seen if _SEES_A_COPY else state, rules, action, seen)
    elif _HAS_MANY_ACTIONS:
        copy_state(seen.trial, seen.seen)
        start_stream(seen.luck, 1)
        play(seen.trial, rules, action, seen.luck)
        _see_position(seen.trial, rules, state.seat, seen, COMMON_PLACES + ACTION_KINDS + _OWN_INPUTS)
    return COMMON_PLACES + (0 if _HAS_MANY_ACTIONS else action % ACTION_KINDS)


def try_option(trial: State, state: State, rules: Rules, action: int, seen: Seen) -> bool:
    """Such a game cannot stop short of chance, so an option that meets any leaves the position as it was."""
    copy_state(trial, state)
    start_stream(seen.luck, 1)
    unused = seen.luck.counter
    play(trial, rules, action, seen.luck)
    if seen.luck.counter != unused:
        copy_state(trial, state)
    return seen.luck.counter == unused


@inline
def no_further_actions(trial: State, rules: Rules, state: State, action: int) -> tuple[int, int]:
    return 0, 0


def see_outcome(trial: State, rules: Rules, seat: int, seen: Seen) -> None:
    _see_position(trial, rules, seat, seen, 0)


@inline
def see_nothing(state: State, rules: Rules, subject: int, seen: Seen) -> None:
    return
