"""A plan in plain words."""

from sim.model.plans import ENDLESS, Condition, Count, Pick, Plan, Quantity, Rule
from sim.report import words


def plan_in_words(plan: Plan) -> list[str]:
    """A sentence for each decision, and one for all that is left."""
    lines = [words.capital(decision) + _list_words(rules) for decision, rules in plan.lists]
    rest = "at random" if plan.otherwise == "random" else f"as the agent {plan.otherwise} does"
    return [*lines, f"Make {'every other' if lines else 'every'} choice {rest}."]


def _list_words(rules: tuple[Rule, ...]) -> str:
    if all(rule.copies and not rule.conditions for rule in rules):
        return f": {words.listed([f'{rule.copies} × {rule.name}' for rule in rules])}."
    if len(rules) > 2:
        return f", in order of preference: {'; '.join(map(_rule_words, rules))}."
    return f": {', or else '.join(map(_rule_words, rules))}."


def _rule_words(rule: Rule) -> str:
    option, notes = _option_words(rule), [f"at most {rule.copies} at a time"] * bool(rule.copies)
    conditions = []
    for condition in rule.conditions:
        if rule.pick != Pick.NAME or condition[:2] != (Quantity(Count.OWN, rule.name), -ENDLESS):
            conditions.append(_condition_words(condition))
        elif condition.highest == 0:
            option = f"one {rule.name}"
        else:
            notes.append(f"until you own {condition.highest + 1}")
    notes += [f"if {' and '.join(conditions)}"] * bool(conditions)
    return f"{option} ({', '.join(notes)})" if notes else option


def _option_words(rule: Rule) -> str:
    if rule.pick in (Pick.HIGHEST, Pick.LOWEST):
        extreme = rule.pick.name.lower()
        return f"the card with the {extreme} {rule.name}" if rule.name else f"the {extreme} number"
    return {Pick.NOTHING: "nothing", Pick.ANYTHING: "any one at random", Pick.NOT: f"never {rule.name}"}.get(
        rule.pick, rule.name
    )


def _condition_words(condition: Condition) -> str:
    (kind, name, zone), lowest, highest = condition
    if kind == Count.TURN and ENDLESS in (-lowest, highest):
        return f"it is turn {highest} or earlier" if lowest == -ENDLESS else f"it is turn {lowest} or later"
    if kind == Count.LEAD and (highest < 0 or (lowest <= 0 and highest == ENDLESS)):
        behind = _amount(-highest, -lowest)
        return f"you are {behind} behind" if lowest else "you are not behind"
    amount = _amount(lowest, highest)
    cards = f"{'no' if highest == 0 else amount} {name or 'cards'}"
    return {
        Count.TURN: f"the turn is {amount}",
        Count.SCORE: f"your score is {amount}",
        Count.LEAD: f"your lead is {amount}",
        Count.OWN: f"you own {cards}",
        Count.TOTAL: f"your cards have {amount} {name} in all",
        Count.IN_ZONE: f"{zone} holds {cards}",
        Count.COUNTER: f"{name} is {amount}",
    }[kind]


def _amount(lowest: int, highest: int) -> str:
    if lowest == highest:
        return str(lowest)
    if lowest == -ENDLESS:
        return f"at most {highest}"
    return f"at least {lowest}" if highest == ENDLESS else f"from {lowest} to {highest}"
