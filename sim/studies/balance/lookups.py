"""The values that are worth looking up in the real box, since findings turn on them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.model.scoring import SHARE
from sim.studies.balance.findings import Finding
from sim.studies.balance.readings import Reading

# As a part of the measure's range. A smaller shift is no reason to open the box.
LEAST_SHIFT = 0.005


@dataclass(frozen=True)
class Lookup:
    parameter: str
    about: str
    is_trait: bool
    # The questions whose answers some reading of it overturns.
    overturns: list[str]
    # The most that a reading of it clearly moved any measure.
    shift: float
    # That of the shift; None for a share.
    unit: str | None = None


def lookups(findings: Sequence[Finding], readings: list[Reading]) -> list[Lookup]:
    """Those that overturn most findings come first."""
    ledgers = [(f.question, claim.ledger) for f in findings for claim in f.claims.values() if claim.ledger]
    found = []
    for name, reading in {reading.parameter.name: reading for reading in readings}.items():
        overturns = list(dict.fromkeys(question for question, ledger in ledgers if name in ledger.depends_on))
        shifts = [
            (_distance(retest.measure.estimate, ledger.own.estimate), ledger.own.unit)
            for _, ledger in ledgers
            for retest in ledger.retests
            if retest.parameter == name and retest.measure and ledger.own
        ]
        shift, unit = max(shifts, key=lambda own: own[0] / own[1].span, default=(0.0, SHARE))
        lookup = Lookup(name, reading.parameter.about, reading.is_trait, overturns, shift, unit.name)
        if overturns or shift / unit.span >= LEAST_SHIFT:
            found.append(((-len(overturns), -shift / unit.span), lookup))
    return [lookup for _, lookup in sorted(found, key=lambda ranked: ranked[0])]


def _distance(first: Estimate, second: Estimate) -> float:
    """How far apart two intervals are; 0 where they overlap."""
    return max(0.0, first.low - second.high, second.low - first.high)
