"""Every construct of docs/scripts.md goes through every command that shows or plays a script."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from sim.cli.app import app
from tests.helpers import answer, assert_same_rows, evenhand, refusal, rows

GAME = Path(__file__).with_name("everything.py").as_posix()
COUNTING = """
from sim.kit import Counter, Script

class Components:
    money = Counter({declared})

def play(game):
    game.money = game.players[0].choose("fortune", [3_000_000_000, 4_000_000_000])
    game.players[0].score = game.money // 10**9

GAME = Script(name="counting", components=Components, play=play)
"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_is_run_reported_and_replayed():
    evenhand(f"run {GAME} --agents shrewd,random,random --games 6 --seed 1 --no-jit --out run")
    assert "everything" in Path("run/report.html").read_text(encoding="utf-8")
    told = "".join(answer(f"replay run --game {number} --no-jit")["text"] for number in range(3))
    for words in (
        "’s is_ready: no → yes",
        "finder seat ",
        "’s damage: 0 → ",
        "chance picks",
        "board[",
        "rate: ",
    ):
        assert words in told


@pytest.mark.parametrize("seat", [1, 3])
def test_it_is_played_to_its_end(seat):
    typed = "".join(f"{number}\nc\n1\n" for number in [2, 5, 3, 4, 1] * 20)
    line = ["play", GAME, "--seat", str(seat), "--seed", "2", "--no-jit"]
    result = CliRunner().invoke(app, line, input=typed, catch_exceptions=False)
    assert result.exit_code == 0
    assert "or anything else to leave" in result.stdout


@pytest.mark.extended
def test_it_is_compiled_checked_and_learned():
    for name, flag in (("compiled", ""), ("plain", "--no-jit")):
        evenhand(f"run {GAME} --agents random --games 20 --seed 1 {flag} --no-report --out {name}")
    assert_same_rows("compiled", "plain")
    assert "checks passed" in evenhand(f"check {GAME}").stdout
    evenhand(f"train {GAME} --games 6000 --seed 1 --out player.npz")
    evenhand(f"run {GAME} --agents player.npz,random,random --games 600 --seed 1 --no-report --out learned")
    assert rows("learned").win_1.mean() > 0.45


def test_a_counter_holds_a_large_number_or_says_how_it_can():
    Path("recorded.py").write_text(COUNTING.format(declared="record=True"))
    assert "Counter(low=-10**18, high=10**18, …)" in refusal("run recorded.py --games 8 --no-jit")
    for name, declared in (("plain", ""), ("wide", "low=-10**18, high=10**18, record=True")):
        Path(f"{name}.py").write_text(COUNTING.format(declared=declared))
        answer(f"run {name}.py --games 8 --seed 1 --no-jit --no-report --out {name}")
        assert set(rows(name).score_1) == {3, 4}
    assert set(rows("wide").money) == {3_000_000_000, 4_000_000_000}
