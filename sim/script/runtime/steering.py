"""Makes any player take a card at its first chance, or never. `engine/steering.py` gives the orders.

Until an order changes a choice, the player uses its luck as it would alone, so the game is the same.
"""

from enum import IntEnum
from typing import Any

from sim.kernel.memory import begin_game, copy_state
from sim.kernel.moves import ask
from sim.kernel.streams import Rng
from sim.kernel.vectors import words_at
from sim.model.agent import Me
from sim.model.game import Rules, State
from sim.script.runtime.basics import Facts, Position
from sim.script.runtime.offers import Offer, action_count, option_form, option_name


class Steer(IntEnum):
    FREE = 0
    TAKE_AT_ONCE = 1
    NEVER_TAKE = 2


MOST_TARGETS, MOST_DECISIONS, MOST_NAMES = 2, 8, 8
# An order is the steered seats as a bit mask, whether barred options are hidden before the player is first
# asked, and then the targets.
SEATS, HIDES_AT_ONCE, TARGETS = range(3)
# A target is how to steer, and then the options that it means. Unused places repeat the first.
STEER, FORM, DECISIONS = range(3)
NAMES = DECISIONS + MOST_DECISIONS
TARGET_WORDS = NAMES + MOST_NAMES
ORDER_WORDS = TARGETS + MOST_TARGETS * TARGET_WORDS
_UNASKED = -1


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    if not me.has_begun:
        me.has_begun = True
        begin_game(me.player, me.game_number)
    order = words_at(me.orders)[ORDER_WORDS * (me.game_number % me.order_count) :]
    if not order[SEATS] >> state.seat & 1:
        return ask(me.player, state, rules, rng)
    position, facts, barred = state.script, rules.script, 0
    for index in range(position.option_count):
        barred += _is_barred(position, facts, order, index)
    must_hide = 0 < barred < action_count(position)
    action = _UNASKED if must_hide and order[HIDES_AT_ONCE] else ask(me.player, state, rules, rng)
    for number in range(MOST_TARGETS):
        target = order[TARGETS + number * TARGET_WORDS :]
        if target[STEER] == Steer.TAKE_AT_ONCE and not me.has_taken[number]:
            for index in range(position.option_count):
                if _is_meant(position, facts, target, index):
                    me.has_taken[number] = True
                    return action if _is_meant(position, facts, target, action) else index
    if must_hide and (action == _UNASKED or _is_barred(position, facts, order, action)):
        return _ask_without_barred(state, rules, me, order, rng)
    return action


def _is_meant(position: Position, facts: Facts, target: Any, index: int) -> bool:
    is_its_decision = is_its_name = False
    for place in range(MOST_DECISIONS):
        is_its_decision |= target[DECISIONS + place] == position.decision
    if not (is_its_decision and 0 <= index < position.option_count):
        return False
    name = option_name(position, facts, index)
    for place in range(MOST_NAMES):
        is_its_name |= target[NAMES + place] == name
    return is_its_name and target[FORM] == option_form(position, facts, index)


def _is_barred(position: Position, facts: Facts, order: Any, index: int) -> bool:
    for number in range(MOST_TARGETS):
        target = order[TARGETS + number * TARGET_WORDS :]
        if target[STEER] == Steer.NEVER_TAKE and _is_meant(position, facts, target, index):
            return True
    return False


def _ask_without_barred(state: State, rules: Rules, me: Me, order: Any, rng: Rng) -> int:
    """The player is shown a copy of the state with fewer options. `me.actions` has their real indexes."""
    position, facts, count = state.script, rules.script, 0
    copy_state(me.trial, state)
    shown = me.trial.script
    for index in range(position.option_count):
        if not _is_barred(position, facts, order, index):
            if position.offer == Offer.CARDS:
                shown.offered_cards[count] = position.offered_cards[index]
            else:
                shown.offered[count] = position.offered[index]
            me.actions[count] = index
            count += 1
    shown.option_count, me.actions[count] = count, position.option_count
    if action_count(shown) == 1:
        return me.actions[0]
    facts.bars_options = True
    action = ask(me.player, me.trial, rules, rng)
    facts.bars_options = False
    return me.actions[action]
