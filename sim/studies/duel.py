"""Two contestants play until a sequential test can decide between them."""

from dataclasses import dataclass

from sim.analysis.estimates import ALPHA, Estimate
from sim.analysis.sequential import Decision, confidence_sequence, decide
from sim.results.deals import lone_shares
from sim.runs.stored import StoredRun

DEFAULT_MARGIN = 0.02
DEFAULT_DEALS = 100_000
# Every deal's score is held in memory.
MAX_DEALS = 2_000_000
FIRST_DEALS = 24


@dataclass(frozen=True)
class DuelResult:
    first: str
    second: str
    decision: Decision
    # The first's share of all wins, with seats and numbers balanced: a half is even.
    share: Estimate
    deals: int
    margin: float


def read_duel(run: StoredRun) -> DuelResult | None:
    plan = run.manifest.study["duel"]
    deals = run.common_games(range(len(run.counts)))
    if deals == 0:
        return None
    meetings = [[run.index_of(name) for name in names] for _, _, names in plan["meetings"]]
    first_alone, second_alone = lone_shares(run, meetings, deals)
    scores = (1 + first_alone - second_alone) / 2
    share = confidence_sequence(scores, ALPHA, plan["margin"])
    first, second = plan["contestants"]
    return DuelResult(first, second, decide(share, plan["margin"]), share, len(scores), plan["margin"])


def until_decided(run: StoredRun) -> list[int]:
    result = read_duel(run)
    if result and result.decision != "undecided":
        return run.counts
    deals = result.deals * 3 // 2 + 1 if result else FIRST_DEALS
    return [min(deals, run.manifest.games, MAX_DEALS)] * len(run.counts)
