"""Skill against luck in the report."""

from dataclasses import asdict

from sim.report import strength, words
from sim.report.balance.headlines import by_verdict, rough_result
from sim.report.balance.part import Part, meeting_axis, meeting_figure, meeting_words, opening
from sim.report.page import Block
from sim.report.titles import fitting
from sim.studies.balance.questions import skill
from sim.studies.balance.study import BalanceStudy


def sentence(finding: skill.SkillFinding) -> str:
    rest = "luck" if finding.claim.measure.yardstick.scoring.is_together else "luck or the seat"
    start = opening(finding, "Skill counts", f"Skill barely counts, so {rest} decides", "skill counts")
    text = f"{start}: {meeting_words(finding.claim.measure)}."
    if finding.lacks_strong_player:
        text += " But a player who was not in this tournament does better, or was too slow to try."
    return text


def blocks(answer: skill.SkillAnswer, study: BalanceStudy) -> list[Block]:
    return [strength.ratings_figure(answer.ladder), strength.head_to_head_figure(answer.ladder)]


def headline(finding: skill.SkillFinding, study: BalanceStudy) -> str:
    if finding.lacks_strong_player:
        return "It is not clear whether skill counts, since no strong player was among those compared."
    start = by_verdict(finding, "Skill counts", "Skill barely counts", "Skill may not count")
    measure = finding.claim.measure
    if measure.yardstick.scoring.is_together:
        lead = words.rough_distance(measure.estimate, measure.unit)
        return fitting(
            f"{start}: the best play {rough_result(measure)}, {lead} better than weak play.", f"{start}."
        )
    return fitting(f"{start}: against weak players, the best {rough_result(measure)}.", f"{start}.")


PART = Part(
    question=skill.QUESTION,
    title="Does skill or luck decide?",
    axis=meeting_axis,
    sentence=sentence,
    headline=headline,
    picture=lambda finding, study: meeting_figure(finding.claim.measure),
    blocks=blocks,
    data=lambda answer: {"ladder": asdict(answer.ladder) if answer else None},
)
