"""The assumption ledger: each finding measured again under every other reading of each assumed value."""

from dataclasses import dataclass, replace

from sim.analysis.estimates import ALPHA
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.experiment import BASELINE, MAX_VARIANTS, Setting
from sim.inputs.syntax import format_value
from sim.studies.balance.findings import Finding, Ledger, Question, Retest, Standing, distance
from sim.studies.balance.lab import Lab
from sim.studies.balance.probes import Measure, OneTable, Probe
from sim.studies.balance.readings import Reading

# Bounds on the games that a retest is reckoned to need, when the time is shared out.
FEWEST_NEEDED, MOST_NEEDED = 100, 20_000
# A smaller shift is no reason to open the box.
LEAST_SHIFT = 0.005


@dataclass(frozen=True)
class Lookup:
    """An assumed value worth checking. `shift` is the most that it clearly moved any finding's measure."""

    parameter: str
    about: str
    is_trait: bool
    overturns: list[Question]
    shift: float


def fill_ledgers(lab: Lab, findings: list[Finding], readings: list[Reading], share: float) -> None:
    # Probes of one table share its games.
    by_table: dict[str, list[Finding]] = {}
    for place, finding in enumerate(findings):
        if readings and finding.probe and not _is_vague(finding):
            key = repr(finding.probe.changes if isinstance(finding.probe, OneTable) else place)
            by_table.setdefault(key, []).append(finding)
    plans = []
    for group in by_table.values():
        assert group[0].probe is not None
        tables = _tables(group[0].probe, lab.setting, readings)
        if len(tables) > 1:
            need = (
                1.0
                if lab.games
                else max(map(_games_needed, group)) * lab.cost(tables[BASELINE]) * len(tables)
            )
            plans.append((group, tables, need))
    total = sum(need for _, _, need in plans)
    for number, (group, tables, need) in enumerate(plans, 1):
        name = f"ledger-{number}-{group[0].question.replace('_', '-')}"
        _retest(lab, name, group, readings, tables, share * need / total)


def lookups(findings: list[Finding], readings: list[Reading]) -> list[Lookup]:
    """The assumed values that matter, those that overturn a finding first."""
    found = []
    for name, reading in {r.parameter.name: r for r in readings}.items():
        ledgers = [(finding, finding.ledger) for finding in findings if finding.ledger]
        overturns = list(
            dict.fromkeys(finding.question for finding, ledger in ledgers if name in ledger.depends_on)
        )
        shifts = [
            distance(retest.measure.estimate, ledger.own.estimate)
            for _, ledger in ledgers
            for retest in ledger.retests
            if retest.parameter == name and retest.measure and ledger.own
        ]
        found.append(
            Lookup(name, reading.parameter.about, reading.is_trait, list(overturns), max(shifts, default=0.0))
        )
    matter = [lookup for lookup in found if lookup.overturns or lookup.shift >= LEAST_SHIFT]
    return sorted(matter, key=lambda lookup: (-len(lookup.overturns), -lookup.shift))


def _is_vague(finding: Finding) -> bool:
    """Undecided for want of games. Its retests would have fewer still, so they could only waste time."""
    assert finding.measure is not None
    estimate, limit = finding.measure.estimate, finding.measure.limit
    return finding.verdict == "undecided" and estimate.high - estimate.low > max(2 * limit, 0.1)


def _games_needed(finding: Finding) -> float:
    """Roughly: enough to put the limit four standard errors from the estimate."""
    assert finding.measure is not None
    limit = finding.measure.limit
    variance = limit * (1 - limit) if finding.question in ("stalls", "ties") else 0.25
    if finding.question in ("seats", "change"):
        # A gap is the largest of several differences of two shares.
        variance = 1.0
    room = max(abs(finding.measure.estimate.value - limit), 1e-6)
    return min(max(16 * variance / room**2, FEWEST_NEEDED), MOST_NEEDED)


def _tables(probe: Probe, setting: Setting, readings: list[Reading]) -> dict[str, list[Variant]]:
    """The probe's line-ups under each reading that fits the other rules and changes something."""
    own = probe.variants(setting)
    tables = {BASELINE: own}
    for reading in readings:
        try:
            if reading.is_trait:
                seated = [reading.with_trait(variant) for variant in own]
            else:
                seated = probe.variants(setting.changed({reading.parameter.name: reading.value}))
        except InputError:
            continue
        if _givens(seated) != _givens(own):
            tables[reading.name] = seated
    return tables


def _givens(variants: list[Variant]) -> list[object]:
    return [(variant.values, [skill.traits for skill in variant.skills]) for variant in variants]


def _retest(
    lab: Lab,
    name: str,
    findings: list[Finding],
    readings: list[Reading],
    tables: dict[str, list[Variant]],
    share: float,
) -> None:
    variants: list[Variant] = []
    groups = {}
    for label, seated in tables.items():
        if len(variants) + len(seated) <= MAX_VARIANTS:
            groups[label] = list(range(len(variants), len(variants) + len(seated)))
            variants += [replace(v, name=label if len(seated) == 1 else f"{label}: {v.name}") for v in seated]
    run = lab.play(name, variants, share)
    for finding in findings:
        assert finding.probe is not None
        measures = dict(
            zip(groups, finding.probe.read(run, list(groups.values()), ALPHA / len(groups)), strict=True)
        )
        retests = [
            Retest(r.parameter.name, format_value(r.value), r.is_trait, measures.get(r.name))
            for r in readings
        ]
        if any(retest.measure for retest in retests):
            finding.ledger = _ledger(finding, measures[BASELINE], retests)


def _ledger(finding: Finding, own: Measure | None, retests: list[Retest]) -> Ledger:
    measured = [(retest.parameter, retest.measure) for retest in retests if retest.measure]
    # If fresh deals overturn the finding under its own reading, no other reading is to blame.
    if own and _overturns(finding, own):
        return Ledger("unsettled", [], own, retests)
    depends_on = list(dict.fromkeys(name for name, measure in measured if _overturns(finding, measure)))
    agrees = finding.verdict != "undecided" and all(m.verdict == finding.verdict for _, m in measured)
    standing: Standing = "depends" if depends_on else "robust" if agrees else "unsettled"
    return Ledger(standing, depends_on, own, retests)


def _overturns(finding: Finding, measure: Measure) -> bool:
    if "undecided" in (finding.verdict, measure.verdict) or finding.measure is None:
        return False
    if finding.question == "seats" and finding.verdict == measure.verdict == "unfair":
        return finding.measure.facts["best_seat"] in measure.facts["behind"]
    return finding.verdict != measure.verdict
