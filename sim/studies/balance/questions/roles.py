"""Is a role too strong, or too weak?"""

from dataclasses import dataclass

from sim.studies.balance.gaps import GapAnswer, GapFinding, find_gaps
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios


@dataclass(frozen=True, kw_only=True)
class RoleFinding(GapFinding):
    question = "roles"


def ask(lab: Lab, answers: Answers) -> GapAnswer:
    return find_gaps(RoleFinding, answers[scenarios.QUESTION].scenarios, lab.margin)


QUESTION = Question(
    "roles", ask, suits=lambda lab: lab.base.scoring.rotates_roles and not lab.has_undeclared_teams
)
