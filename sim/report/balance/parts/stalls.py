"""Stalled games in the report."""

from sim.report import words
from sim.report.balance.headlines import by_verdict, where_found
from sim.report.balance.part import Part, limit_figure, opening
from sim.report.page import Figure
from sim.studies.balance.findings import Answer
from sim.studies.balance.questions import stalls
from sim.studies.balance.study import BalanceStudy

AXIS = "Games that stall (%)"


def sentence(finding: stalls.StallFinding) -> str:
    measure = finding.claim.measure
    start = opening(finding, "Games seldom stall", "Games stall too often", "games stall too often")
    limit = words.plain_percent(measure.limit)
    return f"{start}: with {finding.about}, {words.percent(measure.estimate)} stall; the limit is {limit}."


def blocks(answer: Answer, study: BalanceStudy) -> list[Figure]:
    return limit_figure(answer.findings, AXIS, lambda share, who: f"{share} of games stall with {who}")


def headline(finding: stalls.StallFinding, study: BalanceStudy) -> str:
    share, place = finding.claim.measure.estimate, where_found(finding, study)
    if not share.value:
        games = f"{study.usual.summary.games:,} usual games"
        unsure = f"None of {games} stalled, which is too few to rule it out."
        return f"All {games} reached their end." if finding.verdict == "fair" else unsure
    start = by_verdict(finding, "Games seldom stall", "Games stall too often", "Games may stall too often")
    return f"{start}{place}: {words.rough_percent(share)} never finish."


PART = Part(
    question=stalls.QUESTION,
    title="Do games stall?",
    axis=lambda finding: AXIS,
    sentence=sentence,
    headline=headline,
    blocks=blocks,
    joins="endings",
)
