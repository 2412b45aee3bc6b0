"""The declaration of a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from sim.errors import InputError
from sim.model.parameters import Parameter, Provenance, Values, Whole
from sim.model.picture import Shape
from sim.model.records import Chart, Check, Column
from sim.model.skills import Skills

# numpy records, whose fields differ from game to game.
State = Any
Rules = Any

MAX_SEATS = 16
MAX_ACTIONS = 50_000
MAX_LENGTH = 1_000_000
STALLED = -1


@dataclass(frozen=True)
class Players:
    low: int
    high: int
    default: int | None = None
    provenance: Provenance = "printed"

    def parameter(self) -> Whole:
        default = self.default or self.low
        return Whole("players", default, "Seats at the table.", self.provenance, low=self.low, high=self.high)


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """A game's rules as plain functions, and what the lab needs to know about them.

    docs/writing-a-game.md explains each field.
    """

    name: str
    about: str = ""
    # Raise it whenever a seed would give other games than before.
    version: int = 1
    players: Players = Players(2, 2)
    parameters: Sequence[Parameter] = ()
    skills: Skills | None = None

    # Field name to numpy type: `np.int32`, or `(np.int8, 9)` for an array.
    state: Mapping[str, Any]
    # Further fields of `rules`, filled by `prepare`, which also refuses values that do not fit together.
    tables: Mapping[str, Any] = field(default_factory=dict)
    prepare: Callable[[Values], Mapping[str, Any] | None] | None = None

    setup: Callable[[State, Rules, Any], None] | None = None
    # Give one of these two. A mask serves when actions are the numbers 0 to 62.
    legal_actions: Callable[[State, Rules, Any], int] | None = None
    legal_mask: Callable[[State, Rules], int] | None = None
    max_actions: int = 63
    # A faster way to draw uniformly from the legal actions.
    random_action: Callable[[State, Rules, Any], int] | None = None
    apply: Callable[[State, Rules, int, Any], None]
    # Redraws all that a seat cannot see, from what it can see alone. None: nothing is hidden.
    resample: Callable[[State, Rules, int, Any], None] | None = None
    # What a seat sees, by name, in plain Python. `evenhand check` tests that `resample` leaves it alone.
    observe: Callable[[State, Rules, int], Mapping[str, Any]] | None = None
    # The winning seats as a bit mask. None: all with the best score.
    winners: Callable[[State, Rules], int] | None = None
    # True allows np.zeros, lists and array expressions in these functions, at a cost in speed.
    allocates: bool = False

    # Members count from 1. "stalled" is always there too, as STALLED.
    endings: type[IntEnum]
    max_length: int | Callable[[Values], int] = 10_000
    length_unit: str = "moves"
    # True: the game raises `state.length` itself. False: each action counts one.
    counts_length: bool = False
    score_unit: str = "points"
    lowest_wins: bool = False
    fractional_scores: bool = False
    # False where scores say nothing until the end.
    tracks_lead: bool = True

    columns: Sequence[Column] = ()
    charts: Sequence[Chart] = ()
    audit: Callable[[Values], Iterable[Check]] | None = None

    default_agent: str = "random"
    default_games: int = 1_000_000
    # For balance studies: agents from weak to strong, the common strategies, and small rule changes to try.
    ladder: Sequence[str] = ()
    strategies: Sequence[str] = ()
    fixes: Callable[[Values], Iterable[Values]] | None = None

    # For replays, in plain Python. There `rules.values` holds the rule values as users wrote them.
    describe_action: Callable[[State, State, Rules, int], str] | None = None
    describe_state: Callable[[State, Rules], str] | None = None
    draw_state: Callable[[State, Rules], Iterable[Shape]] | None = None

    def __post_init__(self) -> None:
        if (self.legal_actions is None) == (self.legal_mask is None):
            raise InputError(f"Game {self.name!r} needs exactly one of legal_actions and legal_mask.")
        if not isinstance(self.players, Players):
            raise InputError(f"Game {self.name!r}: write players=Players(fewest, most).")
        if not 2 <= self.players.low <= self.players.high <= MAX_SEATS:
            raise InputError(f"Game {self.name!r} must have from 2 to {MAX_SEATS} players.")
        if not 1 <= self.max_actions <= MAX_ACTIONS:
            raise InputError(f"Game {self.name!r}: max_actions must be from 1 to {MAX_ACTIONS:,}.")
        is_enum = isinstance(self.endings, type) and issubclass(self.endings, IntEnum)
        if not is_enum or [int(ending) for ending in self.endings] != list(range(1, len(self.endings) + 1)):
            raise InputError(f"Game {self.name!r}: endings must be an IntEnum that counts from 1.")

    def checks(self, values: Values) -> list[Check]:
        checks = list(self.audit(values) or ()) if self.audit else []
        if not all(isinstance(check, Check) for check in checks):
            raise InputError(f"The audit of {self.name} must yield Check(claim, source, computed, agrees).")
        return checks

    def prepared(self, values: Values) -> Mapping[str, Any]:
        tables = (self.prepare(values) if self.prepare else None) or {}
        if not isinstance(tables, Mapping):
            raise InputError(f"prepare() in {self.name} must return a dict of its tables, or nothing.")
        if missing := [name for name in self.tables if name not in tables]:
            raise InputError(f"prepare() in {self.name} must return a dict that fills {', '.join(missing)}.")
        return tables

    def ending_names(self) -> list[str]:
        """Names by `state.ending`, where STALLED, as an index, is the last."""
        return ["unfinished", *(ending.name.lower() for ending in self.endings), "stalled"]
