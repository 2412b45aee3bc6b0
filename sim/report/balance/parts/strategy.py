"""Dominant strategies in the report."""

from dataclasses import asdict

from sim.report import strength
from sim.report.balance.headlines import by_verdict, rough_result, way_in_quotes
from sim.report.balance.part import (
    Part,
    SideClaim,
    entrant_name,
    meeting_axis,
    meeting_figure,
    meeting_words,
    opening,
    result_words,
)
from sim.report.page import Block
from sim.report.titles import fitting
from sim.studies.balance.meetings import MeetingMeasure
from sim.studies.balance.questions import strategy
from sim.studies.balance.study import BalanceStudy

Found = strategy.DominanceFinding | strategy.BeatenStrategyFinding


def sentence(finding: Found) -> str:
    meeting = meeting_words(finding.claim.measure)
    if isinstance(finding, strategy.BeatenStrategyFinding):
        return f"The simple strategy that does best in its hardest match can still be beaten: {meeting}."
    dominates = "a simple strategy dominates"
    start = opening(finding, "No simple strategy tried dominates", dominates.capitalize(), dominates)
    text = (
        f"{start}. To dominate, a strategy must beat every rival. Of the {finding.candidates} tried, "
        f"{entrant_name(finding.claim.measure.lone)} does best in its hardest match: {meeting}."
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


def headline(finding: Found, study: BalanceStudy) -> str:
    measure = _telling(finding)
    way = way_in_quotes(measure.lone)
    if finding.verdict == "unfair":
        return fitting(
            f"{way} dominates: even against its hardest rival it {rough_result(measure)}.",
            "One simple strategy dominates.",
        )
    if isinstance(finding, strategy.DominanceFinding) and _beats_all_tried(finding):
        return fitting(
            f"{way_in_quotes(finding.claim.measure.lone)} beats every strategy tried, but no player strong "
            "enough to test it was found.",
            "One strategy beats all others tried, but no strong player has tested it.",
        )
    if notable(finding, study):
        return fitting(
            f"{way} pays: one player who tries it among the usual ones {rough_result(measure)}.",
            "One simple strategy pays against the usual players.",
        )
    return by_verdict(
        finding,
        "No simple strategy that was tried dominates.",
        "",
        "It is not yet clear whether a simple strategy dominates.",
    )


def _beats_all_tried(finding: strategy.DominanceFinding) -> bool:
    is_untested = finding.is_unchallenged or finding.is_challenger_weak
    return is_untested and finding.claim.measure.verdict == "unfair"


def _telling(finding: Found) -> MeetingMeasure:
    """Short of dominance, what matters is a strategy that pays against the usual players."""
    paying = finding.exploit if isinstance(finding, strategy.DominanceFinding) else None
    return paying.measure if paying and finding.claim.measure.verdict != "unfair" else finding.claim.measure


def notable(finding: Found, study: BalanceStudy) -> str:
    return "" if _telling(finding) is finding.claim.measure else "worth knowing"


PART = Part(
    question=strategy.QUESTION,
    title="Is there a dominant strategy?",
    axis=meeting_axis,
    side_claims={
        "exploit": SideClaim("That the deviation pays"),
        "challenge": SideClaim("How the strongest other agent fares"),
    },
    sentence=sentence,
    headline=headline,
    notable=notable,
    picture=lambda finding, study: meeting_figure(_telling(finding)),
    blocks=blocks,
    not_asked="The game offers no simple strategy to compare with another.",
    data=lambda answer: {"strategies": asdict(answer.standings) if answer else None},
)
