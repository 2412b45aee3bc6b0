"""Do games stall?"""

from dataclasses import dataclass

from sim.results.variant_summary import MOST_GAMES_STALL
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.scenarios import EndingShare, findings_by_scenario


class StallShare(EndingShare):
    # Assumed: see docs/methods.md.
    limit = 0.01
    counted = "stalls"


@dataclass(frozen=True, kw_only=True)
class StallFinding(Finding):
    question = "stalls"
    claim: Claim[Measure]

    @property
    def severity(self) -> tuple[int, float]:
        """Where most games stall, that explains every other finding, and so it comes first."""
        is_most = self.claim.measure.estimate.value > MOST_GAMES_STALL
        return (-1, 0.0) if is_most else super().severity


def ask(lab: Lab, answers: Answers) -> Answer:
    return Answer(findings_by_scenario(StallFinding, StallShare, answers[scenarios.QUESTION].scenarios))


QUESTION = Question("stalls", ask)
