"""Makes any player take a card at its first chance, or never. `engine/steering.py` gives the orders.

Until an order changes a choice, the player uses its luck as it would alone, so the game is the same.
"""

from enum import IntEnum
from typing import Any

from sim.kernel.choices import decision_in_hand, option_form, option_name
from sim.kernel.events import Form
from sim.kernel.hooks import hook
from sim.kernel.memory import begin_game, copy_state
from sim.kernel.moves import ask, legal_actions
from sim.kernel.streams import Rng, below
from sim.kernel.vectors import words_at
from sim.model.agent import Me
from sim.model.game import Rules, State

# ask_among(state, rules, me, count, rng) has `me.player` choose one of the first `count` of `me.actions`.
_ask_among = hook("ask_among")


class Steer(IntEnum):
    FREE = 0
    TAKE_AT_ONCE = 1
    NEVER_TAKE = 2
    # Each card is steered as its lot says. The target gives only the decisions.
    BY_LOT = 3


MOST_TARGETS, MOST_DECISIONS, MOST_NAMES = 2, 8, 8
# An order is the steered seats as a bit mask, whether barred options are hidden before the player is first
# asked, where its lots begin, and then the targets.
SEATS, HIDES_AT_ONCE, FIRST_LOT, TARGETS = range(4)
# A target is how to steer, how often to take it, and then the options that it means. Unused places repeat.
STEER, TIMES, FORM, DECISIONS = range(4)
NAMES = DECISIONS + MOST_DECISIONS
TARGET_WORDS = NAMES + MOST_NAMES
ORDER_WORDS = TARGETS + MOST_TARGETS * TARGET_WORDS
_NOWHERE = NO_LOT = -1
# A seat takes no more cards than this by lot in one game.
MOST_PUSHED = 32


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    if not me.has_begun:
        me.has_begun = True
        begin_game(me.player, me.game_number)
    order = words_at(me.orders)[ORDER_WORDS * (me.game_number % me.order_count) :]
    decision, is_steered = decision_in_hand(state, rules), False
    if order[SEATS] >> state.seat & 1:
        for number in range(MOST_TARGETS):
            is_steered |= _applies(order[TARGETS + number * TARGET_WORDS :], decision)
    if not is_steered:
        return ask(me.player, state, rules, rng)
    count, barred = legal_actions(state, rules, me.actions), 0
    for index in range(count):
        barred += _is_barred(state, rules, me, order, decision, me.actions[index])
    must_hide = 0 < barred < count
    is_asked = not (must_hide and order[HIDES_AT_ONCE])
    action = ask(me.player, state, rules, rng) if is_asked else 0
    for number in range(MOST_TARGETS):
        target = order[TARGETS + number * TARGET_WORDS :]
        is_wanted = target[STEER] == Steer.TAKE_AT_ONCE and me.taken[number] < target[TIMES]
        if is_wanted and _applies(target, decision):
            place = _find_meant(state, rules, target, me.actions, count, me.taken[number])
            if place != _NOWHERE:
                me.taken[number] += 1
                is_own_choice = is_asked and target[TIMES] == 1 and _is_meant(state, rules, target, action)
                return action if is_own_choice else me.actions[place]
    if order[TARGETS + STEER] == Steer.BY_LOT:
        place = _find_pushed(state, rules, me, order, count, action)
        if place != _NOWHERE:
            return me.actions[place]
    if must_hide and (not is_asked or _is_barred(state, rules, me, order, decision, action)):
        return _ask_without_barred(state, rules, me, order, count, rng)
    return action


def _applies(target: Any, decision: int) -> bool:
    is_its_decision = False
    for place in range(MOST_DECISIONS):
        is_its_decision |= target[DECISIONS + place] == decision
    return is_its_decision and target[STEER] != Steer.FREE


def _is_meant(state: State, rules: Rules, target: Any, action: int) -> bool:
    if option_form(state, rules, action) != target[FORM]:
        return False
    name, is_its_name = option_name(state, rules, action), False
    for place in range(MOST_NAMES):
        is_its_name |= target[NAMES + place] == name
    return is_its_name


def _find_meant(state: State, rules: Rules, target: Any, actions: Any, count: int, taken: int) -> int:
    """A target that is taken several times goes through its names in turn, as far as they are on offer."""
    found, in_turn = _NOWHERE, target[NAMES + taken % MOST_NAMES]
    for place in range(count):
        if _is_meant(state, rules, target, actions[place]):
            if target[TIMES] == 1 or option_name(state, rules, actions[place]) == in_turn:
                return place
            found = place if found == _NOWHERE else found
    return found


def _slot_of(state: State, rules: Rules, me: Me, action: int) -> int:
    """Cards that share a slot share their lot."""
    return (
        words_at(me.slots)[option_name(state, rules, action)]
        if option_form(state, rules, action) == Form.CARD
        else NO_LOT
    )


def _lot_of(state: State, me: Me, order: Any, slot: int) -> int:
    return 0 if slot == NO_LOT else words_at(me.lots)[order[FIRST_LOT] + state.seat * me.slot_count + slot]


def _find_pushed(state: State, rules: Rules, me: Me, order: Any, count: int, own_choice: int) -> int:
    """The place of a card that is pushed and not yet taken, which is then noted as taken."""
    found = _NOWHERE
    for place in range(count):
        slot = _slot_of(state, rules, me, me.actions[place])
        is_open = _lot_of(state, me, order, slot) == Steer.TAKE_AT_ONCE and me.pushed_count < MOST_PUSHED
        for earlier in range(me.pushed_count):
            is_open &= me.pushed[earlier] != slot
        if is_open and (found == _NOWHERE or me.actions[place] == own_choice):
            found = place
    if found != _NOWHERE:
        me.pushed[me.pushed_count] = _slot_of(state, rules, me, me.actions[found])
        me.pushed_count += 1
    return found


def _is_barred(state: State, rules: Rules, me: Me, order: Any, decision: int, action: int) -> bool:
    if order[TARGETS + STEER] == Steer.BY_LOT:
        return _lot_of(state, me, order, _slot_of(state, rules, me, action)) == Steer.NEVER_TAKE
    for number in range(MOST_TARGETS):
        target = order[TARGETS + number * TARGET_WORDS :]
        bars_here = target[STEER] == Steer.NEVER_TAKE and _applies(target, decision)
        if bars_here and _is_meant(state, rules, target, action):
            return True
    return False


def _ask_without_barred(state: State, rules: Rules, me: Me, order: Any, count: int, rng: Rng) -> int:
    decision, allowed = decision_in_hand(state, rules), 0
    for index in range(count):
        if not _is_barred(state, rules, me, order, decision, me.actions[index]):
            me.actions[allowed] = me.actions[index]
            allowed += 1
    return me.actions[0] if allowed == 1 else _ask_among(state, rules, me, allowed, rng)


def ask_among(state: State, rules: Rules, me: Me, count: int, rng: Rng) -> int:
    """For a game that is written by hand. The player is shown a copy in which no other action is listed.

    An agent that lists the actions by itself may want a barred one all the same, and chance then decides.
    """
    copy_state(me.trial, state)
    me.trial._allowed_count = count
    for index in range(count):
        rules._allowed[index] = me.actions[index]
    action = ask(me.player, me.trial, rules, rng)
    for index in range(count):
        if me.actions[index] == action:
            return action
    return me.actions[below(rng, count)]
