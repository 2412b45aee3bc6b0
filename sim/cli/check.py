"""`evenhand check`."""

from typing import Annotated

from typer import Exit, Option

import sim
from sim.cli import options


def command(
    game: options.Game,
    agents: Annotated[str | None, Option(metavar="A,B", help="Agents to check as well.")] = None,
    rules: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Run the conformance suite on a game and its agents."""
    result = sim.check(game, agents=agents, rules=options.rules_from(rules), progress=True)
    options.answer(result, as_json)
    if not result.summary()["passed"]:
        raise Exit(1)
