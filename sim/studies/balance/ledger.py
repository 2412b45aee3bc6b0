"""The assumption ledger: each claim measured again under every other reading of each value."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sim.analysis.estimates import ALPHA
from sim.engine.variant import BASELINE, Variant
from sim.errors import InputError
from sim.experiments.experiment import MAX_VARIANTS
from sim.experiments.setting import Setting
from sim.inputs.syntax import format_value
from sim.results import queries
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Ledger, Measure, Probe, Retest, Standing
from sim.studies.balance.findings import Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.readings import Reading
from sim.studies.balance.retraining import is_still_a_beginner, with_retrained_players
from sim.studies.playing.budget import OutOfTimeError

# Bounds on the games that a retest is reckoned to need, when the time is shared out.
FEWEST_NEEDED, MOST_NEEDED = 100, 20_000
# The share of a claim's time that is kept for its probe's follow-up.
FOLLOW_UP_SHARE = 0.6

# The variants that a probe plays under each reading, by the reading's name.
ByReading = dict[str, list[Variant]]


def fill_ledgers(lab: Lab, findings: Sequence[Finding], readings: list[Reading]) -> None:
    sharing: dict[object, list[tuple[Finding, Claim[Measure]]]] = {}
    for finding in findings:
        for claim in finding.claims.values():
            # Stalls would leave it open under the other readings too.
            if not (is_vague(claim) or claim.measure.stalls):
                sharing.setdefault(claim.probe.games_key(), []).append((finding, claim))
    plans, is_a_problem = [], []
    for group in sharing.values():
        claims = [claim for _, claim in group]
        by_reading = _variants_by_reading(claims[0].probe, lab.setting, readings)
        if len(by_reading) > 1:
            cost = 1.0 if lab.games else lab.seconds_a_game(by_reading[BASELINE]) * len(by_reading)
            plans.append((group[0][0].question, claims, by_reading, cost * max(map(games_needed, claims))))
            is_a_problem.append(any(finding.verdict == "unfair" for finding, _ in group))
    needs = shares_of_time([need for *_, need in plans], is_a_problem)
    # The claims share their retrained players, so the first must not pay for them out of its own time.
    with suppress(OutOfTimeError):
        with_retrained_players(
            lab, [own for _, _, seated, _ in plans for group in seated.values() for own in group]
        )
    retests = Counter[str]()
    for place, (question, claims, by_reading, _) in enumerate(plans):
        retests[question] += 1
        name = f"ledger-{question.replace('_', '-')}-{retests[question]}"
        with lab.working_on(name, needs[place] / sum(needs[place:])):
            lab.if_time_allows(name, partial(_retest, lab, name, claims, by_reading, readings))


def shares_of_time(needs: Sequence[float], is_a_problem: Sequence[bool]) -> list[float]:
    """The problems get half of it at least, since their headlines must say what they rest on.

    A glaring one needs few games as it stands, but many under a reading that brings it near its limit.
    """
    own = sum(need for need, matters in zip(needs, is_a_problem, strict=True) if matters)
    factor = max((sum(needs) - own) / own, 1.0) if own else 1.0
    return [need * factor if matters else need for need, matters in zip(needs, is_a_problem, strict=True)]


def _retest(
    lab: Lab, name: str, claims: list[Claim[Measure]], by_reading: ByReading, readings: list[Reading]
) -> None:
    """The claims share their games."""
    if lab.study.budget.is_overdue and not lab.run_folder(name).exists():
        raise OutOfTimeError
    kept = FOLLOW_UP_SHARE if any(claim.probe.has_follow_up for claim in claims) else 0.0
    run, groups = _play(lab, name, by_reading, 1 - kept)
    digests = queries.result_digests(run)
    results = {label: [digests[index] for index in group] for label, group in groups.items()}
    inert = {label for label in groups if results[label] == results[BASELINE]}
    for claim in claims:
        # A reading that is measured twice has two chances to mislead.
        alpha = ALPHA / len(groups) / (2 if claim.probe.has_follow_up else 1)
        measures = dict(zip(groups, claim.probe.read(run, list(groups.values()), alpha), strict=True))
        if claim.probe.has_follow_up:
            undecided = {
                label: measure
                for label, measure in measures.items()
                if measure and measure.verdict == "undecided" and label not in inert
            }
            step = f"{name}-follow-up"
            follow_up = partial(_follow_up, lab, step, claim.probe, undecided, readings)
            measures |= lab.if_time_allows(step, follow_up) or {}
        claim.ledger = _ledger(claim, measures, inert, readings)


def _follow_up(
    lab: Lab,
    name: str,
    probe: Probe[Measure],
    undecided: Mapping[str, Measure],
    readings: list[Reading],
) -> dict[str, Measure | None]:
    if not (fuller := probe.follow_up(list(undecided.values()))):
        return {}
    by_reading = _variants_by_reading(fuller, lab.setting, [r for r in readings if r.name in undecided])
    del by_reading[BASELINE]
    run, groups = _play(lab, name, by_reading)
    if not groups:
        return {}
    # These deals are fresh, so the intervals need allow only for the readings that are followed up.
    alpha = ALPHA / 2 / len(groups)
    return dict(zip(groups, fuller.read(run, list(groups.values()), alpha), strict=True))


def is_vague(claim: Claim[Measure]) -> bool:
    """Undecided for want of games. Its retests would have fewer still, so they could only waste time."""
    estimate, limit = claim.measure.estimate, claim.measure.limit
    is_wide = estimate.high - estimate.low > max(2 * limit, 0.1 * claim.measure.unit.span)
    return claim.verdict == "undecided" and is_wide


def games_needed(claim: Claim[Measure]) -> float:
    """Roughly enough to put the limit four standard errors from the estimate."""
    room = max(claim.measure.distance_from_limit, 1e-6)
    games = min(max(16 * claim.probe.variance() / room**2, FEWEST_NEEDED), MOST_NEEDED)
    return games / (1 - FOLLOW_UP_SHARE) if claim.probe.has_follow_up else games


def _variants_by_reading(probe: Probe[Measure], setting: Setting, readings: list[Reading]) -> ByReading:
    """Readings that do not fit the other rules, or that change nothing, are left out."""
    own = probe.variants(setting)
    by_reading = {BASELINE: own}
    for reading in readings:
        try:
            if reading.is_trait:
                variants = [reading.with_trait(variant) for variant in own]
            else:
                variants = probe.variants(setting.changed({reading.parameter.name: reading.value}))
        except InputError:
            continue
        if _givens(variants) != _givens(own):
            by_reading[reading.name] = variants
    return by_reading


def _givens(variants: list[Variant]) -> list[object]:
    return [(variant.values, [skill.traits for skill in variant.skills]) for variant in variants]


def _play(
    lab: Lab, name: str, by_reading: ByReading, share: float = 1.0
) -> tuple[StoredRun, dict[str, range]]:
    """One run of all readings, and where in it each reading's variants are, if its players can judge it."""
    variants: list[Variant] = []
    groups = {}
    for label, seated in by_reading.items():
        if len(variants) + len(seated) <= MAX_VARIANTS:
            groups[label] = range(len(variants), len(variants) + len(seated))
            variants += [replace(v, name=label if len(seated) == 1 else f"{label}: {v.name}") for v in seated]
    retrained = with_retrained_players(lab, variants, share)
    known = {
        label: group
        for label, group in groups.items()
        if label == BASELINE or not any(is_still_a_beginner(variants[own], retrained[own]) for own in group)
    }
    return lab.play(name, retrained, share), known


def _ledger(
    claim: Claim[Measure], measures: Mapping[str, Measure | None], inert: set[str], readings: list[Reading]
) -> Ledger | None:
    retests = [
        Retest(r.parameter.name, format_value(r.value), measures.get(r.name), r.name not in inert)
        for r in readings
    ]
    if not any(retest.measure for retest in retests):
        return None
    # If fresh deals overturn the claim under its own reading, no other reading is to blame.
    if (own := measures[BASELINE]) and _overturns(claim, own):
        return Ledger("unsettled", [], own, retests)
    measured = [(r.parameter, r.measure) for r in retests if r.measure and r.changes_games]
    if not measured:
        return Ledger("untested", [], own, retests)
    depends_on = list(dict.fromkeys(name for name, measure in measured if _overturns(claim, measure)))
    agrees = claim.verdict != "undecided" and all(m.verdict == claim.verdict for _, m in measured)
    standing: Standing = "depends" if depends_on else "robust" if agrees else "unsettled"
    return Ledger(standing, depends_on, own, retests)


def _overturns(claim: Claim[Measure], measure: Measure) -> bool:
    return "undecided" not in (claim.verdict, measure.verdict) and claim.measure.contradicts(measure)
