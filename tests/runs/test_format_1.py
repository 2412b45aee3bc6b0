"""Runs stored in format 1 keep opening. Never make these fixtures again: add new ones for a new format."""

import re
import shutil
from pathlib import Path

import pytest

import sim
from sim.loading import registry
from tests.helpers import ROOT, answer, evenhand, manifest

pytestmark = pytest.mark.usefixtures("no_charts")
FIXTURES = ROOT / "tests" / "fixtures" / "format-1"
# Rows, columns, and the wins by seat and total length of the baseline's 20 games, as pandas read them.
STORED = {
    "crystallized": (20, 36, [11, 9], 1029),
    "crazy_mix": (20, 38, [6, 2, 4, 8], 338),
    "quix": (20, 37, [4, 5, 5, 6], 883),
    "tic_tac_toe": (20, 12, [13.5, 6.5], 157),
    "connect_four": (20, 12, [14, 6], 424),
    "pig": (20, 14, [6, 14], 406),
    "experiment": (80, 20, [5, 15], 111),
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_run_opens_even_without_its_game(name, monkeypatch):
    games, columns, wins, length = STORED[name]
    monkeypatch.setattr(registry, "_entry_points", lambda group: {})
    shutil.copytree(FIXTURES / name, "a")
    summary = answer("report a")
    base = summary["variants"][0]
    assert (summary["status"], summary["games"]) == ("complete", games)
    assert [20 * seat["win_share"]["value"] for seat in base["seats"]] == pytest.approx(wins)
    assert 20 * base["length"]["value"] == pytest.approx(length)
    assert f"{games} games, seed 1" in Path("a/report.html").read_text(encoding="utf-8")
    assert sim.load("a").games().shape == (games, columns)
    assert evenhand("export a --games").stdout.count("\n") == 1 + games
    assert not re.search(r'"(/|\w:\\)', Path("a/run.json").read_text())


@pytest.mark.parametrize("file", ["experiment.toml", "experiment/experiment.toml"])
def test_an_experiment_file_still_means_the_same(file):
    def meaning(folder):
        keys = ("players", "goal", "head_start")
        return [(v["name"], *(v["rules"][key] for key in keys)) for v in manifest(folder)["variants"]]

    assert sim.run(FIXTURES / file, out="a", report=False).summary()["games"] == 80
    assert meaning("a") == meaning(FIXTURES / "experiment")
