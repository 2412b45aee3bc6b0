"""Do games stall?"""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.studies.balance.findings import Answer
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.scenarios import ScenarioFinding, StallShare, findings_by_scenario


@dataclass(frozen=True, kw_only=True)
class StallFinding(ScenarioFinding):
    question = "stalls"

    @property
    def severity(self) -> tuple[int, float]:
        """Too many stalls leave other findings open, and so they come first."""
        return (-1, 0.0) if self.verdict == "unfair" else super().severity


@dataclass(frozen=True)
class StallAnswer(Answer):
    findings: Sequence[StallFinding]


def ask(lab: Lab, answers: Answers) -> StallAnswer:
    return StallAnswer(findings_by_scenario(StallFinding, StallShare, answers[scenarios.QUESTION].scenarios))


QUESTION = Question("stalls", ask)
