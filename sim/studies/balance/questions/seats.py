"""Is a seat favoured?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sim.analysis.differences import Outcomes
from sim.analysis.estimates import ALPHA
from sim.analysis.seats import seat_gap
from sim.results.summary import MOST_GAMES_STALL, judge_seats, read_outcomes
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure, VariantProbe
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.scenarios import Scenario, play_scenarios


@dataclass(frozen=True)
class SeatMeasure(Measure):
    best_seat: int
    # The seats that are clearly not the favoured one.
    behind: list[int]
    mostly_stalls: bool

    @property
    def is_short_of_games(self) -> bool:
        return super().is_short_of_games and not self.mostly_stalls

    def contradicts(self, other: Self) -> bool:
        if self.verdict == other.verdict == "unfair":
            return self.best_seat in other.behind
        return super().contradicts(other)


@dataclass(frozen=True)
class SeatGap(VariantProbe[SeatMeasure]):
    margin: float

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[SeatMeasure]:
        outcomes = read_outcomes(run, [index for (index,) in groups])
        return [self._measure(outcomes[index], alpha) for (index,) in groups]

    def variance(self) -> float:
        """A gap is the largest of several differences of two shares."""
        return 1.0

    def _measure(self, outcomes: Outcomes, alpha: float) -> SeatMeasure:
        wins = outcomes.wins
        gap = seat_gap(wins, alpha)
        shares = [wins.share(seat, alpha / len(wins.mean)) for seat in range(len(wins.mean))]
        behind = [seat for seat, own in enumerate(shares, 1) if own.high < max(s.low for s in shares)]
        verdict, best_seat = judge_seats(gap, self.margin, outcomes), int(wins.mean.argmax()) + 1
        return SeatMeasure(gap, self.margin, verdict, best_seat, behind, outcomes.stalled > MOST_GAMES_STALL)


@dataclass(frozen=True, kw_only=True)
class SeatFinding(Finding):
    question = "seats"
    claim: Claim[SeatMeasure]
    scenario: Scenario


@dataclass(frozen=True)
class SeatAnswer(Answer):
    findings: Sequence[SeatFinding]
    scenarios: list[Scenario]


def ask(lab: Lab, answers: Answers) -> SeatAnswer:
    """The findings are the usual scenario, and the least fair of the others unless all of those are fair."""
    scenarios = play_scenarios(lab)
    # Stalls are another question's finding.
    doubtful = [s for s in scenarios[1:] if s.summary.verdict != "fair" and not s.summary.mostly_stalls]
    others = sorted(doubtful, key=_seriousness)
    levels = len({scenario.level for scenario in scenarios})
    findings = []
    for scenario in (scenarios[0], *others[-1:]):
        alpha = ALPHA / levels / len(scenario.run.counts)
        claim = SeatGap(scenario.changes, lab.margin).claim(scenario.run, [scenario.index], alpha)
        findings.append(
            SeatFinding(verdict=claim.verdict, about=scenario.about, claim=claim, scenario=scenario)
        )
    return SeatAnswer(findings, scenarios)


def _seriousness(scenario: Scenario) -> tuple[bool, bool, float, float]:
    """A problem among able players matters more to a designer than a larger one among weak players."""
    summary = scenario.summary
    return summary.verdict == "unfair", scenario.level != "weak", summary.gap.low, summary.gap.value


QUESTION = Question("seats", ask, weight=30)
