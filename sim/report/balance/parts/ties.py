"""Shared wins in the report."""

from sim.report import words
from sim.report.balance.headlines import by_verdict, where_found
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


def headline(finding: ties.TieFinding, study: BalanceStudy) -> str:
    share, place = finding.claim.measure.estimate, where_found(finding, study)
    start = by_verdict(
        finding, "Most games have one winner", "Too many games end in a tie", "Ties may be too common"
    )
    if not share.value and finding.about == study.usual.about:
        return f"Ties{place}: none in {words.counted(study.usual.summary.games, 'game')}."
    return f"{start}{place}: {words.rough_percent(share)} are shared."


PART = Part(
    question=ties.QUESTION,
    title="Are wins often shared?",
    axis=lambda finding: AXIS,
    sentence=sentence,
    headline=headline,
    blocks=blocks,
    joins="endings",
)
