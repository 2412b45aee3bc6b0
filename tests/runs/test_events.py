"""The events that a run stores beside its games."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.runs import events as stored_events
from tests.helpers import ROOT, assert_same_rows, edit, evenhand, refusal, write_own_files

SHOWDOWN = ROOT / "tests" / "cards" / "showdown.py"


def events_of(folder):
    return sim.load(folder).events()


def test_a_script_notes_its_game_with_no_code():
    run = sim.run(SHOWDOWN, games=30, seed=1, report=False)
    events, games = run.events(), run.games()
    first = events[(events.game == 0) & (events.seat == 1) & (events.event != "counter")]
    assert [tuple(row) for row in first[["event", "place"]].to_numpy()][:10] == [
        ("dealt", "hand"),
        *[("offered", "boost")] * 3,
        ("taken", "boost"),
        ("moved", "boosts"),
        *[("offered", "stance")] * 3,
        ("taken", "stance"),
    ]
    assert set(events.query("event == 'taken' and place == 'boost'").name) == {"Feast"}
    final = events.query("name == 'score'").groupby(["game", "seat"]).value.last().unstack()
    assert final.to_numpy().tolist() == games[["score_1", "score_2"]].to_numpy().tolist()


@pytest.mark.parametrize(("game", "agents"), [(SHOWDOWN, "sensible"), ("quix", None), ("crystallized", None)])
def test_events_change_no_game_and_do_not_depend_on_how_it_is_played(game, agents):
    for out, arguments in {
        "off": {"events": 0},
        "on": {},
        "one": {"threads": 1},
        "plain": {"jit": False},
    }.items():
        sim.run(game, agents=agents, games=3, seed=4, out=out, report=False, **arguments)
    assert not Path("off/events").exists()
    assert_same_rows("off", "on")
    for other in ("one", "plain"):
        pd.testing.assert_frame_equal(events_of(other), events_of("on"))


def test_imagined_games_note_nothing():
    events = sim.run("crystallized", agents="planner", games=2, seed=1, report=False).events()
    for _, game in events.groupby("game"):
        assert (game.event == "played").sum() <= 2 * game["round"].max()
        assert (game.event == "dealt").sum() == 6


def test_quix_notes_as_many_unanswered_cards_as_its_column():
    run = sim.run("quix", games=20, seed=1, rules={"board_pattern": ["Só no Palpite"]}, report=False)
    unanswered = (
        run.events().query("event == 'unanswered' and name == 'Só no Palpite'").groupby("game").size()
    )
    assert unanswered.tolist() == run.games().unanswered.tolist()


def test_the_sample_is_stated_and_bounded(monkeypatch):
    run = sim.run("pig", games=3_000, seed=1, sweep={"players": [3, 4]}, events=40, report=False)
    assert run.summary()["event_games"] == 40
    assert run.events().groupby("variant").game.agg(["min", "max"]).to_numpy().tolist() == [[0, 39]] * 3
    assert set(run.events("players=3").seat) == {1, 2, 3}
    assert sim.run("pig", games=2_000, seed=1, report=False).events().game.max() == 999
    monkeypatch.setattr(stored_events, "MOST_EVENTS_A_GAME", 6)
    cut = sim.run("pig", games=5, seed=1, report=False).events().groupby("game").event
    assert (cut.size() == 6).all()
    assert (cut.last() == "cut_short").all()


def test_an_extended_run_has_the_events_of_an_unbroken_one():
    sim.run("pig", games=300, seed=2, out="grown", events=500, report=False)
    sim.resume("grown", games=900, report=False)
    sim.run("pig", games=900, seed=2, out="whole", events=500, report=False)
    pd.testing.assert_frame_equal(events_of("grown"), events_of("whole"))
    assert len(pd.read_parquet("grown/events")) == len(events_of("whole"))


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:-9])])
def test_damaged_events_are_noticed_and_played_again(damage):
    before = sim.run("pig", games=200, seed=2, out="run", report=False).events()
    damage(next(Path("run/events").iterdir()))
    assert re.search(r"damaged: run.events.part-\d+\.parquet is (missing|cut short)", refusal("report run"))
    sim.resume("run", report=False)
    pd.testing.assert_frame_equal(events_of("run"), before)


def test_a_stray_file_among_the_events_is_refused():
    sim.run("pig", games=20, seed=2, out="run", report=False)
    shutil.copy(next(Path("run/events").iterdir()), "run/events/part-999999.parquet")
    assert "is not part of this run" in refusal("report run")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--events -1", "events must"),
        ("--events lots", "events must"),
        ("--events 2e6", "1,000,000 games at most"),
    ],
)
def test_a_bad_sample_is_refused(line, words):
    assert words in refusal(f"run pig {line}")


def test_a_run_without_events_says_how_to_get_them():
    with pytest.raises(sim.InputError, match="--events 1000"):
        sim.load(ROOT / "tests/fixtures/format-1/pig").events()


@pytest.mark.parametrize(
    ("card", "words"), [(0, None), (7, "notes card 7, which its noted_cards do not list")]
)
def test_a_game_written_by_hand_notes_its_own(card, words):
    write_own_files()
    edit("mine/race.py", "import Column,", "import Event, NotedCard, note, Column,")
    edit(
        "mine/race.py",
        "    state.unknown =",
        f"    note(rules, Event.PLAYED, state.seat, {card})\n    state.unknown =",
    )
    edit("mine/race.py", "apply=apply,", "apply=apply, noted_cards=lambda values: {0: NotedCard('=Ace')},")
    line = "run mine/race.py --games 5 --seed 1 --no-report --no-jit --out run"
    if words:
        assert words in refusal(line)
        return
    evenhand(line)
    played = events_of("run").query("event == 'played'")
    assert set(played.name) == {"=Ace"}
    assert played.groupby("game").size().tolist() == sim.load("run").games().length.tolist()
