"""What lets a study that was cut short go on from where it stopped."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.errors import InputError, PlayError
from sim.experiments.experiment import Experiment
from sim.runs.describe import describe_experiment
from sim.runs.folders import resume_command
from sim.runs.manifest import MANIFEST, Manifest, read_manifest
from sim.runs.study_file import StudyFile
from sim.studies.playing.budget import TooSlowError


def begun_run(folder: Path) -> Manifest | None:
    """The manifest of one of a study's runs. A folder without one holds no games, and is cleared."""
    if (folder / MANIFEST).exists():
        return read_manifest(folder)
    if folder.is_dir() and not any(folder.rglob("*.parquet")):
        shutil.rmtree(folder)
    return None


def require_same_plan(folder: Path, stored: Manifest, experiment: Experiment) -> None:
    planned, _ = describe_experiment(experiment, None)
    if _what_is_played(planned) != _what_is_played(stored):
        raise InputError(
            f"{folder} does not hold the games that the study would play now: an agent or Evenhand itself "
            "has changed since it began. Start the study again."
        )


def _what_is_played(manifest: Manifest) -> object:
    """Without the places that the user's files were read from, which may differ now."""
    return manifest.seed, [
        (v.name, v.rules, v.skills, v.replica, [(agent.label, agent.version) for agent in v.agents])
        for v in manifest.variants
    ]


@contextmanager
def saying_how_to_resume(folder: Path, study: StudyFile) -> Iterator[None]:
    """In place of the advice to resume the one run that was playing."""
    try:
        yield
    except BaseException as error:
        is_resumable = not (isinstance(error, PlayError | TooSlowError) or study.setting.has_objects)
        kept = f"What has been played is kept in {folder}."
        error.__notes__ = [f"{kept} To continue: {resume_command(folder)}" if is_resumable else kept]
        raise
