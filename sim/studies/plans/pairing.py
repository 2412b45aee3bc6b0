"""Finds the pairs of cards that do more together than each does with other cards.

Two cards may be poor apart, so that no small change leads to them. Every pair therefore gets a few games.
"""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.engine.planned import Choice, Vocabulary
from sim.learning.rewards import Scale
from sim.model.plans import Condition, Count, Pick, Plan, Quantity, Rule
from sim.studies.plans.arena import Arena, Usage, at_usual_decision
from sim.studies.plans.mutations import can_be_limited, tidied
from sim.studies.playing.budget import Budget, OutOfTimeError

# Every pair plays the first number of games. So many of the best then play the second, on fresh deals.
SCREENING_GAMES, CONFIRMED, CONFIRMING_GAMES = 24, 40, 300
# With fewer cards, no card has enough other partners to show what it usually does.
FEWEST_CARDS, MOST_CARDS = 4, 60
# In standard deviations of one game's result: what a pair must gain beyond its two cards. Assumed.
LEAST_BONUS = 0.4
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

    @cached_property
    def playable(self) -> list[Choice]:
        """The cards that are played from a zone of the player's own, the most often offered first."""
        countable, survey = self._vocabulary.countable, self._survey
        found = [
            choice
            for choice, (origin, _) in survey.routes.items()
            if countable.zones[origin] in countable.own_zones and choice[0] not in survey.deck_lists
        ]
        return sorted(found, key=lambda own: (-survey.offered[own], own))

    def _rules(self, pair: Pair) -> dict[str, list[Rule]]:
        rules: dict[str, list[Rule]] = {}
        for decision, name in pair:
            is_limited = can_be_limited((decision, name), self._vocabulary, self._survey)
            limits = (Condition(Quantity(Count.OWN, name), highest=0),) if is_limited else ()
            rules.setdefault(decision, []).append(Rule(Pick.NAME, name, limits))
        return rules | self._holding_back(pair.first[1], pair.second[1])

    def _holding_back(self, first: str, second: str) -> dict[str, list[Rule]]:
        """Where both are played from the player's own cards, each waits until both can go in a row."""
        rules, routes = {}, self._survey.routes
        for decision in (own for own, name in self.playable if name == first):
            origin, destination = routes[decision, first]
            if routes.get((decision, second), ("", ""))[0] == origin:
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
    arena: Arena, survey: Usage, bases: Sequence[Plan], choices: Sequence[Choice], budget: Budget
) -> list[Pair]:
    """The best first, each in its better order. They are added to each base, and play against that.

    The choices are the likeliest first. Only cards at the decision that has most of them are tried.
    """
    cards = at_usual_decision([own for own in choices if own[1] in arena.vocabulary.cards])[:MOST_CARDS]
    arena.budget, pairer, bonuses = budget, Pairer(arena.vocabulary, survey), list[tuple[float, Pair]]()
    with suppress(OutOfTimeError):
        for base in bases:
            if len(cards) >= FEWEST_CARDS and budget.left:
                bonuses += _bonuses(arena, pairer, base, cards)
    found: dict[frozenset[Choice], Pair] = {}
    for bonus, pair in sorted(bonuses, reverse=True):
        if bonus > LEAST_BONUS:
            found.setdefault(frozenset(pair), pair)
    return list(found.values())


def _bonuses(arena: Arena, pairer: Pairer, base: Plan, choices: Sequence[Choice]) -> list[tuple[float, Pair]]:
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

    screened = fitness(np.arange(len(pairs)), SCREENING_GAMES)
    expected = _card_by_card(places, screened)
    best = np.argsort(expected - screened, kind="stable")[:CONFIRMED]
    bonuses = fitness(best, CONFIRMING_GAMES) - expected[best]
    # The luck of the fresh deals is the same for all, and most of them are among the best by chance.
    return list(zip((bonuses - np.median(bonuses)).tolist(), (pairs[row] for row in best), strict=True))


def _card_by_card(places: np.ndarray, results: np.ndarray) -> np.ndarray:
    """What each pair's result would be if each card added the same to every pair that it is in.

    Where wins are rare, two good cards gain more than their sum, so the sums are then fitted with a curve.
    """
    sums = _fitted(np.eye(places.max() + 1)[places].reshape(len(places), -1), results)
    return _fitted(np.vander(sums, 3), results)


def _fitted(terms: np.ndarray, results: np.ndarray) -> np.ndarray:
    """Nearly by least absolute errors, so that a real pair does not raise what is expected of others."""
    weights = np.ones(len(results))
    for _ in range(REFITS):
        weighted = terms.T * weights
        fitted = terms @ np.linalg.lstsq(weighted @ terms, weighted @ results, rcond=None)[0]
        weights = 1 / np.maximum(abs(results - fitted), LEAST_BONUS / 4)
    return fitted
