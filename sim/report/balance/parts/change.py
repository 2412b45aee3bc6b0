"""The advice in the report."""

from dataclasses import asdict, replace

from sim.experiments.aims import GAPS
from sim.inputs.shell import command_line
from sim.inputs.syntax import format_value
from sim.model.parameters import Values
from sim.report import comparison, words
from sim.report.balance.headlines import by_verdict, where
from sim.report.balance.part import Part, SideClaim
from sim.report.balance.parts import stalls, ties
from sim.report.page import Block, Command, Grid
from sim.report.terms import Term, Terms, gap_term, result_term
from sim.report.titles import change_in_words, fitting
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
        f"{change_in_words(finding.changes, finding.parameters)}. With {finding.about}, that "
        f"{does} from {before} to {after}, "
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
        return f"{text}. {_hope(finding)}".strip()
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
    if not answer.summaries:
        return ["The game declares no parameter that could be changed."] if answer.aims.goal else []
    assert answer.manifest is not None
    terms, summaries = Terms(answer.manifest, answer.aims), _named_in_words(answer)
    ranking, *others = comparison.tables(summaries, terms)
    changed = zip(summaries[1:], answer.summaries[1:], strict=True)
    settings = [[worded.name, _as_flags(answer.tried[played.name])] for worded, played in changed]
    played = f"Each change was played on the same deals, by {words.who_played(summaries[0])}."
    if answer.is_retrained:
        played += (
            " They were retrained for each change, so a small difference may come from the luck of the "
            "training, which the intervals do not cover."
        )
    no_advice = "There is no advice, but this is what some small changes would do. They had few games each."
    return [
        *([] if answer.findings else [no_advice]),
        *(Command(_as_flags(own.changes)) for own in answer.findings if isinstance(own, change.Advice)),
        played,
        *comparison.sections(summaries, terms)[0].blocks,
        ranking,
        *(replace(grid, folded=True) for grid in others),
        Grid(["Change", "Flags"], settings, "How to play each change yourself", folded=True),
    ]


def _named_in_words(answer: change.ChangeAnswer) -> list[VariantSummary]:
    """The names must stay distinct, so two changes that read alike keep those that they have."""
    unchanged, *changed = answer.summaries
    names = [change_in_words(answer.tried[summary.name], answer.parameters) for summary in changed]
    return [
        replace(unchanged, name="The rules as they are"),
        *(
            replace(summary, name=name) if names.count(name) == 1 else summary
            for summary, name in zip(changed, names, strict=True)
        ),
    ]


def _as_flags(changes: Values) -> str:
    settings = (f"{key}={format_value(value)}" for key, value in changes.items())
    return command_line([word for setting in settings for word in ("--set", setting)])


def headline(finding: change.Advice | change.NoCure, study: BalanceStudy) -> str:
    if isinstance(finding, change.Advice):
        rules = words.counted(len(finding.changes), "rule")
        advice = change_in_words(finding.changes, finding.parameters)
        return fitting(f"{advice}.", f"Change {rules}, as the details say.")
    cure = f"even the {finding.mends.question}" if _term(finding).is_gap else "bring the game to its target"
    cost = " without more ties or stalls" if finding.too_costly else ""
    return f"Of {words.counted(finding.tried, 'small rule change')} tried, none was shown to {cure}{cost}."


def price(advice: change.Advice | change.NoCure, study: BalanceStudy) -> str:
    """What the change does, and what it costs; or where there is none, what may yet be one."""
    if isinstance(advice, change.NoCure):
        return _hope(advice)
    term = _term(advice)
    rough = words.rough_distance if term.is_gap else words.rough_level
    was, now = (
        rough(change.measured(own, advice.mends.goal), term.unit) for own in (advice.before, advice.after)
    )
    subject = f"the gap between the {advice.mends.question}" if term.is_gap else term.subject
    place = where([advice.mends.scenario], study.scenarios).strip()
    start = f"{words.capital(place)}, that" if place else "That"
    enough = by_verdict(advice, "", ", which is not enough", ", which may not be enough")
    costs = [f"play is {length}"] if (length := _change_in_length(advice)) else []
    endings = {"ties": "end in a tie", "stalls": "never finish"}
    costs += [
        f"{words.rough_percent(getattr(advice.after, name))} of games {endings[name]}"
        for name in advice.side_effects
    ]
    cost = f"With it, {words.listed(costs)}." if costs else "No price was found in length, ties or stalls."
    return f"{start} takes {subject} from {was} to {now}{enough}. {cost}"


def _hope(finding: change.NoCure) -> str:
    if not finding.hopeful:
        return ""
    return (
        "There were too few games to rule them all out, so a longer --budget may find a cure. The most "
        f"promising was: {change_in_words(finding.hopeful, finding.parameters)}."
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
