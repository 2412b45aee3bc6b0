"""The cards in a balance report."""

from sim.report import figures, words
from sim.report.balance.part import Part
from sim.report.cards import page, sentences
from sim.report.cards.data import cards_data
from sim.report.cards.headlines import headline as card_headline
from sim.report.page import Block, Figure
from sim.studies.balance.questions import cards
from sim.studies.balance.study import BalanceStudy

MOST_DRAWN = 5


def sentence(finding: cards.CardsFinding) -> str:
    study = finding.study
    flagged = {
        verdict: [row.name for row in study.cards if row.is_a_problem and row.verdict == verdict]
        for verdict in ("strong", "weak", "dead")
    }
    named = "; ".join(f"{verdict}: {words.few_of(names)}" for verdict, names in flagged.items() if names)
    start = {
        "unfair": f"Some cards or options stand out ({named})",
        "undecided": "It is undecided whether any card or option stands out",
        "fair": "No card or option stands out",
    }[finding.verdict]
    haste = ", with little time for its player to learn" if study.training_games else ""
    return (
        f"{start}. {sentences.counts_sentence(study)} This was a first look{haste}: `evenhand cards` takes a "
        "thorough one."
    )


def picture(finding: cards.CardsFinding, study: BalanceStudy) -> Figure | None:
    """The worst card, beside the other flagged ones that are measured in the same way."""
    judged, problems = finding.study, [row for row in finding.study.cards if row.is_a_problem]
    measure, axis, scale = "worth", sentences.worth_axis(judged), sentences.scale_of(judged)
    if problems[0].method == "turn-up":
        is_dead = problems[0].verdict == "dead"
        measure, axis, scale = (
            ("unanswered", "Unanswered (%)", 100) if is_dead else ("swing", f"Swing ({judged.score_unit})", 1)
        )
    rows = [(f"{row.name} ({row.verdict})", own) for row in problems if (own := getattr(row, measure))]
    return (
        figures.shares_figure("The cards that stand out", rows[:MOST_DRAWN], axis, scale=scale)
        if rows
        else None
    )


def blocks(answer: cards.CardsAnswer, study: BalanceStudy) -> list[Block]:
    return [block for finding in answer.findings for block in page.brief_blocks(finding.study)]


def headline(finding: cards.CardsFinding, study: BalanceStudy) -> str:
    problems = [row for row in finding.study.cards if row.is_a_problem]
    if finding.verdict == "fair":
        return "No card or option stands out."
    if not problems:
        count = sum(row.verdict == "undecided" for row in finding.study.cards)
        return f"A first look left {count:,} of {len(finding.study.cards):,} cards and options undecided."
    others = len(problems) - 1
    more = f"{others:,} more stand out." if others > 1 else "One more stands out."
    return card_headline(finding.study, problems[0], more if others else "")


PART = Part(
    question=cards.QUESTION,
    title="Is any card too strong, weak or dead?",
    sentence=sentence,
    headline=headline,
    picture=picture,
    blocks=blocks,
    not_asked=f"They were not tried, which takes --games {cards.FEWEST_GAMES} or more.",
    finding_data=lambda finding: {"cards": cards_data(finding.study)["cards"]},
)
