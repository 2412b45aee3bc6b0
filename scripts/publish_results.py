"""Rebuilds results/published/ with balance studies of the three main games: `make results`, or name some."""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import sim
from sim.api.answer import Result
from sim.report.balance.page import GAMES_TO_WATCH
from sim.report.html import write_page

PUBLISHED = Path(__file__).parents[1] / "results" / "published"
# Where a study advises a house rule, another judges the game with it. Crystallized's players learn slowly.
STUDIES: dict[str, dict[str, Any]] = {
    "crystallized": {"game": "crystallized", "budget": "15m"},
    "crystallized_house_rule": {"game": "crystallized", "rules": {"quiet_rounds": 3}, "budget": "10m"},
    "crazy_mix": {"game": "crazy_mix"},
    "quix": {"game": "quix"},
    "quix_house_rule": {"game": "quix", "rules": {"timer_spread": 2}},
}


def publish(name: str, study: Result) -> None:
    """The games take hundreds of megabytes and their replays several, so neither is kept."""
    assert study.folder and study._page
    target, page = PUBLISHED / name, study._page()
    shutil.rmtree(target, ignore_errors=True)
    (target / "players").mkdir(parents=True)
    for player in (study.folder / "players").glob("*.npz"):
        shutil.copy(player, target / "players")
    sections = [section for section in page.sections if section.title != GAMES_TO_WATCH]
    write_page(replace(page, sections=sections), target / "report.html")
    (target / "findings.json").write_text(json.dumps(study.summary()), encoding="utf-8")
    runs = sorted(path for path in (study.folder / "runs").iterdir() if not path.name.startswith("ledger"))
    tables = {path.name: sim.load(path).seats() for path in runs}
    pd.concat(tables, names=["run"]).reset_index("run").to_parquet(target / "seats.parquet", index=False)


if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        with tempfile.TemporaryDirectory() as scratch:
            publish(name, sim.balance(**STUDIES[name], seed=1, out=Path(scratch) / name, progress=True))
