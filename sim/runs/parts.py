"""Plays one part of a run and encodes it as parquet. Threads and cluster workers both call this."""

import itertools
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.layout import layout_of
from sim.engine.outcomes import check_outcomes, win_shares
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.model.game import STALLED
from sim.runs.arrays import arrow_type, numbers, portable_writer, text
from sim.runs.columns import RowField, row_fields_of
from sim.runs.events import EventWriter
from sim.runs.manifest import ColumnRecord, Manifest, PartRecord, Segment

# A batch of games runs about this long before progress and Ctrl-C get their turn.
BATCH_SECONDS = 0.05
PART_KEY = b"evenhand.part"


@dataclass(frozen=True)
class Job:
    """What all parts of a run have in common. `variants` need only hold those that a part plays."""

    run_id: str
    seed: int
    mode: Mode
    columns: Sequence[ColumnRecord]
    variants: Mapping[int, Variant]
    # The games of each variant, from the first on, whose events are stored.
    event_games: int = 0

    @classmethod
    def of(cls, manifest: Manifest, mode: Mode, variants: Iterable[tuple[int, Variant]]) -> "Job":
        """Each variant comes with its index in the run."""
        return cls(
            manifest.run_id, manifest.seed, mode, manifest.columns, dict(variants), manifest.event_games
        )

    def of_part(self, part: PartRecord) -> "Job":
        """With only the part's variants, since a cluster's worker is sent them all."""
        return replace(self, variants={index: self.variants[index] for index, _, _ in part.segments})


class StagedFile(NamedTuple):
    """One that a worker has written, as `staging.py` describes."""

    path: str
    sha256: str


class PartFiles(NamedTuple):
    games: bytes | StagedFile
    # None for a part with no game of the sample.
    events: bytes | StagedFile | None


def part_stamp(run_id: str, part: PartRecord) -> bytes:
    """Marks a part, so that one from another run or position is noticed."""
    return f"{run_id}/{part.name}".encode()


def play_part(job: Job, part: PartRecord, on_games: Callable[[int], None] = lambda count: None) -> PartFiles:
    game, stamp = job.variants[part.segments[0][0]].game, {PART_KEY: part_stamp(job.run_id, part)}
    events = EventWriter(game) if part.has_events(job.event_games) else None
    # A column whose dictionary changes or overflows goes on in plain pages, and fastparquet can read the text
    # in those as nulls. So each column gets one dictionary, with room for any number of values.
    table = play_segments(job, part.segments, on_games, events).unify_dictionaries()
    sink, repeating = pa.BufferOutputStream(), [c.name for c in job.columns if _repeats_its_values(c)]
    with portable_writer(sink, table.schema, repeating, part.rows) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(stamp)
    return PartFiles(sink.getvalue().to_pybytes(), events.finish(stamp) if events else None)


def _repeats_its_values(column: ColumnRecord) -> bool:
    return column.family == "win" if column.type == "double" else column.family not in ("game", "players")


def play_segments(
    job: Job, segments: Sequence[Segment], on_games: Callable[[int], None], events: EventWriter | None = None
) -> pa.Table:
    game = job.variants[segments[0][0]].game
    rows = np.empty(sum(stop - start for _, start, stop in segments), layout_of(game).row)
    batches, offset = [], 0
    # Neighbours with the same columns are converted together, which keeps many small variants cheap.
    for (row_fields, _), group in itertools.groupby(
        segments, lambda segment: _form(job.variants[segment[0]])
    ):
        alike, first_row = list(group), offset
        for index, start, stop in alike:
            simulator = Simulator(job.variants[index], job.seed, job.mode)
            own = rows[offset : offset + stop - start]
            sampled = max(job.event_games - start, 0) if events else 0
            play_batches(simulator, own[:sampled], start, on_games, events)
            play_batches(simulator, own[sampled:], start + sampled, on_games)
            check_outcomes(job.variants[index], own, start)
            offset += stop - start
        batches.append(to_arrow(job, alike, row_fields, rows[first_row:offset]))
    return pa.Table.from_batches(batches)


def _form(variant: Variant) -> tuple[dict[str, RowField], str]:
    return row_fields_of(variant), variant.scoring.sides


def play_batches(
    simulator: Simulator,
    rows: np.ndarray,
    first: int,
    on_games: Callable[[int], None],
    events: EventWriter | None = None,
) -> None:
    done, size = 0, 1
    while done < len(rows):
        batch, began = rows[done : done + size], time.perf_counter()
        with explaining(simulator):
            if events:
                played = simulator.play_noting(batch, first + done, events.log)
            else:
                played = simulator.play_into(batch, first + done)
        seconds = time.perf_counter() - began
        if events:
            events.keep_batch(simulator.variant)
        done += played
        # The next batch is sized by this one's speed, but one quick game must not make it huge.
        size = max(1, min(played * 64, int(played * BATCH_SECONDS / max(seconds, 1e-6))))
        on_games(played)


def to_arrow(
    job: Job, segments: list[Segment], row_fields: dict[str, RowField], rows: np.ndarray
) -> pa.RecordBatch:
    variants = [job.variants[index] for index, _, _ in segments]
    game, endings = variants[0].game, rows["ending"]
    owner = np.repeat(np.arange(len(segments), dtype=np.int32), [stop - start for _, start, stop in segments])
    shares, sole_winner = win_shares(variants[0], rows)

    def column(row_field: RowField, kind: str) -> pa.Array:
        match row_field.family:
            case "game":
                values = np.concatenate([np.arange(start, stop) for _, start, stop in segments])
            case "players":
                values = np.full(len(rows), variants[0].players, np.int32)
            case "winner":
                values = sole_winner
            case "win":
                values = shares[row_field.index[0]]
            case "ending":
                names = game.ending_names()
                return text(names, np.where(endings == STALLED, len(names) - 1, endings))
            case "variant":
                return text([variant.name for variant in variants], owner)
            case "agent":
                return _agents(variants, owner, rows, row_field.index[0])
            case "team" if game.teams:
                return text(list(game.teams), rows["final_team"][:, row_field.index[0]])
            case "role" if game.roles:
                return text(list(game.roles), rows["role"][:, row_field.index[0]])
            case "skill":
                return text([variant.skills[row_field.index[0]].label for variant in variants], owner)
            case family:
                values = np.moveaxis(rows[family], 0, -1)[row_field.index]
        return numbers(values, kind)

    schema = pa.schema([pa.field(c.name, arrow_type(c.type), c.nullable) for c in job.columns])
    arrays = [
        column(row_fields[c.name], c.type)
        if c.name in row_fields
        else pa.nulls(len(rows), arrow_type(c.type))
        for c in job.columns
    ]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def _agents(variants: list[Variant], owner: np.ndarray, rows: np.ndarray, seat: int) -> pa.Array:
    """Where each team has its own agent, a seat's is that of the team that it ended in."""
    if not any(variant.team_line_up for variant in variants):
        return text([variant.line_up[seat].label for variant in variants], owner)
    teams = len(variants[0].game.teams)
    labels = [player.label for v in variants for player in v.team_line_up or [v.line_up[seat]] * teams]
    return text(labels, owner * teams + rows["final_team"][:, seat])
