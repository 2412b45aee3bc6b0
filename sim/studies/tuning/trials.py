"""Plays a search's candidates, and keeps their losses in its folder, so that it can be resumed."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from sim.engine.variant import Variant
from sim.experiments.experiment import Experiment, describe_changes
from sim.experiments.purpose import Purpose
from sim.experiments.setting import Setting
from sim.model.parameters import Values
from sim.runs.compute import Compute
from sim.runs.folders import claim_folder, sole_writer
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import MANIFEST, STUDY
from sim.runs.part_files import GAMES
from sim.runs.runner import prepare_run
from sim.runs.stored import StoredRun
from sim.runs.study_file import StudyFile, TuningPlan, write_study
from sim.studies.playing.budget import Budget
from sim.studies.playing.resuming import saying_how_to_resume
from sim.studies.playing.step import Step, seed_for
from sim.studies.tuning.search import Loss, Search, search
from sim.studies.tuning.space import Space

CONFIRMING_FACTOR = 5
# A search that is killed loses the trials of so long a time.
KEEPING_SECONDS = 1.0


@dataclass
class ResumableSearch:
    setting: Setting
    study: StudyFile
    plan: TuningPlan
    compute: Compute
    # Holds the folder's lock, from when there is a folder until the search has been confirmed.
    stack: ExitStack
    out: str | Path | None = None
    kept: KeptFiles = field(default_factory=KeptFiles)
    _folder: Path | None = None
    _kept_at: float = -math.inf

    def take_folder(self, folder: Path) -> None:
        self._folder = folder
        self.stack.enter_context(sole_writer(folder))
        self.stack.enter_context(saying_how_to_resume(folder, self.study))

    def search(
        self, space: Space, loss: Loss, check: Callable[[Values], object], change_cost: float
    ) -> Search:
        """With the same seed and losses the search takes the same steps, so it is resumed by repeating it."""
        self.compute.progress.begin("Searching", int(min(self.plan.trials, space.size)))

        def kept_loss(changes: Values) -> float:
            name = describe_changes(changes)
            if name not in self.plan.losses:
                self.plan.losses[name] = loss(changes)
                if time.monotonic() - self._kept_at > KEEPING_SECONDS:
                    self._keep_losses()
            self.compute.progress.advance(1)
            return self.plan.losses[name]

        try:
            return search(space, kept_loss, check, self.plan.trials, self.study.seed, change_cost)
        finally:
            if self._folder:
                self._keep_losses()

    def _keep_losses(self) -> None:
        write_study(self._own_folder(), self.study)
        self._kept_at = time.monotonic()

    def play(self, variants: Sequence[Variant]) -> StoredRun:
        """Every trial plays the same deals, so that luck does not decide between them."""
        step = Step(self.study.seed, Budget(math.inf, counts_games=True), self.compute)
        return step.run(Experiment(self.setting, tuple(variants), self.plan.games, step.seed))

    def confirm(self, variants: Sequence[Variant], purpose: Purpose) -> StoredRun:
        games, fresh_seed = CONFIRMING_FACTOR * self.plan.games, seed_for(self.study.seed, "confirmation")
        purpose, folder = purpose.model_copy(update=self.study.aims.stored()), self._own_folder()
        experiment = Experiment(self.setting, tuple(variants), games, fresh_seed, purpose)
        try:
            play_in = prepare_run(experiment, self.compute)
            return play_in(folder)
        finally:
            # From here on the folder is an ordinary run, whose manifest says what it is for.
            if (folder / MANIFEST).exists():
                (folder / STUDY).unlink()

    def _own_folder(self) -> Path:
        """It is made after the first trial, so that a search which cannot be played leaves none behind."""
        if self._folder:
            return self._folder
        folder = claim_folder(self.out, self.setting.game.name, GAMES)
        self.take_folder(folder)
        self.kept.write(folder)
        return folder
