"""Do the stated components add up? The game's own audit says."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.analysis.estimates import Verdict
from sim.model.records import Check
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question


@dataclass(frozen=True, kw_only=True)
class ComponentFinding(Finding):
    question = "components"
    checks: list[Check]


@dataclass(frozen=True)
class ComponentAnswer(Answer):
    findings: Sequence[ComponentFinding]


def ask(lab: Lab, answers: Answers) -> ComponentAnswer:
    checks = _checks(lab)
    outcomes = {check.agrees for check in checks if not check.what_if}
    verdict: Verdict = "unfair" if False in outcomes else "fair" if True in outcomes else "undecided"
    return ComponentAnswer([ComponentFinding(verdict=verdict, about="no players", checks=checks)])


def _checks(lab: Lab) -> list[Check]:
    return lab.setting.game.checks(lab.setting.variant().values)


QUESTION = Question("components", ask, fits=lambda lab: bool(_checks(lab)))
