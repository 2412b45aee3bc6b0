"""What `kernel/steering.py` needs of a script."""

from sim.kernel.events import Form
from sim.kernel.hooks import inline
from sim.kernel.memory import copy_state
from sim.kernel.moves import ask
from sim.kernel.streams import Rng
from sim.model.agent import Me
from sim.model.game import Rules, State
from sim.script.runtime import offers
from sim.script.runtime.offers import Offer


@inline
def decision_in_hand(state: State, rules: Rules) -> int:
    return state.script.decision


def option_form(state: State, rules: Rules, action: int) -> int:
    if action >= state.script.option_count:
        return Form.NOTHING
    return offers.option_form(state.script, rules.script, action)


def option_name(state: State, rules: Rules, action: int) -> int:
    return offers.option_name(state.script, rules.script, action)


def ask_among(state: State, rules: Rules, me: Me, count: int, rng: Rng) -> int:
    """The player is shown a copy of the state with fewer options. `me.actions` has their real indexes."""
    position, facts = state.script, rules.script
    copy_state(me.trial, state)
    shown = me.trial.script
    # Declining is never barred, and comes last.
    shown.option_count = count - position.may_decline
    for place in range(shown.option_count):
        if position.offer in (Offer.CARDS, Offer.VALUES):
            shown.offered_cards[place] = position.offered_cards[me.actions[place]]
        if position.offer != Offer.CARDS:
            shown.offered[place] = position.offered[me.actions[place]]
        if position.offer == Offer.VALUES:
            shown.offered_names[place] = position.offered_names[me.actions[place]]
    facts.bars_options = True
    action = ask(me.player, me.trial, rules, rng)
    facts.bars_options = False
    return me.actions[action]
