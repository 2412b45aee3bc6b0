"""What the engine and the loader need of a game besides its functions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Protocol

from sim.inputs.cell_keys import CellKey
from sim.model.parameters import Parameter, Values
from sim.model.plans import Countable


class LearningInputs(Protocol):
    """What a learned player is told in one variant."""

    def places(self) -> list[Any]:
        """Each input, as a `kernel.inputs.Place`."""

    def tables(self) -> dict[str, Any]:
        """What the learned agent needs beside its weights."""


class Adapter:
    """This one suits a game that is written by hand. `script/adapter.py` overrides it for scripts.

    Agents are typed as Any, since their module imports that of games.
    """

    # Modules whose functions check their own indexes, poll for Ctrl-C, and use only wide numbers.
    self_checking_modules: ClassVar[tuple[str, ...]] = ()
    # Loops over a few items are slower to run and to compile if they are vectorised.
    has_short_loops: ClassVar[bool] = False
    # Whether it binds the hooks by which `kernel/seating.py` has it ask agents without returning.
    asks_in_place: ClassVar[bool] = False
    # The table in `rules` that has the fields for noting events. None: `rules` itself is given them.
    notes_table: ClassVar[str | None] = None
    # Other words for the engine's failed checks, by their names in `engine/faults.py`.
    check_messages: ClassVar[Mapping[str, str]] = {}
    # Puts into words the options that events hold which are neither cards nor texts, by their `Form`.
    option_words: ClassVar[Mapping[int, Callable[[int], str]]] = {}

    def bindings(self, is_compiled: bool) -> dict[str, Any]:
        """What hooks stand for, where that is not what the kernel's modules bind them to."""
        return {}

    def working_memory(self) -> dict[str, Any]:
        """Further fields of the rules, which begin as zeros and are the game's to use while it runs."""
        return {}

    def log_room(self) -> tuple[int, int]:
        """The words of an event log that it keeps for itself: those cleared for each game, and others."""
        return 0, 0

    def listen(self, state: Any, listener: Any, prints: bool) -> None:
        """In plain Python, have the game tell the listener what happens. `prints` lets it print and stop."""

    def track_knowledge(self, rules: Any, is_wanted: bool) -> None:
        """Have the game follow what its seats know, or spare it that work."""

    def describe_fault(self, error: BaseException, values: Values) -> str | None:
        """The message for a fault that the game has raised as numbers."""
        return None

    def checked_values(self, values: Values) -> Values:
        """The rule values, after the checks that need the card list."""
        return values

    def cell_parameters(self, keys: Iterable[CellKey], values: Values) -> Sequence[Parameter]:
        """The cells of the game's `card_files` that these keys name, as rules."""
        return ()

    def can_seat(self, agent: Any) -> bool:
        return not agent.needs_translating

    def can_ask(self, agent: Any) -> bool:
        """Whether the agent can be asked in place, since it neither copies the state nor plays on it."""
        return False

    def kernel_agent(self, agent: Any) -> Any:
        """The agent as the engine calls it."""
        return agent

    def agent_tables(self, agent: Any, options: Values, values: Values) -> Mapping[str, Any]:
        """Refuse an agent that does not fit a variant, and fill its tables."""
        return (agent.prepare(options, values) if agent.prepare else None) or {}

    def forget(self, agent: Any) -> None:
        """Drop what has been made of an agent, since a notebook may have changed what it uses."""

    def countable(self) -> Countable:
        return Countable({}, {})

    def learning_inputs(self, values: Values) -> LearningInputs | None:
        """None: the engine makes them from `see_state` and `see_action`, or from the state's fields."""
        return None

    def learning_bindings(self) -> dict[str, Any] | None:
        """The `see_state` and `see_option` that tell its own `learning_inputs`."""
        return None
