"""Dominant strategies in the report."""

from dataclasses import asdict
from functools import partial

from sim.report import strength
from sim.report.balance.meetings import (
    entrant_name,
    meeting_axis,
    meeting_figure,
    meeting_words,
    result_words,
    rough_result_words,
    way_in_quotes,
)
from sim.report.balance.part import Part, SideClaim
from sim.report.page import Block
from sim.report.statement import Statement, claim_for
from sim.studies.balance.questions import strategy
from sim.studies.balance.study import BalanceStudy

_NONE_DOMINATES = "No simple strategy that was tried dominates"


def state(
    finding: strategy.DominanceFinding | strategy.BeatenStrategyFinding, study: BalanceStudy
) -> Statement:
    measure = finding.claim.measure
    stated = partial(Statement, finding.verdict, figure=meeting_figure(measure), axis=meeting_axis(measure))
    if isinstance(finding, strategy.BeatenStrategyFinding):
        beaten = "The simple strategy that does best in its hardest match can still be beaten"
        return stated(_NONE_DOMINATES, f"{beaten}: {meeting_words(measure)}.")
    way, evidence = way_in_quotes(measure.lone), _evidence(finding)
    one_dominates = "One simple strategy dominates"
    plain_claim = claim_for(finding.verdict, _NONE_DOMINATES, one_dominates, "a simple strategy dominates")
    if finding.verdict == "unfair":
        gist = f"even against its hardest rival it {rough_result_words(measure)}"
        return stated(f"{way} dominates", evidence, gists=[gist], nameless_claim=plain_claim)
    if finding.lacks_rivals:
        return stated(
            f"{way} is the only competent strategy tried, so nothing shows that it dominates",
            f"{evidence} Write an agent for another way to win, or let `evenhand strategies` look for one.",
            nameless_claim="Only one competent strategy was tried, so nothing shows that it dominates",
        )
    if measure.verdict == "unfair" and (finding.is_unchallenged or finding.is_challenger_weak):
        return stated(
            f"{way} beats every strategy tried, but no player strong enough to test it was found",
            evidence,
            nameless_claim="One strategy beats all others tried, but no strong player has tested it",
        )
    # Short of dominance, what matters is a strategy that pays against the usual players.
    if finding.exploit and measure.verdict != "unfair":
        paying = finding.exploit.measure
        return stated(
            f"{way_in_quotes(paying.lone)} pays",
            f"{plain_claim}. {evidence}",
            gists=[f"one player who tries it among the usual ones {rough_result_words(paying)}"],
            nameless_claim="One simple strategy pays against the usual players",
            notable="worth knowing",
            figure=meeting_figure(paying),
        )
    return stated(plain_claim, evidence)


def _evidence(finding: strategy.DominanceFinding) -> str:
    text = (
        f"To dominate, a strategy must beat every rival. Of the {finding.candidates} tried, "
        f"{entrant_name(finding.claim.measure.lone)} does best in its hardest match: "
        f"{meeting_words(finding.claim.measure)}."
    )
    if finding.exploit:
        name, won = entrant_name(finding.exploit.measure.lone), result_words(finding.exploit.measure)
        text += f" Among the usual players one deviation does pay: {name} {won}."
    if finding.is_unchallenged:
        text += " A stronger player might still beat it, but was too slow to try."
    if finding.challenge:
        measure = finding.challenge.measure
        text += f" Our strongest other agent, {measure.lone.label}, {result_words(measure)} against it."
    if finding.is_challenger_weak:
        text += " That agent is too weak to show whether good play could beat it."
    return text


def blocks(answer: strategy.StrategyAnswer, study: BalanceStudy) -> list[Block]:
    standings = answer.standings.renamed({own.label: entrant_name(own) for own in answer.strategies})
    return [
        strength.head_to_head_figure(standings),
        strength.ratings_figure(standings),
        strength.cycle_sentence(standings),
    ]


PART = Part(
    question=strategy.QUESTION,
    title="Is there a dominant strategy?",
    side_claims={
        "exploit": SideClaim("That the deviation pays"),
        "challenge": SideClaim("How the strongest other agent fares"),
    },
    state=state,
    subject="the strategies",
    blocks=blocks,
    not_asked="The game offers no simple strategy to compare with another.",
    data=lambda answer: {"strategies": asdict(answer.standings) if answer else None},
)
