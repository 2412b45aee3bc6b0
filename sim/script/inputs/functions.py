"""Writes the functions that tell a learned player a script's inputs, as `kernel/network.py` calls them."""

import ast
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.kernel.forgiving import attempt
from sim.kernel.generated import define
from sim.kernel.inputs import Place, note_step, note_value
from sim.kernel.network import MOST_CARD_WORDS
from sim.script.compiler.program import Program
from sim.script.decks import Deck
from sim.script.inputs.book import Book, indented
from sim.script.inputs.clues import Clues
from sim.script.inputs.components import Components
from sim.script.inputs.measures import Measures
from sim.script.inputs.options import Options
from sim.script.inputs.tickets import Tickets
from sim.script.inputs.variables import Variables
from sim.script.records import Room
from sim.script.runtime import (
    dice,
    foreseeing,
    lists,
    offers,
    places,
    placing,
    reckoning,
    seeing,
    tickets,
    tiling,
    waiting,
)

MOST_PLACES = 200_000
_HOOKS = ("see_state", "see_outcome", "see_option", "see_variables", "further_actions")
_OF_A_SEAT = "_state, _rules, _viewer, _seen"


class ScriptInputs:
    def __init__(self, program: Program, room: Room) -> None:
        self._book = book = Book(program.context, room)
        self._components = components = Components(book)
        options = Options(book, components)
        variables = Variables(book, program.points)
        measures = Measures(book, program, variables.lists)
        clues = Clues(book, measures.of_cards)
        held = Tickets(book)
        self.has_measures = measures.need_a_guess
        seeing_state = [
            f"see_table({_OF_A_SEAT})",
            "_seen.cards_start = _seen.row_count",
            *components.seeing_groups(are_changes=False),
            "_seen.cards_end = _seen.row_count",
            "if _seen.knows_script:",
            f"    see_variables({_OF_A_SEAT})",
            *indented(measures.watching()),
            f"    see_measures({_OF_A_SEAT})",
        ]
        seeing_outcome = [
            f"see_table({_OF_A_SEAT})",
            *components.seeing_groups(are_changes=True),
            f"see_variables({_OF_A_SEAT})",
            f"see_measures({_OF_A_SEAT})",
        ]
        further = [
            "if _seen.knows_script and not _seen.wants_only_kind:",
            *indented(measures.seeing_option()),
            *indented(clues.seeing_option()),
            *indented(held.seeing_option()),
        ]
        picks_several = book.constant([0, *(point.is_one_of_several for point in program.points.values())])
        following = [
            *components.returning_if_counters_differ("_earlier", "0, 0"),
            f"return _foreseeing.further_actions(_state, _earlier, _action, {picks_several})",
        ]
        self._source = [
            *_function("further_actions", "_state, _rules, _earlier, _action", following),
            *_function("see_table", _OF_A_SEAT, components.seeing_table()),
            *_function("see_variables", _OF_A_SEAT, variables.seeing()),
            *_function("see_measures", _OF_A_SEAT, [*measures.seeing(), *clues.seeing(), *held.seeing()]),
            *_function("see_state", _OF_A_SEAT, seeing_state),
            *_function("see_outcome", _OF_A_SEAT, seeing_outcome),
            *_function("see_option", "_state, _rules, _action, _seen", options.seeing(further)),
        ]

    @cached_property
    def functions(self) -> dict[str, Any]:
        modules = (
            dice,
            foreseeing,
            lists,
            offers,
            places,
            placing,
            reckoning,
            seeing,
            tickets,
            tiling,
            waiting,
        )
        names = {
            "__name__": "sim.script.inputs",
            **{"_note": note_value, "_note_step": note_step, "_attempt": attempt},
            **{f"_{module.__name__.rpartition('.')[2]}": module for module in modules},
            **self._book.constants,
        }
        define(ast.parse("\n".join(self._source)), "<inputs>", names)
        own = {name: names[name] for name in _HOOKS}
        return own | {"try_option": foreseeing.try_option}

    def places(self, deck: Deck) -> list[Place]:
        count, words = self._book.count, len(self._components.groups) * self._book.room.words
        if count > MOST_PLACES or words > MOST_CARD_WORDS:
            raise InputError(
                f"This game has too many zones and kinds of card to learn: {count:,} inputs, where the "
                f"limit is {MOST_PLACES:,}. Use a search, such as ismcts."
            )
        return self._book.places(deck)

    def layout(self, deck: Deck) -> np.ndarray:
        return self._components.traits.layout(deck, self._book.room.words)


def _function(name: str, parameters: str, body: Iterable[str]) -> list[str]:
    return [
        f"def {name}({parameters}):",
        *indented(["_position, _facts = _state.script, _rules.script", *body]),
    ]
