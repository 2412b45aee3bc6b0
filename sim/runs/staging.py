"""Lets workers that share the run's disk write their parts to it.

They write only to an inbox, whose name is new each time. The process that holds the run's lock moves each
file to its place. So a worker that outlives a killed run, or plays a part twice, changes nothing.
"""

import hashlib
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.runs.parts import PartFiles, StagedFile

_PREFIX = ".inbox-"


@contextmanager
def open_inbox(run_folder: Path) -> Iterator[Path]:
    inbox = run_folder.resolve() / f"{_PREFIX}{uuid.uuid4().hex}"
    inbox.mkdir()
    try:
        yield inbox
    finally:
        shutil.rmtree(inbox, ignore_errors=True)


def clear_inboxes(run_folder: Path) -> None:
    """Those that a killed run has left."""
    for inbox in run_folder.glob(f"{_PREFIX}*"):
        shutil.rmtree(inbox, ignore_errors=True)


def stage(files: PartFiles, inbox: Path) -> PartFiles:
    def staged(content: bytes | StagedFile) -> StagedFile:
        assert isinstance(content, bytes)
        path = inbox / uuid.uuid4().hex
        path.write_bytes(content)
        return StagedFile(str(path), hashlib.sha256(content).hexdigest())

    return PartFiles(staged(files.games), None if files.events is None else staged(files.events))
