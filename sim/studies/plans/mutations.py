"""Small random changes to a plan. They name only what the plan has been seen to meet."""

import math
from collections.abc import Sequence
from random import Random

from sim.engine.planned import Choice, Vocabulary
from sim.model.plans import ENDLESS, Condition, Count, Pick, Plan, Quantity, Rule
from sim.studies.plans.arena import Usage

MOST_RULES, MOST_CONDITIONS = 24, 2
# The chances that a change is followed by another, and that a new rule has a condition.
_FURTHER_CHANGE, _HAS_A_CONDITION = 0.35, 0.55
# The chance that a plan is made to take its niche's card at a decision where it never has.
_PUTS_TO_USE = 0.25
_CATCH_ALLS = (Pick.NOTHING, Pick.ANYTHING)


class Mutator:
    """For plans that are offered about what the one with this `usage` was.

    The `survey` is of random play. It tells of the decisions that the plan never comes to.
    """

    def __init__(self, vocabulary: Vocabulary, usage: Usage, survey: Usage, luck: Random) -> None:
        self._vocabulary, self._luck, self._numbers = vocabulary, luck, survey.numbers | usage.numbers
        self._survey, self._deck_lists = survey, survey.deck_lists
        met = {decision for decision, _ in usage.offered} | usage.numbers.keys()
        offered = {own: count for own, count in survey.offered.items() if own[0] not in met} | usage.offered
        # By decision, each name with its weight.
        self._names: dict[str, dict[str, float]] = {decision: {} for decision in self._numbers}
        for (decision, name), count in sorted(offered.items()):
            self._names.setdefault(decision, {})[name] = count
        self._decisions = sorted(met & set(vocabulary.decisions))
        self._unmet = sorted(self._names.keys() & set(vocabulary.decisions) - met)
        self._untaken = sorted(usage.offered.keys() - usage.taken.keys())
        # A decision with more options, or that is met more often, has more to get right.
        self._weights = [
            math.sqrt(len(self._names[own]) + 1) * math.log(2 + usage.decisions[own] / max(usage.games, 1))
            for own in self._decisions
        ]
        self._cards_taken = [name for _, name in sorted(usage.taken.elements()) if name in vocabulary.cards]

    @property
    def decisions(self) -> set[str]:
        """Those that the plan meets, and can have a list for."""
        return set(self._decisions)

    def changed(self, plan: Plan, others: Sequence[Plan], name: str = "") -> Plan:
        """It may borrow from the others. The name is that of the card or option which it is to make good."""
        luck = self._luck
        if (unused := [own for own in self._untaken if own[1] == name]) and luck.random() < _PUTS_TO_USE:
            return self._putting_to_use(plan, *luck.choice(unused))
        while self._decisions:
            (decision,) = luck.choices(self._decisions, self._weights)
            rules = self.changed_list(
                decision, list(plan.rules_at(decision)), luck.choice(others).rules_at(decision)
            )
            plan = plan.with_rules(decision, tidied(rules))
            if luck.random() > _FURTHER_CHANGE:
                break
        return plan

    def taking_early(self, plan: Plan, choice: Choice) -> Plan:
        (decision, name), luck = choice, self._luck
        limit = Condition(Quantity(Count.OWN, name), highest=0)
        rules = list(plan.rules_at(decision))
        place = luck.choice((0, luck.randint(0, max(len(rules) - 1, 0))))
        is_limited = can_be_limited(choice, self._vocabulary, self._survey) and luck.random() < 0.7
        rules.insert(place, Rule(Pick.NAME, name, (limit,) if is_limited else ()))
        return plan.with_rules(decision, tidied(rules))

    def _putting_to_use(self, plan: Plan, decision: str, name: str) -> Plan:
        """That may lead to new decisions, and it pays only if they have rules too."""
        rules = self._inserted(list(plan.rules_at(decision)), Rule(Pick.NAME, name))
        for other in self._unmet:
            plan = plan.with_rules(other, tidied(self.fresh_list(other)))
        return plan.with_rules(decision, tidied(rules))

    def fresh_list(self, decision: str) -> list[Rule]:
        rules = [self._new_rule(decision, is_plain=True) for _ in range(self._luck.randint(1, 3))]
        return [*rules, Rule(self._luck.choice(_CATCH_ALLS))]

    def widened(self, decision: str, rules: Sequence[Rule]) -> tuple[Rule, ...]:
        """With up to two more of the names that are often on offer, or with none."""
        names, count = self._names[decision], self._luck.randrange(3)
        weights = [games**2 for games in names.values()]
        for name in self._luck.choices(list(names), weights, k=count) if names else ():
            rules = appended(rules, Rule(Pick.NAME, name))
        return tuple(rules)

    def changed_list(self, decision: str, rules: list[Rule], borrowed: Sequence[Rule]) -> list[Rule]:
        luck, how = self._luck, self._luck.random()
        if how < 0.06 and borrowed:
            return list(borrowed)
        if how < 0.12:
            return self.fresh_list(decision) if len(rules) < 4 else [*self.fresh_list(decision)[:-1], *rules]
        if how < 0.42 or not rules:
            new = luck.choice(borrowed) if how < 0.2 and borrowed else self._new_rule(decision)
            return self._inserted(rules, new)
        rule = rules.pop(place := luck.randrange(len(rules)))
        if how < 0.54:
            return rules
        if how < 0.68:
            return self._inserted(rules, rule)
        rules.insert(place, self._changed_rule(decision, rule))
        return rules

    def _inserted(self, rules: list[Rule], rule: Rule) -> list[Rule]:
        ends = _ends_with_a_catch_all(rules)
        is_last = rule.pick in _CATCH_ALLS and not rule.conditions
        place = len(rules) - ends if is_last else self._luck.randint(0, len(rules) - ends)
        return [*rules[:place], rule, *rules[place:]]

    def _changed_rule(self, decision: str, rule: Rule) -> Rule:
        luck, conditions, how = self._luck, list(rule.conditions), self._luck.random()
        if how < 0.15:
            return self._new_rule(decision, is_plain=True)._replace(conditions=rule.conditions)
        if decision in self._deck_lists:
            is_a_card = rule.name in self._vocabulary.cards and rule.pick == Pick.NAME
            return rule._replace(copies=luck.randrange(4)) if is_a_card else self._new_rule(decision)
        if how < 0.6 and conditions:
            conditions.append(self._shifted(conditions.pop(luck.randrange(len(conditions)))))
        elif how < 0.7 and conditions:
            conditions.pop(luck.randrange(len(conditions)))
        else:
            if len(conditions) == MOST_CONDITIONS or (conditions and luck.random() < 0.5):
                conditions.pop(luck.randrange(len(conditions)))
            conditions.append(self._new_condition(rule))
        by_quantity = {condition.quantity: condition for condition in conditions}
        return rule._replace(conditions=tuple(sorted(by_quantity.values())))

    def _shifted(self, condition: Condition) -> Condition:
        side = "highest" if condition.lowest == -ENDLESS else "lowest"
        limit = getattr(condition, side)
        step = self._luck.choice((-1, 1)) * self._luck.randint(1, 1 + abs(limit) // 4)
        return condition._replace(**{side: limit + step})

    def _new_rule(self, decision: str, is_plain: bool = False) -> Rule:
        luck, names, how = self._luck, self._names[decision], self._luck.random()
        columns, numbers = self._vocabulary.card_set.numbers_read, self._numbers.get(decision)
        has_cards = bool(columns) and any(name in self._vocabulary.cards for name in names)
        if how < 0.1 or not (names or numbers):
            rule = Rule(luck.choice(_CATCH_ALLS))
        elif how < 0.22 and (has_cards or numbers):
            rule = Rule(luck.choice((Pick.HIGHEST, Pick.LOWEST)), luck.choice(columns) if has_cards else "")
        elif numbers and not names:
            rule = Rule(Pick.NUMBER, str(luck.choice(numbers)))
        else:
            rule = Rule(
                Pick.NOT if how > 0.9 else Pick.NAME, luck.choices(list(names), list(names.values()))[0]
            )
        if is_plain or decision in self._deck_lists or luck.random() > _HAS_A_CONDITION:
            return rule
        return rule._replace(conditions=(self._new_condition(rule),))

    def _new_condition(self, rule: Rule) -> Condition:
        luck, vocabulary = self._luck, self._vocabulary
        is_a_card = rule.pick in (Pick.NAME, Pick.NOT) and rule.name in vocabulary.cards
        if is_a_card and vocabulary.countable.own_zones and luck.random() < 0.35:
            quantity = Quantity(Count.OWN, rule.name)
            if luck.random() < 0.7:
                return Condition(quantity, highest=luck.choice((0, 0, 1, 2)))
        else:
            quantity = self._new_quantity()
        is_of_a_card = quantity.kind in (Count.OWN, Count.IN_ZONE) and bool(quantity.name)
        limit = int(luck.expovariate(1 / (luck.choice((0.5, 4)) if is_of_a_card else 8)))
        limit *= luck.choice((-1, 1)) if quantity.kind == Count.LEAD else 1
        return Condition(quantity, highest=limit) if luck.random() < 0.5 else Condition(quantity, limit + 1)

    def _new_quantity(self) -> Quantity:
        luck, vocabulary = self._luck, self._vocabulary
        zones, counters, *_ = vocabulary.countable
        card = luck.choice(self._cards_taken) if self._cards_taken and luck.random() < 0.85 else ""
        quantities = [Quantity(Count.TURN), Quantity(luck.choice((Count.TURN, Count.LEAD, Count.SCORE)))]
        if counters:
            quantities.append(Quantity(Count.COUNTER, luck.choice(list(counters))))
        if zones:
            quantities += [Quantity(Count.IN_ZONE, card, luck.choice(list(zones)))] * 3
        if vocabulary.countable.own_zones:
            quantities.append(Quantity(Count.OWN, card))
        if vocabulary.countable.own_zones and vocabulary.card_set.numbers_read:
            quantities.append(Quantity(Count.TOTAL, luck.choice(vocabulary.card_set.numbers_read)))
        return luck.choice(quantities)


def can_be_limited(choice: Choice, vocabulary: Vocabulary, survey: Usage) -> bool:
    """Whether a rule can take it only while the player owns none."""
    decision, name = choice
    return (
        name in vocabulary.cards
        and bool(vocabulary.countable.own_zones)
        and decision not in survey.deck_lists
    )


def tidied(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """Without the rules that an earlier one always forestalls."""
    kept: list[Rule] = []
    for rule in rules:
        if rule not in kept and Rule(rule.pick, rule.name) not in kept:
            kept.append(rule)
        if rule == Rule(Pick.ANYTHING):
            break
    return tuple(kept[:MOST_RULES])


def appended(rules: Sequence[Rule], rule: Rule) -> tuple[Rule, ...]:
    """With one more rule, as late as it can come and still be followed."""
    place = len(rules) - _ends_with_a_catch_all(rules)
    return tidied([*rules[:place], rule, *rules[place:]])


def _ends_with_a_catch_all(rules: Sequence[Rule]) -> bool:
    return bool(rules) and rules[-1].pick in _CATCH_ALLS and not rules[-1].conditions


def taking_at_each_place(plan: Plan, choice: Choice) -> list[Plan]:
    decision, name = choice
    rules, new = plan.rules_at(decision), Rule(Pick.NAME, name)
    return [
        plan.with_rules(decision, tidied([*rules[:place], new, *rules[place:]]))
        for place in range(len(rules) + 1)
    ]


def doing_without(plan: Plan, choice: Choice) -> Plan:
    decision, name = choice
    return plan.with_rules(decision, tuple(rule for rule in plan.rules_at(decision) if rule.name != name))
