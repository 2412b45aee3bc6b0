"""Rebuilds results/published/ with a balance study of each real game: `make results`."""

import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd

import sim

PUBLISHED = Path(__file__).parents[1] / "results" / "published"
GAMES = ("crystallized", "crazy_mix", "quix")


def publish(game: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        study = sim.balance(game, seed=1, out=Path(scratch) / game, progress=True)
        target = PUBLISHED / game
        shutil.rmtree(target, ignore_errors=True)
        # The games take hundreds of megabytes, so only summaries and the linked replays are kept.
        leave_out = shutil.ignore_patterns(
            "games", "events", "run.json", "study.json", "experiment.toml", ".lock"
        )
        shutil.copytree(study.folder, target, ignore=leave_out)
        for folder in (target / "runs").iterdir():
            if not any(folder.iterdir()):
                folder.rmdir()
        runs = sorted(
            path for path in (study.folder / "runs").iterdir() if not path.name.startswith("ledger")
        )
        tables = {path.name: sim.load(path).seats() for path in runs}
        pd.concat(tables, names=["run"]).reset_index("run").to_parquet(target / "seats.parquet", index=False)


if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        publish(name)
