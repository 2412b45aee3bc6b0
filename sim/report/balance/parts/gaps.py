"""The gap between the seats, the teams or the roles, in the report."""

from collections import Counter
from dataclasses import asdict, replace
from typing import Any

from sim.report import figures, words
from sim.report.balance.part import Part, by_count_figure, level_name
from sim.report.balance.scope import LEVELS, where, where_found
from sim.report.page import Block, Grid
from sim.report.statement import Statement
from sim.report.terms import gap_term, result_term
from sim.report.verdicts import gap_statement, has_small_edge, open_edge_statement, outlying_roles
from sim.studies.balance.question import Question
from sim.studies.balance.questions import gaps
from sim.studies.balance.questions.gaps import GapAnswer, GapFinding
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy

# Millions of games show edges that matter to nobody. One below this part of the margin gets only a line.
NOTABLE_EDGE = 0.2


def state(finding: GapFinding, study: BalanceStudy) -> Statement:
    """A run's statement of the gap, together with what the other scenarios show."""
    among, own = finding.question, finding.scenario
    every = [scenario for scenario in study.scenarios if among in scenario.summary.gaps]

    def stated(scenario: Scenario) -> Statement:
        return gap_statement(scenario.summary, among, study.margin)

    if own.summary.undeclared_teams:
        return stated(own)
    if finding.is_an_open_edge:
        return replace(open_edge_statement(own.summary, among, study.margin), where=str(where([own], every)))
    telling = _telling(finding, every, study)
    statement = stated(telling)
    if statement.verdict == "unfair":
        alike = [scenario for scenario in every if stated(scenario).claim == statement.claim]
        # The figure is that of one scenario, so it is named unless the claim covers no other.
        scope, same_level = where(alike, every), [other for other in alike if other.level == own.level]
        case = str(where([own], same_level if scope.levels == [own.level] else alike)).strip()
        (gist,) = statement.gists
        return replace(
            statement,
            where=str(scope),
            gists=[f"{case} {gist}", f"in one case {gist}"] if case else [gist],
            evidence=statement.evidence + _at_each_level(finding, study.margin),
        )
    if statement.notable:
        is_felt = telling.summary.gaps[among].estimate.value >= NOTABLE_EDGE * study.margin
        evidence = " ".join(dict.fromkeys([statement.evidence, stated(own).evidence]))
        return replace(
            statement,
            where=str(where([telling], every)),
            evidence=f"{evidence} So the {among} are fair.",
            notable=statement.notable if is_felt else "",
        )
    is_fair = statement.verdict == "fair"
    return replace(statement, where=where_found(finding, study) if is_fair else str(where([own], every)))


def _telling(finding: GapFinding, every: list[Scenario], study: BalanceStudy) -> Scenario:
    """The finding's own scenario; or if all are fair, the one in which able players have the widest edge."""
    among = finding.question
    edged = [own for own in every if own.level != "weak" and has_small_edge(own.summary, among)]
    is_alone = sum(own.question == among for own in study.findings) == 1
    if edged and is_alone and finding.verdict == "fair":
        return max(edged, key=lambda scenario: scenario.summary.gaps[among].estimate.value)
    return finding.scenario


def _at_each_level(finding: GapFinding, margin: float) -> str:
    """A role that is named is followed through the levels of play."""
    if finding.question != "roles" or len(finding.at_each_level) < 2:
        return ""
    name, fault = next(iter(outlying_roles(finding.scenario.summary, margin).items()))

    def shows_it(scenario: Scenario) -> bool:
        is_unfair = scenario.summary.gaps["roles"].verdict == "unfair"
        return is_unfair and outlying_roles(scenario.summary, margin).get(name) == fault

    def play(scenario: Scenario) -> str:
        seat = scenario.summary.seats[0]
        return f"{scenario.level} play ({words.person(seat.agent, seat.skill)})"

    levels = sorted(finding.at_each_level, key=lambda scenario: LEVELS.index(scenario.level))
    shown, not_shown = ([play(s) for s in levels if shows_it(s) == wanted] for wanted in (True, False))
    text = f" That {name} is too {fault} shows with {words.listed(shown)}"
    return text + (f", but not with {words.listed(not_shown)}." if not_shown else ".")


def blocks(answer: GapAnswer, study: BalanceStudy) -> list[Block]:
    if not answer.findings:
        return []
    among, scoring = answer.findings[0].question, answer.scenarios[0].summary.scoring
    scenarios = sorted(answer.scenarios, key=lambda scenario: scenario.summary.players)
    statements = [gap_statement(scenario.summary, among, study.margin) for scenario in scenarios]
    rows = [
        [
            str(s.summary.players),
            level_name(s),
            f"{s.summary.games:,}",
            statement.badge,
            "; ".join(
                ("" if among == "seats" else f"{name} ") + words.level(result, scoring.unit)
                for name, result in s.summary.results(among).items()
            ),
        ]
        for s, statement in zip(scenarios, statements, strict=True)
    ]
    counts = Counter("stalling" if own.is_left_open else own.verdict for own in statements)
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


def _part(question: Question[GapAnswer], title: str) -> Part[GapAnswer]:
    return Part(question=question, title=title, state=state, blocks=blocks, finding_data=finding_data)


SEATS = _part(gaps.SEATS, "Is a seat favoured?")
TEAMS = _part(gaps.TEAMS, "Is a team favoured?")
ROLES = _part(gaps.ROLES, "Is a role too strong, or too weak?")
