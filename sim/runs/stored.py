"""A run folder opened for reading. Every part is checked, so a sample is never quietly smaller."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from sim.errors import InputError, unknown
from sim.runs.arrays import as_numpy, is_among, numbers
from sim.runs.folders import resume_command
from sim.runs.manifest import ColumnRecord, Manifest, PartRecord, read_manifest
from sim.runs.part_files import EVENTS, GAMES, inspect_parts

_EVENT_TEXT = ["variant", "event", "name", "place"]


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    manifest: Manifest
    # The parts that are there and whole.
    parts: Sequence[PartRecord]
    # For a run that is only summarised, and never written: each part's parquet, by its name.
    held: Mapping[str, bytes] | None = None

    @property
    def is_partial(self) -> bool:
        return self.manifest.status != "complete"

    @cached_property
    def counts(self) -> list[int]:
        """The stored games of each variant."""
        counts = [0] * len(self.manifest.variants)
        for part in self.parts:
            for index, start, stop in part.segments:
                counts[index] += stop - start
        return counts

    def common_games(self, indexes: Sequence[int]) -> int:
        """How many games, from number 0 without a gap, all these variants have."""
        reached = dict.fromkeys(indexes, 0)
        for index, start, stop in sorted(segment for part in self.parts for segment in part.segments):
            if reached.get(index) == start:
                reached[index] = stop
        return min(reached.values())

    def index_of(self, variant: str | None) -> int:
        names = [record.name for record in self.manifest.variants]
        if variant is not None and variant not in names:
            raise unknown("variant", variant, names)
        return 0 if variant is None else names.index(variant)

    def family(self, name: str) -> list[ColumnRecord]:
        return [column for column in self.manifest.columns if column.family == name]

    def path_of(self, part: PartRecord) -> Path:
        return self.folder / GAMES / part.name

    def source_of(self, part: PartRecord) -> Path | pa.BufferReader:
        return pa.BufferReader(self.held[part.name]) if self.held else self.path_of(part)

    def parts_with(self, indexes: Sequence[int], start: int = 0, stop: int = 2**63) -> list[PartRecord]:
        wanted = set(indexes)
        return [
            part
            for part in self.parts
            if any(index in wanted and first < stop and start < end for index, first, end in part.segments)
        ]

    def tables(self, indexes: Sequence[int], columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """The rows of these variants in order, a piece at a time."""
        known = [column.name for column in self.manifest.columns]
        for name in columns or ():
            if name not in known:
                raise unknown("column", name, known)
        wanted, pieces = set(indexes), []
        for part in self.parts:
            offset = 0
            for index, start, stop in part.segments:
                if index in wanted:
                    pieces.append((index, start, stop - start, offset, self.path_of(part)))
                offset += stop - start
        open_path, table = None, None
        for _, _, count, offset, path in sorted(pieces):
            if table is None or path != open_path:
                with pq.ParquetFile(path) as file:
                    open_path, table = path, file.read(columns)
            yield table.slice(offset, count)

    def event_batches(
        self, index: int, events: Sequence[str] = (), stop: int = 2**63 - 1
    ) -> Iterator[pa.RecordBatch]:
        """A variant's events in order, before game `stop`: all, or some kinds. Text comes as categories."""
        parts = self.parts_with([index], 0, min(self.manifest.event_games, stop))
        name = self.manifest.variants[index].name
        for part in sorted(parts, key=lambda own: min(start for at, start, _ in own.segments if at == index)):
            with pq.ParquetFile(self.folder / EVENTS / part.name, read_dictionary=_EVENT_TEXT) as file:
                for group in range(file.num_row_groups):
                    for batch in file.read_row_group(group, use_threads=False).to_batches():
                        is_wanted = is_among(batch["variant"], [name]) & (as_numpy(batch["game"]) < stop)
                        if events:
                            is_wanted &= is_among(batch["event"], events)
                        if is_wanted.any():
                            yield batch.filter(numbers(is_wanted, "bool"))

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Every game, in order."""
        for table in self.tables(range(len(self.counts))):
            yield from zip(*(column.to_pylist() for column in table.columns), strict=True)

    def row(self, index: int, game: int) -> dict[str, object]:
        for part in self.parts_with([index], game, game + 1):
            offset = 0
            for variant, start, stop in part.segments:
                if variant == index and start <= game < stop:
                    with pq.ParquetFile(self.path_of(part)) as file:
                        return file.read().slice(offset + game - start, 1).to_pylist()[0]
                offset += stop - start
        planned = self.manifest.planned_games()[index]
        hint = (
            "It is partial: resume it first." if 0 <= game < planned else f"Choose from 0 to {planned - 1:,}."
        )
        raise InputError(f"The run has no game {game}. {hint}")


def open_run(folder: str | Path) -> StoredRun:
    folder = Path(folder)
    manifest = read_manifest(folder)
    whole, faults = inspect_parts(folder, manifest)
    if faults:
        more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        again = f"To play them again: {resume_command(folder)}"
        remedy = "People played it, so restore it from a copy." if manifest.study.playtests else again
        raise InputError(f"The run is damaged: {faults[0]}{more}. {remedy}")
    return StoredRun(folder, manifest, whole)
