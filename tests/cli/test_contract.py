"""The command line and the run folder, as users' scripts rely on them."""

import json
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import sim
from tests.helpers import (
    OWN_RUN,
    answer,
    assert_same_rows,
    contents,
    edit,
    evenhand,
    manifest,
    refusal,
    rows,
    write_own_files,
)

QUICK = "--games 300 --seed 1 --no-report"


def test_each_flag_reaches_the_rows_and_run_json():
    line = "run pig --players 3 --agents hold:at=25,random,hold --set goal=30 --set 'head_start=[0, 1, 29]'"
    summary = answer(f"{line} --games 1e3 --seed 7 --threads 1 --out a --no-report")
    games, stored = rows("a"), manifest("a")
    assert games.game.tolist() == list(range(1000))
    assert games[["agent_1", "agent_2", "agent_3"]].drop_duplicates().values.tolist() == [
        ["hold:at=25", "random", "hold"]
    ]
    assert (games.score_3 >= 29).all() and games.filter(like="score_").max(axis=1).between(30, 35).all()
    assert stored["variants"][0]["rules"] == {"players": 3, "goal": 30, "head_start": [0, 1, 29]}
    assert (stored["format_version"], stored["status"], stored["seed"]) == (2, "complete", 7)
    assert stored["game"]["rules_version"] == sim.rules("pig").summary()["rules_version"]
    assert {"evenhand", "numba", "numpy", "pyarrow", "python"} <= set(stored["libraries"])
    shares = [seat["win_share"]["value"] for seat in summary["variants"][0]["seats"]]
    assert shares == pytest.approx(games.filter(like="win_").mean().tolist())
    assert not Path("a/report.html").exists()


def test_columns_with_draws_read_alike_in_pandas_and_duckdb():
    run = sim.run("tic_tac_toe", games=500, seed=1, out="a", report=False)
    games = pd.read_parquet("a/games")
    assert list(games)[:12] == [
        *("game", "variant", "players", "winner", "win_1", "win_2", "score_1", "score_2"),
        *("agent_1", "agent_2", "length", "ending"),
    ]
    assert set(zip(games.winner, games.win_1, games.win_2, strict=True)) == {
        (1, 1, 0),
        (2, 0, 1),
        (0, 0.5, 0.5),
    }
    assert (set(games.variant), set(games.players), set(games.length)) == ({"base"}, {2}, {5, 6, 7, 8, 9})
    pd.testing.assert_frame_equal(run.games(), games)
    for source in ("read_parquet('a/games')", "'a/games/*.parquet'"):
        assert duckdb.sql(f"FROM {source} ORDER BY game").df().values.tolist() == games.values.tolist()


def test_absent_seats_are_null():
    evenhand(f"run pig --sweep players=3,4 {QUICK} --out a")
    games = rows("a")
    for seat in (3, 4):
        for family in ("win", "score", "agent"):
            assert (games[f"{family}_{seat}"].isna() == (games.players < seat)).all()
    assert games.filter(like="win_").sum(axis=1).tolist() == [1] * 900
    counts = duckdb.sql("SELECT count(win_2), count(score_3), count(agent_4) FROM 'a/games/*.parquet'")
    assert counts.fetchall() == [(900, 600, 300)]


@pytest.mark.parametrize(("text", "count"), [("1e6", 10**6), ("1_000_000", 10**6), ("2.5e3", 2500)])
def test_ways_to_write_games(text, count):
    assert answer(f"run pig --games {text} --dry-run")["cells"][0]["games"] == count
    assert not list(Path().iterdir())


def test_a_drawn_seed_is_shown_and_stored_and_each_run_gets_its_own_folder():
    shown = [evenhand("run pig --games 50 --no-report").stdout for _ in range(2)]
    folders = sorted(Path("results").iterdir())
    seeds = [manifest(folder)["seed"] for folder in folders]
    assert len(set(seeds)) == 2
    for text, folder, seed in zip(shown, folders, seeds, strict=True):
        assert f"seed {seed}," in text and str(folder) in text
    evenhand(f"run pig --games 50 --seed {seeds[0]} --no-report --out again")
    assert_same_rows(folders[0], "again")


def test_the_report_is_named_and_can_be_written_again():
    result = evenhand("run pig --games 300 --seed 1 --out a")
    assert str(Path("a/report.html")) in result.stdout and "Playing" in result.stderr
    assert "Playing" not in result.stdout
    assert "evenhand run pig --games 300 --seed 1" in Path("a/report.html").read_text(encoding="utf-8")
    Path("a/report.html").unlink()
    assert Path(answer("report a")["report"]).is_file()


def test_nothing_is_overwritten():
    Path("empty").mkdir()
    Path("notes.txt").write_text("mine")
    evenhand(f"run pig {QUICK} --out empty")
    before = contents(".")
    for line in (
        *(f"run pig {QUICK} --out {out}" for out in ("empty", "notes.txt", ".")),
        "run pig --dry-run --out empty",
        *(f"{command} empty --out notes.txt" for command in ("report", "export", "replay", "compare empty")),
    ):
        assert "never overwrites" in refusal(line)
    assert contents(".") == before


def test_json_stands_alone_even_when_a_game_prints():
    write_own_files()
    edit("mine/race.py", "class Ending", "print('loading')\nclass Ending")
    result = evenhand(f"{OWN_RUN} --no-jit --json")
    assert json.loads(result.stdout)["games"] == 60 and "loading" in result.stderr


@pytest.mark.parametrize(
    "line", ["list", "list pig", "rules crazy_mix", "audit quix", "replay a", "compare a a"]
)
def test_other_commands_answer_in_text_and_json(line):
    evenhand(f"run pig {QUICK} --out a")
    assert evenhand(line).stdout.strip()
    assert isinstance(answer(line), dict)


def test_no_jit_gives_the_same_rows():
    evenhand("run pig --games 40 --seed 1 --no-report --out a")
    evenhand("run pig --games 40 --seed 1 --no-report --out b --no-jit")
    assert_same_rows("a", "b")


def repeat(command, *more):
    evenhand(command.removeprefix("evenhand "), "--no-report", "--out", "again", *more)


@pytest.mark.parametrize(
    "line",
    [
        "run pig --agents hold:at=7:noise=0.1,random --set head_start=[3,0] --games 200",
        "run pig --sweep players=2,3 --sweep goal=10,20 --set head_start=2 --games 200",
        "run pig --sweep 'agents=random,[hold:at=5,hold]' --games 200",
        "run pig --precision 0.02",
        "run pig --precision 0.02 --sweep head_start=[90,0],[10,0]",
        "tournament pig --agents random,hold --games 50",
        "duel pig random hold",
    ],
)
def test_the_printed_command_repeats_the_run(line):
    repeat(answer(f"{line} --no-report --out 'my run'")["command"])
    assert_same_rows("my run", "again")


def test_a_run_of_users_files_is_repeated_from_its_own_copies():
    write_own_files()
    command = answer(f"{OWN_RUN} --no-jit --out a")["command"]
    assert set(rows("a").agent_2) == {"echo:guide=bold.py"} and set(rows("a").skill_1) == {"lucky"}
    edit("mine/die.csv", "5", "9")
    Path("mine").rename("gone")
    repeat(command, "--no-jit")
    assert_same_rows("a", "again")
    Path("a").rename("moved")
    evenhand("run moved/experiment.toml --no-report --no-jit --out third")
    assert_same_rows("moved", "third")
