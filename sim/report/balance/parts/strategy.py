"""Dominant strategies in the report."""

from dataclasses import asdict

from sim.report import strength
from sim.report.balance.part import (
    Part,
    SideClaim,
    entrant_name,
    meeting_axis,
    meeting_words,
    opening,
    result_words,
)
from sim.report.page import Block
from sim.studies.balance.questions import strategy
from sim.studies.balance.study import BalanceStudy


def sentence(finding: strategy.DominanceFinding | strategy.BeatenStrategyFinding) -> str:
    meeting = meeting_words(finding.claim.measure)
    if isinstance(finding, strategy.BeatenStrategyFinding):
        return f"The best simple strategy can be beaten: {meeting}."
    dominates = "a simple strategy dominates"
    start = opening(finding, "No simple strategy tried dominates", dominates.capitalize(), dominates)
    text = f"{start}. Take the best of {finding.candidates} against its hardest rival: {meeting}."
    if finding.exploit:
        name, won = entrant_name(finding.exploit.measure.lone), result_words(finding.exploit.measure)
        text += f" Among the usual players one deviation does pay: {name} {won}."
    if finding.challenge:
        measure = finding.challenge.measure
        text += f" Our strongest other agent, {measure.lone.label}, {result_words(measure)} against it."
    return text


def blocks(answer: strategy.StrategyAnswer, study: BalanceStudy) -> list[Block]:
    standings = answer.standings
    return [
        strength.head_to_head_figure(standings),
        strength.ratings_figure(standings),
        strength.cycle_sentence(standings),
    ]


PART = Part(
    question=strategy.QUESTION,
    title="Is there a dominant strategy?",
    axis=meeting_axis,
    side_claims={
        "exploit": SideClaim("That the deviation pays"),
        "challenge": SideClaim("How the strongest other agent fares"),
    },
    sentence=sentence,
    blocks=blocks,
    not_asked="The game offers no simple strategy to compare with another.",
    data=lambda answer: {"strategies": asdict(answer.standings) if answer else None},
)
