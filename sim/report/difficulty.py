"""How hard a solo or co-operative game is, in words."""

from sim.experiments.aims import TargetRange
from sim.model.scoring import Unit
from sim.report import words
from sim.report.terms import result_term
from sim.results.variant_summary import VariantSummary


def difficulty_badge(summary: VariantSummary, target: TargetRange | None) -> str:
    assert summary.together is not None
    if target is None:
        return result_term(summary.scoring).name
    if summary.together.verdict != "unfair":
        return "on target" if summary.together.verdict == "fair" else "undecided"
    return "too easy" if _is_too_easy(summary.result.value, target, summary.scoring.unit) else "too hard"


def _is_too_easy(result: float, target: TargetRange, unit: Unit) -> bool:
    return (result > target[1]) != unit.lowest_is_best


def difficulty_sentence(summary: VariantSummary, target: TargetRange | None) -> str:
    unit, who = summary.scoring.unit, words.who_played(summary)
    result = words.level(summary.result, unit)
    figures = f"the game is won {result} of the time" if unit.is_share else f"the mean score is {result}"
    if target is None:
        return f"With {who}, {figures}. To have that judged, give the range that you want with --target."
    badge = difficulty_badge(summary, target)
    if badge == "undecided" and summary.stalls_too_often:
        return f"Too many games stall to call the game on target. As they stand, with {who}, {figures}."
    start = (
        "It is undecided whether the game is on target" if badge == "undecided" else f"The game is {badge}"
    )
    return f"{start}: with {who}, {figures}, and the target is {words.target_range(target, unit)}."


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
