"""How hard a solo or co-operative game is, in the report."""

from dataclasses import replace

from sim.report import figures, words
from sim.report.balance.part import Part, by_count_figure
from sim.report.balance.scope import where_found
from sim.report.difficulty import difficulty_statement, loss_sentence
from sim.report.page import Block
from sim.report.statement import Statement
from sim.report.terms import result_term, target_marks
from sim.studies.balance.questions import difficulty, endings
from sim.studies.balance.study import BalanceStudy


def state(finding: difficulty.DifficultyFinding, study: BalanceStudy) -> Statement:
    statement = difficulty_statement(finding.scenario.summary, finding.claim.measure.target)
    caveat = " That target is only assumed: give your own with --target."
    is_assumed = finding.is_target_assumed and not statement.is_left_open
    evidence = statement.evidence + (caveat if is_assumed else "")
    return replace(statement, evidence=evidence, where=where_found(finding, study))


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
        "" if answer.findings else difficulty_statement(first, None).long,
        loss_sentence(first, study.game.score_unit),
        by_count_figure(title, results, term, target_marks(answer.target)),
        *figures.closeness_blocks(study.usual.summary, study.answers[endings.QUESTION].profile),
    ]


PART = Part(
    question=difficulty.QUESTION,
    title="Is it too easy, or too hard?",
    state=state,
    blocks=blocks,
    finding_data=lambda finding: {
        "target": list(finding.claim.measure.target),
        "play": finding.scenario.level,
    },
)
