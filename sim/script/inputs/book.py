"""Hands out the places of a script's inputs while their source is written, and keeps its constants."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim.inputs.card_names import distinct_names
from sim.kernel.inputs import ANY, CARD_MARK, Place
from sim.model.texts import code_of
from sim.script.compiler.codegen.python import source_of
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.code import Operand
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.text_results import possible_texts
from sim.script.compiler.ir.types import ANY_TEXT, Type
from sim.script.decks import Deck
from sim.script.inventory import Item
from sim.script.records import Room
from sim.script.runtime.basics import NONE

MOST_TEXTS = 256
COUNT = (0, ANY[1])


class Book:
    """`add` and `add_rows` make some places, and return the number of the first."""

    def __init__(self, context: Context, room: Room) -> None:
        self.context, self.room, self.count = context, room, 0
        self.constants: dict[str, Any] = {}
        self._blocks: list[Callable[[Deck], Sequence[Place]]] = []

    def places(self, deck: Deck) -> list[Place]:
        return [place for block in self._blocks for place in block(deck)]

    def add(self, names: Sequence[str | None], ends: tuple[int, int] = (0, 1), **marks: bool) -> int:
        self._blocks.append(lambda deck: [Place(name, *ends, **marks) for name in names])
        self.count += len(names)
        return self.count - len(names)

    def add_rows(self, titles: Sequence[str], highest: int | None = 1, lowest: int = 0, **marks: bool) -> int:
        """For each title, a place for each row that the card list has room for. None counts its copies."""

        def places(deck: Deck) -> list[Place]:
            spare = [Place(None)] * (self.room.rows - len(deck.names))
            cards = list(zip(distinct_names(deck.labels), deck.card_counts, strict=True))
            found: list[Place] = []
            for title in titles:
                found += [
                    Place(title + CARD_MARK + name, lowest, highest or copies, **marks)
                    for name, copies in cards
                ]
                found += spare
            return found

        self._blocks.append(places)
        self.count += len(titles) * self.room.rows
        return self.count - len(titles) * self.room.rows

    def constant(self, value: Any) -> str:
        """The name by which the source refers to a function, or to an array of these numbers."""
        # numba cannot index an empty constant.
        own = value if callable(value) else np.array([*value] or [NONE], np.int64)
        self.constants[name := f"_constant{len(self.constants)}"] = own
        return name

    def place_among(self, texts: Sequence[str], code: str) -> str:
        """Source for a text's place among `texts`, counted from 1, with 0 for any other text."""
        return f"_seeing.place_among({self.constant(map(code_of, texts))}, {code})"

    def texts_of(self, kind: Type) -> list[str]:
        possible = possible_texts(self.context, replace(kind, columns=kind.columns - {ANY_TEXT}))
        return list(dict.fromkeys([*sorted(kind.names), *possible]))[:MOST_TEXTS]


def whose(steps: int | None, before: str = " of") -> str:
    """A seat, counted from the viewer's."""
    if steps is None:
        return ""
    return f"{before} self" if steps == 0 else f"{before} next {steps}"


def indented(lines: Iterable[str], levels: int = 1) -> list[str]:
    return ["    " * levels + line for line in lines]


def stored_at(item: Item, place: Operand) -> str:
    """Source for one place of a counter."""
    return source_of(counters.stored_at(item, place))
