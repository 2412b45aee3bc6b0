"""Checks that a script gives away nothing that is hidden, with more effort than a run spends on that."""

from sim.authoring.scripts.leaks.search import EFFORT_WITHOUT_COMPILING, Effort, LeakError, compare_twins
from sim.authoring.scripts.leaks.survey import survey
from sim.authoring.trial import CheckFailure, Trial
from sim.engine.engine import Mode, compiles


def secrets_in_variables(trial: Trial) -> str:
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
