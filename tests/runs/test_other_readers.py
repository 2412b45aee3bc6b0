"""Other programs read the same games from a run folder as Evenhand does."""

import os
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import sim
from sim.runs import runner
from sim.runs.manifest import PartRecord
from tests.helpers import ROOT, assert_same_rows, evenhand, parts

READERS = {
    "pyarrow": lambda folder: pd.read_parquet(folder, engine="pyarrow"),
    "fastparquet": lambda folder: pd.read_parquet(folder, engine="fastparquet"),
    "polars": lambda folder: pl.read_parquet(folder).to_pandas(),
    "duckdb": lambda folder: duckdb.connect().read_parquet(f"{folder}/*").df(),
}
# The middle part holds games of both variants.
CUTS = {
    "part-000000.parquet": [(0, 0, 400)],
    "part-000001.parquet": [(0, 400, 700), (1, 0, 300)],
    "part-000002.parquet": [(1, 300, 700)],
}
# It has a column of every type, and each is null in some variant.
EVERY_TYPE = """
from enum import IntEnum

import numpy as np

from sim.kit import Column, Game, Players, below, uniform

class Ending(IntEnum):
    DONE = 1

def apply(state, rules, action, rng):
    for seat in range(rules.players):
        state.score[seat] = below(rng, 3) - 1
        state.large[seat] = (below(rng, 1000) - 500) * 2**40
        state.real[seat] = uniform(rng)
        state.flag[seat] = below(rng, 2) == 1
    state.ending = Ending.DONE

TYPES = {"large": np.int64, "real": np.float64, "flag": np.bool_}
GAME = Game(
    name="every_type",
    players=Players(2, 3),
    state={},
    columns=[Column(name, "A value.", dtype, per_seat=True) for name, dtype in TYPES.items()],
    legal_mask=lambda state, rules: 1,
    apply=apply,
    endings=Ending,
)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("readers")
    (folder / "every_type.py").write_text(EVERY_TYPE)
    options = {"sweep": {"players": [3]}, "games": 700, "seed": 1, "jit": False, "report": False}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            runner,
            "plan_parts",
            lambda *_: [PartRecord(name=name, segments=cut) for name, cut in CUTS.items()],
        )
        return sim.run(folder / "every_type.py", out=folder / "a", **options)


def values(games):
    """Readers differ in their types for nulls, so compare plain values."""
    games = games.sort_values(["variant", "game"]).astype(object)
    return games.where(games.notna(), None).to_dict("list")


@pytest.mark.parametrize("reader", READERS)
def test_each_reader_gets_the_stored_values(run, reader):
    games = READERS[reader](str(run.folder / "games"))
    assert values(games) == values(run.games())
    assert (games.game.dtype, games.large_1.dtype, games.flag_1.dtype) == ("int64", "int64", "bool")


def encodings(part):
    group = pq.read_metadata(part).row_group(0)
    return {name for index in range(group.num_columns) for name in group.column(index).encodings}


def test_only_the_encodings_that_every_reader_knows_are_written(run):
    assert set().union(*map(encodings, parts(run.folder))) == {"PLAIN", "RLE", "RLE_DICTIONARY"}


@pytest.mark.usefixtures("small_parts")
def test_games_holds_only_whole_parts_at_every_moment(monkeypatch):
    replace, seen = os.replace, []

    def look_and_replace(draft, path):
        seen.extend(entry.name for entry in Path("a/games").glob("*"))
        replace(draft, path)

    monkeypatch.setattr(os, "replace", look_and_replace)
    evenhand("run pig --games 600 --threads 1 --no-report --out a")
    assert set(seen) == {part.name for part in parts("a")}


def test_a_run_in_the_older_encodings_is_resumed_and_loses_its_drafts():
    shutil.copytree(ROOT / "tests/fixtures/format-1/pig", "a")
    assert "DELTA_BINARY_PACKED" in encodings(parts("a")[0])
    Path("a/games/.part-000001.parquet.1.tmp").write_bytes(b"half a part")
    evenhand("resume a --games 100 --no-report")
    evenhand("run pig --games 100 --seed 1 --no-report --out whole")
    assert_same_rows("whole", "a")
    assert sorted(Path("a/games").iterdir()) == parts("a")
