"""Plays runs that are only summarised, as a search's trials are, and keeps their parts in memory."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from sim.authoring.leaks.search import refuse_leaks
from sim.engine.layout import layout_of
from sim.experiments.experiment import Experiment
from sim.runs.backend import Backend, Work
from sim.runs.compute import Compute
from sim.runs.describe import describe_experiment
from sim.runs.parts import Job
from sim.runs.planning import costs_of, plan_parts
from sim.runs.progress import Progress
from sim.runs.stored import StoredRun
from sim.runs.threads import ThisThread

# Such runs are short, and each part has a cost of its own.
PARTS_A_WORKER = 2


@dataclass
class HeldRuns:
    """For runs that are much alike: the first is timed, and the others are cut up as it was."""

    compute: Compute
    _costs: list[float] = field(default_factory=list)

    def play(self, experiment: Experiment) -> StoredRun:
        variants, backend = experiment.variants, self.compute.backend
        backend.accept(variants)
        refuse_leaks(variants, self.compute.mode)
        if len(self._costs) != len(variants):
            self._costs = costs_of(variants, self.compute.mode, experiment.seed)
        manifest, copies = describe_experiment(experiment, None)
        wanted = [(index, 0, experiment.games) for index in range(len(variants))]
        row_bytes = layout_of(variants[0].game).row.itemsize
        manifest.parts = plan_parts(wanted, self._costs, row_bytes, backend.workers, 0, PARTS_A_WORKER)
        manifest.event_games, manifest.status = 0, "complete"
        work = Work(Job.of(manifest, self.compute.mode, enumerate(variants)), manifest, copies.contents)
        player: Backend = backend if len(manifest.parts) > 1 else ThisThread()
        with closing(player.play(work, manifest.parts, Progress())) as played:
            held = {part.name: files.games for part, files in played if isinstance(files.games, bytes)}
        return StoredRun(Path(), manifest, manifest.parts, held)
