"""`evenhand cards`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    *,
    quick: options.Quick = False,
    budget: Annotated[str | None, Option(metavar="TIME", help="Such as 90s or 10m; 4m unless set.")] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games in all, in place of a time: exactly repeatable.")
    ] = None,
    setting: options.SettingFlags,
    agents: Annotated[
        str | None, Option(metavar="A", help="Who plays. Unless set, the best of a league.")
    ] = None,
    skills: Annotated[str | None, Option(metavar="A", help="The players’ skill.")] = None,
    margin: Annotated[
        float | None,
        Option(metavar="X", help="How far a card may be from those like it: 0.05, or the game’s own."),
    ] = None,
    kind: Annotated[
        str | None, Option(metavar="COLUMN", help="Compare cards that agree in this column.")
    ] = None,
    cost: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of costs; or several, to add up.")
    ] = None,
    decision: Annotated[str | None, Option(metavar="NAME", help="Judge the cards at this decision.")] = None,
    league: options.League = None,
    start: options.StartFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
) -> None:
    """Find which cards are too strong, weak or dead, and what would fix them."""
    result = sim.cards(
        game,
        quick=quick,
        budget=budget,
        games=games,
        agents=agents,
        skills=skills,
        margin=margin,
        kind=kind,
        cost=cost,
        decision=decision,
        league=league,
        **setting,
        **start,
        **where,
    )
    answer(result, as_json)
