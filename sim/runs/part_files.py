"""Puts a part's files into a run folder, and checks that those which are there are whole."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from sim.errors import InputError
from sim.runs.manifest import Manifest, PartRecord
from sim.runs.parts import PART_KEY, PartFiles, StagedFile, part_stamp
from sim.runs.writing import move_into_place, write_whole

GAMES, EVENTS = "games", "events"


def write_part(folder: Path, part: PartRecord, files: PartFiles) -> None:
    """The events come first, so that a part whose games are there is whole."""

    def put(content: bytes | StagedFile, path: Path) -> str:
        if isinstance(content, StagedFile):
            move_into_place(Path(content.path), path)
            return content.sha256
        # Some readers take every file in games/ for a part, so drafts stay outside it.
        write_whole(path, content, drafts=folder)
        return hashlib.sha256(content).hexdigest()

    events_sha256 = None
    if files.events is not None:
        (folder / EVENTS).mkdir(exist_ok=True)
        events_sha256 = put(files.events, folder / EVENTS / part.name)
    part.sha256, part.events_sha256 = put(files.games, folder / GAMES / part.name), events_sha256


def inspect_parts(folder: Path, manifest: Manifest) -> tuple[list[PartRecord], list[str]]:
    """The parts that are whole, each now with its hashes, and what is wrong with those that should be."""
    _refuse_strangers(folder / GAMES, manifest.parts)
    if manifest.event_games:
        _refuse_strangers(folder / EVENTS, [p for p in manifest.parts if p.has_events(manifest.event_games)])
    whole, faults = [], []
    for part in manifest.parts:
        games, events = folder / GAMES / part.name, folder / EVENTS / part.name
        if not (games.is_file() or part.sha256 or manifest.status == "complete"):
            continue
        stamp = part_stamp(manifest.run_id, part)
        try:
            sha256 = _checked_hash(games, part.sha256, stamp, part.rows)
            if part.has_events(manifest.event_games):
                part.events_sha256 = _checked_hash(events, part.events_sha256, stamp)
        except _DamagedError as fault:
            faults.append(str(fault))
        else:
            part.sha256 = sha256
            whole.append(part)
    return whole, faults


class _DamagedError(Exception):
    pass


def _refuse_strangers(folder: Path, parts: Sequence[PartRecord]) -> None:
    names = {part.name for part in parts}
    for path in folder.glob("[!._]*.parquet"):
        if path.name not in names:
            raise InputError(f"{path} is not part of this run, and would be read with it. Move it away.")


def _checked_hash(path: Path, noted: str | None, stamp: bytes, rows: int | None = None) -> str:
    if not path.is_file():
        raise _DamagedError(f"{path} is missing")
    content = path.read_bytes()
    sha256 = hashlib.sha256(content).hexdigest()
    # A run that was killed had no time to note its hashes.
    if sha256 == noted or (noted is None and _reads_whole(content, stamp, rows)):
        return sha256
    raise _DamagedError(f"{path} is cut short or changed")


def _reads_whole(content: bytes, stamp: bytes, rows: int | None) -> bool:
    try:
        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        is_ours = (file.metadata.metadata or {}).get(PART_KEY) == stamp
        if not is_ours:
            return False
        # Reading it all verifies the checksums of its pages, even where the number of rows is not known.
        table = file.read()
        return rows is None or table.num_rows == rows
    except (pa.ArrowException, OSError):
        return False
