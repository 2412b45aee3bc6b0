"""All that is estimated from one run, ready to be put into words."""

from dataclasses import dataclass
from pathlib import Path

from sim.experiments.aims import Aims
from sim.results.duel import DuelResult, read_duel
from sim.results.standings import Standings, read_standings
from sim.results.summary import summarise
from sim.results.tuning import TunedAgent, TunedRules, read_tuning
from sim.results.variant_summary import VariantSummary
from sim.runs.manifest import Manifest
from sim.runs.stored import StoredRun


@dataclass(frozen=True)
class RunFacts:
    """What a run says about itself, before any of its games is read."""

    folder: Path
    manifest: Manifest
    # The stored games of each variant.
    counts: list[int]
    is_partial: bool

    @classmethod
    def of(cls, run: StoredRun) -> "RunFacts":
        return cls(run.folder, run.manifest, run.counts, run.is_partial)


@dataclass(frozen=True)
class RunSummary:
    run: RunFacts
    aims: Aims
    variants: list[VariantSummary]
    tournament: Standings | None
    duel: DuelResult | None
    tuning: TunedRules | TunedAgent | None

    @property
    def shown_index(self) -> int:
        """The variant whose games a report describes: the first that has any."""
        return next((index for index, count in enumerate(self.run.counts) if count), 0)


def summarise_run(run: StoredRun, aims: Aims) -> RunSummary:
    purpose = run.manifest.study
    tournament = read_standings(run, purpose.tournament) if purpose.tournament else None
    duel = read_duel(run, purpose.duel) if purpose.duel else None
    variants = summarise(run, aims, compare=not (tournament or duel))
    return RunSummary(RunFacts.of(run), aims, variants, tournament, duel, read_tuning(run, variants, aims))
