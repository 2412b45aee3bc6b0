"""Shared wins in the report."""

from dataclasses import replace

from sim.report.balance.part import Part, limit_figure
from sim.report.balance.scope import where_found
from sim.report.endings import TIES_AXIS, ties_statement
from sim.report.page import Figure
from sim.report.statement import Statement
from sim.studies.balance.findings import Answer
from sim.studies.balance.questions import ties
from sim.studies.balance.study import BalanceStudy


def state(finding: ties.TieFinding, study: BalanceStudy) -> Statement:
    summary, share = finding.scenario.summary, finding.claim.measure.estimate
    statement = ties_statement(summary, share, finding.verdict, finding.about)
    return replace(statement, where=where_found(finding, study))


def blocks(answer: Answer, study: BalanceStudy) -> list[Figure]:
    return limit_figure(
        answer.findings, TIES_AXIS, lambda share, who: f"{share} of games end in a tie with {who}"
    )


PART = Part(
    question=ties.QUESTION,
    title="Are wins often shared?",
    state=state,
    blocks=blocks,
    joins="endings",
)
