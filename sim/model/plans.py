"""A *plan*: for each decision a short list of rules, of which the first that applies is followed."""

from enum import IntEnum
from typing import NamedTuple

# Where a test has no limit on one side.
ENDLESS = 10**9


class Pick(IntEnum):
    """What a rule takes."""

    # A card, or a named option.
    NAME = 0
    NUMBER = 1
    # The card that has most or least in a column; without a column, the highest or lowest number.
    HIGHEST = 2
    LOWEST = 3
    NOTHING = 4
    # Any option but declining, at random.
    ANYTHING = 5
    # It takes nothing itself, but keeps the later rules and the plan's agent from a card or a named option.
    NOT = 6


class Count(IntEnum):
    """What a test counts. All of it is known to the seat."""

    TURN = 0
    SCORE = 1
    # The seat's score less its best rival's.
    LEAD = 2
    # The copies of a card that the seat owns; without a card, all that it owns.
    OWN = 3
    # The sum of a column over the cards that the seat owns.
    TOTAL = 4
    # The copies of a card in a zone; without a card, all in it.
    IN_ZONE = 5
    COUNTER = 6


class Quantity(NamedTuple):
    kind: Count
    # A card, a column or a counter.
    name: str = ""
    zone: str = ""


class Condition(NamedTuple):
    quantity: Quantity
    lowest: int = -ENDLESS
    highest: int = ENDLESS


class Rule(NamedTuple):
    pick: Pick
    # A card or an option, a number in digits, or a column.
    name: str = ""
    conditions: tuple[Condition, ...] = ()
    # In a choice of several, the most copies to take. 0 sets no limit.
    copies: int = 0


class Plan(NamedTuple):
    # By decision, in the order of their names. None of the lists is empty.
    lists: tuple[tuple[str, tuple[Rule, ...]], ...] = ()
    # The agent that decides where no rule applies, as --agents spells it.
    otherwise: str = "random"

    def rules_at(self, decision: str) -> tuple[Rule, ...]:
        return dict(self.lists).get(decision, ())

    def with_rules(self, decision: str, rules: tuple[Rule, ...]) -> "Plan":
        lists = dict(self.lists) | {decision: rules}
        return self._replace(lists=tuple((name, lists[name]) for name in sorted(lists) if lists[name]))

    @property
    def size(self) -> int:
        return sum(1 + len(rule.conditions) for _, rules in self.lists for rule in rules)


class Countable(NamedTuple):
    """What a game lets plans count besides turns and scores. Each has the number that its kernel takes."""

    # The zones whose cards the seat can see: shared ones, and its own.
    zones: dict[str, int]
    counters: dict[str, int]
    # All of the seat's own zones. In those that are face down, only the cards that it knows of count.
    own_zones: tuple[int, ...] = ()
