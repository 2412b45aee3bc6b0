"""The subjects of the values that take no memory, since they are known when compiling."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from sim.script.compiler.builder.values import Value, static
from sim.script.compiler.ir.code import Code
from sim.script.compiler.ir.steps import Loop


@dataclass(frozen=True)
class Special:
    """Something that the language provides, such as `game` or `game.rules`."""

    described: str


GAME = Special("the game")
SEATS = Special("game.players")
CARD_LIST = Special("the card list")
GAME_RULES = Special("game.rules")
DECISION = Special("the decision")
OPTIONS = Special("the agent's options")
SPECIALS_OF_GAME = {"players": SEATS, "cards": CARD_LIST, "rules": GAME_RULES}


@dataclass(frozen=True)
class Lookup:
    """A dict that never changes."""

    keys: Value
    values: Value
    is_a_counter: bool = False
    described: str = field(default="a dict", compare=False)

    @property
    def pairs(self) -> list[tuple[Value, Value]]:
        return list(zip(self.keys.parts, self.values.parts, strict=True))

    def as_written(self) -> list[tuple[Any, Any]]:
        """For people, with words in place of a function, a dataclass or a further dict."""

        def written(own: Value) -> Any:
            return own.constant if own.is_constant else str(own.type)

        return [(written(key), written(own)) for key, own in self.pairs]


@dataclass(frozen=True)
class SheetRows:
    """The rows of one of several sheets, as in game.cards.routes."""

    name: str
    number: int

    @property
    def described(self) -> str:
        return f"the sheet {self.name}"


@dataclass(frozen=True)
class LongTable:
    """More numbers than a constant list may have. They can only be looked up by their places."""

    code: Code
    length: int
    is_whole: bool
    described: str = "a long table of numbers, which can only be indexed"


@dataclass(frozen=True)
class Callee:
    """A function, a class or a module."""

    target: Any

    @property
    def described(self) -> str:
        return f"{self.target.__name__} itself"

    def as_written(self) -> str:
        return self.target.__name__


@dataclass(frozen=True)
class Lambda:
    """One that can be called anywhere in its `home`; or with no home, since it uses no variable, in any."""

    node: ast.Lambda
    function: FunctionType
    # What it uses of the function around it that takes no memory, such as `game`.
    bound: tuple[tuple[str, Value], ...]
    home: Any = None
    described: str = "a lambda"

    def as_written(self) -> str:
        return ast.unparse(self.node)


@dataclass(frozen=True, eq=False)
class Macro:
    """A function that is translated where it is called, and that cannot be kept."""

    expand: Callable[..., Value]
    described: str = "a function"


def macro(expand: Callable[..., Value]) -> Value:
    return static(Macro(expand))


# Translates a loop's body for one item. It is also given the loop that `continue` goes on with.
Visit = Callable[[Value, Loop], None]


@dataclass(frozen=True, eq=False)
class Lazy:
    """Items that are worked out as a loop asks for them. `run(loop, visit)` fills in that loop."""

    run: Callable[[Loop, Visit], None]
    described: str = "a sequence that is worked out in a loop"
    # For a range: its start, stop and step.
    bounds: tuple[Value, ...] = ()
    # Its number of items, if it stands for something that has a length in Python.
    length: Code | None = None
    # Whether Python lets it meet a set, as it does a dict's keys.
    is_like_a_set: bool = False


@dataclass(frozen=True)
class Consulted:
    """An agent's option that names another agent."""

    name: str
    described: str = "another agent"


def is_function(value: Value) -> bool:
    return isinstance(value.subject, Macro | Callee | Lambda)
