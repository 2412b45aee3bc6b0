"""Runaway leaders in the report."""

from sim.report import figures, words
from sim.report.balance.headlines import by_verdict, where_found
from sim.report.balance.part import Part, limit_figure, opening
from sim.report.page import Block
from sim.studies.balance.questions import leader
from sim.studies.balance.study import BalanceStudy

AXIS = "Half-way leader’s win share (%)"


def sentence(finding: leader.LeaderFinding) -> str:
    measure = finding.claim.measure
    start = opening(finding, "The leader can be caught", "The leader runs away", "the leader runs away")
    return (
        f"{start}: with {finding.about}, whoever leads alone at half-way wins "
        f"{words.percent(measure.estimate)}; we count over {words.plain_percent(measure.limit)} as too often."
    )


def blocks(answer: leader.LeaderAnswer, study: BalanceStudy) -> list[Block]:
    if not answer.findings:
        return ["Nobody leads alone at half-way."]
    led = words.percent(answer.findings[0].claim.measure.led)
    shown = limit_figure(answer.findings, AXIS, lambda won, who: f"The half-way leader wins {won} with {who}")
    if answer.lead_changes:
        shown.append(figures.histogram_figure("The lead changes hands", answer.lead_changes, "times"))
    text = (
        f"One side leads alone at half-way in {led} of games. The lead goes by what has been scored so far."
    )
    return [text, *shown]


def headline(finding: leader.LeaderFinding, study: BalanceStudy) -> str:
    start = by_verdict(finding, "The leader can be caught", "The leader runs away", "The leader may run away")
    return (
        f"{start}{where_found(finding, study)}: whoever leads at half-way wins "
        f"{words.rough_percent(finding.claim.measure.estimate)} of the time."
    )


PART = Part(
    question=leader.QUESTION,
    title="Does the leader run away?",
    axis=lambda finding: AXIS,
    sentence=sentence,
    headline=headline,
    blocks=blocks,
    not_asked="Scores say nothing until the end.",
)
