"""The outcome of a stored duel."""

from dataclasses import dataclass

from sim.analysis.estimates import ALPHA, Estimate
from sim.analysis.sequential import Decision, confidence_sequence, decide
from sim.analysis.stalls import allowing_for, are_too_many
from sim.experiments.purpose import DuelSchedule
from sim.model.scoring import Scoring
from sim.results.deals import common_deals, lone_results, stall_shares
from sim.results.yardsticks import Yardstick
from sim.runs.stored import StoredRun


@dataclass(frozen=True)
class DuelResult:
    first: str
    second: str
    decision: Decision
    # The first's share of all wins, with sides and numbers balanced: a half is even.
    share: Estimate
    deals: int
    margin: float
    scoring: Scoring
    # What decides where `share` does not. Between rivals for points: how much better than the average side
    # the first scores. Where all play together: its win rate or its score, as an improvement on the second's.
    edge: Estimate | None
    # Whether it is undecided because so many games stall, which more games would not mend.
    is_left_open_by_stalls: bool = False


def read_duel(run: StoredRun, schedule: DuelSchedule) -> DuelResult | None:
    deals = common_deals(run, range(len(run.counts)))
    if deals == 0:
        return None
    meetings = [[run.index_of(name) for name in names] for _, _, names in schedule.meetings]
    yardstick = Yardstick.of(run.manifest.variants[0])
    margin = schedule.margin / yardstick.versus_span

    def sequence(counted: Yardstick) -> Estimate:
        first_alone, second_alone = lone_results(run, meetings, deals, counted)
        return confidence_sequence((1 + first_alone - second_alone) / 2, ALPHA, margin)

    deciding = sequence(yardstick)
    share = deciding if yardstick.by_wins == yardstick else sequence(yardstick.by_wins)
    edge = yardstick.edge_in_duel(deciding)
    first, second = schedule.contestants
    (stalls,) = stall_shares(run, [range(len(run.counts))])
    decision, is_left_open = _decision(deciding, margin, stalls)
    return DuelResult(
        first, second, decision, share, deals, schedule.margin, yardstick.scoring, edge, is_left_open
    )


def _decision(share: Estimate, margin: float, stalls: Estimate) -> tuple[Decision, bool]:
    """Where too many games stall, only a lead that they cannot explain decides. Also says if none will."""
    decision = decide(share, margin)
    if decision == "undecided" or not are_too_many(stalls):
        return decision, False
    if (sure := decide(allowing_for(stalls, share, 1.0), 0.0)) != "undecided":
        return sure, False
    return "undecided", abs(share.value - 0.5) < stalls.value + margin
