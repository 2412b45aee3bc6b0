"""Checks that a script gives away nothing that is hidden, with more effort than a run spends on that."""

from sim.authoring.conformance.trial import Fault, Trial
from sim.authoring.leaks.search import THOROUGH_EFFORT, LeakError, compare_twins
from sim.authoring.leaks.survey import survey
from sim.engine.engine import Mode, compiles


def secrets_in_variables(trial: Trial) -> str:
    if trial.game.resample is None:
        return "The game hides nothing."
    compared, effort = 0, THOROUGH_EFFORT
    for variant in trial.smallest_and_largest():
        moves = survey(variant, Mode.CHECKED, effort.surveyed if compiles(Mode.CHECKED) else trial.games)
        try:
            compared += compare_twins(variant, moves, effort.replayed)
        except LeakError as leak:
            raise Fault(str(leak)) from None
    return f"{compared:,} decisions were reached alike with other hidden cards, and no variable differed."
