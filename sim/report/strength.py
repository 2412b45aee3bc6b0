"""Tournaments and duels in words and charts."""

from functools import partial

from sim.analysis.estimates import Estimate
from sim.model.scoring import Unit
from sim.report import words
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout, Figure, Grid, HeatMap, Intervals, Scatter, Section
from sim.report.terms import Term, result_term
from sim.results.deals import Yardstick
from sim.results.duel import DuelResult
from sim.results.standings import Standings


def result_term_of(yardstick: Yardstick) -> Term:
    """What one contestant gets among others."""
    return Term("edge", yardstick.unit) if yardstick.is_edge else result_term(yardstick.scoring)


def rating_term(standings: Standings) -> Term:
    yardstick = standings.yardstick
    if yardstick.is_win_share:
        return Term("rating", Unit("Elo"))
    return Term("mean edge", yardstick.unit) if yardstick.is_edge else result_term(yardstick.scoring)


def edge_meaning(yardstick: Yardstick) -> str:
    side = yardstick.scoring.sides[:-1]
    return (
        f"An edge is how many {yardstick.unit.name} better than the average {side} a contestant does in a "
        "game."
    )


def tournament_lead(standings: Standings) -> list[Block]:
    (first, second), yardstick, term = standings.standings[:2], standings.yardstick, rating_term(standings)
    versus, scoring = standings.head_to_head[first.name][second.name], standings.scoring
    deals = words.counted(standings.deals, "deal")
    among = "Against" if standings.players == 2 else "Alone against copies of"
    detail = f"{standings.players} seats; each pair played {deals} from every seat."
    if scoring.teams:
        among = "As a team against"
        detail = f"Each contestant filled a whole team; each pair played {deals} as every team."
    if scoring.is_together:
        text = (
            f"{first.name} does best: {term.subject} is {term.value(first.rating)}. That is "
            f"{words.distance(versus, scoring.unit)} better than {second.name}, the next."
        )
        company = " with its own copies" if standings.players > 1 else ""
        detail = f"Each contestant played the same {deals}{company}."
    elif yardstick.is_edge:
        text = (
            f"{first.name} rates highest, with a mean edge of {term.change(first.rating)}. {among} "
            f"{second.name}, the next, its edge is {term.change(versus)}."
        )
        if unbeaten := [
            name for name, row in standings.head_to_head.items() if all(e.high >= 0 for e in row.values())
        ]:
            text += f" No contestant clearly beats {' or '.join(unbeaten)}."
        detail = f"{edge_meaning(yardstick)} {detail}"
    else:
        text = (
            f"{first.name} rates highest, at {term.change(first.rating)}. {among} {second.name}, the next, "
            f"it wins {words.percent(versus)}, where {words.plain_percent(yardstick.even)} is even."
        )
        if scoring.all_may_lose:
            detail += " A game that all lose counts as a draw."
    if versus.low <= (0.0 if scoring.is_together else yardstick.even) and not standings.cycles:
        text = f"No contestant is clearly the best. {text}"
    rows = [[s.name, term.cell(s.rating, signed=not scoring.is_together)] for s in standings.standings]
    blocks: list[Block] = [Callout("tournament", "", text, detail), Grid(["Contestant", term.axis], rows)]
    return [*blocks, _head_to_head(standings), *([] if scoring.is_together else [cycle_sentence(standings)])]


def tournament_sections(standings: Standings) -> list[Section]:
    blocks: list[Block] = [ratings_figure(standings), head_to_head_figure(standings)]
    term = rating_term(standings)
    if mix := [(s.name, s.equilibrium) for s in standings.standings if s.equilibrium]:
        used = [f"{name} {words.plain_percent(share.value)}" for name, share in mix if share.value > 0.0005]
        title = f"The mix that no contestant beats: {words.listed(used)}"
        blocks.append(shares_figure(title, mix, "Share of games to play it (%)"))
    if timed := [(s.name, _milliseconds(s.seconds), s.rating) for s in standings.standings if s.seconds]:
        rows = [
            [
                name,
                f"{t.value:.2g} ({t.low:.2g} to {t.high:.2g})",
                term.cell(r, signed=not standings.scoring.is_together),
            ]
            for name, t, r in timed
        ]
        axis = "Thinking time (ms a player a game)"
        title = (
            f"The highest rated, {timed[0][0]}, takes about {words.duration(timed[0][1].value / 1000)} a game"
        )
        note = "Timed in games against its own copies, rules included, on the machine that started the run."
        blocks.append(
            Figure(
                title, Scatter(timed, axis, term.axis, term.scale), Grid(["", axis, term.axis], rows), note
            )
        )
    return [Section("Strength", blocks)]


def ratings_figure(standings: Standings) -> Figure:
    rows, yardstick = (
        [(standing.name, standing.rating) for standing in standings.standings],
        standings.yardstick,
    )
    title, term = f"{rows[0][0]} rates highest and {rows[-1][0]} lowest", rating_term(standings)
    if standings.scoring.is_together:
        return shares_figure(
            f"{rows[0][0]} does best and {rows[-1][0]} worst", rows, term.axis, scale=term.scale
        )
    numbers = Grid(["", term.axis], [[name, term.cell(rating, signed=True)] for name, rating in rows])
    note = "Ratings are as in chess, and average zero. One that is 400 above another wins ten times as often."
    return Figure(
        title, Intervals(rows, term.axis, 1), numbers, edge_meaning(yardstick) if yardstick.is_edge else note
    )


def head_to_head_figure(standings: Standings) -> Figure:
    names, yardstick = [standing.name for standing in standings.standings], standings.yardstick
    cells = [[standings.head_to_head[row].get(column) for column in names] for row in names]
    side, term = standings.scoring.sides[:-1], result_term_of(yardstick)
    if standings.scoring.is_together:
        even, axes = 0.0, ("This contestant", "Compared with", Term("how much better", term.unit).change_axis)
    else:
        colours = Term(f"the one {side}’s {term.name}", term.unit).axis
        even, axes = yardstick.even, (f"One {side} plays", f"The other {side}s play", colours)
    beaten = sum(result.low > even for result in standings.head_to_head[names[0]].values())
    title = f"{names[0]} clearly beats {beaten} of {words.counted(len(names) - 1, 'other')}"
    if len(names) == 2:
        title = f"{names[0]} {'clearly beats' if beaten else 'does not clearly beat'} {names[1]}"
    return Figure(title, HeatMap(cells, names, names, *axes, even, term.scale), _head_to_head(standings))


def duel_lead(duel: DuelResult) -> list[Block]:
    evidence = f"{_duel_result(duel)} over {words.counted(duel.deals, 'deal')}"
    badge, tone, sentence = {
        "first_stronger": ("stronger", "fair", f"{duel.first} is stronger than {duel.second}"),
        "second_stronger": ("stronger", "fair", f"{duel.second} is stronger than {duel.first}"),
        "within_margin": (
            "within the margin",
            "fair",
            f"{duel.first} and {duel.second} are within "
            f"{words.plain_distance(duel.margin, duel.scoring.unit)} of even",
        ),
        "undecided": (
            "undecided",
            "undecided",
            f"The games ran out before {duel.first} and {duel.second} were parted",
        ),
    }[duel.decision]
    if duel.is_left_open_by_stalls:
        sentence = f"Too many games stall to tell whether {duel.first} or {duel.second} is stronger"
    balanced = (
        "Both played the same deals"
        if duel.scoring.is_together
        else f"{duel.scoring.sides.capitalize()} were balanced"
    )
    detail = f"{balanced}. The interval allows for stopping as soon as it decides."
    return [Callout(badge, tone, f"{sentence}: {evidence}.", detail)]


def _duel_result(duel: DuelResult) -> str:
    if duel.edge is None:
        return f"{duel.first} takes {words.percent(duel.share)} of the wins"
    edge = words.distance(duel.edge, duel.scoring.unit, signed=True)
    if duel.scoring.is_together:
        return f"{duel.first} improves on the other’s {result_term(duel.scoring).name} by {edge}"
    return f"{duel.first} has an edge of {edge} a game"


def duel_sections(duel: DuelResult) -> list[Section]:
    title = f"{_duel_result(duel)} against {duel.second}"
    figure = shares_figure(title, [(duel.first, duel.share)], "Share of the wins (%)", [(0.5, "Even")])
    if duel.edge:
        term = Term("edge", duel.scoring.unit)
        figure = shares_figure(
            _duel_result(duel), [(duel.first, duel.edge)], term.change_axis, [(0.0, "Even")], scale=term.scale
        )
    return [Section("Strength", [figure])]


def _head_to_head(standings: Standings) -> Grid:
    names, yardstick = [standing.name for standing in standings.standings], standings.yardstick
    term = result_term_of(yardstick)
    cell = term.value if yardstick.is_win_share else partial(term.cell, signed=True)
    rows = [
        [row, *(cell(standings.head_to_head[row][c]) if c != row else "" for c in names)] for row in names
    ]
    caption = f"The row’s {term.name} against the column" + (
        f" ({term.unit.name})" if yardstick.is_edge else ""
    )
    if standings.scoring.is_together:
        caption = Term("how much better the row does than the column", term.unit).change_axis
    return Grid(["", *names], rows, caption)


def cycle_sentence(standings: Standings) -> str:
    if not standings.cycles:
        return "No rock-paper-scissors circle was found, in which A beats B, B beats C and C beats A."
    circles = "; ".join(" beats ".join([*cycle, cycle[0]]) for cycle in standings.cycles)
    return f"Strength goes round in a circle, which ratings cannot show: {circles}."


def _milliseconds(seconds: Estimate) -> Estimate:
    return Estimate(seconds.value * 1000, seconds.low * 1000, seconds.high * 1000)
