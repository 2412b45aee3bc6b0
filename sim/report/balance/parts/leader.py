"""Runaway leaders in the report."""

from sim.report import figures, words
from sim.report.balance.part import Part, limit_figure
from sim.report.balance.scope import where_found
from sim.report.page import Block
from sim.report.statement import Statement, claim_for
from sim.studies.balance.questions import leader
from sim.studies.balance.study import BalanceStudy

AXIS = "Half-way leader’s win share (%)"


def state(finding: leader.LeaderFinding, study: BalanceStudy) -> Statement:
    measure = finding.claim.measure
    return Statement(
        finding.verdict,
        claim_for(
            finding.verdict, "The leader can be caught", "The leader runs away", "the leader runs away"
        ),
        f"With {finding.about}, whoever leads alone at half-way wins {words.percent(measure.estimate)}; we "
        f"count over {words.plain_percent(measure.limit)} as too often.",
        where=where_found(finding, study),
        gists=[f"whoever leads at half-way wins {words.rough_percent(measure.estimate)} of the time"],
        axis=AXIS,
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


PART = Part(
    question=leader.QUESTION,
    title="Does the leader run away?",
    state=state,
    blocks=blocks,
    not_asked="Scores say nothing until the end.",
)
