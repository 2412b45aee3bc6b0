"""The winner of a search, read from the run that confirms its best few."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.analysis.estimates import ALPHA, Estimate
from sim.engine.variant import BASELINE
from sim.experiments.purpose import Schedule, Tuning
from sim.model.parameters import Values
from sim.results.limits import Limit, read_limit
from sim.results.standings import read_head_to_head
from sim.results.summary import VariantSummary
from sim.runs.stored import StoredRun


@dataclass(frozen=True)
class Tuned:
    search: Tuning
    # The confirming deals that every finalist has played.
    deals: int
    # The name of the winner's variant. None when no finalist keeps the limits.
    winning_variant: str | None


@dataclass(frozen=True)
class TunedRules(Tuned):
    limits: list[Limit]
    confirmed: Sequence[VariantSummary]
    winner: VariantSummary | None
    changes: Values


@dataclass(frozen=True)
class TunedAgent(Tuned):
    players: int
    # Each finalist's win share alone among the opponent, the untuned agent first.
    confirmed: dict[str, Estimate]
    winner: str


def read_tuning(run: StoredRun, variants: Sequence[VariantSummary]) -> TunedRules | TunedAgent | None:
    """None for any other run, and until every finalist has played."""
    search, plan = run.manifest.study.tuning, run.manifest.study.challenge
    if not (search and (deals := run.common_games(range(len(run.counts))))):
        return None
    if plan:
        confirmed = dict(zip(plan.contestants, lone_shares_of(run, plan), strict=False))
        best = max(confirmed, key=lambda label: confirmed[label].value)
        in_seat_1 = plan.meetings[list(confirmed).index(best)].variants[0]
        return TunedAgent(search, deals, in_seat_1, run.manifest.variants[0].players, confirmed, best)
    limits = [read_limit(text) for text in search.limits]
    allowed = [s for s in variants if not s.mostly_stalls and all(limit.holds(s) for limit in limits)]
    winner = _smallest_of_the_fairest(allowed, search) if allowed else None
    changes = next((f.changes for f in search.finalists if winner and f.name == winner.name), {})
    return TunedRules(search, deals, winner.name if winner else None, limits, variants, winner, changes)


def lone_shares_of(run: StoredRun, plan: Schedule) -> list[Estimate]:
    results = read_head_to_head(run, plan)
    assert results is not None
    return [results.lone_share(lone, field, ALPHA / len(plan.meetings)) for lone, field, _ in plan.meetings]


def _smallest_of_the_fairest(allowed: Sequence[VariantSummary], search: Tuning) -> VariantSummary:
    """The smallest change among those that cannot be told from the fairest."""
    fairest = min(allowed, key=lambda summary: summary.gap.value)
    equals = [
        s
        for s in allowed
        if s.gap.low <= fairest.gap.high and (s.verdict == "fair" or fairest.verdict != "fair")
    ]
    # The paired difference can tell the baseline from the fairest where their own intervals overlap.
    if fairest.versus_baseline and fairest.versus_baseline.gap.high < 0:
        equals = [s for s in equals if s.name != BASELINE]
    distances = {finalist.name: finalist.distance for finalist in search.finalists}
    return min(equals, key=lambda s: (distances.get(s.name, 0.0), s.gap.value))
