"""The agent that follows a plan. `engine/planned.py` writes plans as the words that it reads.

It can hold many plans, and follow another in each game, so that a search tries thousands in one call.
"""

from typing import Any

from sim.kernel.choices import decision_in_hand, option_form, option_name
from sim.kernel.events import Form
from sim.kernel.hooks import hook, inline
from sim.kernel.moves import ask, legal_actions, random_action
from sim.kernel.sides import LOWEST_WINS, player_count
from sim.kernel.streams import Rng, below
from sim.kernel.vectors import words_at
from sim.model.agent import Me
from sim.model.game import Rules, State
from sim.model.plans import Count, Pick

# find_option(state, rules, me, form, name) gives the action that chooses it, or NOT_ON_OFFER.
_find_option = hook("find_option")
# count_for_plan(state, rules, me, kind, subject, zone) counts what only the game can.
_count_for_plan = hook("count_for_plan")
# copies_picked(state, rules, action) says how many copies of its card a choice of several has taken so far.
_copies_picked = hook("copies_picked")

NOT_ON_OFFER = -(2**63)
# A script works out once in a decision which of the seat's cards it knows, and keeps that in `open_pools`.
NOT_WORKED_OUT = -1
MOST_RULES = 200
# A cell may be a fraction, so it is held in so many parts.
CELL_SCALE = 1_000
# A plan begins with whether it leaves the rest to its agent or to chance, and the option that is watched.
# Then it has its count of decisions, and each one's code and where its rules begin and end.
ASKS_AGENT, WATCHED_DECISION, WATCHED_FORM, WATCHED_NAME, DECISION_COUNT, DECISIONS = range(6)
DECISION_WORDS = 3
# For the highest and the lowest card, NAME is where that column begins among the cells.
PICK, FORM, NAME, COPIES, CONDITION_COUNT, RULE_WORDS = range(6)
KIND, SUBJECT, ZONE, LOWEST, HIGHEST, CONDITION_WORDS = range(6)
# For each game: how often the watched option was passed over before it was first taken, and whether it was.
PASSED_OVER, WAS_TAKEN, USE_WORDS = range(3)


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    game = me.game_number % me.game_count
    plan, decision = words_at(me.plans)[words_at(me.starts)[game] :], decision_in_hand(state, rules)
    action, me.barred_count, me.open_pools = NOT_ON_OFFER, 0, NOT_WORKED_OUT
    for entry in range(DECISIONS, DECISIONS + DECISION_WORDS * plan[DECISION_COUNT], DECISION_WORDS):
        if plan[entry] == decision:
            action = _follow(state, rules, me, plan, plan[entry + 1], plan[entry + 2], rng)
    if action == NOT_ON_OFFER:
        action = (
            ask(me.otherwise, state, rules, rng) if plan[ASKS_AGENT] else random_action(state, rules, rng)
        )
        if _is_barred(state, rules, me, action):
            action = _in_place_of(state, rules, me, action, rng)
    if decision == plan[WATCHED_DECISION]:
        _note_use(state, rules, me, plan, words_at(me.uses)[USE_WORDS * game :], action)
    return action


def _follow(state: State, rules: Rules, me: Me, plan: Any, start: int, end: int, rng: Rng) -> int:
    while start < end:
        rule = plan[start:]
        start += RULE_WORDS + CONDITION_WORDS * rule[CONDITION_COUNT]
        if rule[PICK] == Pick.ANYTHING:
            action = _any_option(state, rules, me, rng) if _holds(state, rules, me, rule) else NOT_ON_OFFER
            if action != NOT_ON_OFFER:
                return action
            continue
        if rule[PICK] == Pick.HIGHEST or rule[PICK] == Pick.LOWEST:
            action = _extreme(state, rules, me, rule)
        else:
            action = _find_option(state, rules, me, rule[FORM], rule[NAME])
        if action == NOT_ON_OFFER or not _holds(state, rules, me, rule):
            continue
        if rule[PICK] == Pick.NOT:
            me.barred[me.barred_count, 0], me.barred[me.barred_count, 1] = rule[FORM], rule[NAME]
            me.barred_count += 1
        elif not _is_barred(state, rules, me, action) and (
            rule[COPIES] == 0 or _copies_picked(state, rules, action) < rule[COPIES]
        ):
            return action
    return NOT_ON_OFFER


@inline
def _chooses(state: State, rules: Rules, action: int, form: int, name: int) -> bool:
    is_of_its_form = option_form(state, rules, action) == form
    return is_of_its_form and (form == Form.NOTHING or option_name(state, rules, action) == name)


@inline
def _is_barred(state: State, rules: Rules, me: Me, action: int) -> bool:
    for index in range(me.barred_count):
        if _chooses(state, rules, action, me.barred[index, 0], me.barred[index, 1]):
            return True
    return False


def _in_place_of(state: State, rules: Rules, me: Me, barred: int, rng: Rng) -> int:
    """Nothing, or else any other option. A barred one is taken only where there is no other."""
    action = _find_option(state, rules, me, Form.NOTHING, 0)
    if action == NOT_ON_OFFER:
        action = _any_option(state, rules, me, rng)
    return barred if action == NOT_ON_OFFER else action


@inline
def _holds(state: State, rules: Rules, me: Me, rule: Any) -> bool:
    for number in range(rule[CONDITION_COUNT]):
        condition = rule[RULE_WORDS + CONDITION_WORDS * number :]
        if not condition[LOWEST] <= _count(state, rules, me, condition) <= condition[HIGHEST]:
            return False
    return True


def _count(state: State, rules: Rules, me: Me, condition: Any) -> int:
    seat = state.seat
    if condition[KIND] == Count.SCORE:
        return round(state.score[seat])
    if condition[KIND] != Count.LEAD:
        return _count_for_plan(state, rules, me, condition[KIND], condition[SUBJECT], condition[ZONE])
    lead, is_first = 0, True
    for other in range(player_count(rules)):
        if other != seat:
            own = round(state.score[seat] - state.score[other]) * (-1 if LOWEST_WINS else 1)
            lead, is_first = own if is_first else min(lead, own), False
    return lead


def _extreme(state: State, rules: Rules, me: Me, rule: Any) -> int:
    best, found, sign = 0, NOT_ON_OFFER, 1 if rule[PICK] == Pick.HIGHEST else -1
    for index in range(legal_actions(state, rules, me.actions)):
        action = me.actions[index]
        if option_form(state, rules, action) == rule[FORM] and not _is_barred(state, rules, me, action):
            value = option_name(state, rules, action)
            value = sign * (words_at(me.cells)[rule[NAME] + value] if rule[FORM] == Form.CARD else value)
            if found == NOT_ON_OFFER or value > best:
                best, found = value, action
    return found


def _any_option(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    count = 0
    for index in range(legal_actions(state, rules, me.actions)):
        me.actions[count] = me.actions[index]
        is_an_option = option_form(state, rules, me.actions[index]) != Form.NOTHING
        count += int(is_an_option and not _is_barred(state, rules, me, me.actions[index]))
    return me.actions[below(rng, count)] if count else NOT_ON_OFFER


def _note_use(state: State, rules: Rules, me: Me, plan: Any, use: Any, action: int) -> None:
    if use[WAS_TAKEN]:
        return
    form, name = plan[WATCHED_FORM], plan[WATCHED_NAME]
    if _chooses(state, rules, action, form, name):
        use[WAS_TAKEN] = 1
    elif _find_option(state, rules, me, form, name) != NOT_ON_OFFER:
        use[PASSED_OVER] += 1


def find_option(state: State, rules: Rules, me: Me, form: int, name: int) -> int:
    for index in range(legal_actions(state, rules, me.actions)):
        if _chooses(state, rules, me.actions[index], form, name):
            return me.actions[index]
    return NOT_ON_OFFER


@inline
def count_turns(state: State, rules: Rules, me: Me, kind: int, subject: int, zone: int) -> int:
    """All that a game which is written by hand lets a plan count."""
    return state.length // player_count(rules) + 1


@inline
def no_copies_picked(state: State, rules: Rules, action: int) -> int:
    return 0


BINDINGS = {"find_option": find_option, "count_for_plan": count_turns, "copies_picked": no_copies_picked}
