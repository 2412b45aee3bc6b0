"""The variants of one run or of several: each one's summary, its rank, and its difference from the first."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sim.analysis.estimates import ALPHA
from sim.errors import InputError
from sim.experiments.aims import Aims, read_limit
from sim.results import measures
from sim.results.changes import difference
from sim.results.outcomes import Averaged, Outcomes, read_outcomes
from sim.results.variant_summary import VariantSummary, summarise_variant
from sim.runs.manifest import Manifest
from sim.runs.stored import StoredRun


def aims_for(runs: Sequence[StoredRun], given: Aims) -> Aims:
    """What the user gave, then what the first run was played with, then what suits the game's kind."""
    manifest = runs[0].manifest
    scorings = [record.scoring for run in runs for record in run.manifest.variants]
    stored = Aims.of(manifest.study)
    # A new target takes the place of a stored goal, which would otherwise hide it from the ranking.
    aims = given.over(replace(stored, goal=None) if given.target else stored)
    columns = [column for run in runs for column in run.manifest.columns]
    measures.check_aims(aims, scorings, columns, manifest.game.name)
    return replace(aims, margin=aims.margin_for(scorings[0]), goal=measures.usual_goal(scorings, aims))


def summarise(
    run: StoredRun, aims: Aims | None = None, compare: bool = True, alpha: float = ALPHA
) -> list[VariantSummary]:
    """Variants that have no games yet are left out."""
    return summarise_runs([run], [""], aims_for([run], aims or Aims()), compare, alpha)


def summarise_runs(
    runs: Sequence[StoredRun], prefixes: Sequence[str], aims: Aims, compare: bool = True, alpha: float = ALPHA
) -> list[VariantSummary]:
    """The first run's first variant is the baseline. Gaps and differences allow for their number."""
    count = sum(bool(games) for run in runs for games in run.counts)
    compare = compare and count > 1 and runs[0].counts[0] > 0
    averaged = _averaged(runs[0].manifest, aims, with_own=compare)
    summaries = []
    base: Outcomes | None = None
    for run, prefix in zip(runs, prefixes, strict=True):
        is_paired = compare and same_deals(runs[0].manifest, run.manifest)
        found = read_outcomes(run, None, averaged, runs[0] if is_paired else None, with_matchups=True)
        for outcomes in found.values():
            summary = summarise_variant(outcomes, aims, averaged, alpha / count)
            broken = [
                str(own) for own in aims.limits if not measures.holds(own, summary.measure(own.measure))
            ]
            change = difference(base, outcomes, averaged, alpha / (count - 1)) if compare and base else None
            summaries.append(
                replace(summary, name=prefix + summary.name, broken_limits=broken, versus_baseline=change)
            )
            base = base or outcomes
    order = sorted(range(len(summaries)), key=lambda place: _standing(summaries[place], aims))
    ranks = {place: rank for rank, place in enumerate(order, 1)}
    return [replace(summary, rank=ranks[place]) for place, summary in enumerate(summaries)]


def comparable(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """Runs of one game. If some are from before it was played for points, all are judged by their wins."""
    for run in runs:
        if run.manifest.game.name != runs[0].manifest.game.name:
            raise InputError(
                f"{run.folder} holds another game than {runs[0].folder}. Compare runs of one game."
            )
    units = {
        (record.scoring.unit.name, record.scoring.unit.lowest_is_best)
        for run in runs
        for record in run.manifest.variants
    }
    return list(runs) if len(units) == 1 else [_by_wins(run) for run in runs]


def _by_wins(run: StoredRun) -> StoredRun:
    manifest = run.manifest.model_copy(deep=True)
    for record in manifest.variants:
        if record.scoring != record.scoring.by_wins:
            record.scoring = record.scoring.by_wins
            manifest.study.margin = manifest.study.target = None
    return replace(run, manifest=manifest)


def same_deals(first: Manifest, second: Manifest) -> bool:
    def dealer(manifest: Manifest) -> tuple[object, ...]:
        game = manifest.game
        return manifest.seed, game.name, game.rules_version, [file.sha256 for file in game.code]

    return dealer(first) == dealer(second)


def _averaged(manifest: Manifest, aims: Aims, with_own: bool) -> Averaged:
    searched = map(read_limit, manifest.study.tuning.limits if manifest.study.tuning else ())
    names = measures.named_columns(aims.goal, [*aims.limits, *searched])
    names += measures.own_columns(manifest.columns) if with_own else []
    known = measures.averageable(manifest.columns)
    return {name: known[name] for name in names if name in known}


def _standing(summary: VariantSummary, aims: Aims) -> tuple[bool, bool, float]:
    if (goal := aims.goal) is None:
        return False, bool(summary.broken_limits), 0.0
    estimate = summary.measure(goal.measure)
    distance = measures.miss(goal, estimate).value if estimate else math.inf
    return summary.is_barred_by_stalls(aims), bool(summary.broken_limits), distance
