"""Cuts a run into parts of a sensible size. Rows never depend on the cut."""

from collections.abc import Sequence

from sim.runs.manifest import PartRecord, Segment

# A part's rows are held in memory while it plays, so these two keep memory flat.
MAX_PART_BYTES = 6_000_000
MAX_PART_ROWS = 262_144
# Enough parts for workers to finish together; none so long that a crash loses much.
PARTS_A_WORKER = 32
SHORTEST_PART_SECONDS = 0.05
# Each part costs a few milliseconds, so a short run is not cut finer than a few workers need.
SHORTEST_ROUND_SECONDS = 0.2
LONGEST_PART_SECONDS = 20.0
# The plan is held in memory and in run.json, so a run of weeks gets longer parts instead.
MOST_TIMED_PARTS = 20_000


def plan_parts(
    wanted: Sequence[Segment],
    costs: Sequence[float],
    row_bytes: int,
    workers: int,
    first_number: int,
    parts_a_worker: int = PARTS_A_WORKER,
) -> list[PartRecord]:
    total = sum((stop - start) * costs[index] for index, start, stop in wanted)
    shortest = max(SHORTEST_PART_SECONDS, SHORTEST_ROUND_SECONDS / workers)
    seconds = min(max(total / (workers * parts_a_worker), shortest), LONGEST_PART_SECONDS)
    seconds = max(seconds, total / MOST_TIMED_PARTS)
    most_rows = max(1, min(MAX_PART_ROWS, MAX_PART_BYTES // row_bytes))
    parts: list[list[Segment]] = []
    room = 0.0
    for index, start, stop in wanted:
        # The fraction of a part that one game takes up, by time or by memory.
        size = min(1.0, max(costs[index] / seconds, 1 / most_rows))
        while start < stop:
            if room < size:
                parts.append([])
                room = 1.0
            count = min(stop - start, int(room / size))
            parts[-1].append((index, start, start + count))
            start += count
            room -= count * size
    return [
        PartRecord(name=f"part-{first_number + number:06d}.parquet", segments=segments)
        for number, segments in enumerate(parts)
    ]
