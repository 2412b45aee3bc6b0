"""Does skill or luck decide?"""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.analysis.estimates import ALPHA
from sim.results.standings import Standings
from sim.studies.balance.claims import Claim
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.meetings import (
    MeetingMeasure,
    WinsMore,
    describe_meeting,
    play_tournament,
    variants_of_pairs,
)
from sim.studies.balance.question import Answers, Question


@dataclass(frozen=True, kw_only=True)
class SkillFinding(Finding):
    question = "skill"
    claim: Claim[MeetingMeasure]


@dataclass(frozen=True)
class SkillAnswer(Answer):
    findings: Sequence[SkillFinding]
    ladder: Standings


def ask(lab: Lab, answers: Answers) -> SkillAnswer:
    ladder = lab.line_ups.ladder
    run, standings = play_tournament(lab, "ladder", ladder)
    labels = [entrant.label for entrant in ladder]
    # A ladder's order is only a guess. The top-rated player meets the one that is listed as weakest;
    # if it is that one itself, it meets the lowest-rated.
    top, *_, bottom = (labels.index(standing.name) for standing in standings.standings)
    pairs = [(top, 0 if top else bottom)]
    alpha = ALPHA / (2 * (len(labels) - 1))
    claim = WinsMore(ladder, pairs, lab.margin).claim(run, variants_of_pairs(run, pairs), alpha)
    if claim.verdict == "unfair" and lab.line_ups.lacks_strongest:
        claim.verdict = "undecided"
    finding = SkillFinding(verdict=claim.verdict, about=describe_meeting(claim.measure), claim=claim)
    return SkillAnswer([finding], standings)


QUESTION = Question(
    "skill",
    ask,
    weight=5,
    suits=lambda lab: not lab.has_undeclared_teams,
    fits=lambda lab: len(lab.line_ups.ladder) > 1 or lab.line_ups.is_unranked,
)
