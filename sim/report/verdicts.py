"""The verdict on one variant's seats, teams or roles, in words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from sim.experiments.aims import TargetRange
from sim.report import words
from sim.report.difficulty import difficulty_statement
from sim.report.endings import left_open_by_stalls
from sim.report.figures import results_figure
from sim.report.page import Block, Callout
from sim.report.statement import UNCLEAR, Statement
from sim.report.terms import gap_term
from sim.report.wording import wording_of
from sim.results.variant_summary import VariantSummary

_UNDECLARED_TEAMS = "Some seats always win together, so they should be declared as teams"
_BESIDE_THE_MARGIN = {"unfair": "beyond", "fair": "within", "undecided": "which may lie on either side of"}


def gap_statement(summary: VariantSummary, among: str, margin: float) -> Statement:
    """`among` is "seats", "teams" or "roles". A run and a balance study both word a gap here."""
    gap, one, who = summary.gaps[among], among[:-1], words.who_played(summary)
    best, figures = words.capital(words.member_name(summary, among, gap.best)), _gap_figures(summary, among)
    evidence = f"With {who}, {figures}, {_BESIDE_THE_MARGIN[gap.verdict]} {_margin(summary, margin)}."
    if summary.seats[0].role:
        evidence += " The roles are fixed, so this measures role and seat together."
    stated = partial(
        Statement,
        badge=gap.verdict,
        axis=gap_term(among, summary.scoring.unit).axis,
        figure=results_figure(summary, among),
    )
    if summary.undeclared_teams:
        return stated(gap.verdict, _UNDECLARED_TEAMS, _undeclared_teams(summary), badge="warning")
    unclear = stated("undecided", f"{UNCLEAR} a {one} is favoured", evidence)
    if summary.is_left_open_by_stalls(gap.verdict):
        return left_open_by_stalls(unclear, f"the {among}", summary.stalls, who, figures)
    # Where the players differ, a gap between seats may be their doing. Roles go round all the players.
    if not (summary.same_players or among == "roles"):
        evidence = (
            f"With {who} in seat order, {figures}. The players differ, so this is no measure of {one} "
            "advantage: a tournament parts the two."
        )
        return stated(None, f"{best} does best, but the players differ", evidence, badge="mixed players")
    if gap.verdict == "undecided":
        return unclear
    better = _how_much_better(summary, among)
    if gap.verdict == "unfair" and among == "roles":
        faults = outlying_roles(summary, margin)
        claim = " and ".join(f"role {name} is too {fault}" for name, fault in faults.items())
        gist = f"it {better}" if list(faults) == [gap.best] else f"{gap.best} {better}"
        nameless = f"One role is too {next(iter(faults.values()))}"
        return stated("unfair", words.capital(claim), evidence, gists=[gist], nameless_claim=nameless)
    if gap.verdict == "fair" and not has_small_edge(summary, among):
        return stated("fair", f"The {among} are fair", evidence)
    has_it, notable = ("has a small edge", "small edge") if gap.verdict == "fair" else ("is favoured", "")
    return stated(
        gap.verdict,
        f"{best} {has_it}",
        evidence,
        gists=[f"it {better}"],
        nameless_claim=f"One {one} {has_it}",
        notable=notable,
    )


def open_edge_statement(summary: VariantSummary, among: str, margin: float) -> Statement:
    """For an edge that is real, and may lie on either side of the margin."""
    best, who = words.member_name(summary, among, summary.gaps[among].best), words.who_played(summary)
    return replace(
        gap_statement(summary, among, margin),
        verdict="undecided",
        claim=f"{words.capital(best)} has an edge",
        evidence=f"With {who}, {_gap_figures(summary, among)}. It may be beyond {_margin(summary, margin)}.",
        gists=[f"it {_how_much_better(summary, among)}"],
        nameless_claim=f"One {among[:-1]} has an edge",
        sequel="That may be too much.",
        badge="undecided",
        notable="worth knowing",
    )


def overall_badge(summary: VariantSummary, target: TargetRange | None) -> str:
    if summary.undeclared_teams or summary.is_left_open_by_stalls(summary.verdict):
        return "teams?" if summary.undeclared_teams else "stalls"
    if summary.together and summary.verdict == (summary.together.verdict or "undecided"):
        return difficulty_statement(summary, target).badge if target else ""
    return summary.verdict


def _gap_figures(summary: VariantSummary, among: str) -> str:
    gap, unit, results = summary.gaps[among], summary.scoring.unit, summary.results(among)
    gets = wording_of(summary.scoring).gets
    best, worst = (
        f"{words.member_name(summary, among, name)} {gets} {words.level(results[name], unit)}"
        for name in (gap.best, gap.worst)
    )
    return f"{best} and {worst}, a gap of {words.distance(gap.estimate, unit)}"


def _margin(summary: VariantSummary, margin: float) -> str:
    unit = summary.scoring.unit
    if unit.is_share:
        return f"the {margin * 100:g}-point margin"
    return f"the margin of {words.plain_distance(margin, unit)}"


def has_small_edge(summary: VariantSummary, among: str) -> bool:
    """An edge that is real, and within the margin."""
    gap = summary.gaps[among]
    return gap.verdict == "fair" and gap.estimate.low > 0


def _how_much_better(summary: VariantSummary, among: str) -> str:
    """The best against the worst, such as "wins 6% more often than seat 2"."""
    gap, results, unit = summary.gaps[among], summary.results(among), summary.scoring.unit
    best, worst, rival = results[gap.best], results[gap.worst], words.member_name(summary, among, gap.worst)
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


def _undeclared_teams(summary: VariantSummary) -> str:
    groups = "; ".join(words.listed([*map(str, seats)]) for seats in summary.undeclared_teams)
    return (
        f"These never win apart: {groups}. If they are teams, say so with teams=[…] in the game. Until then "
        "each partner is given only a part of the win, so no verdict is given."
    )


def undeclared_teams_warning(variants: Sequence[VariantSummary]) -> list[Block]:
    found = [variant for variant in variants if variant.undeclared_teams][:1]
    return [Callout("warning", "undecided", f"{_UNDECLARED_TEAMS}.", _undeclared_teams(own)) for own in found]
