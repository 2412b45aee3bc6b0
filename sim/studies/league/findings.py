"""What a league has found, as plain data. It is stored beside its players, as league.json."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from sim.analysis.estimates import Estimate
from sim.results.standings import Standings
from sim.runs.stored_json import read_stored, write_stored

LEAGUE_FILE = "league.json"
RANDOM = "random"
TRAINING_COUNT = 3
# In margins, and assumed: a player who is no further behind is level, and one who is further has no say.
LEVEL, FAR_BEHIND = 0.5, 2.0
# How many times as long a study should be if its matches were too short to tell, and at most.
FOR_CLEARER_MATCHES, MOST_TIMES_LONGER = 4, 16

Kind = Literal["training", "unadvised", "response", "plan", "agent", "search"]
CheckName = Literal["trainings", "unadvised", "more training", "search", "response"]


@dataclass(frozen=True)
class Member:
    # An agent's label, or the name of its file in players/.
    name: str
    kind: Kind
    # Its gain over the best players, in the game's unit. None if it was too slow to meet them.
    gain: Estimate | None
    is_level: bool = False
    # For one that holds its own against the best players: another that exploits it.
    beaten_by: str | None = None


@dataclass(frozen=True)
class Check:
    """One way in which the best play could still turn out to be better than the league's."""

    name: CheckName
    outcome: Literal["gains", "none", "unclear"]
    # What the player gains; or for "trainings" and "unadvised", how far it is behind. None if not measured.
    gain: Estimate | None = None
    player: str = ""

    @classmethod
    def of(cls, name: CheckName, gain: Estimate | None, margin: float, player: str = "") -> "Check":
        if gain and is_clear_gain(gain, margin):
            return cls(name, "gains", gain, player)
        return cls(name, "none" if gain and gain.high < margin else "unclear", gain, player)

    @property
    def is_passed(self) -> bool:
        """A search plays too few games to rule a gain out, so it counts only where it shows one."""
        return self.outcome == "none" or (self.name, self.outcome) == ("search", "unclear")


@dataclass(frozen=True)
class Rival:
    """An agent that a learned player met, and the learned player's result."""

    agent: str
    result: Estimate
    even: float


@dataclass(frozen=True)
class StudySize:
    """As --budget or --games gives it."""

    seconds: float | None
    games: int | None

    def times(self, factor: int) -> "StudySize":
        if self.games:
            return StudySize(None, self.games * factor)
        return StudySize((self.seconds or 0) * factor, None)


@dataclass(frozen=True, kw_only=True)
class League:
    game: str
    # That of the gains and the margin. None for shares of the win.
    unit: str | None
    margin: float
    # The strongest first.
    members: list[Member]
    checks: list[Check]
    is_settled: bool
    # The study that would probably settle it.
    to_settle: StudySize | None = None
    # Of the players in the final. None if there was no time for one.
    standings: Standings | None = None
    # What its first player gains among random ones.
    over_random: Estimate | None = None
    rivals: list[Rival] = field(default_factory=list)
    # Of its first training, with those of the leagues that it came from.
    training_games: int = 0
    # Whom the best response was trained against, and for how many games.
    response_rivals: list[str] = field(default_factory=list)
    response_games: int = 0
    games: int = 0

    def of_kind(self, *kinds: Kind) -> list[Member]:
        return [member for member in self.members if member.kind in kinds]

    def is_far_behind(self, member: Member) -> bool:
        return not member.gain or member.gain.value < -FAR_BEHIND * self.margin

    def gains_by(self, name: CheckName) -> bool:
        return any((check.name, check.outcome) == (name, "gains") for check in self.checks)

    @property
    def top(self) -> list[Member]:
        return top_of(self.members)

    @property
    def is_top_shown_level(self) -> bool:
        """Few games put nobody clearly behind, so they must also rule out that one is a margin behind."""
        return all(own.gain and own.gain.low > -self.margin for own in self.top)

    @property
    def stronger_search(self) -> Member | None:
        does_gain = self.gains_by("search")
        return next((own for own in self.of_kind("search") if does_gain and not own.beaten_by), None)

    @property
    def beats_random(self) -> bool:
        return bool(self.stronger_search or (self.over_random and self.over_random.low > 0))

    @property
    def room(self) -> float:
        """What better play might still gain. Each further gain is assumed to be half of the last."""
        open_checks = [check for check in self.checks if not check.is_passed]
        return 2 * max((own.gain.high if own.gain else math.inf for own in open_checks), default=0.0)

    def witnesses(self, first: Member) -> list[Member]:
        """Those whose games a finding must hold for: the top, and the trainings unless all are far behind."""
        trainings, top = self.of_kind("training"), [first, *self.top]
        is_near = not all(map(self.is_far_behind, trainings))
        is_learned = any(own.kind in ("training", "response") for own in top)
        return list(dict.fromkeys([*top, *(trainings if is_near or is_learned else ())]))


def top_of(members: list[Member]) -> list[Member]:
    """Those who are level. Trainings come first, since they can adapt to a changed game.

    A best response has never played against itself, so it counts only where nobody else is level with it.
    """
    level = [member for member in members if member.is_level]
    trainings = sorted((own for own in level if own.kind == "training"), key=lambda own: own.name)
    others = [own for own in level if own.kind not in ("training", "response") and own.name != RANDOM]
    return [*trainings, *others] or level[:1]


def is_clear_gain(gain: Estimate, margin: float) -> bool:
    return gain.low > 0 and gain.value > LEVEL * margin


def times_longer(checks: list[Check], margin: float) -> int:
    """How much longer a study would probably settle the checks, if twice the time halves what is gained."""

    def needed(check: Check) -> int:
        if check.outcome == "gains" and check.gain:
            return 2 ** math.ceil(math.log2(check.gain.value / (LEVEL * margin)))
        return FOR_CLEARER_MATCHES

    return min(max(needed(check) for check in checks if not check.is_passed), MOST_TIMES_LONGER)


_STORED = TypeAdapter(League)


def league_data(league: League) -> dict[str, Any]:
    return _STORED.dump_python(league, mode="json")


def write_league(folder: Path, league: League) -> None:
    write_stored(folder / LEAGUE_FILE, league_data(league))


def read_league(folder: Path) -> League:
    advice = "Restore it from a copy; or delete it, and `evenhand resume` ranks the players again."
    return read_stored(folder / LEAGUE_FILE, _STORED, advice)
