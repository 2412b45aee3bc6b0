"""`evenhand duel`."""

from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    first: Annotated[str, Argument(metavar="A", help="An agent.")],
    second: Annotated[str, Argument(metavar="B", help="Another.")],
    *,
    skills: Annotated[
        str | None, Option(metavar="A,B", help="One for each of the two, or one for both.")
    ] = None,
    setting: options.SettingFlags,
    margin: Annotated[
        float | None, Option(metavar="X", help="An edge within ±X is even: 0.02 of the wins unless set.")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="The most deals to play: 100,000 unless set.")
    ] = None,
    start: options.StartFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Play two agents until one is shown stronger, or both even."""
    run = sim.duel(
        game,
        first,
        second,
        skills=skills,
        margin=margin,
        games=games,
        report=not no_report,
        **setting,
        **start,
        **where,
    )
    answer(run, as_json)
