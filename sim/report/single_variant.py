"""The top of the report on a run that has one variant."""

from dataclasses import replace

from sim.report import words
from sim.report.difficulty import difficulty_statement, loss_sentence
from sim.report.endings import has_ties, stalls_statement, ties_clause
from sim.report.page import Block, Callout, Grid
from sim.report.terms import Terms, result_term
from sim.report.verdicts import gap_statement
from sim.results.variant_summary import VariantSummary


def variant_lead(summary: VariantSummary, terms: Terms) -> list[Block]:
    game = terms.manifest.game
    difficulty = [difficulty_statement(summary, terms.aims.target)] if summary.together else []
    blocks: list[Block] = [statement.callout() for statement in difficulty]
    blocks += filter(None, [loss_sentence(summary, game.score_unit)])
    # Teams that were not declared need one warning only.
    shown = [among for among in summary.gaps if among == summary.sides or not summary.undeclared_teams]
    shown.sort(key=lambda among: -summary.gaps[among].estimate.low)
    gaps = [gap_statement(summary, among, terms.margin) for among in shown]
    # A run knows only the agents that it was given, and better play may turn its verdict round.
    for gap in gaps:
        is_judged = gap.verdict in ("fair", "unfair") and not summary.undeclared_teams
        blocks.append(replace(gap, where=" with these players" if is_judged else "").spotlight())
    if summary.stalls_too_often and not any(own.is_left_open for own in (*difficulty, *gaps)):
        games = words.counted(summary.games, "game")
        stalls = stalls_statement(summary.stalls, "unfair", words.who_played(summary), games)
        blocks.append(Callout("stalls", "undecided", stalls.long, "They are scored as they stood."))
    blocks += [_results_grid(summary, among) for among in shown]
    return [*blocks, _ending_sentence(summary, game.length_unit), *_aim_blocks(summary, terms)]


def _results_grid(summary: VariantSummary, among: str) -> Grid:
    unit = summary.scoring.unit
    header = [f"{words.capital(result_term(summary.scoring).name)} (95% interval)"]
    if among == "seats":
        rows = [
            [
                words.member_name(summary, among, str(s.seat)).removeprefix("seat "),
                words.person(s.agent, s.skill),
                words.level(s.result, unit),
            ]
            for s in summary.seats
        ]
        return Grid(["Seat", "Player", *header], rows)
    if among == "teams":
        rows = [
            [team.name, _seats_of(summary, team.name), words.level(team.result, unit)]
            for team in summary.teams
        ]
        return Grid(["Team", "Seats", *header], rows)
    rows = [[role.name, f"{role.games:,}", words.level(role.result, unit)] for role in summary.roles]
    return Grid(["Role", "Games", *header], rows)


def _seats_of(summary: VariantSummary, team: str) -> str:
    if "seats" in summary.gaps:
        return "vary"
    return ", ".join(str(seat.seat) for seat in summary.seats if seat.team == team)


def _ending_sentence(summary: VariantSummary, length_unit: str) -> str:
    text = f"Games last {words.amount(summary.length, length_unit)} on average"
    stalls = f"{words.percent(summary.stalls)} stall"
    if not (has_ties(summary) and summary.scoring.minds_ties):
        return f"{text}, and {stalls}."
    lost = f", everybody loses {words.percent(summary.all_lose)}" if summary.all_lose else ""
    return f"{text}. {words.capital(ties_clause(summary))}{lost}, and {stalls}."


def _aim_blocks(summary: VariantSummary, terms: Terms) -> list[Block]:
    """What the designer has asked for by name, where there is no other variant to rank."""
    blocks: list[Block] = []
    goal = terms.aims.goal
    if goal and not summary.verdict_on(goal.measure) and (estimate := summary.measure(goal.measure)):
        term = terms.of(goal.measure)
        blocks.append(f"The goal is {goal}, and {term.subject} is {term.value(estimate)}.")
    for limit in terms.aims.limits:
        is_kept, estimate = str(limit) not in summary.broken_limits, summary.measure(limit.measure)
        found = f": it is {terms.of(limit.measure).value(estimate)}" if estimate else ""
        text = f"The limit {limit} is {'kept' if is_kept else 'not clearly kept'}{found}."
        blocks.append(Callout("limit", "fair" if is_kept else "unfair", text))
    return blocks
