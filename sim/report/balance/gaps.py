"""The gap between the seats, the teams or the roles, in the report."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sim.report import figures, verdicts, words
from sim.report.balance.part import Part, by_count_figure, level_name
from sim.report.page import Block, Grid
from sim.report.terms import gap_term, result_term
from sim.studies.balance.gaps import GapAnswer, GapFinding
from sim.studies.balance.question import Question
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


def gap_part(question: Question[GapAnswer], title: str) -> Part[GapAnswer]:
    return Part(
        question=question,
        title=title,
        axis=lambda finding: gap_term(finding.question, finding.claim.measure.unit).axis,
        sentence=sentence,
        badge=lambda finding: verdicts.gap_badge(finding.scenario.summary, finding.question),
        blocks=blocks,
        finding_data=finding_data,
    )
