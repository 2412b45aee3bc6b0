"""The advice in the report."""

from dataclasses import asdict

from sim.experiments.aims import GAPS
from sim.report import comparison, words
from sim.report.balance.headlines import by_verdict, fitting, where
from sim.report.balance.part import Part, SideClaim
from sim.report.balance.parts import stalls, ties
from sim.report.page import Block
from sim.report.terms import Term, Terms, gap_term, result_term
from sim.report.titles import change_in_words
from sim.results.variant_summary import VariantSummary
from sim.studies.balance.questions import change
from sim.studies.balance.study import BalanceStudy

# A smaller change in length is not worth a designer's attention.
NOTABLE_LENGTH = 0.02
_WITHIN = {"fair": "within", "unfair": "still beyond", "undecided": "which may or may not be within"}


def sentence(finding: change.Advice | change.NoCure) -> str:
    if isinstance(finding, change.NoCure):
        return _no_cure(finding)
    goal, term = finding.mends.goal, _term(finding)
    before, after = (
        term.value(change.measured(summary, goal)) for summary in (finding.before, finding.after)
    )
    does = f"narrows the gap between the {finding.mends.question}" if term.is_gap else f"moves {term.subject}"
    return (
        f"Try {finding.after.name}: with {finding.about}, it {does} from {before} to {after}, "
        f"{_WITHIN[finding.verdict]} the {'margin' if term.is_gap else 'target'}. {_costs(finding)} "
        f"It was chosen from {words.counted(finding.tried, 'change')} tried."
    )


def _term(finding: change.Advice | change.NoCure) -> Term:
    scoring = finding.before.scoring
    return (
        gap_term(finding.mends.question, scoring.unit)
        if finding.mends.goal.measure in GAPS
        else result_term(scoring)
    )


def _no_cure(finding: change.NoCure) -> str:
    goal, term = finding.mends.goal, _term(finding)
    now, helps = term.value(change.measured(finding.before, goal)), "narrows" if term.is_gap else "mends"
    state = (
        f"the best and worst {finding.mends.question} are {now} apart"
        if term.is_gap
        else f"{term.subject} is {now}"
    )
    text = (
        f"No cure was found: with {finding.about}, {state}. Of "
        f"{words.counted(finding.tried, 'small rule change')} tried, none clearly {helps} that"
    )
    if not (costly := finding.too_costly):
        return f"{text}."
    costs = [_level(name, finding.before, costly) for name in change.broken_limits(finding.before, costly)]
    return (
        f"{text}, except by more draws or stalls. {costly.name} brings it to "
        f"{term.value(change.measured(costly, goal))}, but {words.listed(costs)}."
    )


def _change_in_length(advice: change.Advice) -> str:
    """Empty where it is unclear or slight."""
    assert advice.after.versus_baseline is not None
    lengthening, ratio = (
        advice.after.versus_baseline.length,
        advice.after.length.value / (advice.before.length.value or 1),
    )
    if lengthening.low <= 0 <= lengthening.high or abs(ratio - 1) < NOTABLE_LENGTH:
        return ""
    return (
        f"{ratio:.1f} times as long"
        if ratio >= 1.5
        else f"{abs(ratio - 1):.0%} {'longer' if ratio > 1 else 'shorter'}"
    )


def _costs(advice: change.Advice) -> str:
    before, after, costs = advice.before, advice.after, []
    if change_in_length := _change_in_length(advice):
        lengths = f"{after.length.value:,.1f} {advice.length_unit} against {before.length.value:,.1f}"
        costs.append(f"play is {change_in_length} ({lengths})")
    costs += [_level(name, before, after) for name in advice.side_effects]
    if not costs:
        added = "stalls" if after.together or after.scoring.is_for_points else "ties or stalls"
        return f"It adds no clear {added}, and no clear change in length of {NOTABLE_LENGTH:.0%} or more."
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
        return ["The game declares no parameter that could be changed."] if answer.aims.goal else []
    assert answer.manifest is not None
    terms = Terms(answer.manifest, answer.aims)
    return [
        f"Each change was played on the same deals, by {words.who_played(summaries[0])}"
        + (", retrained for that change." if answer.is_retrained else "."),
        *comparison.sections(summaries, terms)[0].blocks,
        *comparison.tables(summaries, terms),
    ]


def headline(finding: change.Advice | change.NoCure, study: BalanceStudy) -> str:
    if isinstance(finding, change.NoCure):
        tried = words.counted(finding.tried, "small rule change")
        return (
            f"Of {tried} tried, none mends that{' without more ties or stalls' * bool(finding.too_costly)}."
        )
    rules = words.counted(len(finding.changes), "rule")
    return fitting(
        f"{change_in_words(finding.changes, finding.parameters)}.", f"Change {rules}, as the details say."
    )


def price(advice: change.Advice, study: BalanceStudy) -> str:
    """What the change does, and what it costs."""
    before, after, term = advice.before, advice.after, _term(advice)
    was, now = (change.measured(own, advice.mends.goal) for own in (before, after))
    size = "{:.1f} points".format if term.is_gap and term.unit.is_share else None
    shown = [size(100 * own.value) if size else words.rough_level(own, term.unit) for own in (was, now)]
    subject = f"the gap between the {advice.mends.question}" if term.is_gap else term.subject
    enough = by_verdict(advice, "", ", which is not enough", ", which may not be enough")
    effect = (
        f"That takes {subject} from {shown[0]} to "
        f"{shown[1]}{where([advice.mends.scenario], study.scenarios)}{enough}."
    )
    costs = [f"play is {length}"] if (length := _change_in_length(advice)) else []
    endings = {"ties": "end in a tie", "stalls": "never finish"}
    costs += [
        f"{words.rough_percent(getattr(after, name))} of games {endings[name]}"
        for name in advice.side_effects
    ]
    return f"{effect} " + (
        f"In return, {words.listed(costs)}." if costs else "No price was found in length, ties or stalls."
    )


PART = Part(
    question=change.QUESTION,
    title="What should change?",
    axis=lambda finding: _term(finding).axis,
    sentence=sentence,
    headline=headline,
    badge=lambda finding: "advice",
    side_claims={
        "ties": SideClaim("The share of ties that it leads to", ties.AXIS),
        "stalls": SideClaim("The share of stalls that it leads to", stalls.AXIS),
    },
    blocks=blocks,
    data=lambda answer: {"changes": [asdict(summary) for summary in answer.summaries] if answer else []},
)
