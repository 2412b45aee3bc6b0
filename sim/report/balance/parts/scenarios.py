"""The scenarios have no section of their own, but findings.json lists them."""

from dataclasses import asdict
from typing import Any

from sim.report.balance.part import Part
from sim.studies.balance.questions import scenarios


def data(answer: scenarios.ScenarioAnswer | None) -> dict[str, Any]:
    return {"tables": [{"play": s.level, **asdict(s.summary)} for s in (answer.scenarios if answer else ())]}


PART = Part(question=scenarios.QUESTION, title="", blocks=lambda answer, study: [], data=data)
