"""Names the decision in hand and its options, in a game that is written by hand and declares them.

Its `apply` is wrapped to note each choice, and its lists of actions to leave out what a study has barred.
A script binds the first three hooks to functions of its own, and notes its choices itself.
"""

from typing import Any, get_args

import numpy as np

from sim.errors import PlayError
from sim.kernel.events import NO_SEAT, NO_VALUE, NO_ZONE, Event, Form, Header, OwnEvent, write
from sim.kernel.hooks import hook, inline, never_inline
from sim.kernel.memory import scratch
from sim.kernel.moves import MAX_ACTIONS, action_room, all_legal_actions, legal_actions
from sim.kernel.streams import Rng, below
from sim.kernel.vectors import words_at
from sim.model.contents import CardUse
from sim.model.game import Game, Rules, State
from sim.model.texts import code_of

# decision_in_hand(state, rules) gives the code of its name, or 0.
decision_in_hand = hook("decision_in_hand")
# option_form(state, rules, action) says what a legal action chooses. option_name(state, rules, action) then
# gives the number of that card, or the code of that text.
option_form = hook("option_form")
option_name = hook("option_name")

_decision_of = hook("decision_of")
_card_of = hook("card_of")
_option_of = hook("option_of")
_own_apply = hook("own_apply")
_own_random_action = hook("own_random_action")
# By their places in the game's lists. Each table has a last item to spare, since none can be empty.
_DECISION_CODES = hook("decision_codes")
_CARD_USES = hook("card_uses")
_OPTION_CODES = hook("option_codes")

_GAINED, _PLAYED = map(get_args(CardUse).index, ("gained", "played"))


def _decision_place(state: State, rules: Rules) -> int:
    place = _decision_of(state, rules)
    if not -1 <= place < len(_DECISION_CODES) - 1:
        raise PlayError("decision_of must return a place in the game's decisions, from 0, or else -1.")
    return place


def _decision_in_hand(state: State, rules: Rules) -> int:
    place = _decision_place(state, rules)
    return _DECISION_CODES[place] if place >= 0 else 0


def _option_form(state: State, rules: Rules, action: int) -> int:
    if _card_of(state, rules, action) >= 0:
        return Form.CARD
    return Form.TEXT if _option_of(state, rules, action) >= 0 else Form.NOTHING


def _option_name(state: State, rules: Rules, action: int) -> int:
    card = _card_of(state, rules, action)
    if card >= 0:
        return card
    place = _option_of(state, rules, action)
    if not 0 <= place < len(_OPTION_CODES) - 1:
        raise PlayError("option_of must return a place in the game's options, from 0, or else -1.")
    return _OPTION_CODES[place]


@inline
def _apply(state: State, rules: Rules, action: int, rng: Rng) -> None:
    # A bar holds for one decision, and not for those that a search imagines after it.
    state._allowed_count = 0
    if rules._is_noting:
        _note_choice(state, rules, action)
    _own_apply(state, rules, action, rng)


@never_inline
def _note_choice(state: State, rules: Rules, action: int) -> None:
    """The same events as a script's. The value of an offer says whether it is of the player's own card."""
    place = _decision_place(state, rules)
    if place < 0:
        return
    log, seat, decision, use = words_at(rules._log), state.seat, _DECISION_CODES[place], _CARD_USES[place]
    log[Header.MOMENT] += 1
    actions, offers = scratch(MAX_ACTIONS), 0
    count = all_legal_actions(state, rules, actions)
    for index in range(count if count > 1 else 0):
        form = _option_form(state, rules, actions[index])
        if form != Form.NOTHING:
            name, is_own = _option_name(state, rules, actions[index]), form == Form.CARD and use == _PLAYED
            write(log, Event.OFFERED, seat, form, name, decision, int(is_own))
            offers += 1
    form = _option_form(state, rules, action)
    if form != Form.NOTHING:
        name = _option_name(state, rules, action)
        kind = Event.PLAYED if form == Form.CARD and use == _PLAYED else Event.TAKEN
        write(log, kind, seat, form, name, decision, NO_VALUE)
        if form == Form.CARD and use == _GAINED:
            write(log, OwnEvent.MOVED, seat, form, name, NO_ZONE, NO_SEAT)
    elif offers:
        write(log, OwnEvent.DECLINED, seat, Form.NOTHING, 0, decision, NO_VALUE)
    log[Header.MOMENT] += 1


@inline
def _allowed_actions(state: State, rules: Rules, actions: Any) -> int:
    count = all_legal_actions(state, rules, actions)
    return _without_barred(state, rules, actions, count) if state._allowed_count else count


@never_inline
def _without_barred(state: State, rules: Rules, actions: Any, count: int) -> int:
    """An agent that calls the game's own `apply` carries the bar along. If it leaves no action, it lapses."""
    kept = 0
    for index in range(count):
        for place in range(state._allowed_count):
            if rules._allowed[place] == actions[index]:
                actions[kept] = actions[index]
                kept += 1
                break
    return kept if kept else count


@inline
def _random_allowed_action(state: State, rules: Rules, rng: Rng) -> int:
    return (
        _draw_without_barred(state, rules, rng)
        if state._allowed_count
        else _own_random_action(state, rules, rng)
    )


@never_inline
def _draw_without_barred(state: State, rules: Rules, rng: Rng) -> int:
    actions = scratch(MAX_ACTIONS)
    return actions[below(rng, legal_actions(state, rules, actions))]


@inline
def _first_decision(state: State, rules: Rules) -> int:
    return 0


@inline
def _chooses_none(state: State, rules: Rules, action: int) -> int:
    return -1


def added_fields(game: Game) -> tuple[dict[str, Any], dict[str, Any]]:
    """For the state, how many actions are allowed, which is 0 where none is barred; for the rules, which."""
    if not (game.card_of or game.option_of):
        return {}, {}
    return {"_allowed_count": np.int64}, {"_allowed": (np.int64, action_room(game))}


def bindings(game: Game, unwrapped: dict[str, Any]) -> dict[str, Any]:
    """`unwrapped` are the bindings of `moves.py`. A game that names no action keeps those."""
    if not (game.card_of or game.option_of):
        return {}
    return {
        "decision_in_hand": _decision_in_hand,
        "option_form": _option_form,
        "option_name": _option_name,
        "decision_of": game.decision_of or _first_decision,
        "card_of": game.card_of or _chooses_none,
        "option_of": game.option_of or _chooses_none,
        "decision_codes": np.array([*(code_of(own.name) for own in game.decisions), 0], np.int64),
        "card_uses": np.array([*(get_args(CardUse).index(own.cards) for own in game.decisions), 0], np.int64),
        "option_codes": np.array([*map(code_of, game.options), 0], np.int64),
        "apply": _apply,
        "own_apply": unwrapped["apply"],
        "legal_actions": _allowed_actions,
        "random_action": _random_allowed_action,
        "own_random_action": unwrapped["random_action"],
    }
