"""Is a seat favoured?"""

from dataclasses import dataclass

from sim.studies.balance.gaps import GapAnswer, GapFinding, find_gaps
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios


@dataclass(frozen=True, kw_only=True)
class SeatFinding(GapFinding):
    question = "seats"


def ask(lab: Lab, answers: Answers) -> GapAnswer:
    return find_gaps(SeatFinding, answers[scenarios.QUESTION].scenarios, lab.margin)


QUESTION = Question(
    "seats", ask, suits=lambda lab: not lab.base.game.cooperative and lab.base.game.players.high > 1
)
