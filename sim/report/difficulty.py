"""How hard a solo or co-operative game is, in words."""

from sim.experiments.aims import TargetRange
from sim.report import words
from sim.report.endings import left_open_by_stalls
from sim.report.statement import UNCLEAR, Statement
from sim.report.terms import result_term
from sim.report.wording import wording_of
from sim.results.variant_summary import VariantSummary


def difficulty_statement(summary: VariantSummary, target: TargetRange | None) -> Statement:
    """With a `target`, it must be the one that the summary was judged by."""
    assert summary.together is not None
    unit, who, term = summary.scoring.unit, words.who_played(summary), result_term(summary.scoring)
    clause = wording_of(summary.scoring).result_clause
    figures = clause.format(game="the game", result=words.level(summary.result, unit))
    if target is None:
        hint = "To have that judged, give the range that you want with --target."
        return Statement(None, f"With {who}, {figures}", hint, badge=term.name, axis=term.axis)
    verdict = summary.together.verdict or "undecided"
    is_too_easy = (summary.result.value > target[1]) != unit.lowest_is_best
    badge = {"fair": "on target", "unfair": "too easy" if is_too_easy else "too hard"}.get(verdict, verdict)
    statement = Statement(
        verdict,
        f"{UNCLEAR} the game is on target" if verdict == "undecided" else f"The game is {badge}",
        f"With {who}, {figures}, and the target is {words.target_range(target, unit)}.",
        gists=[clause.format(game="it", result=words.rough_level(summary.result, unit))],
        badge=badge,
        axis=term.axis,
    )
    if summary.is_left_open_by_stalls(verdict):
        return left_open_by_stalls(statement, "the difficulty", summary.stalls, who, figures)
    return statement


def loss_sentence(summary: VariantSummary, score_unit: str) -> str:
    """Empty where no game was lost."""
    together = summary.together
    if not (together and together.score_when_lost):
        return ""
    if len(together.losses) == 1:
        how = f"Every lost game ends as “{next(iter(together.losses))}”"
    else:
        ways = [f"{words.percent(share)} as “{name}”" for name, share in together.losses.items()]
        how = f"Of the lost games, {words.listed([ways[0].replace(' as “', ' end as “', 1), *ways[1:]])}"
    # A game that keeps no score says nothing about how close it was.
    if together.score.low == together.score.high:
        return f"{how}."
    return f"{how}, with {words.amount(together.score_when_lost, score_unit)} on average."
