"""Frequency tables from a run's parquet, by DuckDB, so that no summary loads a whole run."""

import re
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from typing import Any

import duckdb
import numpy as np

from sim.errors import InputError
from sim.runs.manifest import PartRecord
from sim.runs.stored import StoredRun

MEMORY_LIMIT = "500MB"


def quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def tally(
    run: StoredRun,
    keys: Sequence[str],
    indexes: Sequence[int] | None = None,
    sums: Sequence[str] = (),
) -> dict[int, np.ndarray]:
    """For each variant, a row for each combination of the `keys`: the keys, the `sums`, then the count.

    Keys and sums are numeric SQL expressions; null becomes NaN.
    """
    indexes = range(len(run.manifest.variants)) if indexes is None else indexes
    parts = run.parts_with(indexes)
    if not parts:
        return {}
    return _by_variant(run, indexes, f"SELECT variant, {_select(keys, sums)} FROM {_read(run, parts)}")


def result_digests(run: StoredRun) -> dict[int, tuple[float, ...]]:
    """For each variant, numbers that differ if any game's winners, scores, length or ending do."""
    results = [quoted(column.name) for family in ("win", "score") for column in run.family(family)]
    # Sums of 20 bits stay exact as floats.
    digest = f"hash(game, length, ending, {', '.join(results)})"
    sums = [f"({digest} >> {shift}) & 1048575" for shift in (0, 20, 40)]
    return {index: tuple(row) for index, (row,) in tally(run, [], None, sums).items()}


def first_game_by(run: StoredRun, index: int, expression: str) -> int:
    """The number of the game for which the expression is least."""
    name = literal(run.manifest.variants[index].name)
    source = _read(run, run.parts_with([index]))
    query = f"SELECT game FROM {source} WHERE variant = {name} ORDER BY {expression}, game LIMIT 1"
    return _execute(query, "fetchall")[0][0]


def _select(keys: Sequence[str], sums: Sequence[str]) -> str:
    # NaN for null keeps the result one plain array.
    columns = [f"coalesce(({key})::DOUBLE, 'NaN')" for key in keys]
    columns += [f"coalesce(sum(({term})::DOUBLE), 'NaN')" for term in sums]
    return ", ".join(f"{column} AS c{number}" for number, column in enumerate([*columns, "count(*)::DOUBLE"]))


def _by_variant(run: StoredRun, indexes: Sequence[int], query: str) -> dict[int, np.ndarray]:
    numbered = ", ".join(f"({index}, {literal(run.manifest.variants[index].name)})" for index in indexes)
    columns = _execute(
        f"""SELECT names.position, found.* EXCLUDE (variant)
            FROM ({query} GROUP BY ALL) found
            JOIN (VALUES {numbered}) names(position, variant) USING (variant)
            ORDER BY ALL""",
        "fetchnumpy",
    )
    positions, *others = columns.values()
    present, starts = np.unique(positions, return_index=True)
    return dict(zip(present.tolist(), np.split(np.column_stack(others), starts[1:]), strict=False))


@cache
def _database() -> tuple[duckdb.DuckDBPyConnection, tempfile.TemporaryDirectory[str]]:
    """One for the process, since opening it takes longer than most queries. It spills into the folder."""
    spill = tempfile.TemporaryDirectory(prefix="evenhand-")
    config: Any = {
        "memory_limit": MEMORY_LIMIT,
        "temp_directory": spill.name,
        "autoinstall_known_extensions": False,
    }
    database = duckdb.connect(config=config)
    database.execute("SET enable_external_file_cache = false")
    return database, spill


def _execute(query: str, fetch: str) -> Any:
    try:
        with _database()[0].cursor() as connection:
            # In Jupyter without ipywidgets there is no bar, and DuckDB refuses to be told so.
            with suppress(duckdb.InvalidInputException):
                connection.execute("SET enable_progress_bar = false")
            return _interruptibly(connection, lambda: getattr(connection.execute(query), fetch)())
    except (duckdb.BinderException, duckdb.InvalidInputException, duckdb.IOException) as error:
        raise InputError(f"The run's games do not match its run.json: {str(error).splitlines()[0]}") from None


def _interruptibly(connection: duckdb.DuckDBPyConnection, ask: Callable[[], Any]) -> Any:
    """In the main thread DuckDB takes a Ctrl-C for itself, finishes its scan, and reports an error."""
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(ask)
        try:
            # On Windows an endless wait cannot be interrupted.
            while not wait([answer], timeout=0.2).done:
                pass
        finally:
            while not answer.done():
                connection.interrupt()
                wait([answer], timeout=0.05)
    return answer.result()


def _read(run: StoredRun, parts: Sequence[PartRecord]) -> str:
    # DuckDB takes paths as patterns, and folder names of the form key=value as columns.
    paths = (re.sub(r"[\[*?]", r"[\g<0>]", str(run.path_of(part).absolute())) for part in parts)
    return f"read_parquet([{', '.join(map(literal, paths))}], hive_partitioning = false)"


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
