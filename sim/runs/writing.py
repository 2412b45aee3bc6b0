"""Writes files so that each appears whole or not at all."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

READER_WAIT_SECONDS = 10
_RETRY_SECONDS = 0.05


def write_whole(path: Path, content: bytes, drafts: Path | None = None) -> None:
    with drafting(path, drafts) as draft:
        draft.write_bytes(content)


@contextmanager
def drafting(path: Path, drafts: Path | None = None) -> Iterator[Path]:
    """Yield a draft that becomes `path` once it is written. It lies beside `path`, or in `drafts`."""
    draft = (drafts or path.parent) / f".{path.name}.{os.getpid()}.tmp"
    try:
        yield draft
        move_into_place(draft, path)
    except OSError as error:
        error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def move_into_place(draft: Path, path: Path) -> None:
    """Windows refuses to replace a file while a reader or a virus scanner has it open, so wait for them."""
    deadline = time.monotonic() + READER_WAIT_SECONDS
    while True:
        try:
            return os.replace(draft, path)
        except PermissionError as error:
            if sys.platform != "win32":
                raise
            if time.monotonic() >= deadline:
                error.strerror = f"{error.strerror}. If another program has the file open, close it"
                raise
        time.sleep(_RETRY_SECONDS)
