"""Are wins often shared?"""

from dataclasses import dataclass

from sim.analysis.differences import Outcomes
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import seats
from sim.studies.balance.scenarios import EndingShare, findings_by_scenario


class TieShare(EndingShare):
    # Assumed: see docs/methods.md.
    limit = 0.15

    def observed(self, outcomes: Outcomes) -> float:
        return outcomes.tied


@dataclass(frozen=True, kw_only=True)
class TieFinding(Finding):
    question = "ties"
    claim: Claim[Measure]


def ask(lab: Lab, answers: Answers) -> Answer:
    return Answer(findings_by_scenario(TieFinding, TieShare, answers[seats.QUESTION].scenarios))


QUESTION = Question("ties", ask)
