"""Dominant strategies in the report."""

from dataclasses import asdict

from sim.report import strength, words
from sim.report.balance.part import Part, entrant_name, meeting_words, opening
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
        name, won = entrant_name(finding.exploit[0]), words.percent(finding.exploit[1])
        text += f" Among the usual players one deviation does pay: {name} wins {won}."
    if finding.challenge:
        measure = finding.challenge.measure
        text += (
            f" The ladder’s top agent, {measure.lone.label}, wins {words.percent(measure.share)} against it."
        )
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
    axis="Win share above even (points)",
    sentence=sentence,
    blocks=blocks,
    not_asked="The game offers no two strategies to compare.",
    data=lambda answer: {"strategies": asdict(answer.standings) if answer else None},
)
