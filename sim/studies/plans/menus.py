"""A *menu*: a plan for a game of collecting cards, held as numbers so that all of it can be tuned at once.

It is an array by [row, card]. A number is the priority of a rule, and a rule that is below 0 is left out.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from sim.engine.planned import Vocabulary
from sim.model.plans import ENDLESS, Condition, Count, Pick, Plan, Quantity, Rule
from sim.studies.plans.arena import Usage

Menu = np.ndarray

# The first rows are for gaining a card while the player owns fewer than so many.
LIMITS = (1, 2, 3, 4, 6, ENDLESS)
WISHES = slice(len(LIMITS))
# Two are for gaining it late in the game. Each other decision then has a row of priorities, and one of the
# copies that the player must own more than.
LATE, LATE_TURN, OTHERS = range(len(LIMITS), len(LIMITS) + 3)
# As shares of a game's turns: when it is late, and what 1 in that row adds.
USUALLY_LATE, LATER = 0.7, 0.1
# Priorities are in units of the noise that a new menu is tuned with.
FIRST_CHOICE, WANTED, TRIED_AT_TIMES, UNWANTED, BARRED = 3.0, 1.5, -0.5, -1.5, -4.0
# Between two rules of a list, and between two copies of a card.
GAP = 0.5
# The noise that each copy has to itself, beside that of its card.
OWN_NOISE = 0.4
_TURN = Quantity(Count.TURN)
_LEVELS = np.arange(len(LIMITS))[:, None]


class Bonds(NamedTuple):
    # It takes one of each of these before most others.
    taken: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()


UNBOUND = Bonds()


@cache
def _taking(name: str, lowest: int = -ENDLESS, highest: int = ENDLESS, by_turn: bool = False) -> Rule:
    """The limits are on the turn, or else on the player's own copies."""
    condition = Condition(_TURN if by_turn else Quantity(Count.OWN, name), lowest, highest)
    return Rule(Pick.NAME, name, (condition,) if lowest > 1 or highest < ENDLESS - 1 else ())


class Menus:
    """Turns menus into plans and back. A decision that is not among several cards is left to `base`."""

    def __init__(self, vocabulary: Vocabulary, survey: Usage, gaining: str, base: Plan, turns: float) -> None:
        self.gaining, self._base, self._turns, self._survey = gaining, base, turns, survey
        self.cards = sorted({name for _, name in survey.offered if name in vocabulary.cards})
        offered: dict[str, list[str]] = {}
        for decision, name in sorted(survey.offered):
            offered.setdefault(decision, []).append(name)
        self._others = [
            own
            for own in survey.other_card_decisions(gaining, vocabulary.cards)
            if len(offered[own]) > 1 and {*offered[own]} <= {*self.cards} and own not in survey.deck_lists
        ]
        self._is_offered = {own: np.isin(self.cards, offered[own]) for own in (gaining, *self._others)}
        played = offered[self._others[0]] if self._others else []
        self.playable = [name for name in played if name in offered[gaining]]
        listed = vocabulary.card_set.cards
        self.with_texts = {name for name in self.playable if not listed[vocabulary.cards[name]].is_plain}

    def plain(self) -> Menu:
        """It prefers what random play can seldom take, which is mostly what is dear. It plays all it can."""
        takings = np.array([self._survey.takings[self.gaining, name] for name in self.cards])
        rarity = -np.log1p(takings)
        known = rarity[self._is_offered[self.gaining]]
        rarity = (rarity - known.min()) / max(np.ptp(known), 1e-9)
        menu = np.full((OTHERS + 2 * len(self._others), len(self.cards)), TRIED_AT_TIMES)
        menu[WISHES] = UNWANTED + (FIRST_CHOICE - GAP - UNWANTED) * rarity - GAP * _LEVELS
        menu[LATE], menu[LATE_TURN] = UNWANTED, 0
        menu[OTHERS : OTHERS + 2] = np.array([[WANTED], [BARRED]])[: 2 * len(self._others)]
        return menu

    def opening(self, plan: Plan, single: Iterable[str]) -> Menu:
        """The plain menu, with the plan's lists for the other decisions, and one copy at most of some."""
        menu = self.plain()
        self._copy_other_lists(plan, menu)
        for place in map(self.cards.index, single):
            menu[WISHES, place] = np.minimum(menu[WISHES, place], TRIED_AT_TIMES)
        return menu

    def noise(self, count: int, luck: np.random.Generator) -> np.ndarray:
        """By [menu, row, card]. It moves a card's copies together, and tilts them."""
        noise = luck.standard_normal((count, OTHERS + 2 * len(self._others), len(self.cards)))
        together, tilt = luck.standard_normal((2, count, 1, len(self.cards)))
        noise[:, WISHES] = OWN_NOISE * noise[:, WISHES] + together + GAP * _LEVELS * tilt
        return noise

    def held_to(self, menu: Menu, bonds: Bonds) -> Menu:
        menu = menu.copy()
        for place in map(self.cards.index, bonds.taken):
            menu[0, place] = max(menu[0, place], FIRST_CHOICE)
        for name in set(bonds.taken).intersection(self.playable):
            menu[OTHERS, self.cards.index(name)] = max(menu[OTHERS, self.cards.index(name)], WANTED)
        for place in map(self.cards.index, bonds.barred):
            menu[: LATE + 1, place] = np.minimum(menu[: LATE + 1, place], BARRED)
        return menu

    def within_reach(self, menu: Menu) -> Menu:
        """Noise tries again each card that was barred, or has sunk far below 0."""
        menu = menu.copy()
        menu[WISHES] = np.maximum(menu[WISHES], 2 * TRIED_AT_TIMES - GAP * _LEVELS / 2)
        menu[LATE] = np.maximum(menu[LATE], UNWANTED)
        return menu

    def plan_of(self, menu: Menu) -> Plan:
        lists = dict(self._base.lists) | {self.gaining: (*self._gaining_rules(menu), Rule(Pick.NOTHING))}
        for row, decision in enumerate(self._others):
            priorities, kept = menu[OTHERS + 2 * row : OTHERS + 2 * row + 2]
            copies = (kept / GAP).astype(int).tolist()
            rules = [
                _taking(self.cards[own], lowest=copies[own] + 1)
                for own in _in_order(priorities * self._is_offered[decision])
            ]
            lists[decision] = (*rules, Rule(Pick.NOTHING))
        return Plan(tuple(sorted(lists.items())), self._base.otherwise)

    def _gaining_rules(self, menu: Menu) -> list[Rule]:
        priorities = np.vstack([np.minimum.accumulate(menu[WISHES]), menu[LATE]])
        rules, unlimited, last = list[Rule](), set[int](), None
        for entry in _in_order((priorities * self._is_offered[self.gaining]).ravel()):
            row, card = divmod(entry, len(self.cards))
            if row != LATE:
                # Where two rules for a card come together, the later one says all.
                rules[len(rules) - (card == last) :] = [_taking(self.cards[card], highest=LIMITS[row] - 1)]
                unlimited.update([card] * (LIMITS[row] == ENDLESS))
                last = card
            elif card not in unlimited:
                turn = round(self._turns * (USUALLY_LATE + LATER * menu[LATE_TURN, card]))
                rules.append(_taking(self.cards[card], lowest=turn, by_turn=True))
                last = None
        return rules

    def _copy_other_lists(self, plan: Plan, menu: Menu) -> None:
        """As near as a menu can say them."""
        for row, decision in enumerate(self._others):
            priorities, kept = menu[OTHERS + 2 * row : OTHERS + 2 * row + 2]
            named = list(self._named(plan, decision))
            if named and row:
                priorities[:] = UNWANTED
            for card, priority, rule in named:
                priorities[card] = WANTED + priority
                for test in rule.conditions:
                    if test.quantity == Quantity(Count.OWN, rule.name):
                        kept[card] = max(GAP * (test.lowest - 0.5), TRIED_AT_TIMES)

    def _named(self, plan: Plan, decision: str) -> Iterator[tuple[int, float, Rule]]:
        """Each rule that takes a card, from the last to the first, with that card's place and a priority."""
        rules = [own for own in plan.rules_at(decision) if own.pick == Pick.NAME and own.name in self.cards]
        for number, rule in enumerate(reversed(rules), 1):
            yield self.cards.index(rule.name), GAP * number, rule


def _in_order(priorities: np.ndarray) -> list[int]:
    return np.argsort(-priorities, kind="stable")[: np.count_nonzero(priorities > 0)].tolist()
