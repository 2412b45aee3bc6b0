"""How hard a solo or co-operative game is, in the report."""

from sim.report import figures, words
from sim.report.balance.headlines import where_found
from sim.report.balance.part import Part, by_count_figure
from sim.report.difficulty import difficulty_badge, difficulty_sentence, loss_sentence
from sim.report.page import Block
from sim.report.terms import result_term, target_marks
from sim.report.titles import fitting
from sim.studies.balance.questions import difficulty, endings
from sim.studies.balance.study import BalanceStudy


def sentence(finding: difficulty.DifficultyFinding) -> str:
    text = difficulty_sentence(finding.scenario.summary, finding.claim.measure.target)
    if finding.is_target_assumed:
        text += " That target is only assumed: give your own with --target."
    return text


def blocks(answer: difficulty.DifficultyAnswer, study: BalanceStudy) -> list[Block]:
    if not answer.scenarios:
        return []
    first = answer.scenarios[0].summary
    term = result_term(first.scoring)
    results = [(s, s.summary.result) for s in sorted(answer.scenarios, key=lambda s: s.summary.players)]
    lowest, *_, highest = sorted(
        [first.result, *(result for _, result in results)], key=lambda own: own.value
    )
    title = f"{words.capital(term.subject)} is {term.value(lowest)}"
    if lowest != highest:
        title = f"{words.capital(term.subject)} runs from {term.value(lowest)} to {term.value(highest)}"
    return [
        "" if answer.findings else difficulty_sentence(first, None),
        loss_sentence(first, study.game.score_unit),
        by_count_figure(title, results, term, target_marks(answer.target)),
        *figures.closeness_blocks(study.usual.summary, study.answers[endings.QUESTION].profile),
    ]


def headline(finding: difficulty.DifficultyFinding, study: BalanceStudy) -> str:
    summary, measure = finding.scenario.summary, finding.claim.measure
    badge, result = (
        difficulty_badge(summary, measure.target),
        words.rough_level(summary.result, measure.unit),
    )
    start = (
        "It is not yet clear whether the game is on target"
        if badge == "undecided"
        else f"The game is {badge}"
    )
    start += where_found(finding, study)
    figure = f"it is won {result} of the time" if measure.unit.is_share else f"the mean score is {result}"
    return fitting(f"{start}: {figure}.", f"{start}.")


PART = Part(
    question=difficulty.QUESTION,
    title="Is it too easy, or too hard?",
    axis=lambda finding: result_term(finding.scenario.summary.scoring).axis,
    sentence=sentence,
    headline=headline,
    badge=lambda finding: difficulty_badge(finding.scenario.summary, finding.claim.measure.target),
    blocks=blocks,
    finding_data=lambda finding: {
        "target": list(finding.claim.measure.target),
        "play": finding.scenario.level,
    },
)
