"""New files that a user has asked for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sim.errors import InputError
from sim.runs.writing import drafting


def new_file(path: str | Path) -> Path:
    if Path(path).exists():
        raise InputError(f"{path} already exists, and Evenhand never overwrites a file. Choose another name.")
    return Path(path)


@contextmanager
def csv_target(path: str | Path | None) -> Iterator[TextIO]:
    """A new file, which appears whole or not at all; or standard output."""
    if path is None:
        yield sys.stdout
        return
    path = new_file(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Excel reads UTF-8 only with a byte-order mark.
    with drafting(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as target:
        yield target
