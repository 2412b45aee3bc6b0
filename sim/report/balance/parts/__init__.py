"""Each question's part of the report."""

from typing import Any

from sim.report.balance.part import Part
from sim.report.balance.parts import (
    cards,
    change,
    components,
    deterrent,
    difficulty,
    endings,
    exploit,
    gaps,
    leader,
    players,
    set_up,
    skill,
    stalls,
    strategy,
    ties,
    unwanted,
)
from sim.report.statement import Statement
from sim.studies.balance.findings import Finding
from sim.studies.balance.study import BalanceStudy

# In the order of the page's sections.
_LISTED: list[Part[Any]] = [
    players.PART,
    difficulty.PART,
    gaps.TEAMS,
    gaps.SEATS,
    gaps.ROLES,
    skill.PART,
    set_up.PART,
    strategy.PART,
    unwanted.PART,
    deterrent.PART,
    exploit.PART,
    cards.PART,
    leader.PART,
    endings.PART,
    stalls.PART,
    ties.PART,
    components.PART,
    change.PART,
]
PARTS = {part.question.name: part for part in _LISTED}


def statement_of(finding: Finding, study: BalanceStudy) -> Statement:
    return PARTS[finding.question].statement(finding, study)
