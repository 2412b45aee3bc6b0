"""`evenhand strategies`."""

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
        str | None, Option(metavar="N", help="About so many games in all, in place of a time: repeatable.")
    ] = None,
    setting: options.SettingFlags,
    start: options.StartFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
) -> None:
    """Find the ways to win, as short plans that you can read, edit and seat."""
    answer(
        sim.strategies(game, quick=quick, budget=budget, games=games, **setting, **start, **where), as_json
    )
