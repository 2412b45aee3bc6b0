"""A script's card list as part of its rules: it makes and checks the deck of each variant."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import ExplainedError, blamed_on
from sim.inputs.card_lists import COPIES, note_use
from sim.inputs.card_sheets import Sheets
from sim.inputs.cell_keys import CARDS, CellKey
from sim.inputs.files import UserFile
from sim.inputs.marks import says_no
from sim.inputs.table_notes import Reader
from sim.model.contents import CardSet
from sim.model.parameters import NameList, Parameter, Values, resolve
from sim.script import board_tables, card_tables, decks, records
from sim.script.compiler.builder.card_columns import PLACEHOLDER_ADVICE
from sim.script.compiler.ir.context import Analysis, Context
from sim.script.compiler.ir.source import all_refused
from sim.script.compiler.ir.text_results import results_for
from sim.script.compiler.passes.spelling import misspellings
from sim.script.compiler.program import Program
from sim.script.contents import describe_deck
from sim.script.deck_building import read_deck
from sim.script.decks import Deck
from sim.script.declaration import Declaration
from sim.script.faces import FOR_PICTURES, POSITIONS
from sim.script.placeholders import Meanings

_MOST_CACHED = 64


class CardRules:
    def __init__(self, declaration: Declaration, program: Program) -> None:
        context = program.context
        self._declaration, self._program, self._context = declaration, program, context
        self._own_list = context.declared.cards
        self._parameters = list(context.declared.parameters.values())
        self.name_lists = [
            parameter.name for parameter in self._parameters if isinstance(parameter, NameList)
        ]
        self._meanings = Meanings.declared(declaration.placeholders, self._own_list)
        self._decks: dict[str, Deck] = {}
        self._card_sets: dict[str, CardSet] = {}

    def deck_for(self, values: Values) -> Deck:
        if (deck := self._decks.get(key := _key_of(values))) is None:
            if len(self._decks) > _MOST_CACHED:
                self._decks.clear()
                self._card_sets.clear()
            cards, copies = self.sheets_for(values), self._declaration.copies
            deck = self._decks[key] = (
                read_deck(self._context, cards, values, copies, self._meanings) if cards else Deck()
            )
        return deck

    def sheets_for(self, values: Values) -> Sheets | None:
        """The game's own, but for those that the variant replaces."""
        own = self._own_list
        if own is None or not (given := self._given_files(values)):
            return own
        whole, files = given.get(CARDS), own.files
        if whole:
            files = {
                name: replace(whole, sheet=file.sheet) if name else whole for name, file in files.items()
            }
        with blamed_on(next(iter(given))):
            return Sheets.read({name: given.get(name, file) for name, file in files.items()})

    def _given_files(self, values: Values) -> dict[str, UserFile]:
        keys = (CARDS, *(self._own_list.lists if self._own_list else ()))
        return {key: values[key] for key in keys if isinstance(values.get(key), UserFile)}

    def usual_deck(self, **changes: Any) -> Deck:
        return self.deck_for(resolve(self._parameters, changes, "rule", ""))

    def card_set(self, values: Values) -> CardSet:
        if (cards := self._card_sets.get(key := _key_of(values))) is None:
            deck = self.deck_for(values)
            cards = self._card_sets[key] = describe_deck(deck, values, self._context, self._constants)
        return cards

    @cached_property
    def _constants(self) -> set[int]:
        return self._program.numbers()

    def refuse_misspellings(self, context: Context) -> None:
        deck = self.usual_deck()
        # A script may name a card that is left out for now.
        found = misspellings(context, (deck.whole or deck).columns, deck.cards)
        if refusals := [(use.place, sentence) for use, _, sentence in found]:
            raise all_refused(refusals)
        # The rules' own tests make placeholders, which a setting may yet settle. An agent's cannot.
        if context.is_agent:
            _refuse_true_texts(context.analysis, deck)

    def cell_parameters(self, keys: Iterable[CellKey], values: Values) -> Sequence[Parameter]:
        parameters, used = [], self._context.analysis.columns
        for key in keys:
            (deck := self.deck_for(values)).require_readable(used)
            with blamed_on(key):
                parameters.append(deck.parameter(key, used))
        return parameters

    def checked_names(self, values: Values) -> dict[str, list[str]]:
        """The values of the NameList parameters, spelt as in the card list."""
        cards = self.sheets_for(values)
        known = dict.fromkeys(cards.names if cards else ())
        named = [key for key in self.name_lists if values[key] != "all"]
        return {key: list(dict.fromkeys(decks.match_names(key, values[key], known))) for key in named}

    def tables(self, values: Values, types: Mapping[str, Any]) -> dict[str, Any]:
        deck, analysis = self.deck_for(values), self._context.analysis
        deck.require(analysis.columns)
        facts = np.zeros((), types["script"])
        records.fill_zones(facts, self._context.declared.inventory, values["players"])
        card_tables.fill_cards(facts, deck, self._own_list)
        card_tables.fill_traits(facts, deck, analysis.told_columns)
        board_tables.fill(facts, self._context.declared.inventory, deck)
        if self._own_list:
            self._note_use(self.usual_deck(**self._given_files(values)))
        names = list(dict.fromkeys(deck.names))
        texts = results_for(self._context, deck.columns).table(types["_texts"])
        name_lists = {key: decks.name_list(values[key], names) for key in self.name_lists}
        return {"script": facts, "_texts": texts, **name_lists}

    def _note_use(self, deck: Deck) -> None:
        """The note is on the file, and so counts its cards under the usual rules, whatever a variant sets."""
        assert deck.cards is not None
        analysis = self._context.analysis
        doubts = [
            f"The rules name {text!r} ({use.place}), but this list has no such value."
            for use, text, _ in misspellings(self._context, deck.columns, deck.cards)
        ]
        reader = Reader(Path(inspect.getfile(self._declaration.play)))
        used = {name: deck.kinds[name] for name in (analysis.columns | deck.counted_by) - {COPIES}}
        remarks, of_places = (
            deck.remarks,
            {own.component.places for own in self._context.declared.inventory.boards},
        )
        for name, rows in deck.cards.rows.items():
            drawn = [*FOR_PICTURES] * bool(of_places) + [own for pair in POSITIONS for own in pair[:2]] * (
                name in of_places
            )
            note_use(
                deck.cards.lists[name],
                used | {own: kind for own, kind in deck.kinds.items() if own in drawn},
                sum(deck.copies[rows.start : rows.stop]),
                reader,
                doubts,
                remarks,
            )
            doubts, remarks = [], []


def _key_of(values: Values) -> str:
    """A file's repr leaves out its content."""
    return repr([(name, value, getattr(value, "sha256", "")) for name, value in values.items()])


def _refuse_true_texts(analysis: Analysis, deck: Deck) -> None:
    for use in (use for use in analysis.text_uses if not use.constants):
        for column in sorted(use.among.columns & deck.columns.keys()):
            for row, cell in enumerate(deck.columns[column]):
                if deck.cards and says_no(cell):
                    raise ExplainedError(
                        use.place.saying(
                            f"The column {column} is text, so {str(cell)!r:.80} would count as true "
                            f"({deck.cards.place(row, column)}). Compare it with a text. {PLACEHOLDER_ADVICE}"
                        )
                    )
