"""The weight of the set-up in the report."""

import math

from sim.report import figures, words
from sim.report.balance.headlines import by_verdict
from sim.report.balance.part import Part, opening
from sim.report.page import Block
from sim.studies.balance.questions import set_up
from sim.studies.balance.study import BalanceStudy

Found = set_up.SetUpFinding | set_up.RepeatedPlay


def sentence(finding: Found) -> str:
    if isinstance(finding, set_up.RepeatedPlay):
        return (
            f"It is undecided whether the set-up decides: with {finding.about}, two plays of one deal run "
            f"alike for about {finding.repeated:.0%} of their choices. They would then have the same winner "
            "even if the deal favoured nobody. Give the agent some noise, as in noise=0.1."
        )
    measure = finding.claim.measure
    winner, blind = _predicted(finding)
    start = opening(
        finding, "The set-up leaves the game open", "The set-up decides too much", "the set-up decides"
    )
    prediction = measure.prediction
    if prediction.fell_back:
        found = f"a few games of each deal told too little to pick its {winner} better than {blind}"
    else:
        found = (
            f"knowing the deal picks the {winner} of {words.percent(prediction.informed)} of games, "
            f"against {words.percent(prediction.blind)} {blind}: a gain of "
            f"{words.points(prediction.gain)}"
        )
    return (
        f"{start}: with {finding.about}, {found}. A perfect predictor could gain {_ceiling(measure)} in "
        f"this game, and a gain of over {measure.limit * 100:.3g} would count as too much."
    )


def _predicted(finding: set_up.SetUpFinding) -> tuple[str, str]:
    """What is predicted, and how it is guessed without the deal."""
    return ("winner", "from the seat alone") if finding.sides == "seats" else ("outcome", "without the deal")


def _ceiling(measure: set_up.SetUpMeasure) -> str:
    # Rounded up, since it is a bound.
    return f"at most {math.ceil(measure.estimate.high * 1000) / 10:.1f} points"


def blocks(answer: set_up.SetUpAnswer, study: BalanceStudy) -> list[Block]:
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


def headline(finding: Found, study: BalanceStudy) -> str:
    if isinstance(finding, set_up.RepeatedPlay):
        return "These players vary their play too little to show whether the set-up decides."
    return by_verdict(
        finding,
        "The luck of the set-up does not decide the game.",
        "The luck of the set-up decides too much of the result.",
        "It is not yet clear whether the set-up decides too much.",
    )


PART = Part(
    question=set_up.QUESTION,
    title="Does the set-up decide?",
    axis=lambda finding: "Possible gain from knowing the deal (points)",
    sentence=sentence,
    headline=headline,
    blocks=blocks,
    not_asked="Every game starts from the same position, so the set-up predicts nothing.",
    joins="skill",
)
