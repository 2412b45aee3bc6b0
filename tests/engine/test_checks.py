"""A user's compiled code agrees with Python, or stops with its line.

Each snippet is a branch of one `apply`, chosen by a rule, so that all of them share one compilation.
"""

import os

import pytest

import sim
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import PlayError
from sim.loading.variants import make_variant
from sim.runs.parts import play_batches
from tests.helpers import refusal, start_python
from tests.race import AGENT, GAME, in_apply, write

HEAD = """\
import math
from enum import IntEnum
import numpy as np
from sim.kit import *

Ending = IntEnum("Ending", "DONE")
COSTS = np.array([3, 5], np.uint8)

def setup(state, rules, rng):
    state.bytes[0], state.bytes[1], state.low, state.one, state.third = 3, 5, -128, 1, 1 / 3
    state.big[0], state.big[1], state.flag = 3, 5, True

def legal_mask(state, rules):
    return 1

def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)  # recursion

def second_of(items, one):
    return items[one + 1]  # helper

def apply(state, rules, action, rng):
    state.ending, one, zero = Ending.DONE, state.one, state.one - 1
"""
TAIL = """
GAME = Game(
    name="sums", setup=setup, legal_mask=legal_mask, apply=apply, endings=Ending,
    parameters=[Whole("case", 0, low=0, high=99)], columns=[Column("result", "", np.float64)],
    state={
        "bytes": (np.uint8, 2), "low": np.int8, "one": np.int64, "third": np.float32, "big": (np.uint64, 2),
        "grid": (np.int16, (2, 3)), "flag": np.bool_,
    },
)
"""
AGREEING = {
    "state.bytes[0] - state.bytes[1]": -2,
    "COSTS[zero] - COSTS[one]": -2,
    "-state.bytes[0]": -3,
    "~state.bytes[0]": -4,
    "abs(state.low)": 128,
    "min(state.bytes[0], state.bytes[1]) - state.bytes[1]": -2,
    "state.third * state.third": 0.3333333432674408**2,
    "1000 >> (64 * one)": 0,
    "-7 * one // 2 + -7 * one % 3": -2,
    "((one << 62) * 6 + 5) & 255": 5,
    "((one << 63) - 1) % 10": 7,
    "count_bits(one << 63 | 1)": 2,
    "state.bytes[-one]": 5,
    "depth(300 * one)": 300,
}
STOPPING = {
    "state.bytes[2 * one] = 0": "index 2 is out of bounds for state.bytes, which has 2 items",
    "state.result = state.bytes[-3 * one]": "index -3 is out of bounds",
    "state.grid[0, 3 * one] = 0": "axis 1 of state.grid",
    "state.result = COSTS[5]": "out of bounds for COSTS",
    "shuffle(rng, state.bytes, 3)": "out of bounds",
    "state.low -= 1": "-129 does not fit state.low (np.int8, from -128 to 127)",
    "state.bytes[0] -= 4": "-1 does not fit state.bytes (np.uint8)",
    "state.big[0] -= 4": "holds nothing below 0",
    "state.score[0] = one << 31": "2,147,483,648 does not fit state.score",
    "state.score[0] = one / 2": "0.5 does not fit state.score",
    "state.low = np.int8(200 * one)": "200 does not fit np.int8",
    "state.result = 1 // zero": "ZeroDivisionError",
    "state.result = 1 % zero": "ZeroDivisionError",
    "state.result = 1.5 / zero": "ZeroDivisionError",
    "state.result = (one << 40) * (one << 40)": "is too large",
    "state.result = one << 64": "1 << 64 is too large",
    "state.result = (one << 63) > 0": "64th bit",
    "state.result = 1 << -one": "cannot be shifted by -1",
    "state.result = 10 ** (19 * one)": "10 ** 19 is too large",
    "state.result = 2 ** -one": "is a fraction",
    "state.result = state.big[0] - state.big[1]": "3 − 5 is below 0",
    "state.result = math.sqrt(-one)": "math.sqrt has no finite result for -1.0",
    "state.result = math.log(zero)": "math.log has no finite result",
    "state.result = int(1e30 * one)": "cannot be made a whole number",
    "state.result = ~state.flag": "Write `not`",
    "state.result = below(rng, -one)": "got -1",
    "state.result = below(rng, one / 2)": "got 0.5",
    "state.result = scratch(4)[one] + 1": "read before it is written",
    "state.result = scratch_reals(4)[one] + 1": "read before it is written",
    "for last in range(zero): pass\n        state.result = last": "last is read before it is given a value",
    "assert zero, 'my own rule'": "my own rule",
}
ELSEWHERE = {
    "state.result = second_of(state.bytes, one)": ("# helper", "out of bounds for items"),
    "state.result = depth(-one)": ("# recursion", "keeps calling itself"),
}
CASES = [*(f"state.result = {code}" for code in AGREEING), *STOPPING, *ELSEWHERE]


def write_cases(path, cases):
    branches = "".join(f"    if rules.case == {n}:\n        {code}\n" for n, code in enumerate(cases))
    return write(path, HEAD + branches + TAIL)


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    return write_cases(tmp_path_factory.mktemp("sums") / "sums.py", CASES)


def play(game, mode=Mode.DEFAULT, games=1, **arguments):
    simulator = Simulator(make_variant(game, **arguments), mode=mode)
    rows = simulator.play(0, 0)
    rows.resize(games, refcheck=False)
    play_batches(simulator, rows, 0, lambda count: None)
    return rows


def failure(game, **arguments):
    with pytest.raises(PlayError) as caught:
        play(game, **arguments)
    return str(caught.value)


def line_with(path, text):
    with open(path, encoding="utf-8") as file:
        number, line = next((n, line) for n, line in enumerate(file, 1) if line.strip().endswith(text))
    return f"line {number}:\n    {line.strip()}\n"


@pytest.mark.parametrize(("case", "code"), list(enumerate(AGREEING)))
def test_arithmetic_agrees_with_python(sums, case, code):
    for mode in (Mode.DEFAULT, Mode.PYTHON):
        assert play(sums, mode, rules={"case": case})["result"][0] == AGREEING[code], mode


def test_small_numbers_are_widened_without_checks_too(tmp_path):
    game = write_cases(tmp_path / "sums.py", [CASES[0], "state.low -= 1; state.result = state.low"])
    assert [play(game, Mode.UNCHECKED, rules={"case": case})["result"][0] for case in (0, 1)] == [-2, 127]


@pytest.mark.parametrize("code", STOPPING)
def test_a_mistake_stops_with_its_line(sums, code):
    message = failure(sums, rules={"case": CASES.index(code)})
    assert line_with(sums, code.split("\n")[-1].strip()) in message
    assert STOPPING[code] in message


@pytest.mark.parametrize("code", ELSEWHERE)
def test_the_innermost_line_is_named(sums, code):
    marker, words = ELSEWHERE[code]
    message = failure(sums, rules={"case": CASES.index(code)})
    assert line_with(sums, marker) in message
    assert words in message
    # A recursion that failed must not count against the next.
    assert play(sums, rules={"case": len(AGREEING) - 1})["result"][0] == 300


def test_a_rare_mistake_in_a_later_variant_stops_the_run_and_a_cached_kernel_follows_its_moved_line(tmp_path):
    edit = in_apply("if rules.goal == 12 and below(rng, 9000) == 0:\n    state.secret[rules.goal] = 1")
    for comments in ("", "# A comment moves the lines.\n"):
        game = write(tmp_path / "race.py", comments + GAME, edit)
        line = "--sweep goal=10,11,12 --games 20000 --seed 1 --threads 1 --out"
        message = refusal(f"run {game} {line}", tmp_path / f"run{len(comments)}")
        assert line_with(game, "state.secret[rules.goal] = 1") in message
        assert "(variant goal=12, seed 1) failed" in message
        assert "The index 12 is out of bounds for state.secret" in message
    number = int(message.split("Game ")[1].split()[0])
    assert len(play(game, games=number, rules={"goal": 10})) == number > 100


@pytest.fixture(scope="module")
def miscounting(tmp_path_factory):
    edits = ("    return 2\n", "    return rules.goal - 2\n"), ("max_actions=2", "max_actions=3")
    return write(tmp_path_factory.mktemp("count") / "race.py", GAME, *edits)


@pytest.mark.parametrize("count", [-1, 3, 4])
def test_a_wrong_count_of_actions_stops(miscounting, count):
    message = failure(miscounting, games=50, rules={"goal": count + 2})
    assert line_with(miscounting, "def legal_actions(state, rules, actions):") in message
    assert "must return the number of actions that it wrote" in message


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("return 7", "It chose 7; the legal ones were [0, 1]"),
        ("return me.actions[64 + state.seat]", "The index 64 is out of bounds for me.actions"),
        ("return scratch(1_200_000)[0]", "the most is 750,000"),
        ("return more() + scratch(400_000)[0]", "hold 800,000 items"),
    ],
)
def test_a_users_trusted_agent_is_checked_in_a_shipped_game(tmp_path, code, words):
    edits = [("return 2", code), ("choose=choose", "choose=choose, trusted=True")]
    edits += [("def choose", "def more():\n    return scratch(400_000)[0]\n\ndef choose")]
    with pytest.raises(sim.InputError) as caught:
        play("pig", agents=write(tmp_path / "mine.py", AGENT, *edits))
    assert words in str(caught.value)


ON_A_SMALL_STACK = """
import os, resource, sys
if len(sys.argv) == 2:
    resource.setrlimit(resource.RLIMIT_STACK, (2**20, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    os.execv(sys.executable, [*sys.orig_argv, "again"])
import sim
print(len(sim.run(sys.argv[1], games=4, out=sys.argv[1] + ".run", threads=2, report=False).games()))
"""


def test_the_largest_scratch_array_fits_the_stack_even_of_a_windows_thread(tmp_path):
    edit = in_apply("room = scratch(749_000)\nroom[state.length] = steps\nsteps = room[state.length]")
    game = write(tmp_path / "race.py", GAME, edit)
    assert len(sim.run(game, games=4, out=tmp_path / "run", report=False).games()) == 4
    if os.name != "nt":
        assert start_python(ON_A_SMALL_STACK, game).communicate()[0] == "4\n"
