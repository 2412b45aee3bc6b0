"""Plays one part of a run and encodes it as parquet. Threads and cluster workers both call this."""

import itertools
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.layout import layout_of
from sim.engine.outcomes import check_outcomes, win_shares
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.model.game import STALLED
from sim.runs.columns import RowField, row_fields_of
from sim.runs.manifest import ColumnRecord, PartRecord, Segment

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


def part_stamp(run_id: str, part: PartRecord) -> bytes:
    """Marks a part, so that one from another run or position is noticed."""
    return f"{run_id}/{part.name}".encode()


def play_part(job: Job, part: PartRecord, on_games: Callable[[int], None] = lambda count: None) -> bytes:
    # A column whose dictionary changes or overflows goes on in plain pages, and fastparquet can read the text
    # in those as nulls. So each column gets one dictionary, with room for any number of values.
    table = play_segments(job, part.segments, on_games).unify_dictionaries()
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="zstd",
        # Every reader knows the plain and dictionary encodings. Of the others, fastparquet misreads
        # DELTA_BINARY_PACKED and lacks BYTE_STREAM_SPLIT.
        use_dictionary=[column.name for column in job.columns if _repeats_its_values(column)],
        dictionary_pagesize_limit=2**30,
        # Recent pyarrow writes version 2 pages unless told, and fastparquet fails on their nulls.
        data_page_version="1.0",
        # Without a count of its nulls, fastparquet turns a column of integers or flags into floats.
        write_statistics=[column.name for column in job.columns if column.type not in ("string", "double")],
        # Without Arrow's own schema, text comes back as text and not as categories.
        store_schema=False,
        write_page_checksum=True,
        write_batch_size=16_384,
        # Each page sets up a compressor of its own.
        max_rows_per_page=part.rows,
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({PART_KEY: part_stamp(job.run_id, part)})
    return sink.getvalue().to_pybytes()


def _repeats_its_values(column: ColumnRecord) -> bool:
    return column.family == "win" if column.type == "double" else column.family != "game"


def play_segments(job: Job, segments: Sequence[Segment], on_games: Callable[[int], None]) -> pa.Table:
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
            play_batches(simulator, rows[offset : offset + stop - start], start, on_games)
            check_outcomes(job.variants[index], rows[offset : offset + stop - start], start)
            offset += stop - start
        batches.append(_to_arrow(job, alike, row_fields, rows[first_row:offset]))
    return pa.Table.from_batches(batches)


def _form(variant: Variant) -> tuple[dict[str, RowField], str]:
    return row_fields_of(variant), variant.scoring.sides


def play_batches(simulator: Simulator, rows: np.ndarray, first: int, on_games: Callable[[int], None]) -> None:
    done, size = 0, 1
    while done < len(rows):
        batch, began = rows[done : done + size], time.perf_counter()
        with explaining(simulator):
            simulator.play_into(batch, first + done)
        seconds = time.perf_counter() - began
        done += len(batch)
        size = max(1, min(size * 64, int(size * BATCH_SECONDS / max(seconds, 1e-6))))
        on_games(len(batch))


def _to_arrow(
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
                return _text(names, np.where(endings == STALLED, len(names) - 1, endings))
            case "variant":
                return _text([variant.name for variant in variants], owner)
            case "agent":
                return _agents(variants, owner, rows, row_field.index[0])
            case "team" if game.teams:
                return _text(list(game.teams), rows["final_team"][:, row_field.index[0]])
            case "role" if game.roles:
                return _text(list(game.roles), rows["role"][:, row_field.index[0]])
            case "skill":
                return _text([variant.skills[row_field.index[0]].label for variant in variants], owner)
            case family:
                values = np.moveaxis(rows[family], 0, -1)[row_field.index]
        return _numbers(values, kind)

    schema = pa.schema([pa.field(c.name, _arrow_type(c.type), c.nullable) for c in job.columns])
    arrays = [
        column(row_fields[c.name], c.type)
        if c.name in row_fields
        else pa.nulls(len(rows), _arrow_type(c.type))
        for c in job.columns
    ]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def _agents(variants: list[Variant], owner: np.ndarray, rows: np.ndarray, seat: int) -> pa.Array:
    """Where each team has its own agent, a seat's is that of the team that it ended in."""
    if not any(variant.team_line_up for variant in variants):
        return _text([variant.line_up[seat].label for variant in variants], owner)
    teams = len(variants[0].game.teams)
    labels = [player.label for v in variants for player in v.team_line_up or [v.line_up[seat]] * teams]
    return _text(labels, owner * teams + rows["final_team"][:, seat])


def _arrow_type(kind: str) -> pa.DataType:
    return pa.dictionary(pa.int32(), pa.string()) if kind == "string" else pa.type_for_alias(kind)


# Both build from buffers, because pyarrow.array imports pandas, which takes longer than a small run.
def _numbers(values: np.ndarray, kind: str) -> pa.Array:
    data = np.packbits(values, bitorder="little") if kind == "bool" else np.ascontiguousarray(values, kind)
    return pa.Array.from_buffers(_arrow_type(kind), len(values), [None, pa.py_buffer(data)])


def _text(names: list[str], indexes: np.ndarray) -> pa.Array:
    distinct = {name: position for position, name in enumerate(dict.fromkeys(names))}
    if len(distinct) < len(names):
        indexes = np.array([distinct[name] for name in names], np.int32).take(indexes)
    encoded = [name.encode() for name in distinct]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    words = pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.DictionaryArray.from_arrays(_numbers(indexes, "int32"), words, safe=False)
