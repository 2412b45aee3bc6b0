"""The agent that follows a plan, and plans as the words that its kernel reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.layout import PLAYER
from sim.engine.learned import FILE
from sim.kernel import planning
from sim.kernel.events import Form
from sim.kernel.planning import CELL_SCALE, DECISION_WORDS, DECISIONS, USE_WORDS
from sim.kernel.vectors import BY_ADDRESS
from sim.model.agent import Agent
from sim.model.contents import CardSet
from sim.model.parameters import DataFile
from sim.model.plans import Count, Countable, Pick, Plan, Quantity, Rule
from sim.model.texts import code_of

OTHERWISE = "otherwise"
PLANNED = Agent(
    name="plan",
    about="Follows a plan: for each decision, the first rule of a short list that applies.",
    choose=planning.choose,
    options=(DataFile(FILE, "none", "The plan's file.", built_in=("none",)),),
    tables={
        **dict.fromkeys(("plans", "starts", "uses", "cells", "own_zones"), BY_ADDRESS),
        **dict.fromkeys(("game_number", "game_count", "barred_count", "open_pools"), np.int64),
        "barred": (np.int64, (planning.MOST_RULES, 2)),
        OTHERWISE: PLAYER,
    },
    trusted=True,
)
# A decision, and the name of a card or an option there.
Choice = tuple[str, str]


@dataclass(frozen=True)
class Vocabulary:
    """The names that a plan may use in one variant."""

    decisions: Sequence[str]
    card_set: CardSet
    options: Sequence[str]
    countable: Countable

    @cached_property
    def cards(self) -> dict[str, int]:
        return {card.name: number for number, card in self.card_set.cards.items()}

    @cached_property
    def columns(self) -> list[str]:
        """Those of numbers."""
        first = next(iter(self.card_set.cards.values()), None)
        return [name for name, cell in first.cells.items() if type(cell) in (int, float)] if first else []

    @cached_property
    def _cells(self) -> np.ndarray:
        """By [column, card]."""
        cells = np.zeros((max(len(self.columns), 1), max(self.card_set.cards, default=0) + 1), np.int64)
        for number, card in self.card_set.cards.items():
            for place, column in enumerate(self.columns):
                cells[place, number] = round(CELL_SCALE * np.clip(card.cells[column] or 0, -1e9, 1e9))
        return cells

    def tables(self, words: np.ndarray, starts: np.ndarray) -> dict[str, Any]:
        """For a player who follows, in each game, the plan that begins at that game's place in `starts`."""
        own_zones = self.countable.own_zones
        return {
            "plans": words,
            "starts": starts,
            "game_count": len(starts),
            "uses": np.zeros(USE_WORDS * len(starts), np.int64),
            "cells": self._cells.reshape(-1),
            "own_zones": np.array([len(own_zones), *own_zones], np.int64),
        }

    def words_of(self, plan: Plan, watched: Choice | None = None) -> list[int]:
        heads, rules, start = [], list[int](), DECISIONS + DECISION_WORDS * len(plan.lists)
        for decision, own in plan.lists:
            heads += [code_of(decision), start + len(rules)]
            for rule in own:
                rules += self._rule_words.get(rule) or self._rule_words.setdefault(rule, self._encoded(rule))
            heads.append(start + len(rules))
        watching = (code_of(watched[0]), *self._option(watched[1])) if watched else (-1, 0, 0)
        return [plan.otherwise != "random", *watching, len(plan.lists), *heads, *rules]

    @cached_property
    def _rule_words(self) -> dict[Rule, list[int]]:
        return {}

    def _option(self, name: str) -> tuple[Form, int]:
        return (Form.CARD, self.cards[name]) if name in self.cards else (Form.TEXT, code_of(name))

    def _first_cell(self, column: str) -> int:
        return self.columns.index(column) * self._cells.shape[1]

    def _encoded(self, rule: Rule) -> list[int]:
        option = Form.NOTHING, 0
        if rule.pick in (Pick.NAME, Pick.NOT):
            option = self._option(rule.name)
        elif rule.pick == Pick.NUMBER:
            option = Form.NUMBER, int(rule.name)
        elif rule.pick in (Pick.HIGHEST, Pick.LOWEST):
            option = (Form.CARD, self._first_cell(rule.name)) if rule.name else (Form.NUMBER, 0)
        words = [rule.pick, *option, rule.copies, len(rule.conditions)]
        for quantity, lowest, highest in rule.conditions:
            zone = self.countable.zones.get(quantity.zone, 0)
            words += [quantity.kind, self._subject(quantity), zone, lowest, highest]
        return list(map(int, words))

    def _subject(self, quantity: Quantity) -> int:
        if quantity.kind == Count.TOTAL:
            return self._first_cell(quantity.name)
        return (self.countable.counters if quantity.kind == Count.COUNTER else self.cards).get(
            quantity.name, -1
        )
