"""Runs stored in format 2 keep opening. Never make these fixtures again: add new ones for a new format."""

import shutil

import pytest

import sim
from sim.loading import registry
from tests.helpers import ROOT, answer, evenhand, extended, manifest, rows

FIXTURES = ROOT / "tests" / "fixtures"


def copied(name, version=2):
    shutil.copytree(FIXTURES / f"format-{version}" / name, "a")
    return rows("a")


@pytest.mark.parametrize("name", ["orchard", "shut_the_box", "whist", "factions"])
def test_a_stored_run_opens_even_without_its_game(name, monkeypatch):
    monkeypatch.setattr(registry, "_entry_points", lambda group: {})
    games = copied(name).query("variant == 'base'")
    base = sim.load("a").summary()["variants"][0]
    assert (manifest("a")["format_version"], base["games"]) == (2, 24)
    assert base["seats"][0]["win_share"]["value"] == pytest.approx(games.win_1.mean())
    assert bool(base["together"]) == (name in ("orchard", "shut_the_box"))
    assert [team["name"] for team in base["teams"]] == (["leaders", "dealers"] if name == "whist" else [])
    assert len(base["roles"]) == (4 if name == "factions" else 0)
    assert evenhand("export a --games").stdout.count("\n") == 1 + len(rows("a"))


@pytest.mark.parametrize(
    ("name", "version"),
    [("pig", 1), ("experiment", 1), ("orchard", 2), extended("whist", 2), extended("factions", 2)],
)
def test_it_resumes_in_todays_format_and_replays(name, version):
    before = copied(name, version)
    assert answer("resume a --games 30 --no-report")["status"] == "complete"
    assert manifest("a")["format_version"] == 2
    assert (
        rows("a")
        .query("game < 20")
        .reset_index(drop=True)
        .equals(before.query("game < 20").reset_index(drop=True))
    )
    assert "matches the stored row" in evenhand("replay a --game 7").stdout
