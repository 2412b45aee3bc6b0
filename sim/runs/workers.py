"""What runs on a cluster's worker. Each task carries all that it needs, so a lost worker loses nothing."""

import atexit
import shutil
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sim.engine.engine import Mode
from sim.errors import InputError
from sim.runs.manifest import Manifest, PartRecord
from sim.runs.parcels import Parcel
from sim.runs.parts import Job, PartFiles, play_part
from sim.runs.restore import restore_variants
from sim.runs.staging import stage

_UNPACKING = threading.Lock()


def play_remotely(
    excerpt: str, indexes: list[int], part: str, mode: str, files: Mapping[str, bytes], inbox: str | None
) -> PartFiles:
    manifest = Manifest.model_validate_json(excerpt)
    folder = _unpacked(files, manifest.libraries["evenhand"])
    variants = restore_variants(manifest, folder, range(len(indexes)), "copies")
    job = Job.of(manifest, Mode(mode), zip(indexes, variants, strict=True))
    played = play_part(job, PartRecord.model_validate_json(part))
    if inbox:
        # A worker that cannot see the folder, or write to it, sends the part back.
        with suppress(OSError):
            return stage(played, Path(inbox))
    return played


def call_remotely(parcel: Parcel, number: int, wanted_version: str) -> Any:
    return parcel.open(_unpacked(parcel.files, wanted_version))(number)


@cache
def installed_version() -> str:
    return version("evenhand")


def _unpacked(files: Mapping[str, bytes], wanted_version: str) -> Path:
    if wanted_version != installed_version():
        raise InputError(f"A worker has Evenhand {installed_version()}, but the run needs {wanted_version}.")
    with _UNPACKING:
        folder = _own_folder()
        for name, content in files.items():
            # Paths hold a hash of the contents, so one that exists is right.
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
    return folder


@cache
def _own_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="evenhand-worker-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
