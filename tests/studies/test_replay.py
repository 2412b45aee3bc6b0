"""Committed playthroughs, so that a change of rules shows as a diff.

After a change that is meant, raise the game's version and run this file with REWRITE_PLAYTHROUGHS=1.
"""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

import sim
from sim.engine.engine import Mode
from sim.loading import registry
from sim.loading.variants import make_variant
from sim.report.replay_page import replay_text
from sim.studies import replay
from tests.helpers import SCRIPTS

PLAYTHROUGHS = Path(__file__).parents[1] / "playthroughs"


@pytest.mark.parametrize(
    "game", ["crystallized", "crazy_mix", "quix", "tic_tac_toe", "connect_four", "pig", *SCRIPTS]
)
def test_a_seed_still_gives_the_committed_game(game):
    # One game in plain Python is quicker than compiling a script.
    variant, mode = make_variant(game), Mode.PYTHON if game in SCRIPTS else Mode.DEFAULT
    played = replay.play_through(variant, 1, 0, mode)
    text = f"rules version {variant.game.version}\n" + replay_text(played, in_full=False)
    path = PLAYTHROUGHS / f"{game}.txt"
    if os.environ.get("REWRITE_PLAYTHROUGHS"):
        path.write_text(text, encoding="utf-8", newline="\n")
    assert text == path.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("replay") / "run"
    return sim.run("pig", variants={"short": {"goal": 30}}, games=500, seed=4, out=out)


def test_a_replay_ends_as_its_row_says(run):
    row = run.games(variant="short").iloc[123]
    result = sim.load(run.folder).replay(123, "short")
    assert result.summary()["row"] == row.to_dict()
    outcome = f"Seat {row['winner']} wins after {row['length']} "
    assert outcome in result.summary()["text"].splitlines()[-1]
    assert f"Scores: {row['score_1']}, {row['score_2']} " in result.summary()["text"]
    data = json.loads(re.search(r'application/json">(.*?)</script>', result.report.read_text("utf-8"))[1])
    assert data["frames"][1][0].startswith("Seat 1 rolls")


def test_the_report_links_the_games_that_it_says(run):
    games = run.games(variant="base")
    links = re.findall(r'href="(replays/game-(\d+)\.html)">([^(]+) \(', run.report.read_text("utf-8"))
    linked = {title: games.iloc[int(number)] for _, number, title in links}
    assert all((run.folder / path).exists() for path, _, _ in links)
    assert linked["A typical game"]["length"] == games["length"].quantile(0.5, interpolation="lower")
    assert linked["The shortest game"]["length"] == games["length"].min()
    assert linked["The longest game"]["length"] == games["length"].max()
    widest = linked["The widest win"]
    assert abs(widest["score_1"] - widest["score_2"]) == (games["score_1"] - games["score_2"]).abs().max()


def test_a_game_beyond_the_run_is_refused(run):
    with pytest.raises(sim.InputError, match="0 to 499"):
        run.replay(500)


def test_rules_that_changed_under_the_same_version_are_noticed(run, monkeypatch):
    stopped_early = replace(registry.find_game("pig"), max_length=2)
    monkeypatch.setattr("sim.runs.restore.find_game", lambda name: stopped_early)
    with pytest.raises(sim.InputError, match="does not replay as stored"):
        run.replay(0)


def test_a_very_long_game_keeps_its_start_and_its_end(monkeypatch):
    whole = replay.play_through(make_variant("pig"), 1, 0)
    monkeypatch.setattr(replay, "MAX_FRAMES", 5)
    cut = replay.play_through(make_variant("pig"), 1, 0)
    assert cut.frames[:5] == whole.frames[:5]
    assert cut.frames[5:] == [replace(whole.frames[-1], left_out=len(whole.frames) - 6)]
    assert f"5. ({len(whole.frames) - 6} decisions are left out.) Seat " in replay_text(cut)
