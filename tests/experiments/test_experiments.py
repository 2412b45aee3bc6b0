"""Experiment files, sweeps and dry runs."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.experiments.request import Request
from tests.helpers import (
    ROOT,
    answer,
    assert_same_rows,
    evenhand,
    extended,
    manifest,
    refusal,
    rows,
    write_own_files,
)

FILE = """\
game = "pig"
players = 2
agents = ["hold"]
games = 40
seed = 1

[rules]
goal = 30

[variants."ação"]
head_start = [0, 5]
agents = ["hold:at=5", "random"]

[sweep]
goal = [10, 20]
players = [2, 3]
"""


def write(text=FILE, encoding="utf-8"):
    Path("e.toml").write_bytes(text.encode(encoding))


def played(flags=""):
    shutil.rmtree("a", ignore_errors=True)
    evenhand(f"run e.toml --no-report --out a {flags}")
    return {v["name"]: (*v["rules"].values(), v["agents"][-1]["label"]) for v in manifest("a")["variants"]}


EXPECTED = {
    "base": (2, 30, [0, 0], "hold"),
    "ação": (2, 30, [0, 5], "random"),
    "goal=10, players=2": (2, 10, [0, 0], "hold"),
    "goal=10, players=3": (3, 10, [0, 0, 0], "hold"),
    "goal=20, players=2": (2, 20, [0, 0], "hold"),
    "goal=20, players=3": (3, 20, [0, 0, 0], "hold"),
}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FILE, "utf-8"),
        (FILE.replace("\n", "\r\n"), "utf-8-sig"),
        (FILE.replace("\n", " \r\n"), "utf-16"),
        (FILE.replace("\n", "\r\n"), "cp1252"),
        (FILE.replace("game", "Game").replace("goal", "GOAL").replace("[rules]", "[Rules]"), "utf-8"),
        (FILE.replace("players = 2\n", "").replace("[rules]", "[rules]\nplayers = 2"), "utf-8"),
        (re.sub(r"(?<=[ \[])\d+", r'"\g<0>"', FILE), "utf-8"),
    ],
    ids=["plain", "bom", "utf-16", "cp1252", "letter case", "players as a rule", "numbers in quotes"],
)
def test_a_file_as_people_save_it(text, encoding):
    write(text, encoding)
    assert played() == EXPECTED
    assert rows("a").groupby("variant").size().to_dict() == dict.fromkeys(EXPECTED, 40)


def test_flags_override_the_file_and_end_its_sweep_of_that_key():
    write()
    assert played("--set goal=50 --agents random --games 7 --seed 9") == {
        "base": (2, 50, [0, 0], "random"),
        "ação": (2, 50, [0, 5], "random"),
        "players=2": (2, 50, [0, 0], "random"),
        "players=3": (3, 50, [0, 0, 0], "random"),
    }
    assert (manifest("a")["games"], manifest("a")["seed"]) == (7, 9)
    names = list(played("--players 2 --sweep goal=15 --sweep agents=random"))
    assert names == ["base", "ação", "goal=15, agents=random"]


def test_paths_start_from_the_file_and_those_in_flags_from_here():
    write_own_files("mine")
    Path("mine/files").mkdir()
    Path("mine/files/e.toml").write_text(
        "game = '..\\race.py'\nagents = ['..\\bold.py']\nskills = 'lucky'\nskills_file = '..\\skills.csv'\n"
        "games = 20\nseed = 1\n[rules]\ndie = '..\\die.csv'\n[variants.other]\nagents = '..\\echo.py'\n"
    )
    line = "run mine/files/e.toml --no-jit --no-report --out"
    evenhand(f"{line} a")
    evenhand(f"{line} b --agents mine/bold.py --set die=mine/die.csv --skills-file mine/skills.csv")
    assert set(rows("a").agent_1) == {"bold", "echo"}
    assert_same_rows("a", "b")


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ('"pig"', '"pgi"', 1, "Did you mean 'pig'?"),
        ("players = 2", "player = 2", 2, "Did you mean 'players'?"),
        ("players = 2", "players = 12", 2, "from 2 to 8"),
        ("players = 2", 'players = "two"', 2, "whole number"),
        ('["hold"]', '["hodl"]', 3, "Did you mean 'hold'?"),
        ('["hold"]', '["hold:at=0"]', 3, "at must be"),
        ('["hold"]', "[hold]", 3, "in quotes"),
        ("games = 40", "games = 0", 4, "from 1 to"),
        ("games = 40", "games = 200.000", 4, "ambiguous"),
        ("games = 40", "games = 200,000", 4, "1_000"),
        ("seed = 1", "seed = -1", 5, "from 0 to"),
        ("seed = 1", "precision = 0.9", 5, "to 0.25"),
        ("seed = 1", "format = 2", 5, "newer format"),
        ("seed = 1", "goal = 5", 5, "under [rules]"),
        ("[rules]", "[rule]", 7, "Did you mean 'rules'?"),
        ("goal = 30", "gaol = 30", 8, "Did you mean 'goal'?"),
        ("goal = 30", "goal = 0", 8, "from 1 to 1,000"),
        ("goal = 30", "goal = 1.000", 8, "ambiguous"),
        ("goal = 30", "games = 30", 8, "belongs at the top"),
        ("goal = 30", "players = 3", 8, "also set at the top"),
        ("goal = 30", "goal = 30\nGoal = 31", 8, "twice"),
        ('"ação"', "base", 10, "the baseline has that name"),
        ('"ação"]', "x.rules]", 10, "directly under [variants.x]"),
        ("head_start", "headstart", 11, "Did you mean 'head_start'?"),
        ("[0, 5]", "[0, 50]", 11, "under the goal"),
        ('["hold:at=5", "random"]', "3", 12, "list of names"),
        ("at=5", "at=0", 12, "at must be"),
        ("[10, 20]", "10", 15, "a list of values"),
        ("[10, 20]", "[]", 15, "a list of values"),
        ("[10, 20]", "[10, 0]", 15, "from 1 to 1,000"),
        ("[2, 3]", "[2, 9]", 16, "from 2 to 8"),
    ],
)
def test_a_mistake_is_refused_with_its_line(old, new, line, cure):
    write(FILE.replace(old, new))
    # An override that is not at fault must not cost the line.
    message = refusal("run e.toml", *(["--games", "5"] if "games" not in new else []))
    assert f"e.toml, line {line}:" in message and cure in message
    assert list(Path().iterdir()) == [Path("e.toml")]


@pytest.mark.parametrize(
    "flags", ["--set goal=0", "--set gaol=1", "--sweep goal=0", "--agents x", "--games 0"]
)
def test_a_bad_flag_is_not_blamed_on_the_file(flags):
    write()
    assert "e.toml" not in refusal(f"run e.toml {flags}")


def test_variants_share_their_deals_and_equal_ones_differ_by_zero():
    run = sim.run("pig", sweep={"goal": np.array([100, 50])}, games=300, seed=1, report=False)
    _, same, shorter = run.summary()["variants"]
    assert same["name"] == "goal=100"
    assert same["versus_baseline"]["length"] == {"value": 0, "low": 0, "high": 0}
    assert shorter["versus_baseline"]["length"]["high"] < 0
    alone = sim.run("pig", rules={"goal": 50}, games=300, seed=1, report=False).games()
    assert run.games(variant="goal=50").drop(columns="variant").equals(alone.drop(columns="variant"))


def test_a_dry_run_lists_the_cells_and_foresees_the_disk():
    line = "run pig --sweep goal=90,110 --games 20000 --seed 1"
    forecast = answer(f"{line} --dry-run")
    assert [cell["name"] for cell in forecast["cells"]] == ["base", "goal=90", "goal=110"]
    assert "Nothing was written" in evenhand(f"{line} --dry-run").stdout and not list(Path().iterdir())
    evenhand(f"{line} --no-report --out a")
    assert 0.5 < forecast["bytes"] / sum(part.stat().st_size for part in Path("a/games").iterdir()) < 2


@pytest.mark.parametrize("game", ["crystallized", extended("crazy_mix"), extended("quix")])
def test_each_example_plays_resumes_and_repeats(game):
    evenhand("run --games 20 --no-report --out a", ROOT / "examples" / f"{game}.toml")
    summary = answer("resume a --games 30 --no-report")
    assert len(summary["variants"]) > 5 and {variant["games"] for variant in summary["variants"]} == {30}
    evenhand(summary["command"].removeprefix("evenhand "), "--no-report", "--out", "again")
    assert_same_rows("a", "again")
    assert rows("a").filter(regex=r"^win_\d").sum(axis=1).to_numpy() == pytest.approx(1)
    assert ("start_red_2" if game == "crystallized" else "skill_4") in rows("a")


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        ({"rules": {"goal": -1}}, "goal"),
        ({"agents": "hold:at=soon"}, "agents"),
        ({"skills": "quick"}, "skills"),
        ({"players": 99}, "players"),
        ({"games": "many"}, "games"),
    ],
)
def test_a_refusal_carries_the_key_at_fault(arguments, key):
    with pytest.raises(sim.InputError) as refused:
        sim.run("pig", **arguments)
    assert refused.value.key == key


def test_a_variants_team_agents_may_be_paths_typed_on_windows():
    Path("own").mkdir()
    Path("own/idle.py").write_text('from sim.kit import Agent\nAGENT = Agent(name="idle", choose=None)')
    traitor = (ROOT / "tests" / "sides" / "traitor.py").as_posix()
    Path("x.toml").write_text(f"game = '{traitor}'\n[variants.sly]\nteam_agents = ['random', 'own\\idle.py']")
    _, sly = Request("x.toml").experiment().variants
    assert [player.label for player in sly.team_line_up] == ["random", "idle"]
