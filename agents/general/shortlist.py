"""Picks the few actions of a wide turn that a small budget is spent on."""

import math

from agents.general.imagining import imagine, is_random, lead_of, step
from agents.general.simulation import has_advice
from sim.core.moves import MAX_ACTIONS, TRACKS_LEAD
from sim.kit import Me, Rules, State, ask, scratch_reals


def shortlist(state: State, rules: Rules, me: Me, key: int, count: int) -> int:
    """Move the likeliest actions to the front of `me.actions`, and return how many; 0 if none stands out.

    First come the guide's choices, then the rollout agent's, then the actions that gain most at once.
    """
    size = min(count, max(2, int(math.sqrt(me.iterations) / 2)))
    chosen = 0
    for world in range(size):
        imagine(state, rules, me, key, world)
        if world < size // 2 and not is_random(me.guide):
            chosen = _promote(me, count, chosen, ask(me.guide, me.trial, rules, me.choices))
        elif not is_random(me.rollout):
            chosen = _promote(me, count, chosen, ask(me.rollout, me.trial, rules, me.choices))

    leads = scratch_reals(MAX_ACTIONS)
    stands_out = has_advice(me)
    if TRACKS_LEAD:
        for index in range(chosen, count):
            imagine(state, rules, me, key, 0)
            step(rules, me, me.actions[index])
            leads[index] = lead_of(me.trial, rules, state.seat)
            stands_out |= leads[index] != leads[chosen]
        for place in range(chosen, size):
            best = place
            for index in range(place + 1, count):
                if leads[index] > leads[best]:
                    best = index
            leads[place], leads[best] = leads[best], leads[place]
            me.actions[place], me.actions[best] = me.actions[best], me.actions[place]
    return size if stands_out else 0


def _promote(me: Me, count: int, chosen: int, action: int) -> int:
    """Put an action after the `chosen` ones unless it is among them, and return their new number."""
    for index in range(chosen, count):
        if me.actions[index] == action:
            me.actions[chosen], me.actions[index] = action, me.actions[chosen]
            return chosen + 1
    return chosen
