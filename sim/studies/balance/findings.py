"""What a balance study finds, before it is put into words."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sim.analysis.estimates import Estimate, Verdict
from sim.studies.balance.probes import Measure, Probe

Question = Literal["seats", "skill", "set_up", "strategy", "leader", "stalls", "ties", "components", "change"]
Standing = Literal["robust", "depends", "unsettled"]


@dataclass(frozen=True)
class Retest:
    """A finding's measure under one other reading. `measure` is None where that game cannot show it."""

    parameter: str
    reading: str
    is_trait: bool
    measure: Measure | None


@dataclass(frozen=True)
class Ledger:
    standing: Standing
    depends_on: list[str]
    # The measure under the study's own reading, on the same deals as the retests.
    own: Measure | None
    retests: list[Retest]


@dataclass
class Finding:
    question: Question
    verdict: Verdict
    # The simulated players that it is about.
    about: str
    measure: Measure | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    probe: Probe | None = None
    ledger: Ledger | None = None

    @property
    def severity(self) -> tuple[int, float]:
        """Sorts the worst first: by verdict, then by how far beyond its limit the measure is."""
        rank = ("unfair", "undecided", "fair").index(self.verdict)
        if self.measure is None:
            return rank, 0.0
        beyond = abs(self.measure.estimate.value - self.measure.limit)
        return rank, beyond if self.verdict == "fair" else -beyond


def distance(first: Estimate, second: Estimate) -> float:
    """How far apart two intervals are; 0 where they overlap."""
    return max(0.0, first.low - second.high, second.low - first.high)
