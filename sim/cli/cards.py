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
    budget: Annotated[
        str | None, Option(metavar="TIME", help="Such as 90s or 10m; 5m unless set, and 15m with --fix.")
    ] = None,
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
        Option(metavar="X", help="How far a card may be from the fair line: 0.05, or the game’s own."),
    ] = None,
    kind: Annotated[str | None, Option(metavar="COLUMN", help="The column of kinds.")] = None,
    cost: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of costs; or several, to add up.")
    ] = None,
    decision: Annotated[str | None, Option(metavar="NAME", help="Judge the cards at this decision.")] = None,
    only: Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="Judge only such cards.")] = None,
    ignore: Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="Leave such cards out.")] = None,
    pair: Annotated[
        list[str] | None, Option(metavar="A,B", help="Test whether two cards are a combination.")
    ] = None,
    fix: Annotated[
        bool, Option("--fix", help="Write a corrected sheet, which new players have judged.")
    ] = False,
    keep: Annotated[
        list[str] | None, Option(metavar="NAME", help="A card or a column that no fix may change.")
    ] = None,
    league: options.League = None,
    start: options.StartFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
) -> None:
    """Find which cards are too strong, weak or dead, and what they should cost."""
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
        only=only,
        ignore=ignore,
        pair=pair,
        fix=fix,
        keep=keep,
        league=league,
        **setting,
        **start,
        **where,
    )
    answer(result, as_json)
