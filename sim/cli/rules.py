"""`evenhand rules`."""

import sim
from sim.cli import options
from sim.cli.output import answer


def command(game: options.Game, as_json: options.Json = False) -> None:
    """Show a game's parameters, defaults and provenance."""
    answer(sim.rules(game), as_json)
