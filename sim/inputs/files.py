"""A user's file, read once and carried by value, so that workers and run folders get the same bytes."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from sim.errors import InputError

MAX_FILE_BYTES = 5_000_000

PLAYER_SUFFIX, PLAN_SUFFIX = ".npz", ".plan"
# Such a file only names an agent, with its options.
NAMING_SUFFIX = ".agent"
# An agent is named by a file of code, by that of a learned player or a plan, or by one of those.
AGENT_SUFFIXES = (".py", PLAYER_SUFFIX, PLAN_SUFFIX, NAMING_SUFFIX)
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
YAML_SUFFIXES = (".yaml", ".yml")
DOCUMENT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".toml", *YAML_SUFFIXES)

ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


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
        """A workbook's path may end with the name of a sheet, as in "book.xlsx#Cards"."""
        path = Path(path)
        try:
            path, sheet = _split_off_sheet(path)
            if not path.is_file():
                raise InputError(f"There is no file at {str(path)!r}. Check the path.")
            with path.open("rb") as handle:
                content = handle.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes. Is it the right file?")
        file = cls(path.name, content, str(path.resolve()), sheet=sheet)
        if sheet and not is_workbook(file):
            raise InputError(f"{path} is not a workbook, so it has no sheets. Leave '#{sheet}' out.")
        return file

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def __str__(self) -> str:
        return path_with_sheet(self.name, self)


def is_workbook(file: UserFile) -> bool:
    """Its first bytes decide, whatever its name."""
    return file.content.startswith((ZIP_SIGNATURE, OLE_SIGNATURE))


def is_document(file: UserFile) -> bool:
    """Whether it is JSON, YAML or TOML. JSON is known by its first characters too."""
    is_json = re.match(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"', file.content)
    return not is_workbook(file) and (file.name.lower().endswith(DOCUMENT_SUFFIXES) or bool(is_json))


def path_with_sheet(path: str, file: UserFile) -> str:
    """A path of the file or of a copy, in the form that `UserFile.read` takes for the same sheet."""
    return f"{path}#{file.sheet}" if file.sheet else path


def _split_off_sheet(path: Path) -> tuple[Path, str]:
    """Files and sheets may both have a # in their names, so the longest name of a real file wins."""
    name = path.name
    while name:
        if (path.parent / name).is_file():
            return path.parent / name, path.name[len(name) + 1 :]
        name = name.rpartition("#")[0]
    return path, ""
