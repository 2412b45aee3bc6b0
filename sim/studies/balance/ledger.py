"""The assumption ledger: each finding measured again under every other reading of each assumed value."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.analysis.estimates import ALPHA
from sim.core.errors import InputError
from sim.core.parameters import Parameter, Real
from sim.core.skills import Skill
from sim.core.syntax import format_value
from sim.core.variant import Variant
from sim.runs.experiment import BASELINE, MAX_VARIANTS, Setting
from sim.studies.balance.findings import Finding, Ledger, Question, Retest, Standing, distance
from sim.studies.balance.lab import Lab
from sim.studies.balance.probes import Measure, OneTable, Probe


@dataclass(frozen=True)
class Reading:
    parameter: Parameter
    value: Any
    is_trait: bool

    @property
    def name(self) -> str:
        return f"{self.parameter.name}={format_value(self.value)}"

    def variants(self, probe: Probe, setting: Setting) -> list[Variant]:
        """Empty where the reading does not fit the other rules."""
        try:
            if not self.is_trait:
                return probe.variants(setting.changed({self.parameter.name: self.value}))
            return [replace(v, skills=tuple(map(self._applied, v.skills))) for v in probe.variants(setting)]
        except InputError:
            return []

    def _applied(self, skill: Skill) -> Skill:
        """Skills that differ in this trait keep their proportions."""
        trait, value = self.parameter, self.value
        if isinstance(trait, Real) and trait.default and skill.traits[trait.name] != trait.default:
            value = min(max(skill.traits[trait.name] * value / trait.default, trait.low), trait.high)
        return Skill(f"{skill.label}:{trait.name}={format_value(value)}", skill.traits | {trait.name: value})


@dataclass(frozen=True)
class Lookup:
    """An assumed value worth checking. `shift` is the most that it clearly moved any finding's measure."""

    parameter: str
    about: str
    is_trait: bool
    overturns: list[Question]
    shift: float


def other_readings(setting: Setting) -> list[Reading]:
    base, game = setting.variant(), setting.game

    def readings(parameter: Parameter, is_trait: bool) -> Iterator[Reading]:
        # A user who has changed a value gets the usual one back as a reading.
        usual = () if is_trait or callable(parameter.default) else (parameter.default,)
        for given in (*parameter.readings, *usual) if parameter.provenance == "assumed" else ():
            try:
                value = parameter.check(given, base.values, Path())
            except InputError:
                continue
            if value != (parameter.default if is_trait else base.values[parameter.name]):
                yield Reading(parameter, value, is_trait)

    declared = [(p, False) for p in game.parameters] + [
        (t, True) for t in (game.skills.traits if game.skills else ())
    ]
    return list({reading.name: reading for pair in declared for reading in readings(*pair)}.values())


def fill_ledgers(lab: Lab, findings: list[Finding], share: float) -> None:
    readings = other_readings(lab.setting)
    # Probes of one table share its games.
    groups: dict[str, list[Finding]] = {}
    for place, finding in enumerate(findings):
        if finding.probe:
            groups.setdefault(
                repr(finding.probe.changes if isinstance(finding.probe, OneTable) else place), []
            ).append(finding)
    for number, group in enumerate(groups.values() if readings else (), 1):
        _retest(
            lab,
            f"ledger-{number}-{group[0].question.replace('_', '-')}",
            group,
            readings,
            share / len(groups),
        )


def lookups(findings: list[Finding], setting: Setting) -> list[Lookup]:
    """The assumed values that matter, those that overturn a finding first."""
    found = []
    for name, reading in {r.parameter.name: r for r in other_readings(setting)}.items():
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
    matter = [lookup for lookup in found if lookup.overturns or lookup.shift > 0]
    return sorted(matter, key=lambda lookup: (-len(lookup.overturns), -lookup.shift))


def _retest(lab: Lab, name: str, findings: list[Finding], readings: list[Reading], share: float) -> None:
    probe = findings[0].probe
    assert probe is not None
    tables = {BASELINE: probe.variants(lab.setting)} | {
        r.name: r.variants(probe, lab.setting) for r in readings
    }
    variants: list[Variant] = []
    groups = {}
    for label, seated in tables.items():
        if seated and len(variants) + len(seated) <= MAX_VARIANTS:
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
        depends_on = list(
            dict.fromkeys(r.parameter for r in retests if r.measure and _overturns(finding, r.measure))
        )
        agrees = all(retest.measure.verdict == finding.verdict for retest in retests if retest.measure)
        standing: Standing = "robust" if agrees and finding.verdict != "undecided" else "unsettled"
        finding.ledger = Ledger(
            "depends" if depends_on else standing, depends_on, measures[BASELINE], retests
        )


def _overturns(finding: Finding, measure: Measure) -> bool:
    if "undecided" in (finding.verdict, measure.verdict) or finding.measure is None:
        return False
    if finding.question == "seats" and finding.verdict == measure.verdict == "unfair":
        return finding.measure.facts["best_seat"] in measure.facts["behind"]
    return finding.verdict != measure.verdict
