"""The gap between the seats, the teams or the roles, in the report."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sim.report import figures, verdicts, words
from sim.report.balance.headlines import fitting, where, where_found
from sim.report.balance.part import Part, by_count_figure, level_name
from sim.report.page import Block, Grid
from sim.report.terms import gap_term, result_term
from sim.report.titles import spaced
from sim.studies.balance.gaps import GapAnswer, GapFinding
from sim.studies.balance.question import Question
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy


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
                f"{name} " * (among != "seats") + words.level(result, scoring.unit)
                for name, result in s.summary.results(among).items()
            ),
        ]
        for s in scenarios
    ]
    counts = Counter(
        "stalling" if s.summary.mostly_stalls else s.summary.gaps[among].verdict for s in scenarios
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
    among, summary = finding.question, _telling(finding, study).summary
    one, best = (
        among[:-1],
        words.capital(spaced(verdicts.member_name(summary, among, summary.gaps[among].best))),
    )
    if summary.undeclared_teams:
        return "Some seats always win together. Declare them as teams, and study again."
    if summary.mostly_stalls:
        return f"Most games never end, so the {among} cannot be judged."
    every, better = _scenarios(among, study), spaced(verdicts.how_much_better(summary, among))
    if finding.verdict == "unfair":
        found = [
            s
            for s in every
            if (gap := s.summary.gaps[among]).verdict == "unfair" and gap.best == finding.claim.measure.best
        ]
        place, fault = (
            where(found or [finding.scenario], every),
            "too strong" if among == "roles" else "favoured",
        )
        example = "at worst " * (summary is _widest(among, found).summary) if len(found) > 1 else ""
        example = example or "in one case " * (len(found) > 1)
        return fitting(
            f"{best} is {fault}{place}: {example}it {better}.",
            f"{best} is {fault}{place}.",
            f"One {one} is {fault}.",
        )
    if finding.verdict == "undecided":
        return f"It is not yet clear whether a {one} is favoured{where([finding.scenario], every)}."
    if verdicts.has_small_edge(summary, among):
        place = where([_telling(finding, study)], every)
        return fitting(f"{best} has a small edge{place}: it {better}.", f"One {one} has a small edge.")
    return f"The {among} are fair{where_found(finding, study)}."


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
    return "small edge" * verdicts.has_small_edge(_telling(finding, study).summary, finding.question)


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
