"""`evenhand tournament`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    *,
    agents: Annotated[str | None, Option(metavar="A,B,C", help="The agents to compare.")] = None,
    skills: Annotated[
        str | None, Option(metavar="A,B,C", help="The skills to compare, or one for all.")
    ] = None,
    setting: options.SettingFlags,
    games: Annotated[
        str | None, Option(metavar="N", help="Deals, each played by every line-up: 1,000 unless set.")
    ] = None,
    start: options.StartFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Rate agents or skills against each other, from every seat."""
    run = sim.tournament(
        game,
        agents=agents,
        skills=skills,
        games=games,
        report=not no_report,
        **setting,
        **start,
        **where,
    )
    answer(run, as_json)
