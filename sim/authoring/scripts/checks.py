"""The checks that `evenhand check` adds for a script."""

from collections.abc import Callable

from sim.authoring.scripts.conservation import conservation
from sim.authoring.scripts.leaks.check import secrets_in_variables
from sim.authoring.trial import Trial
from sim.model.game import Game
from sim.script.game import Script

# The search for leaks plays in plain Python, and would only meet a failure of play again.
ONLY_IF_ALL_PASS = (secrets_in_variables,)


def script_checks(game: Game) -> dict[str, Callable[[Trial], str]]:
    if not isinstance(game, Script):
        return {}
    return {
        "cards are conserved": conservation,
        "no variable gives away what is hidden": secrets_in_variables,
    }
