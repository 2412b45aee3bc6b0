"""Is a solo or co-operative game too easy, or too hard?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sim.analysis.estimates import Estimate
from sim.analysis.stalls import are_too_many
from sim.experiments.aims import Goal, TargetRange
from sim.results.outcomes import Outcomes, read_outcomes
from sim.results.variant_summary import ending_share, result_together, verdict_together
from sim.results.yardsticks import Yardstick
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure, VariantProbe
from sim.studies.balance.findings import Answer
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.scenarios import Scenario, ScenarioFinding


@dataclass(frozen=True)
class DifficultyMeasure(Measure):
    """The estimate is the win rate or the mean score, and the limit the nearer end of the target."""

    target: TargetRange

    @property
    def is_above(self) -> bool:
        return self.estimate.value > sum(self.target) / 2

    @property
    def possible_range(self) -> tuple[float, float]:
        return min(self.unit.worst, self.unit.best), max(self.unit.worst, self.unit.best)

    def holds_over(self, wider: Estimate) -> bool:
        return not any(wider.low <= end <= wider.high for end in self.target)

    def with_better_play(self, estimate: Estimate, room: float) -> Estimate:
        if self.unit.lowest_is_best:
            return replace(estimate, low=estimate.low - room)
        return replace(estimate, high=estimate.high + room)

    def contradicts(self, other: Self) -> bool:
        if self.verdict == other.verdict == "unfair":
            return self.is_above != other.is_above
        return super().contradicts(other)


@dataclass(frozen=True)
class Difficulty(VariantProbe[DifficultyMeasure]):
    target: TargetRange

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[DifficultyMeasure]:
        outcomes = read_outcomes(run, [index for (index,) in groups])
        return [self._measure(outcomes[index], alpha) for (index,) in groups]

    def _measure(self, outcomes: Outcomes, alpha: float) -> DifficultyMeasure:
        result, unit = result_together(outcomes, alpha), outcomes.record.scoring.unit
        nearer = min(self.target, key=lambda end: abs(end - result.value))
        verdict, stalls = verdict_together(outcomes, self.target, alpha), ending_share(outcomes, "stalls")
        measure = DifficultyMeasure(result, nearer, verdict, self.target, unit=unit)
        return measure.left_open_by(stalls) if verdict == "undecided" and are_too_many(stalls) else measure


@dataclass(frozen=True, kw_only=True)
class DifficultyFinding(ScenarioFinding):
    question = "difficulty"
    claim: Claim[DifficultyMeasure]
    is_target_assumed: bool

    @property
    def goal(self) -> Goal:
        return Goal(self.scenario.summary.scoring.result_measure, sum(self.claim.measure.target) / 2)


@dataclass(frozen=True)
class DifficultyAnswer(Answer):
    findings: Sequence[DifficultyFinding]
    # Those in which all play together.
    scenarios: list[Scenario]
    target: TargetRange | None


def ask(lab: Lab, answers: Answers) -> DifficultyAnswer:
    """The findings are the first scenario and, unless it has the same fault, the furthest from the target."""
    together = [scenario for scenario in answers[scenarios.QUESTION].scenarios if scenario.summary.together]
    if not together or not (target := lab.target or Yardstick.of(together[0].summary).assumed_target):
        return DifficultyAnswer([], together, None)

    def finding(scenario: Scenario) -> DifficultyFinding:
        claim = Difficulty(scenario.changes, target).claim(scenario.run, [scenario.index], scenario.alpha)
        return DifficultyFinding(
            verdict=claim.verdict,
            about=scenario.about,
            claim=claim,
            scenario=scenario,
            is_target_assumed=not lab.target,
        )

    # That weak players lose is no fault of the game.
    first, *others = (finding(s) for s in together if s is together[0] or s.level != "weak")
    problems = [
        other
        for other in others
        if other.verdict == "unfair" and other.claim.measure.contradicts(first.claim.measure)
    ]
    return DifficultyAnswer([first, *sorted(problems, key=lambda own: own.severity)[:1]], together, target)


QUESTION = Question(
    "difficulty", ask, suits=lambda lab: lab.base.game.cooperative or lab.base.game.players.low == 1
)
