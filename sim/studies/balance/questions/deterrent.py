"""What would stop an unwanted tactic from paying? Every such tactic is tried under each small rule change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.analysis.estimates import ALPHA
from sim.model.parameters import Parameter, Values
from sim.results.summary import summarise
from sim.results.variant_summary import VariantSummary
from sim.studies.balance.candidates import candidates
from sim.studies.balance.claims import Claim
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.meetings import MeetingMeasure
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios, unwanted
from sim.studies.balance.side_effects import broken_limits

MOST_CHANGES = 8
# The share of the question's time that is kept, to see what the changes cost.
PRICE_SHARE = 0.25


@dataclass(frozen=True)
class Trial:
    changes: Values
    # For the tactic that gains most under it.
    measure: MeetingMeasure
    # The game under it, among players of the default agent.
    summary: VariantSummary


@dataclass(frozen=True, kw_only=True)
class Deterrent(Finding):
    """Its verdict is the one on the unwanted tactics, after the change. With no change, none was found."""

    question = "deterrent"
    is_advice = True
    needs_witnesses = False
    unchanged: Trial
    advised: Trial | None
    tried: Sequence[Trial]
    parameters: Sequence[Parameter]


def ask(lab: Lab, answers: Answers) -> Answer:
    tactics, default = answers.get(unwanted.QUESTION), lab.line_ups.default
    if not (tactics and default and tactics.findings[0].verdict == "unfair"):
        return Answer([])
    plain, usual = lab.setting.changed(default.changes), answers[scenarios.QUESTION].scenarios[0]
    if not (tried := candidates(plain, unwanted.QUESTION.name, usual.summary, MOST_CHANGES)):
        return Answer([])
    variants, all_changes = (
        [plain.variant(), *(own.variant for own in tried)],
        [{}, *(own.changes for own in tried)],
    )
    probes = [replace(unwanted.each_among_default(lab), changes=changes) for changes in all_changes]
    seated = [
        replace(meeting, name=f"{variant.name}: {meeting.name}")
        for variant, probe in zip(variants, probes, strict=True)
        for meeting in probe.variants(lab.setting)
    ]
    run, size = lab.play("deterrents", seated, 1 - PRICE_SHARE), len(seated) // len(probes)
    claims: list[Claim[MeetingMeasure]] = [
        probe.claim(run, range(place * size, (place + 1) * size), ALPHA / len(probes))
        for place, probe in enumerate(probes)
    ]
    summaries = summarise(lab.play("deterrents-price", variants), lab.aims_for(variants))
    unchanged, *trials = map(Trial, all_changes, [claim.measure for claim in claims], summaries)
    cures = [
        (trial, claim)
        for trial, claim in zip(trials, claims[1:], strict=True)
        if claim.verdict == "fair" and not broken_limits(unchanged.summary, trial.summary)
    ]
    advised, claim = cures[0] if cures else (None, None)
    finding = Deterrent(
        verdict="fair" if advised else "undecided",
        about=tactics.findings[0].about,
        claim=claim,
        unchanged=unchanged,
        advised=advised,
        tried=trials,
        parameters=lab.setting.game.parameters,
    )
    return Answer([finding])


QUESTION = Question("deterrent", ask, weight=20, suits=unwanted.QUESTION.suits, is_advice=True)
