"""`evenhand balance`."""

from pathlib import Path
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
        str | None, Option(metavar="TIME", help="Such as 90s, 10m or 2h; about 5m unless set.")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games a variant, in place of a time: exactly repeatable.")
    ] = None,
    setting: options.SettingFlags,
    agents: Annotated[str | None, Option(metavar="A", help="The agent that stands for usual play.")] = None,
    skills: Annotated[str | None, Option(metavar="A", help="The skill that stands for usual play.")] = None,
    margin: options.Margin = None,
    target: options.TargetOption = None,
    league: options.League = None,
    playtests: Annotated[
        Path | None,
        Option(metavar="DIR", help="Games that people played: usual play then has their strength."),
    ] = None,
    start: options.StartFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
) -> None:
    """Run a whole balance study, and write its findings as a page."""
    result = sim.balance(
        game,
        quick=quick,
        budget=budget,
        games=games,
        agents=agents,
        skills=skills,
        margin=margin,
        target=target,
        league=league,
        playtests=playtests,
        **setting,
        **start,
        **where,
    )
    answer(result, as_json)
