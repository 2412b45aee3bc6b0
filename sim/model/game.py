"""The declaration of a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar

from sim.errors import InputError
from sim.inputs.files import UserFile
from sim.model.adapter import Adapter
from sim.model.contents import (
    SCORE,
    CardSet,
    NamedAction,
    NotedCard,
    NotedCounter,
    NotedDecision,
    check_choices,
    checked_card_set,
    unlisted_card,
)
from sim.model.guessing import GuessingWitness
from sim.model.parameters import Parameter, Provenance, Values, Whole
from sim.model.picture import Clicks, Panel, Shape
from sim.model.records import Chart, Check, Column
from sim.model.scoring import MAX_ROLES, MAX_TEAMS, Points
from sim.model.skills import Skills
from sim.model.views import BoardView
from sim.model.witness import Witness

# numpy records, whose fields differ from game to game.
State = Any
Rules = Any

MAX_SEATS = 16
MAX_ACTIONS = 50_000
MAX_INPUTS = 4_000
MAX_LENGTH = 1_000_000
STALLED = -1
# The questions of a balance study for whose problems it tries rule changes.
MENDABLE = ("stalls", "seats", "teams", "roles", "difficulty", "unwanted")
Fixes = Callable[[Values], Iterable[Values]]
# The ending of an imagined game that has met a fault, because its guess could not have come about.
IMPOSSIBLE = -2
# The fields of a Game whose functions are compiled.
KERNEL_FUNCTIONS = (
    *("setup", "legal_actions", "legal_mask", "random_action", "apply", "resample", "winners", "team_of"),
    *("see_state", "see_action", "decision_of", "card_of", "option_of"),
)
# These set a line-up's sides wherever rule values are set, so no rule may be called so.
SIDE_KEYS = ("roles", "team_agents")


@dataclass(frozen=True)
class Players:
    low: int
    high: int
    default: int | None = None
    provenance: Provenance = "printed"

    def parameter(self) -> Whole:
        default = self.default or self.low
        return Whole(
            "players", default, "The number of players.", self.provenance, low=self.low, high=self.high
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """A game's rules as plain functions, and what the lab needs to know about them.

    docs/writing-a-game.md explains each field.
    """

    name: str
    # As on the box. Unless given, it is made from the name.
    title: str = ""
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
    # The winning seats as a bit mask, whose partners win with them. None: all with the best score.
    winners: Callable[[State, Rules], int] | None = None
    # For a learned player: how many places its inputs have, and the functions that fill them with `see`, for
    # the seat to move and for one of its actions. Without these it is shown the state's fields as they are.
    inputs: int = 0
    see_state: Callable[[State, Rules, int, Any], None] | None = None
    see_action: Callable[[State, Rules, int, Any], None] | None = None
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

    # True: all seats win or lose together. A game of one seat always does.
    cooperative: bool = False
    # True lets `winners` give no seat in a game between rivals.
    all_may_lose: bool = False
    # The teams' names. The seats join them in turn, unless `team_of` gives a seat's place in this list.
    teams: Sequence[str] = ()
    team_of: Callable[[State, Rules, int], int] | None = None
    # True: a side's score is the sum of its seats'. False: partners all hold their side's score.
    adds_scores: bool = False
    # The names of factions or characters. `state.role[seat]` is a place in this list, set before `setup`.
    roles: Sequence[str] = ()
    roles_in_play: Callable[[Values], Sequence[str]] | None = None
    # None: the game is played to win.
    played_for: Points | None = None

    columns: Sequence[Column] = ()
    charts: Sequence[Chart] = ()
    audit: Callable[[Values], Iterable[Check]] | None = None

    # The cards and the zones that `note` speaks of, by their numbers.
    noted_cards: Callable[[Values], Mapping[int, NotedCard]] | None = None
    zones: Sequence[str] = ()
    # The kinds of decision at which a study can steer a player, and the options that have names.
    decisions: Sequence[NotedDecision] = ()
    options: Sequence[str] = ()
    # The place in `decisions` of the one in hand, or -1. None: it is always the first.
    decision_of: Callable[[State, Rules], int] | None = None
    # The number of the card that a legal action chooses, and its place in `options`; -1 where it has none.
    card_of: Callable[[State, Rules, int], int] | None = None
    option_of: Callable[[State, Rules, int], int] | None = None

    default_agent: str = "random"
    default_games: int = 1_000_000
    # For balance studies: agents from weak to strong, the common strategies, and tactics that should not pay.
    ladder: Sequence[str] = ()
    strategies: Sequence[str] = ()
    unwanted: Sequence[str] = ()
    # Small rule changes to try: against any problem, or by the name of its question.
    fixes: Fixes | Mapping[str, Fixes] | None = None

    # For replays, in plain Python. There `rules.values` holds the rule values as users wrote them.
    describe_action: Callable[[State, State, Rules, int], str] | None = None
    describe_state: Callable[[State, Rules], str] | None = None
    draw_state: Callable[[State, Rules], Iterable[Shape | Panel]] | None = None
    # For people who play: how each of these legal actions is chosen. It gets a guess of the seat to move.
    clicks: Callable[[State, Rules, Sequence[int]], Iterable[Clicks]] | None = None
    # True for a race, whose skill is simulated and whose actions are only tactics. People cannot playtest it.
    real_time: bool = False

    # What follows a game for one viewer, and gives its views and happenings. This one uses those above.
    witness: ClassVar[type[Witness]] = GuessingWitness
    # Whether an action's number means the same at every decision, and is not just a place among the options.
    has_fixed_actions: ClassVar[bool] = True
    # About how long a move takes, as a multiple of one that is written by hand.
    move_cost: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if (self.legal_actions is None) == (self.legal_mask is None):
            raise InputError(f"Game {self.name!r} needs exactly one of legal_actions and legal_mask.")
        if not isinstance(self.players, Players):
            raise InputError(f"Game {self.name!r}: write players=Players(fewest, most).")
        if not 1 <= self.players.low <= self.players.high <= MAX_SEATS:
            raise InputError(f"Game {self.name!r} must have from 1 to {MAX_SEATS} players.")
        if not 1 <= self.max_actions <= MAX_ACTIONS:
            raise InputError(f"Game {self.name!r}: max_actions must be from 1 to {MAX_ACTIONS:,}.")
        is_enum = isinstance(self.endings, type) and issubclass(self.endings, IntEnum)
        if not is_enum or [int(ending) for ending in self.endings] != list(range(1, len(self.endings) + 1)):
            raise InputError(f"Game {self.name!r}: endings must be an IntEnum that counts from 1.")
        has_inputs = type(self.inputs) is int and 1 <= self.inputs <= MAX_INPUTS
        if bool(self.see_state or self.see_action) != has_inputs:
            raise InputError(
                f"Game {self.name!r}: see_state and see_action go with inputs, the number of their places, "
                f"which is from 1 to {MAX_INPUTS:,}."
            )
        check_sides(f"Game {self.name!r}", vars(self))
        self._check_choices()
        for parameter in self.parameters if isinstance(self.parameters, list | tuple) else ():
            if (name := getattr(parameter, "name", None)) in SIDE_KEYS:
                raise InputError(
                    f"Game {self.name!r}: a rule cannot be called {name!r}, since that key sets the line-up. "
                    "Give the parameter another name."
                )

    def _check_choices(self) -> None:
        check_choices(f"Game {self.name!r}", vars(self))

    @property
    def adapter(self) -> Adapter:
        return Adapter()

    def afresh(self) -> "Game":
        """The game as its source has it now, since a notebook may have changed what its functions use."""
        return self

    def for_rules(self, values: Values) -> "Game":
        """The game that a variant plays. A script is translated anew for a board with other places."""
        return self

    def fitted(self, values: Values) -> "Game":
        """The game as it is compiled for a variant, with room for that variant's cards."""
        return self

    @property
    def card_files(self) -> Mapping[str, UserFile]:
        """Its own card list by sheet, if that is in files. Cells are then rules, as cards.Smithy.cost is."""
        return {}

    def boards(self, values: Values) -> Sequence[BoardView]:
        """Those of a variant, with nothing on them."""
        return ()

    @property
    def has_cards(self) -> bool:
        return bool(self.noted_cards or self.card_files)

    @property
    def has_named_options(self) -> bool:
        return bool(self.options)

    def card_set(self, values: Values) -> CardSet:
        return (
            checked_card_set(self.noted_cards(values), values, self.name) if self.noted_cards else CardSet()
        )

    @cached_property
    def counters(self) -> list[NotedCounter]:
        """The score comes first, unless it says nothing until the end."""
        score = [NotedCounter(SCORE, True, "_state.score[_seat]")] if self.tracks_lead else []
        return score + self._further_counters()

    def _further_counters(self) -> list[NotedCounter]:
        return [
            NotedCounter(own.name, own.per_seat, f"_state.{own.name}{'[_seat]' if own.per_seat else ''}")
            for own in self.columns
            if own.by_round
        ]

    @property
    def has_events(self) -> bool:
        return bool(self.has_cards or self.zones or self.decisions or self.counters)

    def name_action(self, state: State, rules: Rules, action: int) -> NamedAction:
        """For a legal action of the decision in hand, in plain Python."""
        decision = self.decision_of(state, rules) if self.decision_of else 0
        if not self.decisions or decision < 0:
            return NamedAction()
        card = self.card_of(state, rules, action) if self.card_of else -1
        option = self.option_of(state, rules, action) if self.option_of else -1
        name = self.options[option] if option >= 0 else ""
        if card >= 0:
            if "_cards" not in vars(rules):
                rules.__dict__["_cards"] = self.card_set(rules.values).cards
            if card not in rules._cards:
                raise unlisted_card(self.name, card)
            name = rules._cards[card].name
        return NamedAction(self.decisions[decision].name, name, name)

    @property
    def records_lead(self) -> bool:
        """Whether rows say who led. That takes a rival, and must not give a secret team away."""
        may_hide_teams = self.team_of is not None and self.resample is not None
        return self.tracks_lead and self.players.high > 1 and not (self.cooperative or may_hide_teams)

    def fixes_for(self, question: str) -> Fixes | None:
        return self.fixes.get(question) if isinstance(self.fixes, Mapping) else self.fixes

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


def check_sides(subject: str, declared: Mapping[str, Any]) -> None:
    """Refuse teams, roles and points that are of the wrong kind, or that do not fit together."""
    for key, most in (("teams", MAX_TEAMS), ("roles", MAX_ROLES)):
        names = declared.get(key, ())
        are_names = isinstance(names, list | tuple) and all(_is_a_name(name) for name in names)
        if not are_names or len({name.casefold() for name in names}) < len(names):
            raise InputError(
                f'{subject}: {key} must be a list of different names, such as ["red", "blue"], '
                f"without commas; not {names!r:.100}."
            )
        if names and not 2 <= len(names) <= most:
            raise InputError(f"{subject}: list from 2 to {most} {key}, not {len(names)}.")
    teams, is_together = declared.get("teams"), declared.get("cooperative")
    if teams and is_together:
        raise InputError(f"{subject}: seats that are cooperative form one team already. Leave out teams.")
    if declared.get("team_of") and not teams:
        raise InputError(f"{subject}: team_of needs the teams' names, as in teams=[…].")
    if declared.get("roles_in_play") and not declared.get("roles"):
        raise InputError(f"{subject}: roles_in_play needs the roles' names, as in roles=[…].")
    if declared.get("adds_scores") and not (teams or is_together):
        raise InputError(f"{subject}: adds_scores is for partners. Declare teams=[…] or cooperative=True.")
    if not isinstance(declared.get("played_for"), Points | None):
        raise InputError(f"{subject}: write played_for=Points(lowest, highest).")


def _is_a_name(name: object) -> bool:
    """It must survive being typed in a list on the command line."""
    is_text = isinstance(name, str) and name.isprintable() and name == name.strip()
    return is_text and 0 < len(str(name)) <= 100 and "," not in str(name)
