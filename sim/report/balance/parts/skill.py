"""Skill against luck in the report."""

from dataclasses import asdict

from sim.report import strength
from sim.report.balance.part import Part, meeting_axis, meeting_words, opening
from sim.report.page import Block
from sim.studies.balance.questions import skill
from sim.studies.balance.study import BalanceStudy


def sentence(finding: skill.SkillFinding) -> str:
    rest = "luck" if finding.claim.measure.yardstick.scoring.is_together else "luck or the seat"
    start = opening(finding, "Skill counts", f"Skill barely counts, so {rest} decides", "skill counts")
    return f"{start}: {meeting_words(finding.claim.measure)}."


def blocks(answer: skill.SkillAnswer, study: BalanceStudy) -> list[Block]:
    return [strength.ratings_figure(answer.ladder), strength.head_to_head_figure(answer.ladder)]


PART = Part(
    question=skill.QUESTION,
    title="Does skill or luck decide?",
    axis=meeting_axis,
    sentence=sentence,
    blocks=blocks,
    data=lambda answer: {"ladder": asdict(answer.ladder) if answer else None},
)
