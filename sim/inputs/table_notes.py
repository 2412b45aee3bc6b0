"""What was made of each table that was read, so that results can say so.

Readings are kept for as long as the process lives, because a game may read a table when it is imported, or
cache what it has read, and then never read it again for a later run.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sim.inputs.files import UserFile

_MOST_LISTED = 30


@dataclass(frozen=True)
class TableNote:
    file: str
    sentence: str
    is_warning: bool


@dataclass
class Reading:
    """The account of one call of `read_table`."""

    file_name: str
    # How many rows and cards were read.
    summary: str = ""
    # The columns that were not used, as they are to be named, and whether each holds only numbers.
    unused: dict[str, bool] = field(default_factory=dict)
    # Guesses that the user should check, by their subject, so that each is said once.
    doubts: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reader:
    """The line of code that read a table."""

    path: Path
    line: int = 0


@dataclass(frozen=True)
class _Entry:
    reader: Reader
    sha256: str
    is_given: bool
    reading: Reading


_ENTRIES: dict[tuple[Reader, str, str], _Entry] = {}


def remember(reading: Reading, file: UserFile, reader: Reader) -> None:
    # A table that a game opens by itself replaces its earlier contents, but a sweep may give both.
    identity = file.sha256 if file.is_given else file.origin
    _ENTRIES[reader, file.name, identity] = _Entry(reader, file.sha256, file.is_given, reading)


def forget_readers(paths: Collection[Path]) -> None:
    """Drop what was read by code that is about to be run afresh, since it may have been edited."""
    for key in [key for key in list(_ENTRIES) if key[0].path in paths]:
        del _ENTRIES[key]


def table_notes(files: Iterable[UserFile], own_code: Collection[Path], home: Path | None) -> list[TableNote]:
    """Notes on the given files, and on the tables that the user's code opened by itself.

    `own_code` has the paths of the user's game and agents, and `home` is the folder of the game's code.
    """
    wanted = dict.fromkeys((file.name, file.sha256) for file in files)
    by_file: dict[tuple[str, str], list[_Entry]] = {}
    for entry in list(_ENTRIES.values()):
        by_file.setdefault((entry.reading.file_name, entry.sha256), []).append(entry)
        if entry.reader.path in own_code and not entry.is_given:
            wanted[entry.reading.file_name, entry.sha256] = None

    def closeness(entry: _Entry) -> tuple[bool, bool]:
        return entry.reader.path in own_code, entry.reader.path.parent == home

    notes = []
    for entries in (by_file[key] for key in wanted if key in by_file):
        # Another game may have read the same file, and used other columns.
        closest = max(map(closeness, entries))
        notes += _notes_on([entry.reading for entry in entries if closeness(entry) == closest])
    return notes


def _notes_on(readings: Sequence[Reading]) -> list[TableNote]:
    """A game may read one table several times, each time for other columns."""
    name = readings[0].file_name
    unused = [title for title in readings[0].unused if all(title in other.unused for other in readings)]
    doubts = {subject: doubt for reading in readings for subject, doubt in reading.doubts.items()}
    columns = f"Columns not used: {listed(unused)}." if unused else "Every column was used."
    summary = max((reading.summary for reading in readings), key=len)
    return [
        TableNote(name, f"{summary} {columns}", is_warning=bool(unused)),
        *(TableNote(name, doubt, is_warning=True) for doubt in doubts.values()),
    ]


def listed(items: Sequence[object]) -> str:
    more = f" and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(map(str, items[:_MOST_LISTED])) + more
