"""A script as a Game: the engine gets the same functions over one record as from a game written by hand."""

import inspect
from collections.abc import Callable, Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

from sim.inputs.card_sheets import Sheets
from sim.inputs.cell_keys import CARDS
from sim.inputs.files import UserFile
from sim.model.contents import CardSet, NamedAction, NotedCounter, NotedDecision
from sim.model.game import Game, Rules, State
from sim.model.parameters import DataFile, Values, resolve
from sim.model.scoring import Points
from sim.model.texts import text_of
from sim.model.views import BoardView
from sim.script import records
from sim.script.adapter import ScriptAdapter
from sim.script.agents import Translations
from sim.script.board_views import bare_board
from sim.script.card_rules import CardRules
from sim.script.compiler.ir.context import Analysis, Context, Declarations
from sim.script.compiler.ir.text_results import results_for
from sim.script.compiler.program import Program, compile_game
from sim.script.components import Board
from sim.script.contents import noted_counters
from sim.script.debugging import People
from sim.script.decks import OWN_LIST, CopiesOf
from sim.script.declaration import DEFAULT_DEPTH, DEFAULT_TOKENS, Declaration
from sim.script.geometry import Geometry, geometry_of
from sim.script.inventory import Inventory, components_of
from sim.script.placeholders import Meanings
from sim.script.records import Room
from sim.script.runtime import answering, basics, deciding
from sim.script.runtime.offers import Offer
from sim.script.scenes import Scene
from sim.script.witness import ScriptWitness

_ENTRIES = ("setup", "apply", "resample", "winners", "team_of")
# Of each board, with its name.
Geometries = tuple[tuple[str, Geometry], ...]


class Script(Game):
    """A game whose rules are one function, read from top to bottom. docs/scripts.md has the rest.

    Only its arguments are public. It describes itself to the lab by the members of any Game.
    """

    program: Program
    card_rules: CardRules
    _agents: Translations
    _adapter: ScriptAdapter
    _declaration: Declaration
    _room: Room
    _resized: dict[Room, "Script"]
    _for_boards: dict[Geometries, "Script"]

    witness = ScriptWitness
    has_fixed_actions = False
    move_cost = 20

    def __init__(
        self,
        *,
        play: Callable[[Any], Any],
        components: type | None = None,
        cards: str | Path | Mapping[str, str | Path] | None = None,
        copies: CopiesOf | None = None,
        placeholders: Mapping[str, Any] | None = None,
        tie_break: Callable[[Any, Any], Any] | None = None,
        max_depth: int = DEFAULT_DEPTH,
        max_tokens: int = DEFAULT_TOKENS,
        **declared: Any,
    ) -> None:
        self._translate(
            Declaration(
                play, components, cards, copies, placeholders, tie_break, max_depth, max_tokens, declared
            )
        )

    def _translate(self, declaration: Declaration, geometries: Geometries | None = None) -> None:
        """For the boards of the usual rules, unless others are given."""
        players, parameters = declaration.players, [*declaration.declared.get("parameters", ())]
        own_list = Sheets.read(files) if (files := declaration.read_cards()) else None
        if own_list:
            own_list = Meanings.declared(declaration.placeholders, own_list).applied_to(own_list)
            parameters[:0] = _file_parameters(own_list)
        if geometries is None:
            usual_values = resolve([players.parameter(), *parameters], {}, "rule", "")
            geometries = _geometries(declaration, usual_values, own_list)
        declared = Declarations(
            Inventory(declaration.components, players.high, dict(geometries)),
            own_list,
            {parameter.name: parameter for parameter in (players.parameter(), *parameters)},
            declaration.declared.get("fractional_scores", False),
            declaration.sides,
            declaration.max_depth,
            declaration.max_tokens,
        )
        program = compile_game(declared, declaration.play, declaration.tie_break, self._people)
        cards = CardRules(declaration, program)
        cards.refuse_misspellings(program.context)
        agents = Translations(program.context, cards, self._people)
        # A Game is frozen, so its attributes cannot be assigned in the usual way.
        vars(self).update(program=program, card_rules=cards, _agents=agents, parameters=parameters)
        vars(self).update(_declaration=declaration, _resized={}, _for_boards={geometries: self})
        usual = [
            cards.usual_deck(players=count).card_counts for count in range(players.low, players.high + 1)
        ]
        self._lay_out(Room.around(max(map(sum, usual)), len(usual[0])))

    def _lay_out(self, room: Room) -> None:
        program, analysis = self.program, self.program.context.analysis
        unit = _length_unit(analysis)
        usual = {"length_unit": unit, "max_length": 10_000 if unit == "decisions" else 1_000}
        name_lists = dict.fromkeys(self.card_rules.name_lists, (np.int64, room.rows + 1))
        endings = {name: number for number, name in enumerate(analysis.endings or ["finished"], 1)}
        derived = {
            "parameters": self.parameters,
            "state": {"script": records.position_type(program, room)},
            "tables": {
                "script": records.facts_type(program, room),
                "_texts": results_for(program.context).table_type(room.rows),
                **name_lists,
            },
            "prepare": self._prepare,
            **{name: program.functions.get(name) for name in _ENTRIES},
            "all_may_lose": analysis.all_may_lose,
            "played_for": self._points(),
            "legal_actions": deciding.legal_actions,
            "random_action": deciding.random_action,
            "max_actions": records.most_actions(program, room),
            "observe": self._observe if "resample" in program.functions else None,
            "endings": IntEnum("Ending", endings),
            "counts_length": True,
            "columns": records.columns_of(program.context.declared.inventory),
            "zones": [zone.label for zone in program.context.declared.inventory.zones],
            "decisions": [NotedDecision(name) for name in sorted(analysis.decision_names)],
            "options": sorted(analysis.option_names),
        }
        adapter = ScriptAdapter(program, room, self.card_rules, self._agents)
        vars(self).update(_room=room, _adapter=adapter)
        Game.__init__(self, **(usual | self._declaration.declared | derived))  # type: ignore[arg-type]

    def _check_choices(self) -> None:
        """They come from the translation, and the adapter says what an action chooses."""

    @property
    def adapter(self) -> ScriptAdapter:
        return self._adapter

    @property
    def card_files(self) -> Mapping[str, UserFile]:
        cards = self.program.context.declared.cards
        return cards.files if cards else {}

    @property
    def play(self) -> Callable[[Any], Any]:
        return self._declaration.play

    @property
    def counts_decisions(self) -> bool:
        """Whether its length is its number of decisions, and not that of its turns or rounds."""
        return not self.program.context.analysis.length_counters

    def afresh(self) -> "Script":
        script = Script.__new__(Script)
        script._translate(self._declaration)
        return script

    def for_rules(self, values: Values) -> "Script":
        if not self.program.context.declared.inventory.boards:
            return self
        geometries = _geometries(self._declaration, values, self.card_rules.sheets_for(values))
        if geometries not in self._for_boards:
            other = Script.__new__(Script)
            other._translate(self._declaration, geometries)
            vars(other)["_for_boards"], self._for_boards[geometries] = self._for_boards, other
        return self._for_boards[geometries]

    def fitted(self, values: Values) -> "Script":
        if (own := self.for_rules(values)).program is not self.program:
            return own.fitted(values)
        counts = self.card_rules.deck_for(values).card_counts
        if self._room.holds(sum(counts), len(counts)):
            return self
        room = Room.around(sum(counts), len(counts))
        room = Room(max(room.cards, self._room.cards), max(room.rows, self._room.rows))
        if room not in self._resized:
            self._resized[room] = larger = Script.__new__(Script)
            vars(larger).update(vars(self))
            larger._lay_out(room)
        return self._resized[room]

    @property
    def has_named_options(self) -> bool:
        """They may be cells of the card list, and so be missing from `options`."""
        return bool(
            {Offer.TEXTS, Offer.FLAGS, Offer.VALUES, Offer.PLACES} & set(self.program.context.analysis.offers)
        )

    def card_set(self, values: Values) -> CardSet:
        return self.card_rules.card_set(values)

    def boards(self, values: Values) -> list[BoardView]:
        own = self.for_rules(values)
        deck, context = own.card_rules.deck_for(values), own.program.context
        return [bare_board(board, deck, context) for board in context.declared.inventory.boards]

    def _further_counters(self) -> list[NotedCounter]:
        return list(noted_counters(self.program.context.declared.inventory.counters))

    def name_action(self, state: State, rules: Rules, action: int) -> NamedAction:
        scene, name = self.scene(state, rules), answering.name_at(state.script, rules.script, action)
        return NamedAction(scene.decision, "" if name == basics.NONE else text_of(name), scene.option(action))

    def scene(self, state: State, rules: Rules, viewer: int | None = None) -> Scene:
        """The last one is kept with the rules, since plain Python asks for one at most of its steps."""
        last = vars(rules).get("_scene")
        if last is None or last.state is not state or last.viewer != viewer:
            deck = last.deck if last else self.card_rules.deck_for(rules.values)
            last = rules.__dict__["_scene"] = Scene(self.program.context, deck, state, rules, viewer)
        return last

    def _points(self) -> Points | None:
        """A function of Points(…) may take the card list's rows as well as the rule values."""

        def of_values(end: Any) -> Any:
            if not callable(end) or len(inspect.signature(end).parameters) < 2:
                return end
            return lambda values: end(values, self.card_rules.deck_for(values).rows())

        points = self._declaration.declared.get("played_for")
        return points and Points(*map(of_values, (points.low, points.high, points.margin)))

    def _people(self, context: Context) -> People:
        return People(context, self.scene)

    def _observe(self, state: State, rules: Rules, seat: int) -> dict[str, Any]:
        return self.scene(state, rules, seat).view()

    def _prepare(self, values: Values) -> dict[str, Any]:
        if check := self._declaration.declared.get("prepare"):
            check(values)
        fitted = self.fitted(values)
        return fitted.card_rules.tables(values, fitted.tables)


def _file_parameters(sheets: Sheets) -> list[DataFile]:
    """The rules that name other files to play: one for the list or workbook, and one for each sheet."""
    files = sheets.files
    abouts = {name: f"The sheet {name}; {OWN_LIST} is {file}." for name, file in files.items() if name}
    if len({file.origin for file in files.values()}) == 1:
        abouts = {CARDS: f"The card list; {OWN_LIST} is {sheets}. Set a cell as cards.NAME.COLUMN.", **abouts}
    return [
        DataFile(name, OWN_LIST, about, "printed", built_in=(OWN_LIST,)) for name, about in abouts.items()
    ]


def _geometries(declaration: Declaration, values: Values, sheets: Sheets | None) -> Geometries:
    components = components_of(declaration.components).items()
    return tuple(
        (name, geometry_of(name, own, values, sheets)) for name, own in components if isinstance(own, Board)
    )


def _length_unit(analysis: Analysis) -> str:
    if "own" in analysis.length_counters:
        return "rounds"
    return "turns" if "turns" in analysis.length_counters else "decisions"
