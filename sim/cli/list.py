"""`evenhand list`."""

from typing import Annotated

from typer import Argument

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    game: Annotated[
        str | None, Argument(metavar="[GAME]", help="Show this game's agents with their options.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the games and agents."""
    answer(sim.list_agents(game) if game else sim.list_games(), as_json)
