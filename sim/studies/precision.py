"""Plays each variant until its seats' win shares are known closely enough."""

from sim.analysis.seats import games_for_precision
from sim.experiments.precision import games_at_worst
from sim.results.summary import read_outcomes
from sim.runs.stored import StoredRun

FIRST_GAMES = 1_000


def until_precise(run: StoredRun) -> list[int]:
    """Each variant's next look is noted in the run, so that a higher --games later changes no look."""
    purpose, precision = run.manifest.study, run.manifest.study.precision
    assert precision is not None
    first_looks = [min(FIRST_GAMES, games_at_worst(precision))] * len(run.counts)
    looks = purpose.next_look = purpose.next_look or first_looks
    if due := [index for index, count in enumerate(run.counts) if count >= looks[index]]:
        for index, outcomes in read_outcomes(run, due).items():
            # A small sample's variance is rough, so no step is more than twentyfold.
            looks[index] = min(20 * run.counts[index], games_for_precision(outcomes.wins, precision))
    return [min(run.manifest.games, look) for look in looks]
