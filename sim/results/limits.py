"""The limits that a search of the rules must keep."""

import re
from dataclasses import dataclass

from sim.errors import InputError, unknown
from sim.results.summary import VariantSummary

MEASURES = ("length", "ties", "stalls")
# Even a game of fixed length has an interval, which must not break a limit of just that length.
LENGTH_SLACK = 0.01


@dataclass(frozen=True)
class Limit:
    measure: str
    is_ceiling: bool
    bound: float

    def __str__(self) -> str:
        return f"{self.measure}{'<=' if self.is_ceiling else '>='}{self.bound:.12f}".rstrip("0").rstrip(".")

    def excess(self, summary: VariantSummary) -> float:
        """How far beyond the limit the estimate is, as a share of it; 0 within it."""
        over = (getattr(summary, self.measure).value - self.bound) * (1 if self.is_ceiling else -1)
        return max(over, 0.0) / max(self.bound, 0.01)

    def holds(self, summary: VariantSummary) -> bool:
        """For the whole interval."""
        estimate = getattr(summary, self.measure)
        beyond = estimate.high - self.bound if self.is_ceiling else self.bound - estimate.low
        return not self.excess(summary) and beyond <= LENGTH_SLACK * (self.measure == "length")


def read_limit(text: str) -> Limit:
    match = re.fullmatch(r"\s*(\w+)\s*([<>])=?\s*(\d{1,12}(?:\.\d*)?|\.\d+)\s*", str(text))
    if not match:
        raise InputError(f"Write a limit as 'length<=60' or 'stalls<=0.01', in quotes; not {text!r:.100}.")
    if match[1] not in MEASURES:
        raise unknown("measure", match[1], MEASURES)
    if match[1] != "length" and not 0 < float(match[3]) < 1:
        raise InputError(
            f"A limit on {match[1]} is a share above 0 and below 1 (0.01 is one game in 100), not {match[3]}."
        )
    return Limit(match[1], match[2] == "<", float(match[3]))
