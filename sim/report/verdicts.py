"""The verdict on one variant's seats, teams or roles, in words."""

from collections.abc import Sequence
from statistics import fmean

from sim.experiments.aims import TargetRange
from sim.report import words
from sim.report.difficulty import difficulty_badge
from sim.report.page import Block, Callout
from sim.results.variant_summary import VariantSummary


def member_name(summary: VariantSummary, among: str, name: str) -> str:
    if among != "seats":
        return f"{among[:-1]} {name}"
    role = summary.seats[int(name) - 1].role
    return f"seat {name}" + (f" ({role})" if role else "")


def gap_badge(summary: VariantSummary, among: str) -> str:
    if summary.undeclared_teams:
        return "warning"
    return "stalls" if is_gap_left_open(summary, among) else summary.gaps[among].verdict


def is_gap_left_open(summary: VariantSummary, among: str) -> bool:
    return summary.is_left_open_by_stalls(summary.gaps[among].verdict)


def overall_badge(summary: VariantSummary, target: TargetRange | None) -> str:
    if summary.undeclared_teams or summary.is_left_open_by_stalls(summary.verdict):
        return "teams?" if summary.undeclared_teams else "stalls"
    if summary.together and summary.verdict == (summary.together.verdict or "undecided"):
        return difficulty_badge(summary, target) if target else ""
    return summary.verdict


def gap_headline(summary: VariantSummary, among: str, margin: float) -> str:
    """The verdict alone, with no interval and no player's name."""
    if summary.undeclared_teams:
        return "Some seats always win together, so they should be declared as teams."
    if is_gap_left_open(summary, among):
        return f"Too many games stall, so the {among} cannot be judged."
    best = words.capital(member_name(summary, among, summary.gaps[among].best))
    if not is_gap_judged(summary, among):
        return f"{best} does best, but the players differ."
    if has_small_edge(summary, among):
        return f"{best} has a small edge: it {how_much_better(summary, among)}."
    verdict = _verdict_words(summary, among, margin)
    if summary.gaps[among].verdict == "unfair" and among != "roles":
        return f"{verdict}: it {how_much_better(summary, among)}."
    return f"{verdict}."


def gap_sentence(summary: VariantSummary, among: str, margin: float) -> str:
    """The verdict with its figures, and who played."""
    if summary.undeclared_teams:
        return undeclared_teams_sentence(summary)
    who, figures = words.who_played(summary), _gap_figures(summary, among)
    if is_gap_left_open(summary, among):
        return (
            f"Of the games with {who}, {words.never_end(summary.stalls)}. Those could have gone either way, "
            f"so mend that first. With them scored as they stood, {figures}."
        )
    if not is_gap_judged(summary, among):
        return (
            f"With {who} in seat order, {figures}. The players differ, so this is no "
            f"measure of {among[:-1]} advantage: a tournament parts the two."
        )
    text = (
        f"{_verdict_words(summary, among, margin)} with {who}: {figures}, {_against(summary, among, margin)}."
    )
    if has_small_edge(summary, among):
        text += f" {gap_headline(summary, among, margin)}"
    return text + _fixed_roles_remark(summary)


def gap_evidence(summary: VariantSummary, among: str, margin: float) -> str:
    """What follows the headline, and does not repeat it."""
    if summary.undeclared_teams or is_gap_left_open(summary, among) or not is_gap_judged(summary, among):
        return gap_sentence(summary, among, margin)
    figures = f"{_gap_figures(summary, among)}, {_against(summary, among, margin)}"
    return f"With {words.who_played(summary)}, {figures}.{_fixed_roles_remark(summary)}"


def is_gap_judged(summary: VariantSummary, among: str) -> bool:
    """Where the players differ, a gap between seats may be their doing. Roles go round all the players."""
    return summary.same_players or among == "roles"


def _verdict_words(summary: VariantSummary, among: str, margin: float) -> str:
    gap = summary.gaps[among]
    if gap.verdict == "fair":
        return f"The {among} are fair"
    if gap.verdict == "undecided":
        return f"It is undecided whether a {among[:-1]} is favoured"
    if among == "roles":
        return words.capital(role_faults(summary, margin))
    return f"{words.capital(member_name(summary, among, gap.best))} is favoured"


def _gap_figures(summary: VariantSummary, among: str) -> str:
    gap, unit, results = summary.gaps[among], summary.scoring.unit, summary.results(among)
    verb = "wins" if unit.is_share else "averages"
    best, worst = (
        f"{member_name(summary, among, name)} {verb} {words.level(results[name], unit)}"
        for name in (gap.best, gap.worst)
    )
    return f"{best} and {worst}, a gap of {words.distance(gap.estimate, unit)}"


def _against(summary: VariantSummary, among: str, margin: float) -> str:
    """Where the gap lies against the margin."""
    sides = {"unfair": "beyond", "fair": "within", "undecided": "which may lie on either side of"}
    side, unit = sides[summary.gaps[among].verdict], summary.scoring.unit
    if unit.is_share:
        return f"{side} the {margin * 100:g}-point margin"
    return f"{side} the margin of {words.plain_distance(margin, unit)}"


def _fixed_roles_remark(summary: VariantSummary) -> str:
    return " The roles are fixed, so this measures role and seat together." if summary.seats[0].role else ""


def has_small_edge(summary: VariantSummary, among: str) -> bool:
    """An edge that is real, and within the margin."""
    gap = summary.gaps[among]
    return gap.verdict == "fair" and gap.estimate.low > 0


def how_much_better(summary: VariantSummary, among: str) -> str:
    """The best against the worst, such as "wins 6% more often than seat 2"."""
    gap, results, unit = summary.gaps[among], summary.results(among), summary.scoring.unit
    best, worst, rival = results[gap.best], results[gap.worst], member_name(summary, among, gap.worst)
    if not unit.is_share:
        return f"does {words.rough_level(gap.estimate, unit)} a game better than {rival}"
    if worst.value < 0.01:
        seldom = "almost never" if worst.value else "never"
        return f"wins {words.rough_percent(best)}, and {rival} {seldom}"
    ratio = best.value / worst.value
    if ratio >= 2:
        times = f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"
        return f"wins {times} times as often as {rival}"
    more = f"{ratio - 1:.1%}" if ratio < 1.01 else f"{ratio - 1:.0%}"
    return f"wins {more} more often than {rival}"


def outlying_roles(summary: VariantSummary, margin: float) -> dict[str, str]:
    """Of the best and the worst role, whichever lie well away from the middle ones, each with its fault."""
    gap, results = summary.gaps["roles"], summary.results("roles")
    rest = [result.value for name, result in results.items() if name not in (gap.best, gap.worst)]
    if not rest:
        return {gap.best: "strong"}
    away = {name: abs(results[name].value - fmean(rest)) for name in (gap.best, gap.worst)}
    named = [name for name in away if away[name] > margin or away[name] == max(away.values())]
    return {
        name: "strong" if name == gap.best else "weak" for name in sorted(named, key=lambda name: -away[name])
    }


def role_faults(summary: VariantSummary, margin: float) -> str:
    return " and ".join(
        f"role {name} is too {fault}" for name, fault in outlying_roles(summary, margin).items()
    )


def undeclared_teams_sentence(summary: VariantSummary) -> str:
    groups = "; ".join(words.listed([*map(str, seats)]) for seats in summary.undeclared_teams)
    return (
        f"Some seats always win together, and never apart: {groups}. If they are teams, declare them with "
        "teams=[…] in the game. Until then each partner is given only a part of the win, so no verdict is "
        "given."
    )


def undeclared_teams_warning(variants: Sequence[VariantSummary]) -> list[Block]:
    found = [variant for variant in variants if variant.undeclared_teams]
    return [Callout("warning", "undecided", undeclared_teams_sentence(found[0]))] if found else []
