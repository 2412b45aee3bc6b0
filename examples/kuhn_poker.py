"""Kuhn poker: three cards, two players, one round of betting. docs/kuhn-poker.md walks through it.

Each player antes a chip and is dealt one card. In turn they pass or bet. Passing after a bet folds;
two passes, or a bet and a call, lead to a showdown, where the higher card takes the pot.
"""

from enum import IntEnum

import numpy as np

from sim.kit import Agent, Column, Game, Points, Whole, WinChance, below

ANTE = 1


class Action(IntEnum):
    PASS = 0
    BET = 1


class Ending(IntEnum):
    SHOWDOWN = 1
    FOLD = 2


def setup(state, rules, rng):
    state.card[0] = below(rng, rules.cards)
    state.card[1] = another_card(state.card[0], rules, rng)


def another_card(taken, rules, rng):
    card = below(rng, rules.cards - 1)
    return card + 1 if card >= taken else card


def legal_mask(state, rules):
    return 1 << Action.PASS | 1 << Action.BET


def apply(state, rules, action, rng):
    other = 1 - state.seat
    higher = 0 if state.card[0] > state.card[1] else 1
    if state.facing_bet and action == Action.BET:
        take_pot(state, higher, ANTE + rules.bet, Ending.SHOWDOWN)
    elif state.facing_bet:
        take_pot(state, other, ANTE, Ending.FOLD)
    elif action == Action.BET:
        state.facing_bet = True
    elif state.seat == 1:
        take_pot(state, higher, ANTE, Ending.SHOWDOWN)
    state.seat = other


def take_pot(state, winner, chips, ending):
    state.score[winner] = chips
    state.score[1 - winner] = -chips
    state.ending = ending


def observe(state, rules, seat):
    """`evenhand check` tests that `resample` leaves all of this alone."""
    return {"card": state.card[seat], "facing_bet": state.facing_bet}


def resample(state, rules, seat, rng):
    """A seat sees everything but the other player's card."""
    state.card[1 - seat] = another_card(state.card[seat], rules, rng)


def describe_action(before, after, rules, action):
    words = ("folds", "calls") if before.facing_bet else ("checks", "bets")
    return f"{words[action]} with card {before.card[before.seat]}"


def bet_on_high_cards(state, rules, me, rng):
    return Action.BET if 2 * state.card[state.seat] >= rules.cards else Action.PASS


HONEST = Agent(
    name="honest", about="Bets and calls with the upper half of the deck.", choose=bet_on_high_cards
)

GAME = Game(
    name="kuhn_poker",
    about="The smallest poker: one card each, and one bet.",
    parameters=[
        Whole(
            "cards", 3, "Cards in the deck, all of different ranks.", "printed", unit="cards", low=2, high=52
        ),
        Whole("bet", 1, "The size of a bet.", "printed", unit="chips", low=1, high=100),
    ],
    state={"facing_bet": np.bool_},
    columns=[Column("card", "The seat's card, from 0 for the lowest.", per_seat=True)],
    charts=[WinChance("card", "Hands won, by card", "card")],
    setup=setup,
    legal_mask=legal_mask,
    apply=apply,
    resample=resample,
    observe=observe,
    endings=Ending,
    max_length=3,
    played_for=Points(lambda values: -ANTE - values["bet"], lambda values: ANTE + values["bet"], margin=0.1),
    score_unit="chips",
    tracks_lead=False,
    describe_action=describe_action,
)
