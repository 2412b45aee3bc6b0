"""A claim, the probe that measures it, and its ledger: the same measure under other readings of the rules."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from sim.analysis.estimates import ALPHA, Estimate, Verdict
from sim.analysis.stalls import allowing_for, are_too_many
from sim.engine.variant import Variant
from sim.experiments.setting import Setting
from sim.model.parameters import Values
from sim.model.scoring import SHARE, Unit
from sim.runs.stored import StoredRun

# "untested": no other reading changed any of the games.
Standing = Literal["robust", "depends", "unsettled", "untested"]


@dataclass(frozen=True)
class Measure:
    """An estimate, judged against a limit. A question may derive a class that holds more."""

    estimate: Estimate
    limit: float
    verdict: Verdict
    # That of the estimate and the limit.
    unit: Unit = field(default=SHARE, kw_only=True)
    # The share of its games that stall, where it is they that leave it undecided.
    stalls: Estimate | None = field(default=None, kw_only=True)

    @property
    def distance_from_limit(self) -> float:
        """As a part of the unit's range."""
        return abs(self.estimate.value - self.limit) / self.unit.span

    @property
    def is_short_of_games(self) -> bool:
        """Whether it is undecided, and more games could decide it."""
        return self.verdict == "undecided" and self.stalls is None

    @property
    def possible_range(self) -> tuple[float, float]:
        return 0.0, self.unit.span

    def holds_over(self, wider: Estimate) -> bool:
        """Whether a wider interval around the estimate would give the same verdict."""
        return not wider.low <= self.limit <= wider.high

    def with_better_play(self, estimate: Estimate, room: float) -> Estimate:
        """Where an estimate of it could lie, if the players gained so much. Most do not follow skill."""
        return estimate

    def left_open_by(self, stalls: Estimate) -> Self:
        return replace(self, verdict="undecided", stalls=stalls)

    def allowing_for(self, stalls: Estimate) -> Self:
        """Undecided if too many games stall, and other endings of those could carry it across its limit."""
        value = self.estimate.value
        # Without a verdict, the stalls are to blame only if more games would not give one.
        known = Estimate(value, value, value) if self.verdict == "undecided" else self.estimate
        widened = allowing_for(stalls, known, self.unit.span)
        is_open = are_too_many(stalls) and widened.low <= self.limit <= widened.high
        return self.left_open_by(stalls) if is_open else self

    def contradicts(self, other: Self) -> bool:
        """Whether two measures that are both decided say different things."""
        return self.verdict != other.verdict


M = TypeVar("M", bound=Measure, covariant=True)


class Probe(ABC, Generic[M]):
    """What to play for a measure, and how to read it. The ledger uses it again under each other reading."""

    has_follow_up: ClassVar[bool] = False

    @abstractmethod
    def variants(self, setting: Setting) -> list[Variant]:
        """The line-ups to play."""

    @abstractmethod
    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> Sequence[M | None]:
        """A measure for each group of the run's variants that `variants` gave; None where there is none."""

    def variance(self) -> float:
        """Roughly that of one game's part in the measure, from which the ledger sizes its runs."""
        return 0.25

    def games_key(self) -> object:
        """Probes with equal keys play the same line-ups, so the ledger plays those once for all of them."""
        return id(self)

    def follow_up(self, undecided: Sequence[Any]) -> "Probe[M] | None":
        """For a probe with `has_follow_up`: a fuller one for the readings that it could not decide."""
        return None

    def claim(self, run: StoredRun, group: Sequence[int], alpha: float = ALPHA) -> "Claim[M]":
        """For a probe that always has a measure."""
        (measure,) = self.read(run, [group], alpha)
        assert measure is not None
        return Claim(self, measure, measure.verdict, run=run)


@dataclass(frozen=True)
class VariantProbe(Probe[M]):
    """A probe of one variant: the study's setting with these changes."""

    changes: Values

    def variants(self, setting: Setting) -> list[Variant]:
        return [setting.changed(self.changes).variant()]

    def games_key(self) -> object:
        return repr(self.changes)


@dataclass(frozen=True)
class Retest:
    """A claim's measure under one other reading. `measure` is None where that game cannot show it."""

    parameter: str
    reading: str
    measure: Measure | None
    # False where every game had the same result as under the study's own reading.
    changes_games: bool = True


@dataclass(frozen=True)
class Ledger:
    standing: Standing
    depends_on: list[str]
    # The measure under the study's own reading, on the same deals as the retests.
    own: Measure | None
    retests: list[Retest]

    @property
    def telling(self) -> list[Measure]:
        """The measures under the readings that changed the games. Only those can support a claim."""
        return [retest.measure for retest in self.retests if retest.measure and retest.changes_games]


@dataclass(frozen=True)
class Testimony:
    """A claim's measure with each of the league's best players."""

    # The mean for those who are level at the top, with an interval that covers them all.
    estimate: Estimate
    by_player: dict[str, Measure]


@dataclass(eq=False)
class Claim(Generic[M]):
    probe: Probe[M]
    measure: M
    # The measure's verdict, unless other evidence leaves it open.
    verdict: Verdict
    ledger: Ledger | None = None
    # Where it was measured, if more games of that run would narrow it.
    run: StoredRun | None = None
    testimony: Testimony | None = None
