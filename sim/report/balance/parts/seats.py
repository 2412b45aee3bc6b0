"""Seat advantage in the report."""

from sim.report.balance.gaps import gap_part
from sim.studies.balance.questions import seats

PART = gap_part(seats.QUESTION, "Is a seat favoured?")
