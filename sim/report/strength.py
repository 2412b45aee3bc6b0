"""Tournaments and duels in words and charts."""

from sim.report import words
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout, Figure, Grid, HeatMap, Intervals, Scatter, Section
from sim.report.terms import Term
from sim.report.wording import wording_of
from sim.results.duel import DuelResult
from sim.results.standings import Standings


def _rating_term(standings: Standings) -> Term:
    wording = wording_of(standings.scoring)
    return Term(wording.rating, standings.yardstick.rating_unit, is_signed=wording.is_rating_signed)


def _versus_term(standings: Standings) -> Term:
    wording = wording_of(standings.scoring)
    name = _filled(wording.versus, standings)
    return Term(name, standings.yardstick.unit, is_signed=wording.is_versus_signed)


def _filled(text: str, standings: Standings, **fields: str) -> str:
    """Any of a tournament's wordings may name its sides and its unit."""
    scoring = standings.scoring
    return text.format(side=scoring.sides[:-1], unit=scoring.unit.name or "points", **fields)


def tournament_lead(standings: Standings) -> list[Block]:
    term = _rating_term(standings)
    rows = [[own.name, term.cell(own.rating)] for own in standings.standings]
    return [
        Callout("tournament", "", _winner_sentence(standings), _schedule_sentence(standings)),
        Grid(["Contestant", term.axis], rows),
        _head_to_head(standings),
        *filter(None, [cycle_sentence(standings)]),
    ]


def _winner_sentence(standings: Standings) -> str:
    (first, second), even, term = standings.standings[:2], standings.yardstick.even, _rating_term(standings)
    table, scoring = standings.head_to_head, standings.scoring
    versus = table[first.name][second.name]
    among = "Against" if standings.players == 2 else "Alone against copies of"
    unbeaten = [name for name, row in table.items() if all(own.high >= even for own in row.values())]
    text = wording_of(scoring).tournament.format(
        first=first.name,
        second=second.name,
        subject=term.subject,
        rating=term.value(first.rating),
        among="As a team against" if scoring.teams else among,
        versus=_versus_term(standings).value(versus),
        lead=words.distance(versus, scoring.unit),
        even=words.plain_percent(even),
        unbeaten=f" No contestant clearly beats {' or '.join(unbeaten)}." if unbeaten else "",
    )
    is_close = versus.low <= even and not standings.cycles
    return f"No contestant is clearly the best. {text}" if is_close else text


def _schedule_sentence(standings: Standings) -> str:
    scoring, deals = standings.scoring, words.counted(standings.deals, "deal")
    seating = f"{standings.players} seats; each pair played {deals} from every seat."
    if scoring.teams:
        seating = f"Each contestant filled a whole team; each pair played {deals} as every team."
    return _filled(
        wording_of(scoring).tournament_schedule,
        standings,
        seating=seating,
        deals=deals,
        with_copies=" with its own copies" if standings.players > 1 else "",
        all_lose=" A game that all lose counts as a draw." if scoring.all_may_lose else "",
    )


def tournament_sections(standings: Standings) -> list[Section]:
    blocks: list[Block] = [ratings_figure(standings), head_to_head_figure(standings)]
    term = _rating_term(standings)
    if mix := [(s.name, s.equilibrium) for s in standings.standings if s.equilibrium]:
        used = [f"{name} {words.plain_percent(share.value)}" for name, share in mix if share.value > 0.0005]
        title = f"The mix that no contestant beats: {words.listed(used)}"
        blocks.append(shares_figure(title, mix, "Share of games to play it (%)"))
    if timed := [(s.name, s.seconds.scaled(1000), s.rating) for s in standings.standings if s.seconds]:
        rows = [[name, f"{t.value:.2g} ({t.low:.2g} to {t.high:.2g})", term.cell(r)] for name, t, r in timed]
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
    rows = [(standing.name, standing.rating) for standing in standings.standings]
    wording, term = wording_of(standings.scoring), _rating_term(standings)
    return Figure(
        wording.ranking_title.format(first=rows[0][0], last=rows[-1][0]),
        Intervals(rows, term.axis, term.scale),
        Grid(["", term.axis], [[name, term.cell(rating)] for name, rating in rows]),
        _filled(wording.rating_note, standings),
    )


def head_to_head_figure(standings: Standings) -> Figure:
    names, even = [standing.name for standing in standings.standings], standings.yardstick.even
    cells = [[standings.head_to_head[row].get(column) for column in names] for row in names]
    rows, columns = (_filled(axis, standings) for axis in wording_of(standings.scoring).versus_axes)
    beaten = sum(result.low > even for result in standings.head_to_head[names[0]].values())
    title = f"{names[0]} clearly beats {beaten} of {words.counted(len(names) - 1, 'other')}"
    if len(names) == 2:
        title = f"{names[0]} {'clearly beats' if beaten else 'does not clearly beat'} {names[1]}"
    term = _versus_term(standings)
    plot = HeatMap(cells, names, names, rows, columns, term.axis, even, term.scale)
    return Figure(title, plot, _head_to_head(standings))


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
    balanced = wording_of(duel.scoring).duel_schedule.format(Sides=duel.scoring.sides.capitalize())
    detail = f"{balanced}. The interval allows for stopping as soon as it decides."
    return [Callout(badge, tone, f"{sentence}: {evidence}.", detail)]


def _duel_result(duel: DuelResult) -> str:
    wording = wording_of(duel.scoring)
    edge = words.distance(duel.edge, duel.scoring.unit, signed=True) if duel.edge else ""
    return wording.duel.format(
        first=duel.first, share=words.percent(duel.share), edge=edge, result=wording.result
    )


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
    names, term = [standing.name for standing in standings.standings], _versus_term(standings)
    # The caption of a signed figure gives its unit.
    cell = term.cell if term.is_signed else term.value
    rows = [
        [row, *(cell(standings.head_to_head[row][c]) if c != row else "" for c in names)] for row in names
    ]
    return Grid(["", *names], rows, _filled(wording_of(standings.scoring).versus_caption, standings))


def cycle_sentence(standings: Standings) -> str:
    if not standings.cycles:
        return wording_of(standings.scoring).no_cycle
    circles = "; ".join(" beats ".join([*cycle, cycle[0]]) for cycle in standings.cycles)
    return f"Strength goes round in a circle, which ratings cannot show: {circles}."
