"""The winner of a search, read from the run that confirms its best few."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.analysis.estimates import ALPHA, Estimate
from sim.engine.variant import BASELINE
from sim.experiments.aims import GAPS, Aims, Goal, Limit, read_limit
from sim.experiments.purpose import Schedule, Tuning
from sim.model.parameters import Values
from sim.results.deals import common_deals
from sim.results.measures import holds, miss
from sim.results.standings import read_head_to_head
from sim.results.variant_summary import VariantSummary
from sim.results.yardsticks import Yardstick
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
    goal: Goal
    confirmed: Sequence[VariantSummary]
    winner: VariantSummary | None
    changes: Values
    # The finalists that were passed over: for their stalls, and for levelling the seats with draws.
    stalling: list[str]
    drawn: list[str]


@dataclass(frozen=True)
class TunedAgent(Tuned):
    yardstick: Yardstick
    # Each finalist's result alone among the opponent, the untuned agent first.
    confirmed: dict[str, Estimate]
    winner: str


def read_tuning(
    run: StoredRun, variants: Sequence[VariantSummary], aims: Aims
) -> TunedRules | TunedAgent | None:
    """None for any other run, and until every finalist has played."""
    search, plan = run.manifest.study.tuning, run.manifest.study.challenge
    if not (search and (deals := common_deals(run, range(len(run.counts))))):
        return None
    if plan:
        confirmed = dict(zip(plan.contestants, lone_shares_of(run, plan), strict=False))
        best = max(confirmed, key=lambda label: confirmed[label].value)
        in_seat_1 = plan.meetings[list(confirmed).index(best)].variants[0]
        yardstick = Yardstick.of(run.manifest.variants[0])
        shown = {label: yardstick.shown(result) for label, result in confirmed.items()}
        return TunedAgent(search, deals, in_seat_1, yardstick, shown, best)
    goal = aims.goal or Goal("gap")
    limits = [read_limit(text) for text in search.limits]
    searched = replace(aims, goal=goal, limits=tuple(limits))
    stalling = [summary.name for summary in variants if summary.is_barred_by_stalls(searched)]
    drawn = [summary.name for summary in variants if summary.is_levelled_by_draws(variants[0], searched)]
    allowed = [
        summary
        for summary in variants
        if summary.measure(goal.measure)
        and not (summary.undeclared_teams or summary.name in (*stalling, *drawn))
        and all(holds(limit, summary.measure(limit.measure)) for limit in limits)
    ]
    winner = _smallest_of_the_best(allowed, search, goal) if allowed else None
    changes = next((f.changes for f in search.finalists if winner and f.name == winner.name), {})
    return TunedRules(
        search,
        deals,
        winner.name if winner else None,
        limits,
        goal,
        variants,
        winner,
        changes,
        stalling,
        drawn,
    )


def lone_shares_of(run: StoredRun, plan: Schedule) -> list[Estimate]:
    results = read_head_to_head(run, plan)
    assert results is not None
    return [results.lone_share(lone, field, ALPHA / len(plan.meetings)) for lone, field, _ in plan.meetings]


def _smallest_of_the_best(allowed: Sequence[VariantSummary], search: Tuning, goal: Goal) -> VariantSummary:
    """The smallest change among those that cannot be told from the nearest to the goal."""
    misses = {s.name: miss(goal, estimate) for s in allowed if (estimate := s.measure(goal.measure))}
    best = min(allowed, key=lambda summary: misses[summary.name].value)
    equals = [s for s in allowed if misses[s.name].low <= misses[best.name].high]
    if goal.measure in GAPS and best.verdict_on(goal.measure) == "fair":
        equals = [s for s in equals if s.verdict_on(goal.measure) == "fair"]
    # The paired difference can tell the baseline from the best where their own intervals overlap.
    change = best.versus_baseline.measure(goal.measure) if best.versus_baseline else None
    if change and isinstance(goal.aim, str) and miss(goal, change).high < 0:
        equals = [s for s in equals if s.name != BASELINE]
    distances = {finalist.name: finalist.distance for finalist in search.finalists}
    return min(equals, key=lambda s: (distances.get(s.name, 0.0), misses[s.name].value))
