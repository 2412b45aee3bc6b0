"""One variant's result in words: who is favoured, or how hard the game is."""

from collections.abc import Sequence
from statistics import fmean

from sim.experiments.aims import Target
from sim.model.scoring import Unit
from sim.report import words
from sim.report.page import Block, Callout, Grid
from sim.report.terms import Terms, result_term
from sim.results.variant_summary import VariantSummary


def variant_lead(summary: VariantSummary, terms: Terms) -> list[Block]:
    game = terms.manifest.game
    blocks: list[Block] = []
    if summary.together:
        tone = summary.together.verdict or ""
        sentence = difficulty_sentence(summary, terms.aims.target)
        blocks.append(Callout(difficulty_badge(summary, terms.aims.target), tone, sentence))
        blocks += filter(None, [loss_sentence(summary, game.score_unit)])
    for among in sorted(summary.gaps, key=lambda among: -summary.gaps[among].estimate.low):
        is_judged = (
            summary.same_players or summary.mostly_stalls or summary.undeclared_teams or among == "roles"
        )
        badge = (
            (gap_badge(summary, among), summary.gaps[among].verdict) if is_judged else ("mixed players", "")
        )
        if among == summary.sides or not summary.undeclared_teams:
            blocks += [
                Callout(*badge, gap_sentence(summary, among, terms.margin)),
                results_grid(summary, among),
            ]
    return [*blocks, _ending_sentence(summary, game.length_unit), *_aim_blocks(summary, terms)]


def _ending_sentence(summary: VariantSummary, length_unit: str) -> str:
    text = f"Games last {words.amount(summary.length, length_unit)} on average"
    stalls = f"{words.percent(summary.stalls)} stall"
    if summary.together or summary.undeclared_teams or summary.scoring.is_for_points:
        return f"{text}, and {stalls}."
    lost = f", everybody loses {words.percent(summary.all_lose)}" if summary.all_lose else ""
    shared = "Teams tie" if summary.teams else "The win is shared"
    return f"{text}. {shared} in {words.percent(summary.ties)}{lost}, and {stalls}."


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


def member_name(summary: VariantSummary, among: str, name: str) -> str:
    if among != "seats":
        return f"{among[:-1]} {name}"
    role = summary.seats[int(name) - 1].role
    return f"seat {name}" + (f" ({role})" if role else "")


def gap_badge(summary: VariantSummary, among: str) -> str:
    if summary.undeclared_teams:
        return "warning"
    return "stalls" if summary.mostly_stalls else summary.gaps[among].verdict


def overall_badge(summary: VariantSummary, target: Target | None) -> str:
    if summary.undeclared_teams or summary.mostly_stalls:
        return "teams?" if summary.undeclared_teams else "stalls"
    if summary.together and summary.verdict == (summary.together.verdict or "undecided"):
        return difficulty_badge(summary, target) if target else ""
    return summary.verdict


def gap_sentence(summary: VariantSummary, among: str, margin: float) -> str:
    """The verdict on the seats, the teams or the roles."""
    if summary.undeclared_teams:
        return undeclared_teams_sentence(summary)
    gap, unit, who = summary.gaps[among], summary.scoring.unit, words.who_played(summary)
    results, verb = summary.results(among), "wins" if unit.is_share else "averages"
    best, worst = (member_name(summary, among, name) for name in (gap.best, gap.worst))
    figures = (
        f"{best} {verb} {words.level(results[gap.best], unit)} and {worst} {verb} "
        f"{words.level(results[gap.worst], unit)}, a gap of {words.distance(gap.estimate, unit)}"
    )
    if summary.mostly_stalls:
        return (
            f"Most games stall with {who}: {words.percent(summary.stalls)} never reach an end, "
            f"so the {among} cannot be called fair. As they stand, {figures}."
        )
    if not summary.same_players and among != "roles":
        return (
            f"With {who} in seat order, {figures}. The players differ, so this is no "
            f"measure of {among[:-1]} advantage: a tournament parts the two."
        )
    verdict, side = {
        "unfair": (
            words.capital(role_faults(summary, margin) if among == "roles" else f"{best} is favoured"),
            "beyond",
        ),
        "fair": (f"The {among} are fair", "within"),
        "undecided": (
            f"It is undecided whether a {among[:-1]} is favoured",
            "which may lie on either side of",
        ),
    }[gap.verdict]
    limit = (
        f"{margin * 100:g}-point margin"
        if unit.is_share
        else f"margin of {words.plain_distance(margin, unit)}"
    )
    text = f"{verdict} with {who}: {figures}, {side} the {limit}."
    if has_small_edge(summary, among):
        text += f" {words.capital(best)} has a small edge: it {how_much_better(summary, among)}."
    if summary.seats[0].role:
        text += " The roles are fixed, so this measures role and seat together."
    return text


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
        return f"wins {words.rough_percent(best)}, and {rival} {'almost ' * bool(worst.value)}never"
    ratio = best.value / worst.value
    if ratio >= 2:
        return f"wins {ratio:.{int(ratio < 10)}f} times as often as {rival}"
    return f"wins {ratio - 1:.{int(ratio < 1.01)}%} more often than {rival}"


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


def results_grid(summary: VariantSummary, among: str) -> Grid:
    unit = summary.scoring.unit
    header = [f"{words.capital(result_term(summary.scoring).name)} (95% interval)"]
    if among == "seats":
        rows = [
            [
                member_name(summary, among, str(s.seat)).removeprefix("seat "),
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


def difficulty_badge(summary: VariantSummary, target: Target | None) -> str:
    assert summary.together is not None
    if target is None:
        return result_term(summary.scoring).name
    if summary.together.verdict != "unfair":
        return "on target" if summary.together.verdict == "fair" else "undecided"
    return "too easy" if _is_too_easy(summary.result.value, target, summary.scoring.unit) else "too hard"


def _is_too_easy(result: float, target: Target, unit: Unit) -> bool:
    return (result > target[1]) != unit.lowest_is_best


def difficulty_sentence(summary: VariantSummary, target: Target | None) -> str:
    unit, who = summary.scoring.unit, words.who_played(summary)
    result = words.level(summary.result, unit)
    figures = f"the game is won {result} of the time" if unit.is_share else f"the mean score is {result}"
    if target is None:
        return f"With {who}, {figures}. To have that judged, give the range that you want with --target."
    badge = difficulty_badge(summary, target)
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
