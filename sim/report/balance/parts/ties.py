"""Shared wins in the report."""

from sim.report import words
from sim.report.balance.part import Part, limit_figure, opening
from sim.report.page import Figure
from sim.studies.balance.findings import Answer
from sim.studies.balance.questions import ties
from sim.studies.balance.study import BalanceStudy

AXIS = "Games with a shared win (%)"


def sentence(finding: ties.TieFinding) -> str:
    measure = finding.claim.measure
    start = opening(
        finding, "Most games have one winner", "Too many games end level", "too many games end level"
    )
    shared = f"the win is shared in {words.percent(measure.estimate)} of games"
    return f"{start}: with {finding.about}, {shared}; the limit is {words.plain_percent(measure.limit)}."


def blocks(answer: Answer, study: BalanceStudy) -> list[Figure]:
    return limit_figure(answer.findings, AXIS, lambda share, who: f"{share} of games end level with {who}")


PART = Part(
    question=ties.QUESTION,
    title="Are wins often shared?",
    axis=lambda finding: AXIS,
    sentence=sentence,
    blocks=blocks,
    joins="endings",
)
