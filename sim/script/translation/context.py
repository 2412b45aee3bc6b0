"""What is known of a whole program while it is translated: its functions, its types and what it uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Literal

from sim.inputs.card_lists import CardList
from sim.model.parameters import Parameter
from sim.script.inventory import Inventory
from sim.script.translation.source import Place
from sim.script.translation.steps import Step
from sim.script.translation.values import UNKNOWN, Type, Value


@dataclass(frozen=True)
class Seating:
    """The teams and roles that a script declares."""

    teams: tuple[str, ...] = ()
    team_of: FunctionType | None = None
    roles: tuple[str, ...] = ()
    # Whether all seats are one side at some player count.
    may_be_together: bool = False
    # Whether the seats share one score.
    has_one_score: bool = False


@dataclass(frozen=True)
class Declarations:
    """What a script is read against."""

    inventory: Inventory
    cards: CardList | None
    parameters: Mapping[str, Parameter]
    fractional_scores: bool
    seating: Seating


@dataclass(eq=False)
class Version:
    """A function, for arguments of certain kinds. Its types and flags only grow, from pass to pass."""

    function: FunctionType
    parameters: list[Type]
    result: Type = UNKNOWN
    variable_types: dict[Any, Type] = field(default_factory=dict)
    # Whether it can leave and be resumed: to decide, to end the game, or to call itself.
    pauses: bool = False
    is_recursive: bool = False
    changes_game: bool = False
    # The counters that it sets, with `is_reversed` among them.
    sets: frozenset[str] = frozenset()
    returns_an_argument: bool = False
    returns_a_list_twice: bool = False
    callees: set["Version"] = field(default_factory=set)
    # The rest is from the latest pass.
    steps: list[Step] = field(default_factory=list)
    arguments: list[Value] = field(default_factory=list)
    slots: dict[str, Type] = field(default_factory=dict)
    # The script's own variables, which a debugger shows.
    named: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class TextUse:
    """Constants that ought to be among some other text's values. `is_lookup` demands it of every one.

    With no constants, it is a test of whether the text is true.
    """

    place: Place
    constants: frozenset[str]
    among: Type
    is_lookup: bool
    # For the keys of a table, of which a script need not use any: only one that looks like a slip is refused.
    may_be_unused: bool = False


@dataclass
class Findings:
    """What one pass has met."""

    refusals: list[str] = field(default_factory=list)
    # Refusals of a value that could not be worked out, which usually just follow from another refusal.
    echoes: list[str] = field(default_factory=list)
    columns: set[str] = field(default_factory=set)
    # Each test of whether a column's text contains some words, which is worked out beforehand.
    searches: list[tuple[str, str]] = field(default_factory=list)
    text_uses: list[TextUse] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)
    decision_names: set[str] = field(default_factory=set)
    option_names: set[str] = field(default_factory=set)
    # The most options of a decision, by the kind of offer.
    offers: dict[int, int] = field(default_factory=dict)
    constants: list[Any] = field(default_factory=list)
    chooses_together: bool = False
    all_may_lose: bool = False
    # "turns" if it takes turns, and "own" if it sets the length itself.
    length_counters: set[Literal["turns", "own"]] = field(default_factory=set)
    reads_hidden: bool = False
    # The types and the constants of what is printed or shown in a debugger.
    printed: list[Type] = field(default_factory=list)
    literals: list[object] = field(default_factory=list)


@dataclass
class Context:
    declared: Declarations
    # For an agent: its options, and the context of its game.
    options: Mapping[str, Parameter] | None = None
    game: "Context | None" = None
    versions: dict[FunctionType, list[Version]] = field(default_factory=dict)
    counter_types: dict[str, Type] = field(default_factory=dict)
    # The constant dicts that are picked in play.
    dicts: list[Any] = field(default_factory=list)
    found: Findings = field(default_factory=Findings)
    # What the pass before this one found.
    earlier: Findings = field(default_factory=Findings)
    # The functions that this pass has reached.
    reached: list[Version] = field(default_factory=list)
    has_changed: bool = False
    # Whether `is` is used between cards anywhere, so that equal cards may be treated differently.
    tells_copies_apart: bool = False
    # Whether `is_out` is set anywhere. If not, every player has an answer in a choice that all make together.
    puts_players_out: bool = False

    @property
    def is_agent(self) -> bool:
        return self.game is not None

    @property
    def passed_on(self) -> str:
        """The arguments that every translated function takes first."""
        return "_state, _rules, _rng, _me" if self.is_agent else "_state, _rules, _rng"

    def learn(self, holder: Any, name: str, value: Any) -> None:
        """Set something that other functions may have relied on, so that there is another pass."""
        if getattr(holder, name) != value:
            setattr(holder, name, value)
            self.has_changed = True
