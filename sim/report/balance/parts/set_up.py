"""The weight of the set-up in the report."""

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
    return (
        f"{start}: with {finding.about}, knowing the deal picks the winner of "
        f"{words.percent(measure.informed)} of held-out games, against "
        f"{words.percent(measure.blind)} from the seat alone. That is a gain of "
        f"{words.points(measure.estimate)}; we count over {measure.limit * 100:.3g} as too much."
    )


def blocks(answer: set_up.SetUpAnswer, study: BalanceStudy) -> list[Block]:
    measure = answer.findings[0].claim.measure
    rows = [("From the seat alone", measure.blind), ("Knowing the deal", measure.informed)]
    title = f"Knowing the deal adds {words.points(measure.estimate)} to predicting the winner"
    note = "Each deal was played ten times, and two were held out. A perfect predictor would do better."
    return [figures.shares_figure(title, rows, "Held-out games predicted (%)", note=note)]


PART = Part(
    question=set_up.QUESTION,
    title="Does the set-up decide?",
    axis="Gain from knowing the deal (points)",
    sentence=sentence,
    blocks=blocks,
    not_asked="Every game starts from the same position, so the set-up predicts nothing.",
    joins="skill",
)
