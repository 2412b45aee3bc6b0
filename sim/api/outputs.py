"""New files that a user has asked for."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from sim.errors import InputError
from sim.runs.writing import drafting


def new_file(path: str | Path) -> Path:
    """Refuse a file that exists, before any work is done. To write it, hold it as `claimed`."""
    if Path(path).exists():
        raise InputError(f"{path} already exists, and Evenhand never overwrites a file. Choose another name.")
    return Path(path)


@contextmanager
def claimed(path: str | Path) -> Iterator[Path]:
    """A new file that no other command may write meanwhile. A kill frees the lock."""
    path = new_file(path)
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another command is writing {path}. Choose another name.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None
    try:
        # Another command may have finished it since the first look.
        yield new_file(path)
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


def page_target(path: str | Path | None, own: Path) -> AbstractContextManager[Path]:
    """A new file if a `path` is given; or else the folder's `own` page, which may be written over."""
    return nullcontext(own) if path is None else claimed(path)


@contextmanager
def csv_target(path: str | Path | None) -> Iterator[TextIO]:
    """A new file, which appears whole or not at all; or standard output."""
    if path is None:
        yield sys.stdout
        return
    # Excel reads UTF-8 only with a byte-order mark.
    with (
        claimed(path) as path,
        drafting(path) as draft,
        draft.open("w", encoding="utf-8-sig", newline="") as target,
    ):
        yield target
