"""Does skill or luck decide?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from sim.studies.balance.questions import exploit, strategy


@dataclass(frozen=True, kw_only=True)
class SkillFinding(Finding):
    question = "skill"
    claim: Claim[MeetingMeasure]

    @property
    def lacks_strong_player(self) -> bool:
        return self.verdict != self.claim.measure.verdict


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
    finding = SkillFinding(verdict=claim.verdict, about=describe_meeting(claim.measure), claim=claim)
    return SkillAnswer([finding], standings)


def reconsider(lab: Lab, answers: Answers) -> None:
    """A small gain for the ladder's top shows nothing if a stronger player was left out or has turned up."""
    if not ((answer := answers.get(QUESTION)) and answer.findings[0].verdict == "unfair"):
        return
    ladder, edges = [entrant.label for entrant in lab.line_ups.ladder], []
    if response := answers.get(exploit.QUESTION):
        measure = response.findings[0].claim.measure
        edges += [measure.estimate] if measure.rival.label in ladder else []
    if tried := answers.get(strategy.QUESTION):
        rows, even = tried.standings.head_to_head, tried.standings.yardstick.even
        outsiders = [row for label, row in rows.items() if label not in ladder]
        edges += [row[label].shifted(-even) for row in outsiders for label in ladder if label in row]
    if lab.line_ups.lacks_strongest or any(edge.low > lab.margin for edge in edges):
        (finding,) = answer.findings
        finding.claim.verdict = "undecided"
        answers[QUESTION] = replace(answer, findings=[replace(finding, verdict="undecided")])


QUESTION = Question(
    "skill",
    ask,
    weight=5,
    suits=lambda lab: not lab.has_undeclared_teams,
    fits=lambda lab: len(lab.line_ups.ladder) > 1 or bool(lab.line_ups.contenders),
)
