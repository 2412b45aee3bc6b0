"""Games that stall, and games that end in a tie, in words."""

from collections.abc import Iterable, Sequence

from sim.analysis.estimates import Estimate, Verdict
from sim.analysis.stalls import STALL_LIMIT, are_too_many
from sim.report import words
from sim.report.page import Block, Callout
from sim.report.statement import Statement, claim_for
from sim.results.variant_summary import TIE_LIMIT, VariantSummary

STALLS_AXIS = "Games that stall (%)"
TIES_AXIS = "Games with a shared win (%)"


def stalls_statement(stalls: Estimate, verdict: Verdict, who: str, games: str) -> Statement:
    """`games` counts those that were played, as in "300 usual games"."""
    claim = claim_for(verdict, "Games seldom stall", "Too many games stall", "too many games stall")
    gists = [f"{words.rough_percent(stalls)} never finish"]
    if not stalls.value:
        unsure = f"None of {games} stalled, which is too few to rule it out"
        claim, gists = f"All {games} reached their end" if verdict == "fair" else unsure, []
    evidence = f"Of the games with {who}, {never_end(stalls)}."
    return Statement(verdict, claim, evidence, gists=gists, axis=STALLS_AXIS)


def left_open_by_stalls(
    statement: Statement, subject: str, stalls: Estimate, who: str, figures: str = ""
) -> Statement:
    """In place of a statement on the `subject`, which stalled games could have decided either way."""
    evidence = (
        f"Of the games with {who}, {never_end(stalls)}. Those could have gone either way, so mend that first."
    )
    return Statement(
        "undecided",
        f"Too many games stall, so {subject} cannot be judged",
        evidence + (f" With them scored as they stood, {figures}." if figures else ""),
        badge="stalls",
        is_left_open=True,
        figure=statement.figure,
        axis=statement.axis,
    )


def stalls_warning(matches: Iterable[tuple[str, Estimate]]) -> list[Block]:
    """For each match, the words that say who played, and its stalls. Empty if none has too many."""
    texts = [f"{who}, {never_end(stalls)}" for who, stalls in matches if are_too_many(stalls)]
    why = "They are scored as they stood, so those results may not be the finished game’s."
    return (
        [Callout("stalls", "undecided", f"Too many games stall: {'; '.join(texts)}.", why)] if texts else []
    )


def never_end(stalls: Estimate) -> str:
    return (
        f"{words.percent(stalls)} never reach an end, where the limit is {words.plain_percent(STALL_LIMIT)}"
    )


def stalling_sentence(variants: Sequence[VariantSummary], noun: str = "variant") -> str:
    """Names the variants in which too many games stall; empty if there are none."""
    if not (stalling := [variant for variant in variants if variant.stalls_too_often]):
        return ""
    first = stalling[0]
    if len(stalling) == 1:
        return f"Too many games stall in “{first.name}”: {never_end(first.stalls)}."
    return (
        f"Too many games stall in {len(stalling):,} of {words.counted(len(variants), noun)}, such as "
        f"“{first.name}”: {never_end(first.stalls)}."
    )


def has_ties(summary: VariantSummary) -> bool:
    """Partners that were not declared would be counted as sharing their win."""
    return not (summary.together or summary.undeclared_teams)


def ties_clause(summary: VariantSummary, ties: Estimate | None = None) -> str:
    """`ties` is another estimate of the summary's own share."""
    shared = "teams tie" if summary.teams else "the win is shared"
    return f"{shared} in {words.percent(ties or summary.ties)} of games"


def ties_statement(summary: VariantSummary, ties: Estimate, verdict: Verdict, who: str) -> Statement:
    too_many = "too many games end in a tie"
    gist = f"{words.rough_percent(ties)} are shared"
    return Statement(
        verdict,
        claim_for(verdict, "Most games have one winner", words.capital(too_many), too_many),
        f"With {who}, {ties_clause(summary, ties)}; the limit is {words.plain_percent(TIE_LIMIT)}.",
        gists=[gist if ties.value else f"there was no tie in {words.counted(summary.games, 'game')}"],
        axis=TIES_AXIS,
    )
