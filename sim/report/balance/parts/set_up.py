"""The weight of the set-up in the report."""

import math

from sim.report import figures, words
from sim.report.balance.part import Part, opening
from sim.report.page import Block
from sim.studies.balance.questions import set_up
from sim.studies.balance.study import BalanceStudy


def sentence(finding: set_up.SetUpFinding) -> str:
    measure = finding.claim.measure
    start = opening(
        finding, "The set-up leaves the game open", "The set-up decides too much", "the set-up decides"
    )
    if measure.is_repeated:
        return (
            f"{start}: with {finding.about}, each deal always has the same winner, but that may only be "
            "because they never vary their play. Give the agent some noise, as in noise=0.1."
        )
    prediction = measure.prediction
    if prediction.fell_back:
        found = "a few games of each deal told too little to pick its winner better than by the seat alone"
    else:
        found = (
            f"knowing the deal picks the winner of {words.percent(prediction.informed)} of held-out games, "
            f"against {words.percent(prediction.blind)} from the seat alone: a gain of "
            f"{words.points(prediction.gain)}"
        )
    return (
        f"{start}: with {finding.about}, {found}. A perfect predictor could gain {_ceiling(measure)}; "
        f"we count over {measure.limit * 100:.3g} as too much."
    )


def _ceiling(measure: set_up.SetUpMeasure) -> str:
    # Rounded up, since it is a bound.
    return f"at most {math.ceil(measure.estimate.high * 1000) / 10:.1f} points"


def blocks(answer: set_up.SetUpAnswer, study: BalanceStudy) -> list[Block]:
    measure = answer.findings[0].claim.measure
    prediction = measure.prediction
    if prediction.fell_back:
        return [
            "Each deal was played ten times. That did not help to predict its winner, so there is no gain to "
            f"show. From how little the deals differ, a perfect predictor could gain {_ceiling(measure)}."
        ]
    rows = [("From the seat alone", prediction.blind), ("Knowing the deal", prediction.informed)]
    title = f"Knowing the deal adds {words.points(prediction.gain)} to predicting the winner"
    note = (
        "Each deal was played ten times, and two were held out. "
        f"A perfect predictor could gain {_ceiling(measure)}."
    )
    return [figures.shares_figure(title, rows, "Held-out games predicted (%)", note=note)]


PART = Part(
    question=set_up.QUESTION,
    title="Does the set-up decide?",
    axis="Possible gain from knowing the deal (points)",
    sentence=sentence,
    blocks=blocks,
    not_asked="Every game starts from the same position, so the set-up predicts nothing.",
    joins="skill",
)
