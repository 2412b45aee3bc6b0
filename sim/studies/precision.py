"""Plays each variant until the results of its seats, teams and roles are known closely enough."""

from sim.analysis.gaps import deals_for_precision
from sim.experiments.tolerances import deals_at_worst
from sim.results.outcomes import read_outcomes
from sim.runs.stored import StoredRun

FIRST_DEALS = 1_000


def until_precise(run: StoredRun) -> list[int]:
    """Each variant's next look is noted in the run, so that a higher --games later changes no look."""
    purpose, records = run.manifest.study, run.manifest.variants
    assert purpose.precision is not None
    precisions = [purpose.precision / record.scoring.unit.span for record in records]
    first_looks = [
        min(FIRST_DEALS, deals_at_worst(precision)) * record.games_a_deal
        for record, precision in zip(records, precisions, strict=True)
    ]
    looks = purpose.next_look = purpose.next_look or first_looks
    if due := [index for index, count in enumerate(run.counts) if count >= looks[index]]:
        for index, outcomes in read_outcomes(run, due).items():
            kinds = [
                among for among in ("seats", "teams", "roles") if outcomes.present(f"payoffs of {among}")
            ]
            deals = max(deals_for_precision(outcomes.payoffs(among), precisions[index]) for among in kinds)
            # A small sample's variance is rough, so no step is more than twentyfold.
            looks[index] = min(20 * run.counts[index], deals * records[index].games_a_deal)
    return [min(run.manifest.games, look) for look in looks]
