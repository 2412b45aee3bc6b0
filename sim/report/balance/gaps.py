"""The gap between the seats, the teams or the roles, in the report."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sim.report import figures, verdicts, words
from sim.report.balance.headlines import where, where_found
from sim.report.balance.part import Part, by_count_figure, level_name
from sim.report.page import Block, Grid
from sim.report.terms import gap_term, result_term
from sim.report.titles import fitting, spaced
from sim.studies.balance.gaps import GapAnswer, GapFinding
from sim.studies.balance.question import Question
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy

# Millions of games show edges that matter to nobody. One below this part of the margin gets only a line.
NOTABLE_EDGE = 0.2


def sentence(finding: GapFinding) -> str:
    return verdicts.gap_sentence(finding.scenario.summary, finding.question, finding.claim.measure.limit)


def blocks(answer: GapAnswer, study: BalanceStudy) -> list[Block]:
    if not answer.findings:
        return []
    among, scoring = answer.findings[0].question, answer.scenarios[0].summary.scoring
    scenarios = sorted(answer.scenarios, key=lambda scenario: scenario.summary.players)
    rows = [
        [
            str(s.summary.players),
            level_name(s),
            f"{s.summary.games:,}",
            verdicts.gap_badge(s.summary, among),
            "; ".join(
                ("" if among == "seats" else f"{name} ") + words.level(result, scoring.unit)
                for name, result in s.summary.results(among).items()
            ),
        ]
        for s in scenarios
    ]
    counts = Counter(
        "stalling" if verdicts.is_gap_left_open(s.summary, among) else s.summary.gaps[among].verdict
        for s in scenarios
    )
    tallies = words.listed([f"{count} {verdict}" for verdict, count in counts.most_common()])
    title = f"Of {words.counted(len(scenarios), 'scenario')} tried: {tallies}"
    gaps = [(scenario, scenario.summary.gaps[among].estimate) for scenario in scenarios]
    results = f"{words.capital(result_term(scoring).name)} by {among[:-1]}"
    return [
        by_count_figure(title, gaps, gap_term(among, scoring.unit), [(study.margin, "Margin")]),
        *(figures.results_figure(finding.scenario.summary, among) for finding in answer.findings),
        *(figures.matchup_figures(answer.findings[0].scenario.summary) if among == "roles" else ()),
        Grid(["Players", "Play", "Games", "Verdict", results], rows, "Every scenario", True),
    ]


def finding_data(finding: GapFinding) -> dict[str, Any]:
    measure, scenario = finding.claim.measure, finding.scenario
    data = {"best": measure.best, "worst": measure.worst, "play": scenario.level}
    return data | {
        "results": {name: asdict(own) for name, own in scenario.summary.results(finding.question).items()}
    }


def headline(finding: GapFinding, study: BalanceStudy) -> str:
    among, scenario = finding.question, _telling(finding, study)
    summary, every = scenario.summary, _scenarios(among, study)
    if summary.undeclared_teams:
        return verdicts.gap_headline(summary, among, study.margin)
    one = among[:-1]
    best = words.capital(spaced(verdicts.member_name(summary, among, summary.gaps[among].best)))
    better = spaced(verdicts.how_much_better(summary, among))
    if finding.verdict == "unfair":
        alike = _with_the_same_fault(finding, every)
        fault = "too strong" if among == "roles" else "favoured"
        claim = f"{best} is {fault}{where(alike, every)}"
        # The figure is that of one scenario, so it is named unless the claim covers no other.
        case = words.capital(where([scenario], alike).strip())
        full = f"{claim}. {case} it {better}." if case else f"{claim}: it {better}."
        return fitting(full, f"{claim}: in one case it {better}.", f"{claim}.", f"One {one} is {fault}.")
    if finding.verdict == "undecided":
        return f"It is not yet clear whether a {one} is favoured{where([scenario], every)}."
    if verdicts.has_small_edge(summary, among):
        claim = f"{best} has a small edge{where([scenario], every)}"
        return fitting(f"{claim}: it {better}.", f"One {one} has a small edge.")
    return f"The {among} are fair{where_found(finding, study)}."


def _with_the_same_fault(finding: GapFinding, scenarios: list[Scenario]) -> list[Scenario]:
    """Those in which the same seat, team or role is clearly favoured."""
    gaps = [(scenario, scenario.summary.gaps[finding.question]) for scenario in scenarios]
    best = finding.claim.measure.best
    return [own for own, gap in gaps if gap.verdict == "unfair" and gap.best == best] or [finding.scenario]


def _scenarios(among: str, study: BalanceStudy) -> list[Scenario]:
    return [scenario for scenario in study.scenarios if among in scenario.summary.gaps]


def _widest(among: str, scenarios: list[Scenario]) -> Scenario:
    return max(scenarios, key=lambda scenario: scenario.summary.gaps[among].estimate.value)


def _telling(finding: GapFinding, study: BalanceStudy) -> Scenario:
    """The finding's own scenario; or if all are fair, the one in which able players have the widest edge."""
    among, every = finding.question, _scenarios(finding.question, study)
    edged = [own for own in every if own.level != "weak" and verdicts.has_small_edge(own.summary, among)]
    is_alone = sum(own.question == among for own in study.findings) == 1
    return _widest(among, edged) if edged and is_alone and finding.verdict == "fair" else finding.scenario


def notable(finding: GapFinding, study: BalanceStudy) -> str:
    summary, among = _telling(finding, study).summary, finding.question
    is_felt = summary.gaps[among].estimate.value >= NOTABLE_EDGE * study.margin
    return "small edge" if is_felt and verdicts.has_small_edge(summary, among) else ""


def gap_part(question: Question[GapAnswer], title: str) -> Part[GapAnswer]:
    return Part(
        question=question,
        title=title,
        axis=lambda finding: gap_term(finding.question, finding.claim.measure.unit).axis,
        sentence=sentence,
        headline=headline,
        notable=notable,
        picture=lambda finding, study: figures.results_figure(
            _telling(finding, study).summary, finding.question
        ),
        badge=lambda finding: verdicts.gap_badge(finding.scenario.summary, finding.question),
        blocks=blocks,
        finding_data=finding_data,
    )
