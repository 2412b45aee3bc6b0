"""Skill against luck in the report."""

from dataclasses import asdict

from sim.report import strength, words
from sim.report.balance.meetings import (
    meeting_axis,
    meeting_figure,
    meeting_words,
    rough_result_words,
)
from sim.report.balance.part import Part
from sim.report.page import Block
from sim.report.statement import Statement, claim_for
from sim.report.wording import wording_of
from sim.studies.balance.questions import skill
from sim.studies.balance.study import BalanceStudy


def state(finding: skill.SkillFinding, study: BalanceStudy) -> Statement:
    measure = finding.claim.measure
    wording, evidence = wording_of(measure.yardstick.scoring), f"On the ladder, {meeting_words(measure)}."
    barely = f"Skill barely counts, so {wording.besides_skill} decides"
    claim = claim_for(finding.verdict, "Skill counts", barely, "skill counts")
    advantage = words.rough_distance(measure.estimate, measure.unit)
    gists = [wording.skill_gist.format(fares=rough_result_words(measure), advantage=advantage)]
    if finding.lacks_strong_player:
        claim, gists = (
            "It is not clear whether skill counts, since no strong player was among those compared",
            [],
        )
        evidence += " But a player who was not in this tournament does better, or was too slow to try."
    return Statement(
        finding.verdict,
        claim,
        evidence,
        gists=gists,
        figure=meeting_figure(measure),
        axis=meeting_axis(measure),
    )


def blocks(answer: skill.SkillAnswer, study: BalanceStudy) -> list[Block]:
    return [strength.ratings_figure(answer.ladder), strength.head_to_head_figure(answer.ladder)]


PART = Part(
    question=skill.QUESTION,
    title="Does skill or luck decide?",
    state=state,
    subject="skill",
    blocks=blocks,
    data=lambda answer: {"ladder": asdict(answer.ladder) if answer else None},
)
