"""What should change? Small rule changes are tried in the scenario whose seats are furthest apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.experiment import describe_changes
from sim.experiments.setting import Setting
from sim.model.game import Game
from sim.model.parameters import Choice, Flag, PerSeat, Real, Values, Whole, WholeList
from sim.results.summary import VariantSummary, summarise
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import seats
from sim.studies.balance.questions.seats import SeatFinding, SeatGap
from sim.studies.balance.questions.stalls import StallShare
from sim.studies.balance.questions.ties import TieShare
from sim.studies.balance.scenarios import Scenario

MOST_CHANGES = 24


@dataclass(frozen=True, kw_only=True)
class Advice(Finding):
    """Its verdict is the one on the seats after the change."""

    question = "change"
    is_advice = True
    claim: Claim[Measure]
    changes: Values
    before: VariantSummary
    after: VariantSummary
    tried: int


@dataclass(frozen=True, kw_only=True)
class NoCure(Finding):
    question = "change"
    is_advice = True
    before: VariantSummary
    tried: int
    # Whether some change does narrow the gap, but by games that nobody wins.
    any_narrows: bool


@dataclass(frozen=True)
class ChangeAnswer(Answer):
    findings: Sequence[Advice | NoCure]
    # The unchanged rules, then each change; empty where there was none to try.
    summaries: list[VariantSummary]


def ask(lab: Lab, answers: Answers) -> ChangeAnswer:
    """There is advice only where a seat is or may be favoured, but what each change does is always shown."""
    scenario = _least_fair(answers[seats.QUESTION].findings)
    variants, tried = _candidates(lab.setting.changed(scenario.changes), scenario.summary)
    if not tried:
        return ChangeAnswer([], [])
    summaries = summarise(lab.play("changes", variants), lab.margin)
    if scenario.summary.verdict == "fair":
        return ChangeAnswer([], summaries)
    better = [summary for summary in summaries[1:] if _helps(summary)]
    if not better:
        any_narrows = any(s.versus_baseline and s.versus_baseline.gap.high < 0 for s in summaries)
        no_cure = NoCure(
            verdict="undecided",
            about=scenario.about,
            before=scenario.summary,
            tried=len(tried),
            any_narrows=any_narrows,
        )
        return ChangeAnswer([no_cure] if scenario.summary.verdict == "unfair" else [], summaries)
    # Changes are listed from the smallest, so the first that is as good as any is the advice.
    fairest = min(better, key=lambda summary: summary.gap.value)
    best = next(s for s in better if s.gap.low <= fairest.gap.high and s.verdict == fairest.verdict)
    probe = SeatGap({**scenario.changes, **tried[best.name]}, lab.margin)
    advice = Advice(
        verdict=best.verdict,
        about=scenario.about,
        claim=Claim(probe, Measure(best.gap, lab.margin, best.verdict), best.verdict),
        changes=tried[best.name],
        before=summaries[0],
        after=best,
        tried=len(tried),
    )
    return ChangeAnswer([advice], summaries)


def _least_fair(findings: Sequence[SeatFinding]) -> Scenario:
    """The usual scenario, unless another is clearly unfair."""
    worst = min(findings, key=lambda finding: finding.severity)
    return (worst if worst.verdict == "unfair" else findings[0]).scenario


def _candidates(setting: Setting, summary: VariantSummary) -> tuple[list[Variant], dict[str, Values]]:
    """The unchanged rules and each changed variant; and each one's changes, by its name."""
    base, game = setting.variant(), setting.game
    variants, tried = [base], {}
    for changes in game.fixes(base.values) if game.fixes else _nudges(game, base.values, summary):
        try:
            variant = setting.changed(changes).variant(describe_changes(changes))
        except InputError:
            continue
        if len(variants) <= MOST_CHANGES and all(variant.values != other.values for other in variants):
            tried[variant.name] = changes
            variants.append(variant)
    return variants, tried


def _helps(summary: VariantSummary) -> bool:
    """Games that nobody wins have level seats too, and are no cure."""
    change = summary.versus_baseline
    assert change is not None
    return change.gap.high < 0 and change.stalls.low <= StallShare.limit and change.ties.low <= TieShare.limit


def _nudges(game: Game, values: Values, summary: VariantSummary) -> Iterator[Values]:
    """For a game that suggests no changes: each parameter moved a little, a seat's own values first."""
    for step in (1, 2, 3):
        for parameter in game.parameters:
            if isinstance(parameter, PerSeat):
                for seat in (summary.worst.seat, summary.best.seat):
                    for move in (step, -step):
                        listed = enumerate(values[parameter.name], 1)
                        yield {parameter.name: [value + move * (place == seat) for place, value in listed]}
        for parameter in game.parameters:
            value = values[parameter.name]
            if isinstance(parameter, Whole) and not isinstance(parameter, PerSeat | WholeList):
                size = step * max(1, round(abs(value) / 10))
                yield from ({parameter.name: value + move} for move in (size, -size))
            elif isinstance(parameter, Real):
                yield from (
                    {parameter.name: float(f"{value * (1 + move / 10):.3g}")} for move in (step, -step)
                )
            elif isinstance(parameter, Flag):
                yield {parameter.name: not value}
            elif isinstance(parameter, Choice):
                yield from ({parameter.name: name} for name in parameter.names())


QUESTION = Question("change", ask, weight=10)
