"""A game written by hand that names its decisions. The Tower is planted: it is far too good for its cost."""

from enum import IntEnum

import numpy as np

from sim.kit import Agent, Game, NotedCard, NotedDecision, Whole, below, legal_actions

NAMES = ("Hut", "Farm", "Barn", "Inn", "Mill", "Hall", "Tower")
TOWER, PASS, SAFE, BOLD = range(6, 10)
ROUNDS, INCOME = 5, 2


class Ending(IntEnum):
    BUILT = 1


def prepare(values):
    return {
        "cost": [1, 2, 2, 3, 3, 4, values["tower_cost"]],
        "points": [2, 4, 4, 6, 7, 8, values["tower_points"]],
    }


def noted_cards(values):
    tables = prepare(values)
    return {
        card: NotedCard(
            name,
            cells={"cost": tables["cost"][card], "points": tables["points"][card]},
            set_by={"cost": "tower_cost", "points": "tower_points"} if card == TOWER else {},
            is_plain=True,
        )
        for card, name in enumerate(NAMES)
    }


def setup(state, rules, rng):
    for seat in range(rules.players):
        state.coins[seat] = INCOME + below(rng, 3)


def legal_mask(state, rules):
    if state.is_betting:
        return 1 << SAFE | 1 << BOLD
    mask = 1 << PASS
    for card in range(PASS):
        if rules.cost[card] <= state.coins[state.seat] and not state.built[state.seat] >> card & 1:
            mask |= 1 << card
    return mask


def apply(state, rules, action, rng):
    seat = state.seat
    if action < PASS:
        state.coins[seat] -= rules.cost[action]
        state.score[seat] += rules.points[action]
        state.built[seat] |= 1 << action
    elif action > PASS:
        state.score[seat] += below(rng, 13) if action == BOLD else 3 + below(rng, 7)
        state.coins[seat] += INCOME
        state.seat = 1 - seat
        if state.length == 4 * ROUNDS - 1:
            state.ending = Ending.BUILT
    state.is_betting = action <= PASS


def decision_of(state, rules):
    return int(state.is_betting)


def card_of(state, rules, action):
    return action if action < PASS else -1


def option_of(state, rules, action):
    return action - SAFE if action > PASS else -1


def best_listed(state, rules, me, rng):
    best, count = PASS, legal_actions(state, rules, me.actions)
    for action in me.actions[:count]:
        if action < PASS and (best == PASS or rules.points[action] > rules.points[best]):
            best = action
    return SAFE + below(rng, 2) if state.is_betting else best


def tower_if_legal(state, rules, me, rng):
    """It reads the rules by itself, and so does not see that a card is barred."""
    return SAFE if state.is_betting else TOWER if legal_mask(state, rules) >> TOWER & 1 else PASS


GREEDY = Agent(name="greedy", choose=best_listed)
STUBBORN = Agent(name="stubborn", choose=tower_if_legal)

GAME = Game(
    name="hamlet",
    parameters=[Whole("tower_cost", 2, low=0, high=20), Whole("tower_points", 10, low=0, high=20)],
    state={"coins": (np.int64, 2), "built": (np.int64, 2), "is_betting": np.bool_},
    tables={"cost": (np.int64, PASS), "points": (np.int64, PASS)},
    endings=Ending,
    prepare=prepare,
    setup=setup,
    legal_mask=legal_mask,
    apply=apply,
    noted_cards=noted_cards,
    decisions=[NotedDecision("market", cards="gained"), NotedDecision("bet")],
    options=["safe", "bold"],
    decision_of=decision_of,
    card_of=card_of,
    option_of=option_of,
)
