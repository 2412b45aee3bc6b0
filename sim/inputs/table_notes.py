"""What was made of each table that was read, so that results can say so.

Uses are kept for as long as the process lives, because a game may read a table when it is imported, or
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


@dataclass(frozen=True)
class UnusedColumn:
    holds_numbers: bool
    # A column such as "notes" is named like the others, but is no cause for a warning.
    is_for_people: bool


@dataclass(frozen=True)
class CopiesColumn:
    """What a table says of the game's column of copies."""

    column: str
    # The file's own title for it, or None if the file has no such column.
    title: str | None
    total: int
    empty_cells: int


@dataclass
class TableUse:
    """The account of one call of `read_table`."""

    # For a workbook, it ends with the sheet that was read.
    file_name: str
    rows: int
    # By the words that name it, each column that was not used.
    unused: dict[str, UnusedColumn]
    copies: CopiesColumn | None = None
    # How many cards the game made of the rows, if it says so itself.
    cards: int | None = None
    # Sentences on the lines that were not read as rows.
    skipped: list[str] = field(default_factory=list)
    # By column, what the game took for an empty cell. It fills as the game reads the rows.
    defaults: dict[str, object] = field(default_factory=dict)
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
    # The file's name with any sheet that was named in its path, and its checksum.
    source: tuple[str, str]
    is_given: bool
    use: TableUse


_ENTRIES: dict[tuple[Reader, str, str, str], _Entry] = {}


def remember(use: TableUse, file: UserFile, reader: Reader) -> None:
    # A table that a game opens by itself replaces its earlier contents, but a sweep may give both.
    identity = file.sha256 if file.is_given else file.origin
    entry = _Entry(reader, (str(file), file.sha256), file.is_given, use)
    _ENTRIES[reader, str(file), use.file_name, identity] = entry


def forget_readers(paths: Collection[Path]) -> None:
    """Drop what was read by code that is about to be run afresh, since it may have been edited."""
    for key in [key for key in list(_ENTRIES) if key[0].path in paths]:
        del _ENTRIES[key]


def table_notes(files: Iterable[UserFile], own_code: Collection[Path], home: Path | None) -> list[TableNote]:
    """Notes on the given files, and on the tables that the user's code opened by itself.

    `own_code` has the paths of the user's game and agents, and `home` is the folder of the game's code.
    """
    wanted = dict.fromkeys((str(file), file.sha256) for file in files)
    by_file: dict[tuple[str, str], list[_Entry]] = {}
    for entry in list(_ENTRIES.values()):
        by_file.setdefault(entry.source, []).append(entry)
        if entry.reader.path in own_code and not entry.is_given:
            wanted[entry.source] = None

    def closeness(entry: _Entry) -> tuple[bool, bool]:
        return entry.reader.path in own_code, entry.reader.path.parent == home

    notes = []
    for entries in (by_file[key] for key in wanted if key in by_file):
        # Another game may have read the same file, and used other columns.
        closest = max(map(closeness, entries))
        uses = [entry.use for entry in entries if closeness(entry) == closest]
        # Each sheet of a workbook is a table of its own.
        for name in dict.fromkeys(use.file_name for use in uses):
            notes += _notes_on([use for use in uses if use.file_name == name])
    return notes


def _notes_on(uses: Sequence[TableUse]) -> list[TableNote]:
    """A game may read one table several times, each time for other columns."""
    name = uses[0].file_name
    unused = [title for title in uses[0].unused if all(title in other.unused for other in uses)]
    doubts = {subject: doubt for use in uses for subject, doubt in use.doubts.items()}
    columns = f"Columns not used: {listed(unused)}." if unused else "Every column was used."
    sentences = [max(map(_how_many, uses), key=len), *uses[0].skipped, columns]
    may_matter = any(not uses[0].unused[title].is_for_people for title in unused)
    return [
        TableNote(name, " ".join(sentences), is_warning=may_matter),
        *(TableNote(name, doubt, is_warning=True) for doubt in doubts.values()),
    ]


def _how_many(use: TableUse) -> str:
    """It counts cards only where it knows how many the game took an empty cell for."""
    read, copies = f"Read {_counted(use.rows, 'row')}", use.copies
    if copies is None:
        return f"{read}."
    default = use.defaults.get(copies.column) if copies.empty_cells else 0
    if use.cards is not None:
        if use.cards != copies.total + copies.empty_cells:
            return f"{read} as {_counted(use.cards, 'card')}."
        default = 1
    if not isinstance(default, int):
        return f"{read}." if copies.title else f"{read}, and no column gives a number of copies."
    read += f" as {_counted(copies.total + default * copies.empty_cells, 'card')}"
    if copies.title is None:
        return f"{read}, since no column gives a number of copies."
    empty = f", with an empty cell as {default}" if copies.empty_cells else ""
    return f"{read}, by the column {copies.title!r:.80}{empty}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object]) -> str:
    more = f" and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(map(str, items[:_MOST_LISTED])) + more
