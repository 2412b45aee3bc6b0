"""The advice in the report."""

from dataclasses import asdict

from sim.report import comparison, words
from sim.report.balance.part import Part, SideClaim
from sim.report.balance.parts import stalls, ties
from sim.report.comparison import GAP_AXIS
from sim.report.page import Block, Grid
from sim.results.summary import VariantSummary
from sim.studies.balance.questions import change
from sim.studies.balance.study import BalanceStudy

# A smaller change in length is not worth a designer's attention.
NOTABLE_LENGTH = 0.02
_WITHIN = {"fair": "within", "unfair": "still beyond", "undecided": "which may or may not be within"}


def sentence(finding: change.Advice | change.NoCure) -> str:
    if isinstance(finding, change.NoCure):
        return _no_cure(finding)
    return (
        f"Try {finding.after.name}: with {finding.about}, it narrows the gap between the seats from "
        f"{words.points(finding.before.gap)} to {words.points(finding.after.gap)}, "
        f"{_WITHIN[finding.verdict]} the margin. {_costs(finding)} "
        f"It was chosen from {words.counted(finding.tried, 'change')} tried."
    )


def _no_cure(finding: change.NoCure) -> str:
    text = (
        f"No cure was found: with {finding.about}, the best and worst seats are "
        f"{words.points(finding.before.gap)} apart. Of {words.counted(finding.tried, 'small rule change')} "
        "tried, none clearly narrows that"
    )
    if not (costly := finding.too_costly):
        return f"{text}."
    costs = [_level(name, finding.before, costly) for name in change.broken_limits(finding.before, costly)]
    return (
        f"{text}, except by more draws or stalls. {costly.name} narrows it to {words.points(costly.gap)}, "
        f"but {words.listed(costs)}."
    )


def _costs(advice: change.Advice) -> str:
    before, after, costs = advice.before, advice.after, []
    assert after.versus_baseline is not None
    lengthening, ratio = after.versus_baseline.length, after.length.value / (before.length.value or 1)
    if (lengthening.low > 0 or lengthening.high < 0) and abs(ratio - 1) >= NOTABLE_LENGTH:
        change_in_length = (
            f"{ratio:.1f} times as long"
            if ratio >= 1.5
            else f"{abs(ratio - 1):.0%} {'longer' if ratio > 1 else 'shorter'}"
        )
        lengths = f"{after.length.value:,.1f} {advice.length_unit} against {before.length.value:,.1f}"
        costs.append(f"play is {change_in_length} ({lengths})")
    costs += [_level(name, before, after) for name in advice.side_effects]
    if not costs:
        return (
            f"It adds no clear ties or stalls, and no clear change in length of {NOTABLE_LENGTH:.0%} or more."
        )
    return f"With it, {words.listed(costs)}."


def _level(name: str, before: VariantSummary, after: VariantSummary) -> str:
    rising = {"ties": "shared wins go", "stalls": "stalls go"}[name]
    return (
        f"{rising} from {words.plain_percent(getattr(before, name).value)} to "
        f"{words.percent(getattr(after, name))}, where the limit is "
        f"{words.plain_percent(change.SIDE_EFFECTS[name].limit)}"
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
    side_claims={
        "ties": SideClaim("The share of ties that it leads to", ties.AXIS),
        "stalls": SideClaim("The share of stalls that it leads to", stalls.AXIS),
    },
    blocks=blocks,
    data=lambda answer: {"changes": [asdict(summary) for summary in answer.summaries] if answer else []},
)
