"""*Sketches*: plans that take one or two each of a few cards, and then all that they can of one more.

Small changes cannot lead to a deck that needs every one of its cards, since its first steps are all losses.
A sketch has such a deck's shape from the start.
"""

from collections.abc import Sequence
from itertools import takewhile
from random import Random
from typing import NamedTuple

from sim.model.plans import Condition, Count, Pick, Plan, Quantity, Rule
from sim.studies.plans.arena import Arena, Usage
from sim.studies.plans.mutations import MOST_RULES, Mutator, doing_without, tidied
from sim.studies.plans.search import WATCHED_GAMES, Search

# A sketch limits so many cards at most, each to one of these numbers of copies.
MOST_LIMITED, COPIES = 4, (1, 1, 1, 2)
# A card that brings decisions of its own is added so many times, each with other lists for them.
TRIES_WITH_OWN_LISTS = 4
MOST_WATCHED = 24
FIRST, LAST = 0, MOST_RULES


class Sketch(NamedTuple):
    # Cards with their most copies, in order of preference.
    limited: tuple[tuple[str, int], ...]
    # The card that it takes whenever it wants none of those.
    bulk: str
    # Its lists for the other decisions.
    rest: Plan

    @property
    def cards(self) -> list[str]:
        return [*(name for name, _ in self.limited), self.bulk]


def is_limited(rule: Rule) -> bool:
    own_copies = Quantity(Count.OWN, rule.name)
    return rule.pick == Pick.NAME and any(condition.quantity == own_copies for condition in rule.conditions)


class Sketcher:
    """Makes sketches for the decision at which cards are gained. It borrows the rest from a line's plans."""

    def __init__(self, arena: Arena, survey: Usage, line: Search, gaining: str, luck: Random) -> None:
        vocabulary, champion = arena.vocabulary, line.champion
        self._gaining, self._luck, self._champion = gaining, luck, champion
        self._staples = [rule for rule in champion.rules_at(gaining) if not is_limited(rule)]
        # Each sketch has its own order at the decision where cards are played.
        self._playing, *others = survey.other_card_decisions(gaining, vocabulary.cards) or [""]
        self._playable = {name for own, name in survey.offered if own == self._playing}
        others.sort()
        plans = {niche.card: plan for niche, plan in line.population.items() if niche.card}
        # For each card, the lists in which its niche's plan differs from the champion.
        self._own_lists = {
            name: [own for own in plan.lists if own[0] in others and own not in champion.lists]
            for name, plan in plans.items()
        }
        self._evolved = {
            own: [rules for plan in line.population.values() if (rules := plan.rules_at(own))]
            for own in others
        }
        self._by_column: list[tuple[Rule, ...]] = [
            (Rule(pick, column),)
            for column in vocabulary.card_set.numbers_read
            for pick in (Pick.HIGHEST, Pick.LOWEST)
        ]
        # A list is changed by what a good plan is offered there, which is far less than random play is.
        self._mutators = dict.fromkeys(others, Mutator(vocabulary, survey, survey, luck))
        watched = [plan for name, plan in plans.items() if self._own_lists[name]][:MOST_WATCHED]
        for usage in arena.watch([*watched, champion], line.rivals, WATCHED_GAMES):
            mutator = Mutator(vocabulary, usage, survey, luck)
            self._mutators |= dict.fromkeys(mutator.decisions.intersection(others), mutator)

    def plan_of(self, sketch: Sketch) -> Plan:
        limited = [
            Rule(Pick.NAME, name, (Condition(Quantity(Count.OWN, name), highest=copies - 1),))
            for name, copies in sketch.limited
        ]
        rules = [*limited, Rule(Pick.NAME, sketch.bulk), *self._staples]
        return sketch.rest.with_rules(self._gaining, tidied(rules))

    def bare(self, bulk: str) -> Sketch:
        return Sketch((), bulk, self._played(self._champion.with_rules(self._gaining, ()), bulk, FIRST))

    def extended(self, sketch: Sketch, cards: Sequence[str]) -> list[Sketch]:
        """With one copy of each further card, which is played first, or else last. The order is random."""
        if len(sketch.limited) == MOST_LIMITED:
            return []
        further = [name for name in cards if name not in sketch.cards]
        further += [name for name in further if self._own_lists.get(name)] * (TRIES_WITH_OWN_LISTS - 1)
        self._luck.shuffle(further)
        return [self._with_card(sketch, name, 1, place) for name in further for place in (FIRST, LAST)]

    def varied(self, sketch: Sketch, others: Sequence[Sketch], cards: Sequence[str]) -> Sketch:
        """After one change or several, each of which may borrow from the others."""
        while True:
            sketch = self._changed(sketch, self._luck.choice(others), cards)
            if self._luck.random() < 0.5:
                return sketch

    def _changed(self, sketch: Sketch, other: Sketch, cards: Sequence[str]) -> Sketch:
        luck, how = self._luck, self._luck.random()
        if how < 0.1:
            return self._without_a_card(sketch)
        if how > 0.7 and self._mutators:
            return sketch._replace(rest=self._with_another_list(sketch.rest, other.rest))
        if how < 0.35 or len(sketch.limited) == MOST_LIMITED:
            sketch = self._without_a_card(sketch)
        # One of its own cards comes back with another limit or place.
        known = [name for name in (*other.cards, *sketch.cards) if name in cards and luck.random() < 0.3]
        place = luck.randint(0, len(sketch.rest.rules_at(self._playing)))
        return self._with_card(sketch, luck.choice(known or cards), luck.choice(COPIES), place)

    def _without_a_card(self, sketch: Sketch) -> Sketch:
        if not sketch.limited:
            return sketch
        name, _ = self._luck.choice(sketch.limited)
        limited = tuple(own for own in sketch.limited if own[0] != name)
        return Sketch(limited, sketch.bulk, doing_without(sketch.rest, (self._playing, name)))

    def _with_card(self, sketch: Sketch, name: str, copies: int, place: int) -> Sketch:
        luck, rest = self._luck, self._played(sketch.rest, name, place)
        limited = [own for own in sketch.limited if own[0] != name]
        limited.insert(luck.randint(0, len(limited)), (name, copies))
        for decision, own_rules in self._own_lists.get(name, ()):
            rules = luck.choice([own_rules, rest.rules_at(decision) or own_rules])
            rest = rest.with_rules(decision, self._mutators[decision].widened(decision, rules))
        return Sketch(tuple(limited), sketch.bulk, rest)

    def _played(self, rest: Plan, name: str, place: int) -> Plan:
        """The card gets this place among those that are played by name."""
        if name not in self._playable:
            return rest
        rules = [rule for rule in rest.rules_at(self._playing) if rule.name != name]
        named = list(takewhile(lambda rule: rule.pick == Pick.NAME, rules))
        rules.insert(min(place, len(named)), Rule(Pick.NAME, name))
        return rest.with_rules(self._playing, tidied(rules))

    def _with_another_list(self, rest: Plan, other: Plan) -> Plan:
        luck, how = self._luck, self._luck.random()
        decision, mutator = luck.choice(list(self._mutators.items()))
        if how < 0.35:
            return rest.with_rules(decision, other.rules_at(decision))
        if how < 0.5 and (ready_made := luck.choice([self._evolved[decision], self._by_column])):
            return rest.with_rules(decision, luck.choice(ready_made))
        if how < 0.6:
            return rest.with_rules(decision, tidied(mutator.fresh_list(decision)))
        return rest.with_rules(
            decision, tidied(mutator.changed_list(decision, list(rest.rules_at(decision)), ()))
        )
