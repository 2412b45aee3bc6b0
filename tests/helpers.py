"""Drives Evenhand as its users do, for the tests of runs and of the command line."""

import hashlib
import json
import shlex
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from typer.testing import CliRunner

from sim.cli.app import app
from sim.kernel.streams import start_stream

ROOT = Path(__file__).parents[1]
# The shipped games that are scripts, which are slow to compile.
SCRIPTS = (
    *("hearts", "love_letter", "deck_builder", "orchard", "shut_the_box", "whist", "leduc_poker"),
    *("railways", "realms", "hex", "fireworks", "skirmish"),
)

# A user's game with all that must travel: a helper module, a data file, skills, and a column of NaN.
GAME = """
from enum import IntEnum
import numpy as np
from dice import roll
from sim.kit import Column, DataFile, Game, Players, Real, Skills, UserFile, Whole, chance, read_table

class Ending(IntEnum):
    HOME = 1

def prepare(values):
    die = values["die"]
    if isinstance(die, UserFile):
        return {"faces": [row.whole("face", 1, 9) for row in read_table(die, ["face"])]}
    return {"faces": [1, 2, 3]}

def legal_mask(state, rules):
    return 3

def apply(state, rules, action, rng):
    state.score[state.seat] += roll(rules, rng) + action + int(chance(rng, rules.skills[state.seat].luck))
    state.unknown = np.nan
    if state.score[state.seat] >= rules.games:
        state.ending = Ending.HOME
    state.seat = (state.seat + 1) % rules.players

GAME = Game(
    name="race", players=Players(2, 3), state={}, endings=Ending,
    parameters=[Whole("games", 12, low=1, high=99), DataFile("die", "plain", built_in=("plain",))],
    skills=Skills([Real("luck", 0.1, low=0, high=1)], {"average": {}}),
    columns=[Column("unknown", dtype=np.float64, about="Never known.")],
    tables={"faces": (np.int64, 3)}, prepare=prepare, legal_mask=legal_mask, apply=apply,
)
"""
FILES = {
    "race.py": GAME,
    "dice.py": "from sim.kit import below\ndef roll(rules, rng):\n    return rules.faces[below(rng, 3)]\n",
    "bold.py": """
from sim.kit import Agent, Real, chance
def choose(state, rules, me, rng):
    return int(chance(rng, me.nerve))
AGENT = Agent(name="bold", options=[Real("nerve", 0.9, low=0, high=1)], choose=choose)
""",
    "echo.py": """
from sim.kit import Agent, AgentOption, ask
def choose(state, rules, me, rng):
    return ask(me.guide, state, rules, rng)
AGENT = Agent(name="echo", options=[AgentOption("guide", "random")], choose=choose)
""",
    "die.csv": "face\n1\n1\n5\n",
    "skills.csv": "name,luck\nlucky,0.8\n",
}
OWN_RUN = (
    "run mine/race.py --agents mine/bold.py:nerve=0.7,mine/echo.py:guide=mine/bold.py --set die=mine/die.csv "
    "--set games=15 --skills lucky,average:luck=0.3 --skills-file mine/skills.csv "
    "--games 60 --seed 3 --no-report"
)


def stream(key):
    """A random stream for calling a kernel in plain Python."""
    rng = SimpleNamespace()
    start_stream(rng, key)
    return rng


def write_own_files(folder="mine"):
    Path(folder).mkdir()
    for name, text in FILES.items():
        Path(folder, name).write_text(text)


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


def evenhand(line, *more, status=0):
    """Run the command in this process. An exception that would be a traceback fails the test."""
    result = CliRunner().invoke(app, [*shlex.split(line), *map(str, more)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def pretend_cores(monkeypatch, count):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(count)), raising=False)


def extended(*values):
    """A case that is too slow for `make test`."""
    return pytest.param(*values, marks=pytest.mark.extended)


def answer(line, *more):
    return json.loads(evenhand(line, *more, "--json").stdout)


def refusal(line, *more):
    result = evenhand(line, *more, status=2)
    assert result.stdout == ""
    return result.stderr


def rows(folder):
    games = pd.read_parquet(Path(folder) / "games")
    return games.sort_values(["variant", "game"], ignore_index=True)


def assert_same_rows(first, second):
    assert len(rows(first))
    pd.testing.assert_frame_equal(rows(first), rows(second), check_exact=True)


def parts(folder):
    return sorted(Path(folder, "games").glob("part-*.parquet"))


def manifest(folder):
    return json.loads(Path(folder, "run.json").read_text())


def forge(folder, change):
    """Change run.json as someone would who also knows its checksum."""
    data = manifest(folder)
    del data["checksum"]
    change(data)
    canonical = json.dumps(data, sort_keys=True, separators=(",", ":"))
    data["checksum"] = hashlib.sha256(canonical.encode()).hexdigest()
    Path(folder, "run.json").write_text(json.dumps(data))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def start_python(script, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], **pipes, **options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)
