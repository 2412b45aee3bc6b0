"""Picks the few actions of a wide turn that a small budget is spent on."""

import math

from sim.kit import TRACKS_LEAD, Me, Rules, State, ask, scratch_reals

from .determinisation import determinise, is_random, lead_of, play_in_trial
from .iteration import has_advice

MAX_SIZE = 256
# The insertion sort needs one more place, for the action that drops off the list.
_ROOM = MAX_SIZE + 1


def shortlist(state: State, rules: Rules, me: Me, key: int, count: int) -> int:
    """Move the likeliest actions to the front of `me.actions`, and return how many; 0 if none stands out.

    First come the guide's choices, then the rollout agent's, then the actions that gain most at once.
    """
    size = min(count, MAX_SIZE, max(2, int(math.sqrt(me.iterations) / 2)))
    chosen = 0
    for world in range(size):
        determinise(state, rules, me, key, world)
        if world < size // 2 and not is_random(me.guide):
            chosen = _promote(me, count, chosen, ask(me.guide, me.trial, rules, me.choices))
        elif not is_random(me.rollout):
            chosen = _promote(me, count, chosen, ask(me.rollout, me.trial, rules, me.choices))

    scores_differ = TRACKS_LEAD and _rank_by_lead(state, rules, me, key, count, chosen, size)
    return size if scores_differ or has_advice(me) else 0


def _rank_by_lead(state: State, rules: Rules, me: Me, key: int, count: int, chosen: int, size: int) -> bool:
    """Fill the places from `chosen` to `size` by the lead after one move. Return whether leads differ."""
    leads = scratch_reals(_ROOM)
    differ = False
    for index in range(chosen, count):
        action = me.actions[index]
        determinise(state, rules, me, key, 0)
        play_in_trial(rules, me, action)
        lead = lead_of(me.trial, rules, state.seat)
        differ |= index > chosen and lead != leads[chosen]
        place = min(index, size)
        me.actions[index] = me.actions[place]
        while place > chosen and lead > leads[place - 1]:
            leads[place], me.actions[place] = leads[place - 1], me.actions[place - 1]
            place -= 1
        leads[place], me.actions[place] = lead, action
    return differ


def _promote(me: Me, count: int, chosen: int, action: int) -> int:
    """Put an action after the `chosen` ones unless it is among them, and return their new number."""
    for index in range(chosen, count):
        if me.actions[index] == action:
            me.actions[chosen], me.actions[index] = action, me.actions[chosen]
            return chosen + 1
    return chosen
