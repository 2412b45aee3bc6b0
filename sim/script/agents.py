"""Agents that are written like scripts, and what each becomes for one game."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.model.agent import NOISE, Agent
from sim.model.parameters import NameList, Values
from sim.script import decks
from sim.script.card_rules import CardRules
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.text_results import results_for
from sim.script.compiler.program import MakePeople, compile_agent
from sim.script.records import MAX_LIST_ITEMS, heap_type
from sim.script.runtime.offers import ANSWER_WORDS, Offer


@dataclass(frozen=True, kw_only=True, eq=False)
class ScriptAgent(Agent):
    """An agent whose `choose(game, player, decision)` is written like a script."""

    choose: Callable[..., Any]

    needs_translating = True

    def __post_init__(self) -> None:
        if self.memory or self.tables or self.prepare or self.allocates:
            raise InputError(
                f"The ScriptAgent {self.name!r} can have no memory, tables, prepare or allocates."
            )
        if not self.about and inspect.isfunction(self.choose):
            # Reports say who played, and a docstring is where most people have written that already.
            first_paragraph = (inspect.getdoc(self.choose) or "").partition("\n\n")[0]
            object.__setattr__(self, "about", " ".join(first_paragraph.split()))


class Translations:
    """Translates ScriptAgents for one game, and keeps each translation."""

    def __init__(self, game: Context, cards: CardRules, make_people: MakePeople) -> None:
        self._game, self._cards, self._make_people = game, cards, make_people
        self._translated: dict[Agent, tuple[Agent, Context]] = {}

    def kernel_agent(self, agent: Agent) -> Agent:
        """A ScriptAgent as an ordinary agent of this game."""
        return self._translate(agent)[0] if isinstance(agent, ScriptAgent) else agent

    def forget(self, agent: Agent) -> None:
        """Translate it again when it next plays."""
        self._translated.pop(agent, None)

    def tables(self, agent: ScriptAgent, options: Values, values: Values) -> dict[str, Any]:
        """Refuse an agent that does not fit the variant, and give its lists of names."""
        deck, analysis = self._cards.deck_for(values), self._game.analysis
        kernel_agent, context = self._translate(agent)
        deck.require(context.analysis.columns)
        known = [*sorted(analysis.decision_names), *deck.names, *sorted(analysis.option_names), *ANSWER_WORDS]
        if {Offer.TEXTS, Offer.VALUES} & analysis.offers.keys():
            known += [
                cell for cells in deck.columns.values() for cell in cells if cell and isinstance(cell, str)
            ]
        known = list(dict.fromkeys(known))
        tables: dict[str, Any] = {
            "_texts": results_for(context, deck.columns).table(kernel_agent.tables["_texts"])
        }
        for name in _name_lists(agent):
            given = options[name] if options[name] == "all" else decks.match_names(name, options[name], known)
            tables[name] = decks.name_list(given, known[:MAX_LIST_ITEMS])
        return tables

    def _translate(self, agent: ScriptAgent) -> tuple[Agent, Context]:
        if agent not in self._translated:
            options = {option.name: option for option in (*agent.options, NOISE)}
            program = compile_agent(self._game, agent.choose, options, self._make_people)  # type: ignore[arg-type]
            context = program.context
            self._cards.refuse_misspellings(context)
            tables = {
                **dict.fromkeys(_name_lists(agent), (np.int64, MAX_LIST_ITEMS + 1)),
                "_heap": heap_type(context),
                "_texts": results_for(context).table_type(MAX_LIST_ITEMS),
            }
            declared = {field.name: getattr(agent, field.name) for field in fields(Agent)}
            declared |= {
                "choose": program.functions["choose"],
                "tables": tables,
                # One that reads only what its player sees has no use for a resampled copy.
                "trusted": agent.trusted or not context.analysis.reads_hidden,
            }
            self._translated[agent] = Agent(**declared), context
        return self._translated[agent]


def _name_lists(agent: Agent) -> list[str]:
    return [option.name for option in agent.options if isinstance(option, NameList)]
