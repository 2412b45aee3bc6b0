"""Tournaments and duels in words and charts."""

from sim.analysis.estimates import Estimate
from sim.report import words
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout, Figure, Grid, HeatMap, Intervals, Scatter, Section
from sim.results.duel import DuelResult
from sim.results.standings import Standings


def tournament_lead(standings: Standings) -> list[Block]:
    first, second = standings.standings[:2]
    won = standings.head_to_head[first.name][second.name]
    text = (
        f"{first.name} rates highest, at {words.amount(first.rating, 'Elo', signed=True)}. Alone among "
        f"{second.name}, the next, it wins {words.percent(won)}, "
        f"where {words.plain_percent(1 / standings.players)} is even."
    )
    deals = words.counted(standings.deals, "deal")
    detail = f"{standings.players} seats; each pair played {deals} from every seat."
    rows = [[s.name, words.figure(s.rating, signed=True)] for s in standings.standings]
    return [
        Callout("tournament", "", text, detail),
        Grid(["Contestant", "Rating (Elo)"], rows),
        _head_to_head(standings),
        cycle_sentence(standings),
    ]


def tournament_sections(standings: Standings) -> list[Section]:
    blocks: list[Block] = [ratings_figure(standings), head_to_head_figure(standings)]
    if mix := [(s.name, s.equilibrium) for s in standings.standings if s.equilibrium]:
        used = [f"{name} {words.plain_percent(share.value)}" for name, share in mix if share.value > 0.0005]
        title = f"The mix that no contestant beats: {words.listed(used)}"
        blocks.append(shares_figure(title, mix, "Share of games to play it (%)"))
    if timed := [(s.name, _milliseconds(s.seconds), s.rating) for s in standings.standings if s.seconds]:
        rows = [
            [name, f"{t.value:.2g} ({t.low:.2g} to {t.high:.2g})", words.figure(r, signed=True)]
            for name, t, r in timed
        ]
        axis = "Thinking time (ms a seat a game)"
        title = (
            f"The highest rated, {timed[0][0]}, takes about {words.duration(timed[0][1].value / 1000)} a game"
        )
        note = "Timed in games against its own copies, rules included, on the machine that started the run."
        blocks.append(
            Figure(title, Scatter(timed, axis, "Rating (Elo)"), Grid(["", axis, "Rating"], rows), note)
        )
    return [Section("Strength", blocks)]


def ratings_figure(standings: Standings) -> Figure:
    rows = [(standing.name, standing.rating) for standing in standings.standings]
    title = f"{rows[0][0]} rates highest and {rows[-1][0]} lowest"
    numbers = Grid(["", "Rating (Elo)"], [[name, words.figure(rating, signed=True)] for name, rating in rows])
    note = "Ratings average zero. A lead of 400 makes a seat ten times as likely to win as the other."
    return Figure(title, Intervals(rows, "Rating (Elo)", 1), numbers, note)


def head_to_head_figure(standings: Standings) -> Figure:
    names = [standing.name for standing in standings.standings]
    cells = [[standings.head_to_head[row].get(column) for column in names] for row in names]
    even = 1 / standings.players
    beaten = sum(share.low > even for share in standings.head_to_head[names[0]].values())
    title = f"{names[0]} clearly beats {beaten} of {words.counted(len(names) - 1, 'other')}"
    plot = HeatMap(
        cells, names, names, "One seat plays", "The other seats play", "The one seat’s win share (%)", even
    )
    return Figure(title, plot, _head_to_head(standings))


def duel_lead(duel: DuelResult) -> list[Block]:
    evidence = (
        f"{duel.first} takes {words.percent(duel.share)} of the wins over {words.counted(duel.deals, 'deal')}"
    )
    badge, tone, sentence = {
        "first_stronger": ("stronger", "fair", f"{duel.first} is stronger than {duel.second}"),
        "second_stronger": ("stronger", "fair", f"{duel.second} is stronger than {duel.first}"),
        "within_margin": (
            "within the margin",
            "fair",
            f"{duel.first} and {duel.second} are within {duel.margin * 100:g} points of even",
        ),
        "undecided": (
            "undecided",
            "undecided",
            f"The games ran out before {duel.first} and {duel.second} were parted",
        ),
    }[duel.decision]
    detail = "Seats were balanced. The interval allows for stopping as soon as it decides."
    return [Callout(badge, tone, f"{sentence}: {evidence}.", detail)]


def duel_sections(duel: DuelResult) -> list[Section]:
    title = f"{duel.first} takes {words.percent(duel.share)} of the wins against {duel.second}"
    return [
        Section(
            "Strength",
            [shares_figure(title, [(duel.first, duel.share)], "Share of the wins (%)", [(0.5, "Even")])],
        )
    ]


def _head_to_head(standings: Standings) -> Grid:
    names = [standing.name for standing in standings.standings]
    shares = standings.head_to_head
    rows = [[row, *(words.percent(shares[row][c]) if c != row else "" for c in names)] for row in names]
    return Grid(["", *names], rows, "The row’s win share against the column")


def cycle_sentence(standings: Standings) -> str:
    if not standings.cycles:
        return "No three contestants were shown to beat each other in a circle."
    circles = "; ".join(" beats ".join([*cycle, cycle[0]]) for cycle in standings.cycles)
    return f"Strength goes round in a circle, which ratings cannot show: {circles}."


def _milliseconds(seconds: Estimate) -> Estimate:
    return Estimate(seconds.value * 1000, seconds.low * 1000, seconds.high * 1000)
