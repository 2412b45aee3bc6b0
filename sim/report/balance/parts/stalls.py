"""Stalled games in the report."""

from dataclasses import replace

from sim.report import words
from sim.report.balance.part import Part, limit_figure
from sim.report.balance.scope import where_found
from sim.report.endings import STALLS_AXIS, stalls_statement
from sim.report.page import Figure
from sim.report.statement import Statement
from sim.studies.balance.findings import Answer
from sim.studies.balance.questions import stalls
from sim.studies.balance.study import BalanceStudy


def state(finding: stalls.StallFinding, study: BalanceStudy) -> Statement:
    scenario, share = finding.scenario, finding.claim.measure.estimate
    games = words.counted(scenario.summary.games, f"{scenario.level} game")
    statement = stalls_statement(share, finding.verdict, finding.about, games)
    # Where none stalled, the claim itself says which games were counted.
    return replace(statement, where=where_found(finding, study)) if share.value else statement


def blocks(answer: Answer, study: BalanceStudy) -> list[Figure]:
    return limit_figure(answer.findings, STALLS_AXIS, lambda share, who: f"{share} of games stall with {who}")


PART = Part(
    question=stalls.QUESTION,
    title="Do games stall?",
    state=state,
    blocks=blocks,
    joins="endings",
)
