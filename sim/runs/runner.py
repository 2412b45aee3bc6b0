"""Starts, continues and extends runs."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from sim.engine.layout import layout_of
from sim.engine.variant import Variant
from sim.errors import InputError, PlayError
from sim.experiments.experiment import Experiment, check_total_games
from sim.runs.backend import Work
from sim.runs.compute import Compute
from sim.runs.copies import Copies
from sim.runs.describe import describe_experiment
from sim.runs.folders import LOCK, claim_folder, require_free, resume_command, sole_writer
from sim.runs.manifest import MANIFEST, REPORT, Manifest, read_manifest, write_manifest
from sim.runs.part_files import GAMES, inspect_parts, write_part
from sim.runs.parts import Job, play_segments
from sim.runs.planning import costs_of, plan_parts
from sim.runs.reproduce import EXPERIMENT_FILE, experiment_text
from sim.runs.restore import Code, code_files, require_unchanged_data, restore_variants
from sim.runs.staging import clear_inboxes
from sim.runs.stored import StoredRun
from sim.runs.writing import write_whole

# Given all games so far, how many each variant should have. It is asked again until it wants no more.
# It is asked only when no planned game is missing, so a resumed run takes the steps of an unbroken one.
StoppingRule = Callable[[StoredRun], Sequence[int]]


def all_games(run: StoredRun) -> Sequence[int]:
    return [run.manifest.games] * len(run.manifest.variants)


def start_run(
    experiment: Experiment,
    out: str | Path | None,
    compute: Compute,
    rule: StoppingRule = all_games,
    arguments: list[str] | None = None,
    is_claimed: bool = False,
) -> StoredRun:
    """With `is_claimed`, `out` is a study's own folder, which holds its plan already."""
    if not is_claimed:
        require_free(out)
    experiment = replace(experiment, mode=compute.mode)
    manifest, copies = describe_experiment(experiment, arguments)
    # Compiled and tried first, so that a game that cannot be played leaves no folder behind.
    costs = _prepare(experiment.variants, experiment.seed, compute)
    folder = Path(str(out)) if is_claimed else claim_folder(out, manifest.game.name, GAMES)
    try:
        with nullcontext() if is_claimed else sole_writer(folder):
            _store_inputs(folder, experiment, manifest, copies)
            job = Job.of(manifest, compute.mode, enumerate(experiment.variants))
            return _play(folder, Work(job, manifest, copies.contents, folder), costs, compute, rule)
    except BaseException:
        # Without its manifest the folder could be neither resumed nor used again.
        if not (is_claimed or (folder / MANIFEST).exists()):
            for name in (GAMES, "files"):
                shutil.rmtree(folder / name, ignore_errors=True)
            for name in (EXPERIMENT_FILE, LOCK):
                (folder / name).unlink(missing_ok=True)
        raise


def _store_inputs(folder: Path, experiment: Experiment, manifest: Manifest, copies: Copies) -> None:
    copies.write(folder)
    if manifest.arguments is None and not manifest.has_objects:
        write_whole(folder / EXPERIMENT_FILE, experiment_text(experiment).encode())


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
        costs = _prepare(variants, manifest.seed, compute)
        job = Job.of(manifest, compute.mode, enumerate(variants))
        whole, _ = inspect_parts(folder, manifest)
        _require_same_games(StoredRun(folder, manifest, whole), job, costs)
        whole_names = {part.name for part in whole}
        for part in manifest.parts:
            if part.name not in whole_names:
                part.sha256 = part.events_sha256 = None
        (folder / GAMES).mkdir(exist_ok=True)
        # Earlier versions kept the drafts of parts in games/.
        for draft in [*folder.glob(".run.json.*.tmp"), *folder.rglob(".part-*.tmp")]:
            draft.unlink()
        clear_inboxes(folder)
        records = [
            *manifest.data_files,
            *(f for files in code_files(manifest, manifest.variants) for f in files),
        ]
        files = {file.path: (folder / file.path).read_bytes() for file in records}
        return _play(folder, Work(job, manifest, files, folder), costs, compute, rule)


def _prepare(variants: Sequence[Variant], seed: int, compute: Compute) -> list[float]:
    compute.backend.accept(variants)
    compute.prepare(variants)
    costs = costs_of(variants, compute.mode, seed)
    # Asking connects, and a cluster that cannot be reached is refused before anything is written.
    _ = compute.backend.workers
    return costs


def _play(
    folder: Path, work: Work, costs: Sequence[float], compute: Compute, rule: StoppingRule
) -> StoredRun:
    manifest = work.manifest
    manifest.status = "partial"
    row_bytes = layout_of(work.job.variants[0].game).row.itemsize
    try:
        while True:
            if missing := [part for part in manifest.parts if part.sha256 is None]:
                # A report of fewer games would pass for this run's.
                (folder / REPORT).unlink(missing_ok=True)
                write_manifest(folder, manifest)
                compute.progress.begin(f"Playing {manifest.game.name}", sum(part.rows for part in missing))
                with closing(compute.backend.play(work, missing, compute.progress)) as played:
                    for part, files in played:
                        write_part(folder, part, files)
            run = StoredRun(folder, manifest, list(manifest.parts))
            targets = enumerate(zip(run.counts, rule(run), strict=True))
            wanted = [(index, have, want) for index, (have, want) in targets if want > have]
            if not wanted:
                break
            manifest.parts += plan_parts(
                wanted, costs, row_bytes, compute.backend.workers, len(manifest.parts)
            )
    except BaseException as error:
        # On a full disk this fails too, and the manifest that is there already says "partial".
        with suppress(OSError):
            write_manifest(folder, manifest)
        if (folder / MANIFEST).exists():
            error.add_note(_what_is_kept(folder, manifest, error))
        raise
    manifest.status = "complete"
    write_manifest(folder, manifest)
    return run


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
