"""Where results go. Nothing that is there already is ever overwritten."""

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from sim.errors import InputError
from sim.inputs.shell import command_line

RESULTS = Path("results")
LOCK = ".lock"


def resume_command(folder: Path) -> str:
    return command_line(["evenhand", "resume", folder.as_posix()])


def require_free(out: str | Path | None) -> None:
    """Refuse, before any work is done, a folder that cannot take the results."""
    folder = RESULTS if out is None else Path(out)
    if out is not None and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        is_ours = any((folder / name).exists() for name in ("run.json", "study.json"))
        resume = f", or continue it with: {resume_command(folder)}" if is_ours else "."
        raise InputError(
            f"{folder} is not empty, and Evenhand never overwrites results. Choose a new --out{resume}"
        )
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"Cannot write in {existing}. Choose another folder with --out.")


def folder_stem(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:60]


def claim_folder(out: str | Path | None, stem: str, inner: str) -> Path:
    """Make the folder and `inner` in it. Of two processes that want one folder, at most one gets it."""
    require_free(out)
    if out is not None:
        with suppress(FileExistsError):
            (Path(out) / inner).mkdir(parents=True)
            # Another kind of command would have made another folder in it.
            if [path.name for path in Path(out).iterdir()] == [inner]:
                return Path(out)
            (Path(out) / inner).rmdir()
        raise InputError(f"Another process has just begun to write in {out}. Choose a new --out.")
    name = f"{folder_stem(stem)}-{datetime.now():%Y%m%d-%H%M%S}"
    RESULTS.mkdir(exist_ok=True)
    for attempt in itertools.count(1):
        folder = RESULTS / (name if attempt == 1 else f"{name}-{attempt}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        (folder / inner).mkdir()
        break
    return folder


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write in {folder}. Copy the run to a folder of your own, and resume that.")
    with locked(folder, f"Another process is writing in {folder}. Wait for it to end, or stop it."):
        yield


@contextmanager
def locked(folder: Path, refusal: str) -> Iterator[None]:
    """The system frees the lock when its process ends, however it ends."""
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(refusal) from None
    try:
        yield
    finally:
        lock.release()
