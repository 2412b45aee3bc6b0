"""The declaration of an agent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from sim.model.game import Rules, State
from sim.model.parameters import Parameter, Real, Values

# An agent's own record: its options, memory and tables by name, and `actions` and `trial` to work in.
Me = Any

NOISE = Real("noise", 0.0, "The share of choices made at random.", low=0.0, high=1.0)


@dataclass(frozen=True)
class AgentOption(Parameter):
    """An option that names another agent, to be consulted with `ask(me.<name>, …)`."""

    def allowed(self) -> str:
        return "an agent's name"

    def check(self, value: Any, values: Values, folder: Path) -> Any:
        if not isinstance(value, str):
            raise self.refusal(value)
        return value


@dataclass(frozen=True)
class ValuesOption(AgentOption):
    """An option that names a learned player, to be consulted with `expected_payoffs(me.<name>, …)`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Agent:
    """A way to choose actions. docs/writing-an-agent.md explains each field."""

    name: str
    # Its way of playing in a few words, such as "Sitting on an answer". By default it is made from the name.
    title: str = ""
    about: str = ""
    # Raise it whenever a seed would give other choices than before.
    version: int = 1
    # None: uniformly at random.
    choose: Callable[[State, Rules, Me, Any], int] | None
    # Empty: it plays any game.
    games: Sequence[str] = ()
    options: Sequence[Parameter] = ()
    # Fields of `me` that are zero at the start of each game.
    memory: Mapping[str, Any] = field(default_factory=dict)
    # Fields of `me` that are never cleared: filled by `prepare(options, rule values)`, or working space.
    tables: Mapping[str, Any] = field(default_factory=dict)
    prepare: Callable[[Values, Values], Mapping[str, Any] | None] | None = None
    # False: it gets a resampled copy of the state, and its action is checked. True: it gets the real state,
    # which is faster, and the conformance suite checks that it neither peeks at it nor changes it.
    trusted: bool = False
    # True allows np.zeros, lists and array expressions in `choose`, at a cost in speed.
    allocates: bool = False
    # True for one that searches or solves the game. Its winning is then skill, and no dominant strategy.
    # An agent that calls `play` is known to look ahead without this.
    looks_ahead: bool = False

    # True where `choose` is no kernel function as it stands, and the game's adapter must make one of it.
    needs_translating: ClassVar[bool] = False
