"""Starts, continues and extends runs, whose parts go to a folder or stay in memory."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sim.engine.compile_progress import expecting
from sim.engine.layout import layout_of
from sim.engine.variant import Variant
from sim.errors import InputError, PlayError
from sim.experiments.experiment import Experiment, check_total_games
from sim.runs.backend import Task
from sim.runs.compute import Compute
from sim.runs.describe import describe_experiment
from sim.runs.folders import LOCK, claim_folder, require_free, resume_command, sole_writer
from sim.runs.manifest import MANIFEST, REPORT, Manifest, PartRecord, read_manifest, write_manifest
from sim.runs.part_files import EVENTS, GAMES, inspect_parts, write_part
from sim.runs.parts import Job, PartFiles, play_part, play_segments
from sim.runs.planning import PARTS_A_WORKER, plan_parts
from sim.runs.progress import Progress
from sim.runs.reproduce import EXPERIMENT_FILE, experiment_text
from sim.runs.restore import Code, require_unchanged_data, restore_variants
from sim.runs.staging import clear_inboxes, open_inbox, stage
from sim.runs.stored import StoredRun
from sim.runs.writing import write_whole

# Given all games so far, how many each variant should have. It is asked again until it wants no more.
# It is asked only when no planned game is missing, so a resumed run takes the steps of an unbroken one.
StoppingRule = Callable[[StoredRun], Sequence[int]]
# A run that stays in memory is short, and each part has a cost of its own.
HELD_PARTS_A_WORKER = 2


def all_games(run: StoredRun) -> Sequence[int]:
    return [run.manifest.games] * len(run.manifest.variants)


def start_run(
    experiment: Experiment,
    out: str | Path | None,
    compute: Compute,
    rule: StoppingRule = all_games,
    arguments: list[str] | None = None,
) -> StoredRun:
    require_free(out)
    # Compiled and tried first, so that a game that cannot be played leaves no folder behind.
    play_in = prepare_run(experiment, compute, rule, arguments)
    folder = claim_folder(out, experiment.variants[0].game.name, GAMES)
    try:
        with sole_writer(folder):
            return play_in(folder)
    except BaseException:
        # Without its manifest the folder could be neither resumed nor used again.
        if not (folder / MANIFEST).exists():
            for name in (GAMES, "files"):
                shutil.rmtree(folder / name, ignore_errors=True)
            for name in (EXPERIMENT_FILE, LOCK):
                (folder / name).unlink(missing_ok=True)
        raise


def prepare_run(
    experiment: Experiment,
    compute: Compute,
    rule: StoppingRule = all_games,
    arguments: list[str] | None = None,
) -> Callable[[Path], StoredRun]:
    """Returns what plays the run into a folder, which the caller must have claimed and locked."""
    experiment = replace(experiment, mode=compute.mode)
    manifest, kept = describe_experiment(experiment, arguments)
    playing = _RunInPlay.prepared(manifest, experiment.variants, compute)

    def play_in(folder: Path) -> StoredRun:
        kept.write(folder)
        write_experiment(folder, experiment, manifest)
        return playing.into_folder(folder, rule)

    return play_in


def hold_run(experiment: Experiment, compute: Compute, rule: StoppingRule = all_games) -> StoredRun:
    """For games that are only summarised, as a search's trials are. Nothing is written."""
    manifest, _ = describe_experiment(replace(experiment, mode=compute.mode, events=0), None)
    silent = replace(compute, progress=Progress())
    return _RunInPlay.prepared(manifest, experiment.variants, silent).until(rule)


def write_experiment(folder: Path, experiment: Experiment, manifest: Manifest) -> None:
    """The file that repeats a run, where no command does."""
    if manifest.arguments is None and not manifest.has_objects:
        as_played = replace(experiment, games=manifest.games, mode=manifest.mode)
        write_whole(folder / EXPERIMENT_FILE, experiment_text(as_played).encode())


def resume_run(
    folder: Path,
    games: int | None,
    compute: Compute,
    rule_for: Callable[[Manifest], StoppingRule],
    code: Code,
    variants: Sequence[Variant] = (),
) -> StoredRun:
    """Play what is missing or damaged, and more if `games` is above what the run was asked for.

    A study that has the run's variants at hand gives them, and no code is loaded.
    """
    read_manifest(folder)
    with sole_writer(folder):
        manifest = read_manifest(folder)
        if games is not None and games < manifest.games:
            raise InputError(
                f"The run is for {manifest.games:,} games a variant; --games can only raise that."
            )
        manifest.games = games or manifest.games
        check_total_games(manifest.games * len(manifest.variants))
        rule = rule_for(manifest)
        require_unchanged_data(manifest.data_files)
        variants = variants or restore_variants(manifest, folder, range(len(manifest.variants)), code)
        playing = _RunInPlay.prepared(manifest, variants, compute)
        whole, _ = inspect_parts(folder, manifest)
        _require_same_games(StoredRun(folder, manifest, whole), playing.job, playing.costs)
        whole_names = {part.name for part in whole}
        for part in manifest.parts:
            if part.name not in whole_names:
                part.sha256 = part.events_sha256 = None
        (folder / GAMES).mkdir(exist_ok=True)
        for draft in [*folder.glob(".run.json.*.tmp"), *folder.rglob(".part-*.tmp")]:
            draft.unlink()
        clear_inboxes(folder)
        return playing.into_folder(folder, rule)


def end_run_at(folder: Path, games: int) -> StoredRun:
    """Complete a run that was cut off, at a size that it had reached whole. The later parts are deleted."""
    with sole_writer(folder):
        manifest = read_manifest(folder)
        later = {part.name for part in manifest.parts if any(stop > games for *_, stop in part.segments)}
        for path in (folder / kind / name for kind in (GAMES, EVENTS) for name in later):
            path.unlink(missing_ok=True)
        manifest.parts = [part for part in manifest.parts if part.name not in later]
        manifest.games, manifest.status = games, "complete"
        write_manifest(folder, manifest)
    return StoredRun(folder, manifest, manifest.parts)


@dataclass
class _RunInPlay:
    manifest: Manifest
    job: Job
    # Seconds a game, for each variant.
    costs: Sequence[float]
    compute: Compute
    # Without a folder, each part's parquet is held by its name.
    folder: Path | None = None
    held: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def prepared(cls, manifest: Manifest, variants: Sequence[Variant], compute: Compute) -> "_RunInPlay":
        with expecting(variants):
            compute.prepare(variants)
            costs = [compute.timings.of(variant, seed=manifest.seed) for variant in variants]
        # Asking connects, and a cluster that cannot be reached is refused before anything is written.
        _ = compute.worker_count
        return cls(manifest, Job.of(manifest, compute.mode, enumerate(variants)), costs, compute)

    def into_folder(self, folder: Path, rule: StoppingRule) -> StoredRun:
        self.folder = folder
        with _keeping_finished_games(folder, self.manifest):
            run = self.until(rule)
        write_manifest(folder, self.manifest)
        return run

    def until(self, rule: StoppingRule) -> StoredRun:
        manifest, row_bytes = self.manifest, layout_of(self.job.variants[0].game).row.itemsize
        manifest.status, parts_a_worker = "partial", PARTS_A_WORKER if self.folder else HELD_PARTS_A_WORKER
        while True:
            if missing := [own for own in manifest.parts if own.sha256 is None and own.name not in self.held]:
                self._play(missing)
            run = StoredRun(self.folder or Path(), manifest, list(manifest.parts), self.held)
            targets = enumerate(zip(run.counts, rule(run), strict=True))
            if not (wanted := [(index, have, want) for index, (have, want) in targets if want > have]):
                manifest.status = "complete"
                return run
            manifest.parts += plan_parts(
                wanted, self.costs, row_bytes, self.compute.worker_count, len(manifest.parts), parts_a_worker
            )

    def _play(self, parts: Sequence[PartRecord]) -> None:
        folder, backend, progress = self.folder, self.compute.backend, self.compute.progress
        if folder:
            # A report of fewer games would pass for this run's.
            (folder / REPORT).unlink(missing_ok=True)
            write_manifest(folder, self.manifest)
        progress.begin(f"Playing {self.manifest.game.name}", sum(part.rows for part in parts))
        with open_inbox(folder) if folder and backend.is_remote else nullcontext() as inbox:
            tasks = (Task(partial(_part_files, self.job.of_part(own), own, inbox), own.rows) for own in parts)
            with closing(backend.run(tasks, progress)) as played:
                for place, files in played:
                    if folder:
                        write_part(folder, parts[place], files)
                    else:
                        assert isinstance(files.games, bytes)
                        self.held[parts[place].name] = files.games


def _part_files(job: Job, part: PartRecord, inbox: Path | None, progress: Progress) -> PartFiles:
    files = play_part(job, part, progress.advance)
    if inbox:
        # A worker that cannot see the folder, or write to it, sends the part back.
        with suppress(OSError):
            return stage(files, inbox)
    return files


@contextmanager
def _keeping_finished_games(folder: Path, manifest: Manifest) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # On a full disk this fails too, and the manifest that is there already says "partial".
        with suppress(OSError):
            write_manifest(folder, manifest)
        if (folder / MANIFEST).exists():
            error.add_note(_what_is_kept(folder, manifest, error))
        raise


def _what_is_kept(folder: Path, manifest: Manifest, error: BaseException) -> str:
    """Resuming would only meet a mistake in the game again, and is refused once that is put right."""
    is_mistake = isinstance(error, PlayError) and "EVENHAND_PATIENCE" not in str(error)
    if is_mistake or manifest.has_objects:
        return f"The finished games are kept in {folder}, as a partial run."
    return f"The finished games are kept. To continue: {resume_command(folder)}"


def _require_same_games(run: StoredRun, job: Job, costs: Sequence[float]) -> None:
    """Catches what no hash can: a file that a game opens itself, or rules changed under the same version."""
    if not run.parts:
        return
    part = run.parts[0]
    index, start, stop = part.segments[0]
    count = min(stop - start, max(1, min(200, int(0.2 / costs[index]))))
    stored = next(StoredRun(run.folder, run.manifest, [part]).tables([index])).slice(0, count)
    again = play_segments(job, [(index, start, start + count)], lambda _: None)
    # As text, since NaN differs from itself.
    if repr(again.to_pylist()) != repr(stored.to_pylist()):
        raise InputError(
            "Games played now differ from the stored ones: the game, an agent or a file that they read "
            "has changed. Put it back, or start a new run."
        )
