"""Seat advantage in the report."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sim.report import figures, words
from sim.report.balance.part import Part, level_name
from sim.report.comparison import GAP_AXIS
from sim.report.page import Block, Curves, Figure, Grid
from sim.studies.balance.questions import seats
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy


def sentence(finding: seats.SeatFinding) -> str:
    return words.seat_sentence(finding.scenario.summary, finding.claim.measure.limit)


def blocks(answer: seats.SeatAnswer, study: BalanceStudy) -> list[Block]:
    scenarios = sorted(answer.scenarios, key=lambda scenario: scenario.summary.players)
    rows = [
        [
            str(s.summary.players),
            level_name(s),
            f"{s.summary.games:,}",
            words.seat_badge(s.summary),
            "; ".join(words.percent(seat.win_share) for seat in s.summary.seats),
        ]
        for s in scenarios
    ]
    return [
        _overview(scenarios, study.margin),
        *(figures.seats_figure(finding.scenario.summary) for finding in answer.findings),
        Grid(["Players", "Play", "Games", "Verdict", "Win share by seat"], rows, "Every scenario", True),
    ]


def _overview(scenarios: list[Scenario], margin: float) -> Figure:
    verdicts = Counter(
        "stalling" if scenario.summary.mostly_stalls else scenario.summary.verdict for scenario in scenarios
    )
    tallies = [f"{count} {verdict}" for verdict, count in verdicts.most_common()]
    title = f"Of {words.counted(len(scenarios), 'scenario')} tried: {words.listed(tallies)}"
    marks = [(margin, "Margin")]
    rows = [(f"{s.summary.players} players, {level_name(s)}", s.summary.gap) for s in scenarios]
    overview = figures.shares_figure(title, rows, GAP_AXIS, marks)
    if len({scenario.summary.players for scenario in scenarios}) == 1:
        return overview
    series = {
        name: [(s.summary.players, s.summary.gap) for s in scenarios if level_name(s) == name]
        for name in dict.fromkeys(map(level_name, scenarios))
    }
    return Figure(title, Curves(dict(series), "Players", GAP_AXIS, marks), overview.numbers)


def data(answer: seats.SeatAnswer | None) -> dict[str, Any]:
    return {"tables": [{"play": s.level, **asdict(s.summary)} for s in (answer.scenarios if answer else ())]}


PART = Part(
    question=seats.QUESTION,
    title="Is a seat favoured?",
    axis=GAP_AXIS,
    sentence=sentence,
    badge=lambda finding: words.seat_badge(finding.scenario.summary),
    blocks=blocks,
    data=data,
)
