"""Times a few games, and cuts a run into parts of a sensible size. Rows never depend on the cut."""

import time
from collections.abc import Sequence

import numpy as np

from sim.engine.engine import Mode
from sim.engine.layout import layout_of
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.runs.manifest import PartRecord, Segment
from sim.runs.parts import play_batches

# A part's rows are held in memory while it plays, so these two keep memory flat.
MAX_PART_BYTES = 6_000_000
MAX_PART_ROWS = 131_072
# Enough parts for workers to finish together; none so long that a crash loses much.
PARTS_A_WORKER = 32
SHORTEST_PART_SECONDS = 0.05
LONGEST_PART_SECONDS = 20.0
# The plan is held in memory and in run.json, so a run of weeks gets longer parts instead.
MOST_TIMED_PARTS = 20_000


def seconds_a_game(
    variant: Variant, mode: Mode, seconds: float = 0.002, first: int = 0, seed: int = 0
) -> float:
    """Compiles what the variant needs, then plays until `seconds` have been spent."""
    simulator = Simulator(variant, seed, mode)
    dtype = layout_of(variant.game).row
    simulator.play(0, 0)
    games, began = 0, time.perf_counter()
    while (spent := time.perf_counter() - began) < seconds or not games:
        rows = np.empty(min(games + 1, 10_000), dtype)
        play_batches(simulator, rows, first + games, lambda count: None)
        games += len(rows)
    return spent / games


def costs_of(variants: Sequence[Variant], mode: Mode, seed: int = 0) -> list[float]:
    """Seconds a game for each variant, timed once for each line-up of agents."""
    by_line_up: dict[tuple[str, ...], float] = {}
    costs = []
    for variant in variants:
        key = tuple(sorted(player.label for player in (*variant.line_up, *variant.team_line_up)))
        if key not in by_line_up:
            by_line_up[key] = seconds_a_game(variant, mode, seed=seed)
        costs.append(by_line_up[key])
    return costs


def plan_parts(
    wanted: Sequence[Segment],
    costs: Sequence[float],
    row_bytes: int,
    workers: int,
    first_number: int,
    parts_a_worker: int = PARTS_A_WORKER,
) -> list[PartRecord]:
    total = sum((stop - start) * costs[index] for index, start, stop in wanted)
    seconds = min(max(total / (workers * parts_a_worker), SHORTEST_PART_SECONDS), LONGEST_PART_SECONDS)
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
