"""Code is compiled once a machine, and an edit anywhere shows in the next run."""

import json
import os
import subprocess
import sys

import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.loading.variants import make_variant
from tests.race import AGENT, GAME, write

FILES = {
    "race.py": GAME.replace("BONUS = 0", "import boost\nBONUS = 0").replace(
        "steps + state.secret[state.seat] + BONUS", "steps + BONUS + boost.extra()"
    ),
    "runner.py": AGENT.replace("return 2", "return 1"),
    "boost.py": "import numpy as np\nTABLE = np.array([0])\ndef extra():\n    return TABLE[0] + 0\n",
}
# Each adds one to seat 1's only move, and keeps the file's size, which is all that Python's own cache checks
# within a second.
EDITS = [
    ("race.py", "BONUS = 0", "BONUS = 1"),
    ("runner.py", "return 1", "return 2"),
    ("boost.py", "] + 0", "] + 1"),
    ("boost.py", "([0])", "([1])"),
    ("race.py", "steps + BONUS", "steps+1+BONUS"),
]
PLAY = """
import json
from numba.core import event
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant

with event.install_recorder("numba:compile") as compilations:
    rows = Simulator(make_variant("race.py", {"goal": 1}, agents="runner.py")).play(0, 1)
print(json.dumps([int(rows["score"][0, 0]), len(compilations.buffer)]))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    for name, text in FILES.items():
        write(tmp_path / name, text)
    return tmp_path


def edit(folder, name, old, new):
    write(folder / name, (folder / name).read_text(), (old, new))


def score_here(folder, mode=Mode.DEFAULT):
    variant = make_variant("race.py", {"goal": 1}, agents="runner.py", folder=folder)
    return Simulator(variant, mode=mode).play(0, 1)["score"][0, 0]


def run_python(code, folder, **variables):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_each_edit_shows_in_the_same_process(folder):
    assert score_here(folder) == 1
    for score, change in enumerate(EDITS, 2):
        edit(folder, *change)
        assert score_here(folder) == score, change


def test_a_new_process_compiles_nothing_until_a_helper_or_an_agent_is_edited(folder):
    assert run_python(PLAY, folder)[0] == 1
    assert run_python(PLAY, folder) == [1, 0]
    edit(folder, *EDITS[1])
    edit(folder, *EDITS[2])
    score, compilations = run_python(PLAY, folder)
    assert score == 3
    assert compilations > 0


def test_a_helper_that_python_has_cached_is_read_afresh(folder):
    run_python("import py_compile; py_compile.compile('boost.py'); print(0)", folder)
    written = (folder / "boost.py").stat()
    edit(folder, *EDITS[2])
    os.utime(folder / "boost.py", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert score_here(folder, Mode.PYTHON) == 2


def test_helpers_of_one_name_in_two_folders_stay_apart(folder):
    other = folder / "other"
    other.mkdir()
    for name, text in FILES.items():
        write(other / name, text)
    edit(other, *EDITS[2])
    assert [score_here(place, Mode.PYTHON) for place in (folder, other, folder)] == [1, 2, 1]


def test_an_installed_package_registers_games_and_agents(tmp_path):
    write(tmp_path / "racing.py", GAME)
    write(tmp_path / "racers.py", AGENT)
    metadata = tmp_path / "racing-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: racing\nVersion: 1.0\n")
    entry_points = "[evenhand.games]\nrace = racing:GAME\n[evenhand.agents]\nrace = racers\n"
    (metadata / "entry_points.txt").write_text(entry_points)
    code = """
import json
from sim.engine.simulator import Simulator
from sim.loading import registry, variants
rows = Simulator(variants.make_variant("race", {"goal": 1}, agents="runner,random")).play(0, 1)
print(json.dumps([int(rows["winners"][0]), "runner" in registry.agents_for(registry.find_game("pig"))]))
"""
    assert run_python(code, tmp_path, NUMBA_DISABLE_JIT="1") == [1, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\ndef (", "line 2"),
        ("x = 1\nimport no_such_module", "line 2: ModuleNotFoundError"),
        ("x = 1\nraise SystemExit(3)", "line 2: SystemExit"),
        ("x = 1", "exactly one `GAME"),
        (GAME.replace("max_actions=2", "max_action=2"), "max_action"),
        (GAME.replace("parameters=[", "parameters=[10, "), "parameters must be a list"),
        (GAME.replace("max_length=200", "max_length='200'"), "max_length must be a whole number"),
        (GAME.replace("max_length=200", "prepare=lambda: None"), "prepare must be a function of"),
        (GAME + "A = Agent(name='a', choose=None, games='race')", "games must be a list"),
        (GAME.replace('"spare"', '"seat"'), "'seat' is already part"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_does_not_load_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        make_variant(write(tmp_path / "game.py", text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_game_saved_by_a_windows_editor_loads(tmp_path, encoding):
    text = GAME.replace('name="race"', 'name="race", about="Ação"').replace("\n", "\r\n")
    (tmp_path / "game.py").write_bytes(text.encode(encoding))
    assert make_variant(str(tmp_path / "game.py")).game.about == "Ação"
