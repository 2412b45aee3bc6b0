"""`evenhand audit`."""

import sim
from sim.api.arguments import rules_from
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    players: options.Players = None,
    rules: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Check that a game's stated components fit together."""
    answer(sim.audit(game, players=players, rules=rules_from(rules)), as_json)
