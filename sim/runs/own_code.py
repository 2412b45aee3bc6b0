"""Remembers the code that this user's tables have run, so that their playtests outlast an edit of it.

A run folder's copies of code may be anybody's. So the cache folder holds a mark for each that a table made.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sim.engine.cache_files import cache_folder
from sim.errors import InputError
from sim.runs.kept_files import KeptFiles
from sim.runs.restore import Code, code_files, locate_files
from sim.runs.stored import StoredRun


def mark_as_own(kept: KeptFiles) -> None:
    for path, files in kept.modules.items():
        mark = _mark(path, {file.path: kept.contents[file.path] for file in files})
        # Without its mark a copy needs --trust-code, as anybody's does.
        with suppress(OSError):
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()


def code_to_run(run: StoredRun) -> Code:
    """The originals, unless they have changed and all the copies are the user's own."""
    modules = code_files(run.manifest, run.manifest.variants)
    with suppress(InputError):
        locate_files([], modules, run.folder.resolve(), "originals")
        return "originals"
    return "copies" if all(_is_own(files[0].path, run.folder) for files in modules) else "originals"


def _is_own(path: str, folder: Path) -> bool:
    """A file that has been added beside the copy counts too, since the copy might import it."""
    beside = [own for own in (folder / path).parent.rglob("*") if own.is_symlink() or not own.is_dir()]
    with suppress(OSError):
        return _mark(path, {own.relative_to(folder).as_posix(): own.read_bytes() for own in beside}).exists()
    return False


def _mark(path: str, contents: Mapping[str, bytes]) -> Path:
    digest = hashlib.sha256(repr((path, sorted(contents.items()))).encode())
    return cache_folder() / "played" / digest.hexdigest()
