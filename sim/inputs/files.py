"""A user's file, read once and carried by value, so that workers and run folders get the same bytes."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from sim.errors import InputError

MAX_FILE_BYTES = 5_000_000


@dataclass(frozen=True)
class UserFile:
    name: str
    content: bytes = field(repr=False)
    # Where it was read from, so that a resumed run can tell whether it has changed.
    origin: str = field(default="", compare=False, repr=False)
    # True for a parameter's value, and false for a file that a game opens by itself.
    is_given: bool = field(default=False, compare=False, repr=False)
    # The sheet to read, if the file is a workbook and one was named.
    sheet: str = ""

    @classmethod
    def read(cls, path: str | Path) -> "UserFile":
        path = Path(path)
        try:
            if not path.is_file():
                raise InputError(f"There is no file at {str(path)!r}. Check the path.")
            with path.open("rb") as handle:
                content = handle.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes. Is it the right file?")
        return cls(path.name, content, str(path.resolve()))

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def __str__(self) -> str:
        return self.name
