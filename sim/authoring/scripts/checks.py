"""The checks that `evenhand check` adds for a script."""

from collections.abc import Callable

from sim.authoring.scripts.conservation import conservation
from sim.authoring.scripts.leaks.search import EFFORT_WITHOUT_COMPILING, Effort, LeakError, compare_twins
from sim.authoring.scripts.leaks.survey import survey
from sim.authoring.trial import CheckFailure, Trial
from sim.engine.engine import Mode, compiles
from sim.model.game import Game
from sim.script.game import Script


def secrets_in_variables(trial: Trial) -> str:
    """The search for leaks, with more effort than a run spends on it."""
    if trial.game.resample is None:
        return "The game hides nothing."
    compared, effort = 0, Effort(surveyed=300 * trial.games, replayed=6 * trial.games)
    effort = effort if compiles(Mode.CHECKED) else EFFORT_WITHOUT_COMPILING
    for variant in trial.smallest_and_largest():
        try:
            compared += compare_twins(
                variant, survey(variant, Mode.CHECKED, effort.surveyed), effort.replayed
            )
        except LeakError as leak:
            raise CheckFailure(str(leak)) from None
    return f"{compared:,} decisions were reached alike with other hidden cards, and no variable differed."


# The search for leaks plays in plain Python, and would only meet a failure of play again.
ONLY_IF_ALL_PASS = (secrets_in_variables,)


def script_checks(game: Game) -> dict[str, Callable[[Trial], str]]:
    if not isinstance(game, Script):
        return {}
    return {
        "cards are conserved": conservation,
        "no variable gives away what is hidden": secrets_in_variables,
    }
