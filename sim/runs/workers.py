"""What runs on a cluster's worker. Each task carries all that it needs, so a lost worker loses nothing.

Each also carries the sender's fingerprints, so a worker proves its code whenever it joins.
"""

import atexit
import shutil
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from sim.engine.engine import Mode
from sim.runs import fingerprints
from sim.runs.fingerprints import Fingerprints, require_same
from sim.runs.manifest import Manifest, PartRecord
from sim.runs.parcels import Parcel
from sim.runs.parts import Job, PartFiles, play_part
from sim.runs.restore import restore_variants
from sim.runs.staging import stage

_UNPACKING = threading.Lock()


def play_remotely(
    excerpt: str,
    indexes: dict[int, Fingerprints],
    part: str,
    mode: str,
    files: Mapping[str, bytes],
    inbox: str | None,
    installation: Fingerprints,
) -> PartFiles:
    """`indexes` has the places in the run of the excerpt's variants, each with its fingerprints."""
    require_same(fingerprints.of_installation(), installation)
    manifest = Manifest.model_validate_json(excerpt)
    variants = restore_variants(manifest, _unpacked(files), range(len(indexes)), "copies")
    for variant, wanted in zip(variants, indexes.values(), strict=True):
        require_same(fingerprints.of_variant(variant), wanted)
    job = Job.of(manifest, Mode(mode), zip(indexes, variants, strict=True))
    played = play_part(job, PartRecord.model_validate_json(part))
    fingerprints.require_source_as_loaded()
    if inbox:
        # A worker that cannot see the folder, or write to it, sends the part back.
        with suppress(OSError):
            return stage(played, Path(inbox))
    return played


def call_remotely(parcel: Parcel, number: int, installation: Fingerprints) -> Any:
    require_same(fingerprints.of_installation(), installation)
    answer = parcel.open(_unpacked(parcel.files))(number)
    fingerprints.require_source_as_loaded()
    return answer


def _unpacked(files: Mapping[str, bytes]) -> Path:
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
