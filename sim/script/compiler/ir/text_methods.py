"""A method of text, such as `.lower()`. Compiled code only looks up what it gives for each possible text."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sim.model.texts import code_of
from sim.script.shapes import orientations

# Among a method's arguments, this stands for a text that is known only in play.
VARYING = ...
# Gives a text's place among all that are ever put in order.
RANK = "rank"
# Gives the ways in which a shape can lie, as numbers.
ORIENTATIONS = "orientations"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    ORIENTATIONS: orientations,
    "int": int,
    "float": float,
    "len": len,
    "list": list,
    "in": operator.contains,
    "item": operator.getitem,
    "slice": lambda text, *ends: text[slice(*ends)],
}


@dataclass(frozen=True)
class TextMethod:
    name: str
    # The text that has the method comes first.
    arguments: tuple[Any, ...] = (VARYING,)

    @property
    def code(self) -> int:
        return code_of(repr(self))

    def apply(self, *texts: str) -> Any:
        """As Python does, with these for the varying arguments."""
        given = iter(texts)
        arguments = [next(given) if own is VARYING else own for own in self.arguments]
        return (_FUNCTIONS.get(self.name) or getattr(str, self.name))(*arguments)
