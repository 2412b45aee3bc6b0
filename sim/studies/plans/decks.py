"""Finds a good list for a deck that is built before play, from the results of many random decks.

One change at a time would need thousands of games for each card. Here every game tells of all its cards.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from sim.model.plans import Pick, Plan, Rule
from sim.studies.plans.arena import Arena, Usage
from sim.studies.plans.mutations import MOST_RULES

ROUNDS, DECKS_A_ROUND, GAMES_A_DECK = 6, 300, 12
# How far each round moves towards the cards that did well, and what a clear lead in score counts for.
BOLDNESS, LEAD_WEIGHT = 0.8, 0.3


def with_better_deck(
    arena: Arena,
    plan: Plan,
    rivals: Sequence[Plan],
    decision: str,
    survey: Usage,
    kept: Sequence[str],
    luck: Random,
) -> Plan:
    """The list starts with the `kept` cards. The plan's other lists stay as they are."""
    names = sorted(name for own, name in survey.offered if own == decision and name not in kept)

    def listing(order: Sequence[int]) -> Plan:
        listed = [*kept, *(names[place] for place in order)][:MOST_RULES]
        return plan.with_rules(decision, tuple(Rule(Pick.NAME, name) for name in listed))

    (usage,) = arena.watch([listing(range(len(names)))], rivals, 1)
    room = sum(usage.taken[decision, name] for name in names)
    liking, draws = np.zeros(len(names)), np.random.default_rng(luck.getrandbits(64))
    for _ in range(ROUNDS if 0 < room < len(names) else 0):
        orders = np.argsort(-liking - draws.gumbel(size=(DECKS_A_ROUND, len(names))), axis=1)
        found = arena.play([(listing(order), None) for order in orders.tolist()], rivals, GAMES_A_DECK)
        results = (1 - LEAD_WEIGHT) * _standard(found.payoffs) + LEAD_WEIGHT * _standard(found.leads)
        held = np.eye(len(names))[orders[:, :room]].sum(axis=1)
        held -= held.mean(axis=0)
        # The ridge keeps a card that is in nearly all decks, or in nearly none, where it is.
        effects = np.linalg.solve(held.T @ held + DECKS_A_ROUND / 30 * np.eye(len(names)), held.T @ results)
        liking += BOLDNESS * effects / max(effects.std(), 1e-9)
    return listing(np.argsort(-liking, kind="stable")[: room + 1].tolist())


def _standard(results: np.ndarray) -> np.ndarray:
    """Each deck's mean, in standard deviations of one game."""
    return (results.mean(axis=1) - results.mean()) / max(results.std(), 1e-9)
