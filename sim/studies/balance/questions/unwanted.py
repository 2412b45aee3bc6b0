"""Does a tactic pay that the designer does not want? It is tried among players of the default agent."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.analysis.estimates import ALPHA
from sim.studies.balance.claims import Claim
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.meetings import Exploits, MeetingMeasure, describe_meeting
from sim.studies.balance.question import Answers, Question


@dataclass(frozen=True, kw_only=True)
class UnwantedFinding(Finding):
    """Its claim is about the tactic that gains most."""

    question = "unwanted"
    needs_witnesses = False
    claim: Claim[MeetingMeasure]
    # Whether it pays only against the default agent, since the league's best play is far ahead of it.
    is_outplayed: bool


@dataclass(frozen=True)
class UnwantedAnswer(Answer):
    findings: Sequence[UnwantedFinding]
    # One for each tactic.
    measures: Sequence[MeetingMeasure]


def each_among_default(lab: Lab) -> Exploits:
    """The probe of all the unwanted tactics. The default agent is its last contestant."""
    contestants = [*lab.line_ups.unwanted, *filter(None, [lab.line_ups.default])]
    last = len(contestants) - 1
    return Exploits(contestants, [(lone, last) for lone in range(last)], lab.margin)


def ask(lab: Lab, answers: Answers) -> UnwantedAnswer:
    probe = each_among_default(lab)
    run = lab.play("unwanted", probe.variants(lab.setting))
    meetings = zip(probe.pairs, probe.meetings_in(range(len(run.counts))), strict=True)
    claims = [
        Exploits(probe.contestants, [pair], lab.margin).claim(run, group, ALPHA / len(probe.pairs))
        for pair, group in meetings
    ]
    serious = [own for own in claims if not _is_outplayed(lab, own.measure.lone)]
    worst = max(serious or claims, key=lambda own: own.measure.estimate.value)
    finding = UnwantedFinding(
        verdict=worst.verdict if serious else "fair",
        about=describe_meeting(worst.measure),
        claim=worst,
        is_outplayed=not serious,
    )
    return UnwantedAnswer([finding], [own.measure for own in claims])


def _is_outplayed(lab: Lab, tactic: Entrant) -> bool:
    """Clearly so, and by an agent: a learned player, or a plan with its fallback, may just use it better."""
    if not lab.league:
        return False
    gains = {own.name: own.gain for own in lab.league.of_kind("agent") if own.gain}
    unwanted = {entrant.player.label for entrant in lab.line_ups.unwanted}
    own = gains.get(tactic.player.label)
    rivals = [gain for name, gain in gains.items() if name not in unwanted]
    return own is not None and any(gain.low - own.high > lab.margin for gain in rivals)


QUESTION = Question(
    "unwanted",
    ask,
    weight=5,
    suits=lambda lab: lab.has_rivals and bool(lab.line_ups.unwanted and lab.line_ups.default),
)
