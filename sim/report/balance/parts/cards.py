"""The cards in a balance report."""

from dataclasses import replace

from sim.report import figures, words
from sim.report.balance.part import Part
from sim.report.cards import page, sentences
from sim.report.cards.gists import gist_of
from sim.report.cards.statements import card_statement, cards_data
from sim.report.page import Block, Figure
from sim.report.statement import Statement
from sim.studies.balance.questions import cards
from sim.studies.balance.study import BalanceStudy
from sim.studies.cards.findings import CardRow, CardStudy

MOST_DRAWN = 5


def state(finding: cards.CardsFinding, study: BalanceStudy) -> Statement:
    """Where any card stands out, it opens as the card study's statement on the worst one does."""
    judged, problems = finding.study, finding.study.problems
    evidence = (
        f"{sentences.counts_sentence(judged)} This was a first look: `evenhand cards` takes a thorough one."
    )
    if finding.verdict == "fair":
        return Statement("fair", "No card or option stands out", evidence)
    if not problems:
        count = sum(row.verdict == "undecided" for row in judged.cards)
        claim = f"A first look left {count:,} of {len(judged.cards):,} cards and options undecided"
        return Statement(finding.verdict, claim, evidence)
    # Those that only a model of people flags are told only where no other is. The table has them all.
    problems = [row for row in problems if row.is_modelled == problems[0].is_modelled]
    flagged = {
        verdict: [row.name for row in problems if row.verdict == verdict]
        for verdict in ("strong", "weak", "dead")
    }
    named = "; ".join(f"{verdict}: {words.few_of(names)}" for verdict, names in flagged.items() if names)
    others, worst = len(problems) - 1, card_statement(judged, problems[0])
    evidence = f"Some cards or options stand out ({named}). {evidence}"
    sequel = {0: "", 1: "One more stands out."}.get(others, f"{others:,} more stand out.")
    if problems[0].is_modelled:
        evidence, sequel = f"{sentences.ONLY_MODELLED} {evidence}", "Playtest to check."
    return replace(
        worst,
        verdict=finding.verdict,
        evidence=evidence,
        sequel=sequel,
        badge="",
        figure=_picture(judged, problems),
    )


def _picture(judged: CardStudy, problems: list[CardRow]) -> Figure | None:
    """The figure in the worst card's headline, beside the same one of the other flagged cards."""
    if not (gist := gist_of(judged, problems[0])):
        return None
    rows = [(f"{row.name} ({row.verdict})", own) for row in problems if (own := gist.of(row))]
    return figures.shares_figure("The cards that stand out", rows[:MOST_DRAWN], gist.axis, scale=gist.scale)


def blocks(answer: cards.CardsAnswer, study: BalanceStudy) -> list[Block]:
    return [block for finding in answer.findings for block in page.brief_blocks(finding.study)]


PART = Part(
    question=cards.QUESTION,
    title="Is any card too strong, weak or dead?",
    state=state,
    blocks=blocks,
    not_asked=f"They were not tried, which takes --games {cards.FEWEST_GAMES} or more.",
    finding_data=lambda finding: {"cards": cards_data(finding.study)["cards"]},
)
