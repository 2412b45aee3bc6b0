"""What the engine and the loader need of a script."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from sim.inputs.cell_keys import CellKey
from sim.kernel import planning
from sim.kernel.events import Form
from sim.kernel.faults import NumberedError
from sim.kernel.hooks import inline
from sim.kernel.inputs import Place
from sim.model.adapter import Adapter
from sim.model.agent import Agent
from sim.model.game import Rules, State
from sim.model.parameters import Parameter, Values
from sim.model.plans import Countable
from sim.script.agents import ScriptAgent, Translations
from sim.script.card_rules import CardRules
from sim.script.compiler.ir.context import Context
from sim.script.compiler.program import Program
from sim.script.counting import countable_in, planning_bindings
from sim.script.decks import Deck
from sim.script.faults import CHECK_MESSAGES, describe_fault
from sim.script.inputs.functions import ScriptInputs
from sim.script.records import Room, heap_type
from sim.script.runtime import basics, deciding, lists, moving, recording, steering
from sim.script.runtime.card_sets import MOST_SET_WORDS

_SHUFFLED_WORDS = 65_536
_OWN_FRAMES = 900
_HOOKS = ("setup_in_place", "apply_in_place", "reduce_to_view")


@dataclass(frozen=True)
class _InputsOfAVariant:
    inputs: ScriptInputs
    deck: Deck

    def places(self) -> list[Place]:
        return self.inputs.places(self.deck)

    def tables(self) -> dict[str, Any]:
        return {"layout": self.inputs.layout(self.deck), "has_measures": self.inputs.has_measures}


@dataclass(frozen=True, eq=False)
class ScriptAdapter(Adapter):
    """For a script with so much room for cards. `model/adapter.py` explains each member."""

    program: Program
    room: Room
    cards: CardRules
    agents: Translations

    self_checking_modules = ("evenhand_script", "sim.script.")
    has_short_loops = True
    asks_in_place = True
    notes_table = "script"
    check_messages = CHECK_MESSAGES
    option_words: ClassVar[Mapping[int, Callable[[int], str]]] = {
        Form.NUMBER: str,
        Form.VALUE: lambda _: "another option",
        Form.PLAYER: lambda seat: f"seat {seat + 1}",
        Form.PAIR: lambda packed: str(tuple(lists.unpacked(packed, part) for part in range(2))),
        Form.TRIPLE: lambda packed: str(tuple(lists.unpacked(packed, part) for part in range(3))),
    }

    @property
    def context(self) -> Context:
        return self.program.context

    def bindings(self, is_compiled: bool) -> dict[str, Any]:
        inventory, room, functions = self.context.declared.inventory, self.room, self.program.functions
        return {
            **{name: functions[name] for name in _HOOKS if name in functions},
            "is_ordered": np.array([zone.item.component.is_ordered for zone in inventory.zones]),
            "puts_players_out": self.context.puts_players_out,
            "may_reverse": any("is_reversed" in version.sets for version in self.context.reached),
            "has_sets": room.words <= MOST_SET_WORDS,
            "card_room": room.cards,
            "card_words": room.words,
            "place_words": inventory.place_words,
            "set_words": max(inventory.place_words, room.words if room.words <= MOST_SET_WORDS else 1),
            "has_boards": bool(inventory.boards),
            "has_clues": bool(self.context.analysis.told_columns),
            "most_items": room.list_items,
            "list_room": room.list_items + 2,
            "hides_cards": inventory.hides_cards,
            "card_counters": len(inventory.card_counters),
            "track_knowledge": moving.track_knowledge,
            "guesses_freely": "resample" in functions,
            "is_imagined": deciding.is_imagined,
            "narrates": not is_compiled,
            "note": None if is_compiled else basics.tell_listener,
            "notes_of": _script_table,
            "loop_ends_rounds": False,
            "counts_own_rounds": "own" in self.context.analysis.length_counters,
            "decision_in_hand": steering.decision_in_hand,
            "option_form": steering.option_form,
            "option_name": steering.option_name,
            "ask_among": steering.ask_among,
            **self._planning,
        }

    def working_memory(self) -> dict[str, Any]:
        return {"_heap": heap_type(self.context)}

    def log_room(self) -> tuple[int, int]:
        return recording.STOCK_WORDS * len(self.context.declared.inventory.zones), _SHUFFLED_WORDS

    def listen(self, state: State, listener: Any, prints: bool) -> None:
        vars(state.script).update(listener=listener, is_real=prints)
        # A script that calls itself does so in Python too.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _OWN_FRAMES + 2 * self.context.declared.max_depth))

    def track_knowledge(self, rules: Any, is_wanted: bool) -> None:
        rules["script"]["tracks_knowledge"] = is_wanted

    def describe_fault(self, error: BaseException, values: Values) -> str | None:
        if not isinstance(error, NumberedError):
            return None
        declared = self.context.declared
        return describe_fault(error, declared.inventory, self.cards.deck_for(values), declared.max_depth)

    def checked_values(self, values: Values) -> Values:
        return {**values, **self.cards.checked_names(values)} if self.context.declared.cards else values

    def cell_parameters(self, keys: Iterable[CellKey], values: Values) -> Sequence[Parameter]:
        return self.cards.cell_parameters(keys, values)

    def can_seat(self, agent: Agent) -> bool:
        return True

    def can_ask(self, agent: Agent) -> bool:
        is_in_the_open = isinstance(agent, ScriptAgent) and self.kernel_agent(agent).trusted
        return is_in_the_open or agent.choose in (None, planning.choose)

    def kernel_agent(self, agent: Agent) -> Agent:
        return self.agents.kernel_agent(agent)

    def agent_tables(self, agent: Agent, options: Values, values: Values) -> Mapping[str, Any]:
        if isinstance(agent, ScriptAgent):
            return self.agents.tables(agent, options, values)
        return super().agent_tables(agent, options, values)

    def forget(self, agent: Agent) -> None:
        self.agents.forget(agent)

    def countable(self) -> Countable:
        return countable_in(self.context.declared.inventory)

    def learning_inputs(self, values: Values) -> _InputsOfAVariant:
        return _InputsOfAVariant(self._inputs, self.cards.deck_for(values))

    def learning_bindings(self) -> dict[str, Any]:
        return self._inputs.functions

    @cached_property
    def _planning(self) -> dict[str, Any]:
        return planning_bindings(self.context)

    @cached_property
    def _inputs(self) -> ScriptInputs:
        return ScriptInputs(self.program, self.room)


@inline
def _script_table(rules: Rules) -> Any:
    return rules.script
