"""`evenhand check`."""

from typing import Annotated

from typer import Exit, Option

import sim
from sim.api.arguments import rules_from
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    agents: Annotated[str | None, Option(metavar="A,B", help="Agents to check as well.")] = None,
    rules: options.Set = None,
    no_jit: options.NoJit = False,
    as_json: options.Json = False,
) -> None:
    """Run the conformance suite on a game and its agents."""
    result = sim.check(game, agents=agents, rules=rules_from(rules), progress=True, jit=not no_jit)
    answer(result, as_json)
    if not result.summary()["passed"]:
        raise Exit(1)
