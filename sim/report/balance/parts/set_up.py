"""The weight of the set-up in the report."""

import math
from dataclasses import asdict
from typing import Any

from sim.report import figures, words
from sim.report.balance.part import Part
from sim.report.page import Block, Grid
from sim.report.statement import Statement, claim_for
from sim.studies.balance.questions import set_up
from sim.studies.balance.study import BalanceStudy


def state(finding: set_up.SetUpFinding | set_up.RepeatedPlay, study: BalanceStudy) -> Statement:
    if isinstance(finding, set_up.RepeatedPlay):
        return Statement(
            finding.verdict,
            "These players vary their play too little to show whether the set-up decides",
            f"With {finding.about}, two plays of one deal run alike for about {finding.repeated:.0%} of "
            "their choices. They would then have the same winner even if the deal favoured nobody. Give the "
            "agent some noise, as in noise=0.1.",
        )
    measure = finding.claim.measure
    prediction, (winner, blind) = measure.prediction, _predicted(finding)
    if prediction.fell_back:
        found = f"a few games of each deal told too little to pick its {winner} better than {blind}"
    else:
        found = (
            f"knowing the deal picks the {winner} of {words.percent(prediction.informed)} of games, "
            f"against {words.percent(prediction.blind)} {blind}: a gain of "
            f"{words.points(prediction.gain)}"
        )
    return Statement(
        finding.verdict,
        claim_for(
            finding.verdict,
            "The luck of the set-up does not decide the game",
            "The luck of the set-up decides too much of the result",
            "the set-up decides too much",
        ),
        f"With {finding.about}, {found}. A perfect predictor could gain {_ceiling(measure)} in this game, "
        f"and a gain of over {measure.limit * 100:.3g} would count as too much.",
        axis="Possible gain from knowing the deal (points)",
    )


def _predicted(finding: set_up.SetUpFinding) -> tuple[str, str]:
    """What is predicted, and how it is guessed without the deal."""
    return ("winner", "from the seat alone") if finding.sides == "seats" else ("outcome", "without the deal")


def _ceiling(measure: set_up.SetUpMeasure) -> str:
    # Rounded up, since it is a bound.
    return f"at most {math.ceil(measure.estimate.high * 1000) / 10:.1f} points"


def blocks(answer: set_up.SetUpAnswer, study: BalanceStudy) -> list[Block]:
    return [*_prediction_blocks(answer), *_lopsided_blocks(answer, study)]


def _lopsided_blocks(answer: set_up.SetUpAnswer, study: BalanceStudy) -> list[Block]:
    if answer.lopsided is None:
        return []
    margin = f"{100 * study.margin:g} points"
    if not answer.lopsided:
        return [
            f"No one card, value or piece of the set-up was shown to move a side’s chances by over {margin}."
        ]
    rows = [
        [
            words.capital(own.feature),
            words.plain_percent(own.share),
            words.capital(own.side),
            words.percent(own.wins),
            words.percent(own.wins_otherwise),
            str(own.example),
        ]
        for own in answer.lopsided
    ]
    return [
        Grid(
            ["Set-ups in which", "How common", "Side", "Wins in those", "In the others", "Example game"],
            rows,
            "Unfair set-ups",
        ),
        f"Each of these clearly moves a side’s chances by over {margin}. The worst come first.",
    ]


def _data(answer: set_up.SetUpAnswer | None) -> dict[str, Any]:
    found = answer.lopsided if answer else None
    return {"unfair_set_ups": None if found is None else list(map(asdict, found))}


def _prediction_blocks(answer: set_up.SetUpAnswer) -> list[Block]:
    (finding,) = answer.findings
    if isinstance(finding, set_up.RepeatedPlay) or finding.claim.measure.stalls:
        return []
    measure = finding.claim.measure
    prediction, (winner, blind) = measure.prediction, _predicted(finding)
    if prediction.fell_back:
        return [
            f"Each deal was played ten times. That did not help to predict its {winner}, so there is no gain "
            f"to show. From how little the deals differ, a perfect predictor could gain {_ceiling(measure)}."
        ]
    rows = [(words.capital(blind), prediction.blind), ("Knowing the deal", prediction.informed)]
    title = f"Knowing the deal adds {words.points(prediction.gain)} to predicting the {winner}"
    note = (
        "Each deal was played ten times, and eight of those games were used to predict the other two. "
        f"A perfect predictor could gain {_ceiling(measure)}."
    )
    return [figures.shares_figure(title, rows, "Games predicted rightly (%)", note=note)]


PART = Part(
    question=set_up.QUESTION,
    title="Does the set-up decide?",
    state=state,
    subject="the set-up",
    blocks=blocks,
    not_asked="Every game starts from the same position, so the set-up predicts nothing.",
    joins="skill",
    data=_data,
)
