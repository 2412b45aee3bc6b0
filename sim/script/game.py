"""A script as a Game: the engine gets the same functions over one record as from a game written by hand."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import ExplainedError, InputError, blamed_on, unknown
from sim.inputs.card_lists import note_use, read_card_list
from sim.inputs.files import UserFile
from sim.inputs.table_notes import Reader
from sim.model.agent import NOISE, Agent
from sim.model.game import Game, Players, Rules, State
from sim.model.parameters import DataFile, NameList, Parameter, Values, resolve
from sim.model.records import Column
from sim.script import decks, describing, records
from sim.script.debugging import People
from sim.script.decks import CARDS, OWN_LIST, CopiesOf, Deck
from sim.script.faults import describe_fault
from sim.script.inventory import Inventory
from sim.script.records import Room
from sim.script.runtime import basics, deciding
from sim.script.scenes import Scene
from sim.script.spelling import misspellings
from sim.script.translation.context import Declarations, Findings
from sim.script.translation.counters import storage_type
from sim.script.translation.program import Program, translate_agent, translate_game

DEFAULT_DEPTH = 32
MAX_DEPTH = 1_000
# The fields of a Game that a script may set. The others follow from the script.
_DECLARABLE = (
    *("name", "about", "version", "players", "parameters", "prepare", "audit", "charts"),
    *("max_length", "length_unit", "score_unit", "lowest_wins", "fractional_scores", "tracks_lead"),
    *("default_agent", "default_games", "ladder", "strategies", "fixes"),
)


@dataclass(frozen=True, kw_only=True, eq=False)
class ScriptAgent(Agent):
    """An agent whose `choose(game, player, decision)` is written like a script."""

    choose: Callable[..., Any]

    def __post_init__(self) -> None:
        if self.memory or self.tables or self.prepare or self.allocates:
            raise InputError(
                f"The ScriptAgent {self.name!r} can have no memory, tables, prepare or allocates."
            )


@dataclass(frozen=True)
class _Source:
    """What the designer gave."""

    play: Any
    components: Any
    cards: str | Path | None
    copies: CopiesOf | None
    tie_break: Any
    max_depth: int
    declared: dict[str, Any]


class Script(Game):
    """A game whose rules are one function, read from top to bottom. docs/scripts.md has the rest."""

    _source: _Source
    _program: Program
    _room: Room
    _resized: dict[Room, "Script"]
    _agents: dict[Agent, tuple[Agent, Findings]]

    def __init__(
        self,
        *,
        play: Callable[[Any], Any],
        components: type | None = None,
        cards: str | Path | None = None,
        copies: CopiesOf | None = None,
        tie_break: Callable[[Any, Any], Any] | None = None,
        max_depth: int = DEFAULT_DEPTH,
        **declared: Any,
    ) -> None:
        self._translate(_Source(play, components, cards, copies, tie_break, max_depth, declared))

    def _translate(self, source: _Source) -> None:
        _check(source)
        players = source.declared.get("players", Players(2, 2))
        own_list = read_card_list(_card_file(source)) if source.cards else None
        parameters = [*source.declared.get("parameters", ())]
        if own_list:
            about = f"The card list; {OWN_LIST} is {own_list.file}. Set a cell as cards.NAME.COLUMN."
            parameters.insert(0, DataFile(CARDS, OWN_LIST, about, "printed", built_in=(OWN_LIST,)))
        by_name = {parameter.name: parameter for parameter in (players.parameter(), *parameters)}
        inventory = Inventory(source.components, players.high)
        declared = Declarations(inventory, own_list, by_name, source.declared.get("fractional_scores", False))
        vars(self).update(_source=source, _resized={}, _agents={}, _decks={}, parameters=parameters)
        vars(self)["_program"] = translate_game(declared, source.play, source.tie_break, self._people)
        usual = [self._usual_deck(players, count) for count in range(players.low, players.high + 1)]
        _refuse_misspellings(self._program.context.found, usual[0])
        self._lay_out(Room.around(max(sum(deck.copies) for deck in usual), len(usual[0].copies)))

    def _usual_deck(self, players: Players, count: int) -> Deck:
        parameters = [players.parameter(), *self.parameters]
        return self.deck_for(resolve(parameters, {"players": count}, "rule", ""))

    def _lay_out(self, room: Room) -> None:
        program, source = self._program, self._source
        found, inventory = program.context.found, program.context.declared.inventory
        counts_turns = "turns" in found.length_counters and "own" not in found.length_counters
        usual = {
            "length_unit": "turns" if counts_turns else "rounds" if found.length_counters else "decisions"
        }
        usual |= {"max_length": 1_000 if found.length_counters else 10_000}  # type: ignore[dict-item]
        lists = {p.name: (np.int64, room.rows + 1) for p in self.parameters if isinstance(p, NameList)}
        columns = [
            Column(
                item.name,
                item.component.about or item.name,
                _column_type(item.component),
                item.component.per_player,
            )
            for item in inventory.counters
            if item.component.record
        ]
        derived = {
            "parameters": self.parameters,
            "state": {"script": records.position_type(program, room, source.max_depth)},
            "tables": {"script": records.facts_type(program, room), **lists},
            "prepare": self._prepare,
            **{role: program.functions.get(role) for role in ("setup", "apply", "resample", "winners")},
            "legal_actions": deciding.legal_actions,
            "random_action": deciding.random_action,
            "max_actions": records.most_actions(program, room),
            "observe": self._observe if "resample" in program.functions else None,
            "endings": IntEnum(
                "Ending", {name: n for n, name in enumerate(found.endings or ["finished"], 1)}
            ),
            "counts_length": True,
            "columns": columns,
            "describe_state": lambda state, rules: describing.in_words(self.scene(state, rules)),
            "draw_state": lambda state, rules: describing.as_picture(self.scene(state, rules)),
        }
        vars(self)["_room"] = room
        Game.__init__(self, **(usual | source.declared | derived))  # type: ignore[arg-type]

    # What follows serves the engine and the lab, and is not public.

    @property
    def program(self) -> Program:
        return self._program

    @property
    def card_file(self) -> UserFile | None:
        cards = self._program.context.declared.cards
        return cards.file if cards else None

    def afresh(self) -> "Script":
        """Translated again, since a notebook may have changed what its functions use."""
        script = Script.__new__(Script)
        script._translate(self._source)
        return script

    def fitted(self, values: Values) -> "Script":
        """The same game, with room for a variant's cards."""
        deck = self.deck_for(values)
        if self._room.holds(sum(deck.copies), len(deck.copies)):
            return self
        room = Room.around(sum(deck.copies), len(deck.copies))
        room = Room(max(room.cards, self._room.cards), max(room.rows, self._room.rows))
        if room not in self._resized:
            self._resized[room] = larger = Script.__new__(Script)
            vars(larger).update(vars(self))
            larger._lay_out(room)
        return self._resized[room]

    def bindings(self, is_compiled: bool) -> dict[str, Any]:
        """What each hook of the runtime stands for."""
        inventory, room = self._program.context.declared.inventory, self._room
        return {
            "card_room": room.cards,
            "card_words": room.words,
            "list_room": room.list_items + 1,
            "hides_cards": inventory.hides_cards,
            "card_counters": len(inventory.card_counters),
            "narrates": not is_compiled,
            "note": None if is_compiled else basics.tell_listener,
        }

    def deck_for(self, values: Values) -> Deck:
        cache, key = (
            vars(self)["_decks"],
            repr({k: getattr(v, "sha256", "") + repr(v) for k, v in values.items()}),
        )
        if key not in cache:
            if len(cache) > 64:
                cache.clear()
            cache[key] = decks.read_deck(self._program.context.declared.cards, values, self._source.copies)
        return cache[key]

    def cell_parameters(self, keys: Iterable[str], values: Values) -> list[Parameter]:
        """The rules among `keys` that are cells of the card list."""
        cells = list(filter(decks.is_cell, keys))
        deck = self.deck_for(values) if cells else Deck()
        deck.require(self._program.context.found.columns if cells else set())
        parameters = []
        for key in cells:
            with blamed_on(key):
                parameters.append(deck.parameter(key, self._program.context.found.columns))
        return parameters

    def checked_names(self, values: Values) -> dict[str, Any]:
        """The values of the NameList parameters, spelt as in the card list."""
        lists = {p.name: values[p.name] for p in self.parameters if isinstance(p, NameList)}
        cards = self._program.context.declared.cards
        given = values.get(CARDS)
        names = (read_card_list(given) if isinstance(given, UserFile) else cards) if lists else None
        known = list(dict.fromkeys(names.names)) if names else []
        named = {key: value for key, value in lists.items() if value != "all"}
        return {
            key: list(dict.fromkeys(decks.match_names(key, value, known))) for key, value in named.items()
        }

    def scene(self, state: State, rules: Rules, viewer: int | None = None) -> Scene:
        if "deck" not in vars(rules):
            rules.__dict__["deck"] = self.deck_for(rules.values)
        return Scene(self._program.context, rules.deck, state, rules, viewer)

    def describe_fault(self, error: basics.ScriptError, values: Values) -> str:
        inventory = self._program.context.declared.inventory
        return describe_fault(error, inventory, self.deck_for(values), self._source.max_depth)

    def kernel_agent(self, agent: Agent) -> Agent:
        """A ScriptAgent as an ordinary agent of this game."""
        return self._translated(agent)[0] if isinstance(agent, ScriptAgent) else agent

    def forget(self, agent: Agent) -> None:
        """Translate it again when it next plays."""
        self._agents.pop(agent, None)

    def agent_tables(self, agent: ScriptAgent, options: Values, values: Values) -> dict[str, Any]:
        """Refuse an agent that does not fit the variant, and give its lists of names."""
        deck, found = self.deck_for(values), self._program.context.found
        deck.require(self._translated(agent)[1].columns)
        cells = [cell for cells in deck.columns.values() for cell in cells if isinstance(cell, str)]
        own = [*deck.names, *sorted(found.option_names | found.decision_names), "yes", "no", "nothing"]
        known = dict.fromkeys(
            filter(None, [*own, *(cells if found.offers.get(deciding.Offer.TEXTS) else ())])
        )
        lists = {o.name: options[o.name] for o in agent.options if isinstance(o, NameList)}
        return {
            key: decks.name_list(
                names if names == "all" else decks.match_names(key, names, known), [*dict.fromkeys(own)]
            )
            for key, names in lists.items()
        }

    def _translated(self, agent: ScriptAgent) -> tuple[Agent, Findings]:
        if agent not in self._agents:
            options = {option.name: option for option in (*agent.options, NOISE)}
            program = translate_agent(self._program.context, agent.choose, options, self._people)  # type: ignore[arg-type]
            found = program.context.found
            own = self._program.context.declared.parameters["players"]
            _refuse_misspellings(found, self._usual_deck(self.players, own.default))
            declared = {field.name: getattr(agent, field.name) for field in fields(Agent)}
            room = (np.int64, records.MAX_LIST_ITEMS + 1)
            declared |= {
                "choose": program.functions["choose"],
                "tables": {option.name: room for option in agent.options if isinstance(option, NameList)},
                # One that reads only what its player sees has no use for a resampled copy.
                "trusted": agent.trusted or not found.reads_hidden,
            }
            self._agents[agent] = Agent(**declared), found
        return self._agents[agent]

    def _people(self, found: Findings) -> People:
        return People(found, self.scene)

    def _observe(self, state: State, rules: Rules, seat: int) -> dict[str, Any]:
        return self.scene(state, rules, seat).view()

    def _prepare(self, values: Values) -> dict[str, Any]:
        if check := self._source.declared.get("prepare"):
            check(values)
        context, deck = self._program.context, self.deck_for(values)
        deck.require(context.found.columns)
        facts = np.zeros((), self.fitted(values).tables["script"])
        records.fill_zones(facts, context.declared.inventory, values["players"])
        decks.fill_cards(facts, deck, context.declared.cards, context.found.searches)
        if deck.cards:
            doubts = [
                f"The rules name {text!r} ({use.place}), but this list has no such value."
                for use, text, _ in misspellings(context.found.text_uses, deck)
            ]
            reader = Reader(Path(inspect.getfile(self._source.play)))
            note_use(deck.cards, context.found.columns | deck.counted_by, sum(deck.copies), reader, doubts)
        names = list(dict.fromkeys(deck.names))
        lists = {
            p.name: decks.name_list(values[p.name], names) for p in self.parameters if isinstance(p, NameList)
        }
        return {"script": facts, **lists}


def _check(source: _Source) -> None:
    for key in source.declared:
        if key not in _DECLARABLE:
            own = [field.name for field in fields(_Source) if field.name != "declared"]
            raise unknown("argument", key, [*own, *_DECLARABLE], "of Script(…)")
    parameters = source.declared.get("parameters", ())
    demands = {
        'a name, as in name="my_game"': isinstance(source.declared.get("name"), str),
        "players=Players(fewest, most)": isinstance(source.declared.get("players", Players(2, 2)), Players),
        "its parameters in a list, as in [Whole(…)]": isinstance(parameters, list | tuple)
        and all(isinstance(parameter, Parameter) for parameter in parameters),
        'its cards as the name of a file, as in cards="cards.csv"': isinstance(
            source.cards, str | Path | None
        ),
        "copies as a function of (card, rules)": source.copies is None or callable(source.copies),
        f"a max_depth from 1 to {MAX_DEPTH:,}": type(source.max_depth) is int
        and 1 <= source.max_depth <= MAX_DEPTH,
    }
    for demand, is_met in demands.items():
        if not is_met:
            raise InputError(f"Script(…) needs {demand}.")


def _card_file(source: _Source) -> UserFile:
    """It lies beside the script, or in a notebook beside that."""
    script = getattr(source.play, "__globals__", {}).get("__file__")
    folder = (Path(script).parent if script else Path()).resolve()
    file = UserFile.read(folder / str(source.cards).replace("\\", "/"))
    if script and not Path(file.origin).is_relative_to(folder):
        raise InputError(
            f"A run keeps a copy of the script's own card list, so {file.name} must lie in the script's "
            "folder or below it. Any other list can be played with --set cards=FILE."
        )
    return file


def _column_type(counter: Any) -> type:
    return np.bool_ if isinstance(counter.start, bool) else storage_type(counter)


def _refuse_misspellings(found: Findings, deck: Deck) -> None:
    for use, _, sentence in misspellings(found.text_uses, deck):
        raise ExplainedError(use.place.saying(sentence))
