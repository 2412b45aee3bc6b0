"""The outcome of a stored duel."""

from dataclasses import dataclass

from sim.analysis.estimates import ALPHA, Estimate
from sim.analysis.sequential import Decision, confidence_sequence, decide
from sim.experiments.purpose import DuelSchedule
from sim.results.deals import lone_shares
from sim.runs.stored import StoredRun


@dataclass(frozen=True)
class DuelResult:
    first: str
    second: str
    decision: Decision
    # The first's share of all wins, with seats and numbers balanced: a half is even.
    share: Estimate
    deals: int
    margin: float


def read_duel(run: StoredRun, schedule: DuelSchedule) -> DuelResult | None:
    deals = run.common_games(range(len(run.counts)))
    if deals == 0:
        return None
    meetings = [[run.index_of(name) for name in names] for _, _, names in schedule.meetings]
    first_alone, second_alone = lone_shares(run, meetings, deals)
    scores = (1 + first_alone - second_alone) / 2
    share = confidence_sequence(scores, ALPHA, schedule.margin)
    first, second = schedule.contestants
    return DuelResult(first, second, decide(share, schedule.margin), share, len(scores), schedule.margin)
