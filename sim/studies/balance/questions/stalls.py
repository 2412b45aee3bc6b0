"""Do games stall?"""

from dataclasses import dataclass

from sim.analysis.stalls import STALL_LIMIT
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.scenarios import EndingShare, findings_by_scenario


class StallShare(EndingShare):
    limit = STALL_LIMIT
    counted = "stalls"


@dataclass(frozen=True, kw_only=True)
class StallFinding(Finding):
    question = "stalls"
    claim: Claim[Measure]

    @property
    def severity(self) -> tuple[int, float]:
        """Too many stalls leave other findings open, and so they come first."""
        return (-1, 0.0) if self.verdict == "unfair" else super().severity


def ask(lab: Lab, answers: Answers) -> Answer:
    return Answer(findings_by_scenario(StallFinding, StallShare, answers[scenarios.QUESTION].scenarios))


QUESTION = Question("stalls", ask)
