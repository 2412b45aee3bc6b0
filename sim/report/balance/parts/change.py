"""The advice in the report."""

from dataclasses import asdict, replace

from sim.experiments.aims import GAPS
from sim.model.scoring import SHARE
from sim.report import comparison, words
from sim.report.balance.part import Part, SideClaim
from sim.report.balance.price import price, rise
from sim.report.balance.scope import where
from sim.report.endings import STALLS_AXIS, TIES_AXIS
from sim.report.page import Block, Command, Grid
from sim.report.statement import Statement
from sim.report.terms import Term, Terms, gap_term, result_term
from sim.report.titles import change_as_flags, change_in_words
from sim.results.variant_summary import VariantSummary
from sim.studies.balance.questions import change
from sim.studies.balance.side_effects import broken_limits
from sim.studies.balance.study import BalanceStudy

# By the verdict after the change: in the evidence, and on the first screen.
_HOW_FAR = {
    "fair": ("within", ""),
    "unfair": ("still beyond", ", which is not enough"),
    "undecided": ("which may or may not be within", ", which may not be enough"),
}
_STALLS = Term("stalls", SHARE)


def state(finding: change.Advice | change.NoCure, study: BalanceStudy) -> Statement:
    return _advice(finding, study) if isinstance(finding, change.Advice) else _no_cure(finding)


def _advice(advice: change.Advice, study: BalanceStudy) -> Statement:
    term, (within, enough) = _term(advice), _HOW_FAR[advice.verdict]
    before, after = (change.measured(own, advice.mends.goal) for own in (advice.before, advice.after))
    subject = f"the gap between the {advice.mends.question}" if term.is_gap else term.subject
    rough = words.rough_distance if term.is_gap else words.rough_level
    place = str(where([advice.mends.scenario], study.scenarios)).strip()
    costs, rough_costs = price(advice.before, advice.after, study.game.length_unit)
    bound = "margin" if term.is_gap else "limit" if term is _STALLS else "target"
    again = " Then study the game again, to judge what the stalls have hidden." * (term is _STALLS)
    return Statement(
        None,
        change_in_words(advice.changes, advice.parameters),
        f"With {advice.about}, that takes {subject} from {term.value(before)} to {term.value(after)}, "
        f"{within} the {bound}. {costs} "
        f"It was chosen from {words.counted(advice.tried, 'change')} tried.",
        nameless_claim=f"Change {words.counted(len(advice.changes), 'rule')}, as the details say",
        aside=(
            f"{f'{words.capital(place)}, that' if place else 'That'} takes {subject} from "
            f"{rough(before, term.unit)} to {rough(after, term.unit)}{enough}. {rough_costs}{again}"
        ),
        badge="advice",
        axis=term.axis,
    )


def _term(finding: change.Advice | change.NoCure) -> Term:
    if finding.mends.question == "stalls":
        return _STALLS
    scoring = finding.before.scoring
    return (
        gap_term(finding.mends.question, scoring.unit)
        if finding.mends.goal.measure in GAPS
        else result_term(scoring)
    )


def _no_cure(finding: change.NoCure) -> Statement:
    goal, term, among = finding.mends.goal, _term(finding), finding.mends.question
    now, tried = (
        term.value(change.measured(finding.before, goal)),
        words.counted(finding.tried, "small rule change"),
    )
    standing = f"the best and worst {among} are {now} apart" if term.is_gap else f"{term.subject} is {now}"
    cure = f"even the {among}" if term.is_gap else "end the stalls" if term is _STALLS else "reach the target"
    gist, remark = f"of {tried} tried, none was shown to {cure}", _hope(finding)
    if costly := finding.too_costly:
        costs = [rise(name, finding.before, costly) for name in broken_limits(finding.before, costly)]
        gist += " without more ties or stalls"
        reached = term.value(change.measured(costly, goal))
        remark = f"The change {costly.name} brings it to {reached}, but {words.listed(costs)}."
    return Statement(
        None,
        "No cure was found",
        f"With {finding.about}, {standing}. {words.capital(gist)}. {remark}".strip(),
        gists=[gist],
        aside=_hope(finding),
        badge="advice",
        axis=term.axis,
    )


def blocks(answer: change.ChangeAnswer, study: BalanceStudy) -> list[Block]:
    if not answer.summaries:
        return ["The game declares no parameter that could be changed."] if answer.aims.goal else []
    assert answer.manifest is not None
    terms, summaries = Terms(answer.manifest, answer.aims), _named_in_words(answer)
    ranking, *others = comparison.tables(summaries, terms)
    changed = zip(summaries[1:], answer.summaries[1:], strict=True)
    settings = [[worded.name, change_as_flags(answer.tried[played.name])] for worded, played in changed]
    played = f"Each change was played on the same deals, by {words.who_played(summaries[0])}."
    if answer.is_retrained:
        played += (
            " They were retrained for each change, so a small difference may come from the luck of the "
            "training, which the intervals do not cover."
        )
    no_advice = "There is no advice, but this is what some small changes would do. They had few games each."
    return [
        *([] if answer.findings else [no_advice]),
        *(Command(change_as_flags(own.changes)) for own in answer.findings if isinstance(own, change.Advice)),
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
    state=state,
    side_claims={
        "ties": SideClaim("The share of ties that it leads to", TIES_AXIS),
        "stalls": SideClaim("The share of stalls that it leads to", STALLS_AXIS),
    },
    blocks=blocks,
    finding_data=lambda own: {"rules": dict(own.changes) if isinstance(own, change.Advice) else None},
    data=lambda answer: {"changes": [asdict(summary) for summary in answer.summaries] if answer else []},
)
