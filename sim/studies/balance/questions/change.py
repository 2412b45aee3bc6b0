"""What should change? Small rule changes are tried on the worst finding that they could mend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from sim.analysis.estimates import Estimate, Verdict, judge
from sim.analysis.stalls import STALL_LIMIT
from sim.engine.learned import LEARNED
from sim.engine.variant import Variant
from sim.experiments.aims import Aims, Goal
from sim.experiments.purpose import Purpose
from sim.model.parameters import Parameter, Values
from sim.results.measures import miss
from sim.results.summary import summarise
from sim.results.variant_summary import VariantSummary
from sim.runs.manifest import Manifest
from sim.studies.balance.candidates import candidates
from sim.studies.balance.claims import Claim, Measure, VariantProbe
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import difficulty, gaps, scenarios, stalls
from sim.studies.balance.retraining import under_rules_of, with_retrained_players
from sim.studies.balance.scenarios import ScenarioFinding
from sim.studies.balance.side_effects import broken_limits, side_effects

RUN, SECOND_TRIAL, CONTROL = "changes", "changes-second-trial", "changes-control"
MOST_CHANGES = 24
# Each change costs a training where the players are learned.
MOST_RETRAINED = 8
# Each is a share of the time that the question has left. The control has the rest.
FIRST_TRIAL_SHARE, SECOND_TRIAL_SHARE = 0.5, 0.5
# Changes whose games are no more than this many times as long as the shortest are equally cheap.
SIMILAR_LENGTH = 1.1


@dataclass(frozen=True, kw_only=True)
class Advice(Finding):
    """Its verdict is the one on the mended finding's measure, after the change."""

    question = "change"
    is_advice = True
    claim: Claim[Measure]
    mends: ScenarioFinding
    changes: Values
    parameters: Sequence[Parameter]
    before: VariantSummary
    after: VariantSummary
    tried: int
    # That shared wins and stalls keep their limits after the change, where it clearly makes more of them.
    side_effects: dict[str, Claim[Measure]]

    @property
    def side_claims(self) -> dict[str, Claim[Measure]]:
        return self.side_effects


@dataclass(frozen=True, kw_only=True)
class NoCure(Finding):
    question = "change"
    is_advice = True
    mends: ScenarioFinding
    before: VariantSummary
    tried: int
    # The fairest of the changes that do help, but leave too many games that nobody wins alone.
    too_costly: VariantSummary | None
    # The change that did best, if more games might yet show that it is a cure.
    hopeful: Values | None
    parameters: Sequence[Parameter]


@dataclass(frozen=True)
class ChangeAnswer(Answer):
    findings: Sequence[Advice | NoCure]
    # The unchanged rules, then each change; empty where there was none to try.
    summaries: list[VariantSummary]
    # What they were ranked by.
    aims: Aims
    manifest: Manifest | None = None
    # Whether each change had a player that was retrained for it.
    is_retrained: bool = False
    # Each change by its variant's name, and the declarations that say how it reads.
    tried: Mapping[str, Values] = field(default_factory=dict)
    parameters: Sequence[Parameter] = ()


def ask(lab: Lab, answers: Answers) -> ChangeAnswer:
    """There is advice only where there is or may be a problem, but what each change does is always shown."""
    if not (problem := _worst_mendable(answers)):
        return ChangeAnswer([], [], Aims())
    scenario, goal = problem.scenario, problem.goal
    setting = lab.setting.changed(scenario.changes)
    base = setting.variant()
    most = MOST_RETRAINED if base.line_up[0].agent is LEARNED else MOST_CHANGES
    found = candidates(setting, problem.question, scenario.summary, most)
    variants = [base, *(own.variant for own in found)]
    tried = {own.variant.name: own.changes for own in found}
    aims = replace(lab.aims_for(variants), goal=goal)
    if not tried:
        return ChangeAnswer([], [], aims)
    variants = with_retrained_players(lab, variants)
    by_name = {variant.name: variant for variant in variants}
    run = lab.play(RUN, variants, FIRST_TRIAL_SHARE, Purpose(goal=str(goal)))
    summaries = summarise(run, aims)
    is_hidden = problem.claim.measure.stalls or (problem.doubt and not _is_an_open_edge(problem))
    is_advisable = problem.verdict != "fair" and not is_hidden
    advice = _advise(lab, problem, summaries, tried) if is_advisable else None
    if is_advisable and not isinstance(advice, Advice) and (hopeful := _most_hopeful(summaries, goal)):
        # Against the unchanged rules alone, it gets many times the games.
        pair = [variants[0], by_name[hopeful.name]]
        if again := lab.if_time_allows(
            SECOND_TRIAL, partial(lab.play, SECOND_TRIAL, pair, SECOND_TRIAL_SHARE)
        ):
            second = _advise(lab, problem, summarise(again, aims), tried)
            advice = second if isinstance(second, Advice) else advice
    if isinstance(advice, Advice) and lab.retrained and variants[0].line_up[0].agent is LEARNED:
        advised = by_name[advice.after.name]
        if not lab.if_time_allows(CONTROL, partial(_is_the_rules_doing, lab, variants[0], advised, aims)):
            advice = _no_cure(lab, problem, summaries[0], tried)
    findings, parameters = [advice] if advice else [], lab.setting.game.parameters
    return ChangeAnswer(findings, summaries, aims, run.manifest, bool(lab.retrained), tried, parameters)


def _advise(
    lab: Lab, problem: ScenarioFinding, summaries: Sequence[VariantSummary], tried: dict[str, Values]
) -> Advice | NoCure | None:
    scenario, goal, before = problem.scenario, problem.goal, summaries[0]
    helping = [summary for summary in summaries[1:] if _is_nearer(goal, before, summary)]
    if not (cures := [summary for summary in helping if not broken_limits(before, summary)]):
        hopeful = _most_hopeful(summaries, goal)
        too_costly = min(helping, key=lambda summary: summary.rank, default=None)
        return _no_cure(lab, problem, before, tried, too_costly, tried[hopeful.name] if hopeful else None)
    best = _cheapest(cures, goal)
    changes, verdict = {**scenario.changes, **tried[best.name]}, _verdict(best, goal) or "undecided"
    was = problem.claim.measure
    measure = Measure(measured(best, goal), was.limit, verdict, unit=was.unit)
    assert isinstance(problem.claim.probe, VariantProbe)
    return Advice(
        verdict=verdict,
        about=scenario.about,
        claim=Claim(replace(problem.claim.probe, changes=changes), measure, verdict),
        mends=problem,
        changes=tried[best.name],
        parameters=lab.setting.game.parameters,
        before=before,
        after=best,
        tried=len(tried),
        side_effects=side_effects(best, changes),
    )


def _most_hopeful(summaries: Sequence[VariantSummary], goal: Goal) -> VariantSummary | None:
    """The change that did best, if more games might yet show that it is a cure."""
    before, *changed = summaries
    open_ones = [
        summary
        for summary in changed
        if summary.rank < before.rank
        and _verdict(summary, goal) in ("fair", "undecided")
        and not broken_limits(before, summary)
    ]
    return min(open_ones, key=lambda summary: summary.rank, default=None)


def _no_cure(
    lab: Lab,
    problem: ScenarioFinding,
    before: VariantSummary,
    tried: dict[str, Values],
    too_costly: VariantSummary | None = None,
    hopeful: Values | None = None,
) -> NoCure | None:
    """That no change helps is worth saying only of a finding that is clearly a problem, or a real edge."""
    if problem.verdict != "unfair" and not _is_an_open_edge(problem):
        return None
    return NoCure(
        verdict="undecided",
        about=problem.scenario.about,
        mends=problem,
        before=before,
        tried=len(tried),
        too_costly=too_costly,
        hopeful=hopeful,
        parameters=lab.setting.game.parameters,
    )


def _is_the_rules_doing(lab: Lab, base: Variant, advised: Variant, aims: Aims) -> bool:
    """Each change has its own retrained player, who may have come out better or worse by luck.

    So that player plays the unchanged rules too, and the change must help it as well.
    """
    assert aims.goal is not None
    run = lab.play(CONTROL, [under_rules_of(base, advised), advised])
    return _is_nearer(aims.goal, *summarise(run, aims))


def measured(summary: VariantSummary, goal: Goal) -> Estimate:
    """For a variant that is known to have the goal's measure."""
    estimate = summary.measure(goal.measure)
    assert estimate is not None
    return estimate


def _verdict(summary: VariantSummary, goal: Goal) -> Verdict | None:
    return (
        judge(summary.stalls, STALL_LIMIT) if goal.measure == "stalls" else summary.verdict_on(goal.measure)
    )


def _is_nearer(goal: Goal, before: VariantSummary, after: VariantSummary) -> bool:
    """Clearly so. Taking the roles or the teams out of a game is no way to level them."""
    if not (after.versus_baseline and after.measure(goal.measure) and before.measure(goal.measure)):
        return False
    if goal.aim == "min" and (change := after.versus_baseline.measure(goal.measure)):
        return change.high < 0
    return miss(goal, measured(after, goal)).high < miss(goal, measured(before, goal)).low


def _cheapest(cures: Sequence[VariantSummary], goal: Goal) -> VariantSummary:
    """Of the cures that are as good as any: one with the shortest games, then the first, as the smallest."""
    misses = {summary.name: miss(goal, measured(summary, goal)) for summary in cures}
    verdicts = {summary.name: _verdict(summary, goal) for summary in cures}
    nearest = min(misses, key=lambda name: misses[name].value)
    good = [summary for summary in cures if verdicts[summary.name] == "fair"] or [
        s
        for s in cures
        if misses[s.name].low <= misses[nearest].high and verdicts[s.name] == verdicts[nearest]
    ]
    # A shorter game is no saving where that is how the change works: by making it harder, or by ending it.
    if good[0].together or goal.measure == "stalls":
        return good[0]
    shortest = min(summary.length.value for summary in good)
    return next(summary for summary in good if summary.length.value <= SIMILAR_LENGTH * shortest)


def _is_an_open_edge(finding: ScenarioFinding) -> bool:
    return isinstance(finding, gaps.GapFinding) and finding.is_an_open_edge


def _worst_mendable(answers: Answers) -> ScenarioFinding | None:
    """The worst problem; or else the widest edge that may be one; or else the first about the usual game."""
    found = [
        answers.get(difficulty.QUESTION),
        *(answers.get(own) for own in (gaps.TEAMS, gaps.SEATS, gaps.ROLES)),
    ]
    findings: list[ScenarioFinding] = [finding for answer in found if answer for finding in answer.findings]
    stalling = answer.findings if (answer := answers.get(stalls.QUESTION)) else ()
    if problems := [finding for finding in (*stalling, *findings) if finding.verdict == "unfair"]:
        return min(problems, key=lambda finding: finding.severity)
    if edges := [finding for finding in findings if _is_an_open_edge(finding)]:
        return max(edges, key=lambda finding: finding.claim.measure.estimate.value)
    usual = answers[scenarios.QUESTION].scenarios[0]
    return next((finding for finding in findings if finding.scenario is usual), None)


QUESTION = Question("change", ask, weight=20, suits=lambda lab: not lab.has_undeclared_teams, is_advice=True)
