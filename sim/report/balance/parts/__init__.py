"""Each question's part of the report, from the module of the same name."""

from importlib import import_module
from typing import Any

from sim.report.balance.part import Part
from sim.studies.balance.questions import QUESTIONS

PARTS: dict[str, Part[Any]] = {
    question.name: import_module(f"{__name__}.{question.name}").PART for question in QUESTIONS
}
