"""Plays each variant until its seats' win shares are known closely enough."""

from sim.analysis.seats import games_for_precision
from sim.core.errors import InputError
from sim.runs.stored import StoredRun
from sim.studies.summary import read_outcomes

FINEST = 0.00005
FIRST_GAMES = 1_000


def check_precision(precision: float) -> float:
    if not FINEST <= precision <= 0.25:
        raise InputError(
            f"precision must be from {FINEST:.5f} to 0.25 (0.002 is ±0.2 points), not {precision!r}."
        )
    return precision


def games_at_worst(precision: float) -> int:
    """Enough for any game: a win share varies at most as a fair coin does."""
    return int(1.1 / precision**2 + 4 / precision)


def until_precise(run: StoredRun) -> list[int]:
    """Each variant's next look is noted in the run, so that a higher --games later changes no look."""
    study, precision = run.manifest.study, run.manifest.study["precision"]
    looks = study.setdefault("next_look", [min(FIRST_GAMES, games_at_worst(precision))] * len(run.counts))
    if due := [index for index, count in enumerate(run.counts) if count >= looks[index]]:
        for index, outcomes in read_outcomes(run, due).items():
            # A small sample's variance is rough, so no step is more than twentyfold.
            looks[index] = min(20 * run.counts[index], games_for_precision(outcomes.wins, precision))
    return [min(run.manifest.games, look) for look in looks]
