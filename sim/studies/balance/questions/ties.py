"""Are wins often shared?"""

from dataclasses import dataclass

from sim.results.variant_summary import TIE_LIMIT
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.scenarios import EndingShare, findings_by_scenario


class TieShare(EndingShare):
    limit = TIE_LIMIT
    counted = "ties"


@dataclass(frozen=True, kw_only=True)
class TieFinding(Finding):
    question = "ties"
    claim: Claim[Measure]


def ask(lab: Lab, answers: Answers) -> Answer:
    return Answer(findings_by_scenario(TieFinding, TieShare, answers[scenarios.QUESTION].of_rivals))


QUESTION = Question("ties", ask, suits=lambda lab: lab.is_a_race_to_win)
