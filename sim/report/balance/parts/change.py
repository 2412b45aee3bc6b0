"""The advice in the report."""

from dataclasses import asdict

from sim.report import comparison, words
from sim.report.balance.part import Part
from sim.report.comparison import GAP_AXIS
from sim.report.page import Block, Grid
from sim.studies.balance.questions import change
from sim.studies.balance.study import BalanceStudy

_WITHIN = {"fair": "within", "unfair": "still beyond", "undecided": "which may or may not be within"}


def sentence(finding: change.Advice | change.NoCure) -> str:
    gap = words.points(finding.before.gap)
    if isinstance(finding, change.NoCure):
        unless = ", except by more draws or stalls" if finding.any_narrows else ""
        return (
            f"No cure was found: with {finding.about}, the best and worst seats are {gap} apart. "
            f"Of {words.counted(finding.tried, 'small rule change')} tried, "
            f"none clearly narrows that{unless}."
        )
    return (
        f"Try {finding.after.name}: with {finding.about}, it narrows the gap between the seats from "
        f"{gap} to {words.points(finding.after.gap)}, {_WITHIN[finding.verdict]} the margin. "
        f"It was chosen from {words.counted(finding.tried, 'change')} tried."
    )


def blocks(answer: change.ChangeAnswer, study: BalanceStudy) -> list[Block]:
    if not (summaries := answer.summaries):
        return ["The game declares no parameter that could be changed."]
    unit = study.game.length_unit
    return [
        f"Each change was played on the same deals, by {words.who_played(summaries[0])}.",
        *comparison.sections(summaries, study.margin, unit)[0].blocks,
        *(block for block in comparison.lead(summaries, study.margin, unit) if isinstance(block, Grid)),
    ]


PART = Part(
    question=change.QUESTION,
    title="What should change?",
    axis=GAP_AXIS,
    sentence=sentence,
    badge=lambda finding: "advice",
    blocks=blocks,
    data=lambda answer: {"changes": [asdict(summary) for summary in answer.summaries] if answer else []},
)
