"""Finds the pairs of cards that do more together than each does with other cards.

Two cards may be poor apart, so that no small change leads to them. Every pair therefore gets a few games.
"""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from sim.engine.planned import Choice, Vocabulary
from sim.learning.rewards import Scale
from sim.model.plans import Condition, Count, Pick, Plan, Quantity, Rule
from sim.studies.plans.arena import Arena, Usage
from sim.studies.plans.mutations import can_be_limited, tidied
from sim.studies.playing.budget import Budget, OutOfTimeError

# Every pair plays the first number of games. So many of the best then play the second, on fresh deals.
SCREENING_GAMES, CONFIRMED, CONFIRMING_GAMES = 24, 40, 300
# With fewer cards, no card has enough other partners to show what it usually does.
FEWEST_CARDS, MOST_CARDS = 4, 60
# In standard deviations of one game's result: what a pair must gain beyond its two cards. Assumed.
LEAST_BONUS = 0.35
# A combination may show in the score long before it wins.
LEAD_WEIGHT = 0.3
REFITS = 6


class Pair(NamedTuple):
    """Where both are played from one zone, the first is played first."""

    first: Choice
    second: Choice


class Pairer:
    """Writes the rules by which a plan takes two cards, and uses them together."""

    def __init__(self, vocabulary: Vocabulary, survey: Usage) -> None:
        self._vocabulary, self._survey = vocabulary, survey

    def with_pair(self, plan: Plan, pair: Pair) -> Plan:
        """Its rules come first, even if the plan has them further down."""
        for decision, rules in self._rules(pair).items():
            plan = plan.with_rules(decision, tidied([*rules, *plan.rules_at(decision)]))
        return plan

    def _rules(self, pair: Pair) -> dict[str, list[Rule]]:
        rules: dict[str, list[Rule]] = {}
        for decision, name in pair:
            is_limited = can_be_limited((decision, name), self._vocabulary, self._survey)
            limits = (Condition(Quantity(Count.OWN, name), highest=0),) if is_limited else ()
            rules.setdefault(decision, []).append(Rule(Pick.NAME, name, limits))
        return rules | self._holding_back(pair.first[1], pair.second[1])

    def _holding_back(self, first: str, second: str) -> dict[str, list[Rule]]:
        """Where both are played from the player's own cards, each waits until both can go in a row."""
        rules, routes, countable = {}, self._survey.routes, self._vocabulary.countable
        for (decision, name), (origin, destination) in routes.items():
            is_shared = routes.get((decision, second), ("", ""))[0] == origin
            is_own = countable.zones[origin] in countable.own_zones
            if name == first and is_shared and is_own and decision not in self._survey.deck_lists:
                is_out = Condition(Quantity(Count.IN_ZONE, first, destination), lowest=1)
                is_ready = Condition(Quantity(Count.IN_ZONE, second, origin), lowest=1)
                rules[decision] = [
                    Rule(Pick.NAME, second, (is_out,)),
                    Rule(Pick.NOT, second),
                    Rule(Pick.NAME, first, (is_ready,)),
                    Rule(Pick.NOT, first),
                ]
        return rules


def best_pairs(
    arena: Arena, pairer: Pairer, base: Plan, choices: Sequence[Choice], budget: Budget
) -> list[Pair]:
    """The best first, each in its better order. They are added to the base, and play against it."""
    choices = choices[:MOST_CARDS]
    if len(choices) < FEWEST_CARDS:
        return []
    places = np.array(list(itertools.permutations(range(len(choices)), 2)))
    pairs, scale = [Pair(choices[first], choices[second]) for first, second in places.tolist()], Scale()

    def fitness(rows: np.ndarray, games: int) -> np.ndarray:
        entries = [(pairer.with_pair(base, pairs[row]), None) for row in rows.tolist()]
        found = arena.play(entries, [base], games)
        results = np.array([found.payoffs, found.leads])
        if games == SCREENING_GAMES:
            scale.follow(results)
        payoffs, leads = scale.standardised(results)
        return ((1 - LEAD_WEIGHT) * payoffs + LEAD_WEIGHT * leads).mean(axis=1)

    arena.budget, found = budget, dict[frozenset[Choice], Pair]()
    with suppress(OutOfTimeError):
        screened = fitness(np.arange(len(pairs)), SCREENING_GAMES)
        expected = _card_by_card(places, screened)
        best = np.argsort(expected - screened, kind="stable")[:CONFIRMED]
        # The luck of the fresh deals is the same for all, and most of them are there by chance.
        bonuses = fitness(best, CONFIRMING_GAMES) - expected[best]
        bonuses -= np.median(bonuses)
        for place in np.argsort(-bonuses, kind="stable")[: int((bonuses > LEAST_BONUS).sum())].tolist():
            found.setdefault(frozenset(pairs[best[place]]), pairs[best[place]])
    return list(found.values())


def _card_by_card(places: np.ndarray, results: np.ndarray) -> np.ndarray:
    """What each pair's result would be if each card added the same to every pair that it is in.

    The fit is nearly by least absolute errors, so that a real pair does not raise what is expected of others.
    """
    has_card, weights = np.eye(places.max() + 1)[places].reshape(len(places), -1), np.ones(len(places))
    for _ in range(REFITS):
        weighted = has_card.T * weights
        expected = has_card @ np.linalg.lstsq(weighted @ has_card, weighted @ results, rcond=None)[0]
        weights = 1 / np.maximum(abs(results - expected), LEAST_BONUS / 4)
    return expected
