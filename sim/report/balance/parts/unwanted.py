"""Unwanted tactics in the report."""

from functools import partial

from sim.report import figures, words
from sim.report.balance.meetings import (
    entrant_name,
    meeting_axis,
    meeting_figure,
    meeting_words,
    rough_result_words,
    way_in_quotes,
)
from sim.report.balance.part import Part
from sim.report.page import Block
from sim.report.statement import UNCLEAR, Statement
from sim.report.terms import even_marks, own_result_term
from sim.studies.balance.questions import unwanted
from sim.studies.balance.study import BalanceStudy


def state(finding: unwanted.UnwantedFinding, study: BalanceStudy) -> Statement:
    measure = finding.claim.measure
    stated = partial(Statement, finding.verdict, figure=meeting_figure(measure), axis=meeting_axis(measure))
    way, gist = way_in_quotes(measure.lone), f"it {rough_result_words(measure)}"
    evidence = f"Of the tactics that the game lists as unwanted, this gains most: {meeting_words(measure)}."
    if finding.verdict == "unfair":
        return stated(f"{way} pays", evidence, gists=[gist], nameless_claim="An unwanted tactic pays")
    if finding.verdict == "undecided":
        return stated(f"{UNCLEAR} an unwanted tactic pays", evidence)
    if finding.is_outplayed:
        return stated(
            "No unwanted tactic pays", f"{evidence} But the league has an agent that does far better."
        )
    return stated("No unwanted tactic pays", evidence, gists=[f"the best {rough_result_words(measure)}"])


def blocks(answer: unwanted.UnwantedAnswer, study: BalanceStudy) -> list[Block]:
    first = answer.measures[0]
    term, rows = own_result_term(first.yardstick), [(entrant_name(m.lone), m.share) for m in answer.measures]
    title = f"{words.capital(term.name)} of each unwanted tactic, against {entrant_name(first.rival)}"
    return [figures.shares_figure(title, rows, term.axis, even_marks(first.yardstick), scale=term.scale)]


PART = Part(
    question=unwanted.QUESTION,
    title="Does an unwanted tactic pay?",
    state=state,
    subject="the unwanted tactics",
    blocks=blocks,
    finding_data=lambda finding: {"tactic": finding.claim.measure.lone.label},
)
