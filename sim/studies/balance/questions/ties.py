"""Are wins often shared?"""

from dataclasses import dataclass

from sim.studies.balance.findings import Answer
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.scenarios import ScenarioFinding, TieShare, findings_by_scenario


@dataclass(frozen=True, kw_only=True)
class TieFinding(ScenarioFinding):
    question = "ties"


def ask(lab: Lab, answers: Answers) -> Answer:
    return Answer(findings_by_scenario(TieFinding, TieShare, answers[scenarios.QUESTION].of_rivals))


QUESTION = Question("ties", ask, suits=lambda lab: lab.is_a_race_to_win)
