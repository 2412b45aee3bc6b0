"""What should change? Small rule changes are tried in the scenario whose seats are furthest apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sim.analysis.estimates import judge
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
# Changes whose games are no more than this many times as long as the shortest are equally cheap.
SIMILAR_LENGTH = 1.1
# By their names in a summary.
SIDE_EFFECTS: dict[str, type[TieShare | StallShare]] = {"ties": TieShare, "stalls": StallShare}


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
    length_unit: str
    # That shared wins and stalls keep their limits after the change, where it clearly makes more of them.
    side_effects: dict[str, Claim[Measure]]

    @property
    def side_claims(self) -> dict[str, Claim[Measure]]:
        return self.side_effects


@dataclass(frozen=True, kw_only=True)
class NoCure(Finding):
    question = "change"
    is_advice = True
    before: VariantSummary
    tried: int
    # The fairest of the changes that do narrow the gap, but leave too many games that nobody wins alone.
    too_costly: VariantSummary | None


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
    before = summaries[0]
    narrowing = [s for s in summaries if s.versus_baseline and s.versus_baseline.gap.high < 0]
    if not (cures := [summary for summary in narrowing if not broken_limits(before, summary)]):
        no_cure = NoCure(
            verdict="undecided",
            about=scenario.about,
            before=before,
            tried=len(tried),
            too_costly=min(narrowing, key=lambda summary: summary.rank, default=None),
        )
        return ChangeAnswer([no_cure] if scenario.summary.verdict == "unfair" else [], summaries)
    best = _cheapest(cures)
    changes = {**scenario.changes, **tried[best.name]}
    advice = Advice(
        verdict=best.verdict,
        about=scenario.about,
        claim=Claim(SeatGap(changes, lab.margin), Measure(best.gap, lab.margin, best.verdict), best.verdict),
        changes=tried[best.name],
        before=before,
        after=best,
        tried=len(tried),
        length_unit=lab.setting.game.length_unit,
        side_effects=_side_effects(best, changes),
    )
    return ChangeAnswer([advice], summaries)


def broken_limits(before: VariantSummary, after: VariantSummary) -> list[str]:
    """Which of "ties" and "stalls" a change raises, and does not clearly keep within its limit.

    Games that nobody wins alone have level seats too, and are no cure.
    """
    broken = []
    for name, probe in SIDE_EFFECTS.items():
        level, rise = getattr(after, name), getattr(after.versus_baseline, name)
        is_raised = rise.low > 0 or level.value > max(probe.limit, getattr(before, name).high)
        if (is_raised and level.high >= probe.limit) or (name == "stalls" and after.mostly_stalls):
            broken.append(name)
    return broken


def _cheapest(cures: Sequence[VariantSummary]) -> VariantSummary:
    """Of the cures that are as good as any: one with the shortest games, then the first, as the smallest."""
    fairest = min(cures, key=lambda summary: summary.gap.value)
    good = [summary for summary in cures if summary.verdict == "fair"] or [
        s for s in cures if s.gap.low <= fairest.gap.high and s.verdict == fairest.verdict
    ]
    shortest = min(summary.length.value for summary in good)
    return next(summary for summary in good if summary.length.value <= SIMILAR_LENGTH * shortest)


def _side_effects(after: VariantSummary, changes: Values) -> dict[str, Claim[Measure]]:
    claims = {}
    for name, probe in SIDE_EFFECTS.items():
        if getattr(after.versus_baseline, name).low > 0:
            level = getattr(after, name)
            measure = Measure(level, probe.limit, judge(level, probe.limit))
            claims[name] = Claim(probe(changes), measure, measure.verdict)
    return claims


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
