"""`evenhand audit`."""

import sim
from sim.cli import options


def command(
    game: options.Game,
    players: options.Players = None,
    rules: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Check that a game's stated components fit together."""
    options.answer(sim.audit(game, players=players, rules=options.rules_from(rules)), as_json)
