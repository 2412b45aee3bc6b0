"""Real mistakes get the user's line and a cure, not numba's wall of text."""

import pytest

from sim.authoring.explain import explain_failure
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import PlayError
from sim.loading.variants import make_variant
from tests.race import AGENT, GAME, in_apply, write

# What stands at the top of the file, the faulty code, and words of the cure. `# here` marks the line.
MISTAKES = [
    ("", "x = state.secrte[0]", "Did you mean 'secret'?"),
    ("", "state.sprae = 1", "Did you mean 'spare'?"),
    ("", "x = rules.gaol", "Did you mean 'goal'?"),
    ("", "x = state['sprae']", "Did you mean 'spare'?"),
    ("LIMIT = 3", "x = LIMTI", "Did you mean 'LIMIT'?"),
    ("", "x = math.sqrt(2)", "import it"),
    ("from enum import IntEnum\nMove = IntEnum('Move', 'WALK RUN')", "x = Move.WLAK", "Did you mean 'WALK'?"),
    ("from enum import Enum\nMove = Enum('Move', 'WALK RUN')", "x = Move.WALK + 1", "IntEnum"),
    ("", "x = np.zeros(3)", "scratch(CONSTANT)"),
    ("", "state.secret[:] = state.score", "allocates=True"),
    ("", "state.spare = state.secret.max()", "loop"),
    ("", "x = sorted(state.secret)", "allocates=True"),
    ("", "x = scratch(state.length)", "must be a constant"),
    ("", "x = state.secret[state.seat / 2]", "//"),
    ("", "x = 1 << (state.seat / 2)", "//"),
    ("", "x = below(3)", "takes (rng, limit)"),
    ("", "x = below(rules, 3)", "rng as its first argument"),
    ("", "x = rng.integers(3)", "below(rng, n)"),
    ("", "state.spare = 'a'", "not text"),
    ("", "x = f'{state.seat}'", "not text"),
    ("", "x = {'a': 1}", "no dicts"),
    ("COST = {1: 2}", "x = COST[1]", "no dicts"),
    ("COST = [1, 2]", "x = COST[1]", "COST is a list"),
    ("COST = (1, 2.5)", "x = COST[state.seat]", "items of one type"),
    ("COST = np.zeros(2)", "COST[0] = 1", "constants"),
    ("class Card: pass", "x = Card()", "Card cannot be compiled"),
    ("import statistics", "x = statistics.mean((1, 2))", "mean cannot be compiled"),
    ("", "import math", "top of the file"),
    ("", "state.secret = 0", "whole array"),
    ("", "state.spare[0] = 1", "single number"),
    ("", "x = state.secret[0, 1]", "more indices"),
    ("", "x = state.secret.count(1)", "Arrays have no .count"),
    ("", "x = any(item > 1 for item in state.secret)", "Write a loop"),
    ("def worth(state):\n    state.spare = 1", "x = worth(state) + 1", "`return`"),
    ("def worth(state):\n    return state.scroe[0]  # here", "x = worth(state)", "Did you mean 'score'?"),
]


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    return write(tmp_path_factory.mktemp("race") / "race.py", GAME)


def assert_points_at(error, path, marker):
    message = str(error)
    number, line = next((n, text) for n, text in enumerate(path.read_text().split("\n"), 1) if marker in text)
    assert f"{path.name}, line {number}:\n    {line.strip()}\n" in message
    assert len(message) < 700


@pytest.mark.parametrize(("top", "code", "cure"), MISTAKES, ids=[code for _, code, _ in MISTAKES])
def test_a_mistake_that_cannot_be_compiled(race, tmp_path, top, code, cure):
    # Planted in an agent, which compiles much faster than a whole game and fails in the same ways.
    path = tmp_path / "faulty.py"
    edits = ("    return 2", f"    {code}  # here\n    return 2"), ("def choose", f"{top}\ndef choose")
    agent = write(path, AGENT, *edits, ("choose=choose", "choose=choose, trusted=True"))
    with pytest.raises(PlayError) as caught:
        Simulator(make_variant(race, agents=agent))
    assert_points_at(caught.value, path, "# here")
    assert cure in str(caught.value)


@pytest.mark.parametrize(
    ("edit", "marker", "cure"),
    [
        (in_apply("state.secrte[0] = 1"), "secrte", "Did you mean 'secret'?"),
        (("    return 2\n", ""), "def legal_actions", "must return the number of actions"),
        (("state, rules, rng", "state, rules"), "def setup", "(state, rules, rng)"),
    ],
)
def test_a_game_that_cannot_be_compiled(tmp_path, edit, marker, cure):
    path = tmp_path / "race.py"
    with pytest.raises(PlayError) as caught:
        Simulator(make_variant(write(path, GAME, edit))).play(0, 1)
    assert_points_at(caught.value, path, marker)
    assert cure in str(caught.value)


def failure_of(variant, mode):
    simulator = Simulator(variant, 7, mode)
    with pytest.raises(Exception) as caught:
        simulator.play(0, 200)
    return explain_failure(variant, 7, simulator.game_number, caught.value), simulator.game_number


def test_a_failure_in_compiled_play_is_traced_to_its_line(tmp_path):
    path = tmp_path / "race.py"
    edit = in_apply("if below(rng, 300) == 0:\n    state.secret[3] = 1")
    error, game = failure_of(make_variant(write(path, GAME, edit)), Mode.CHECKED)
    assert_points_at(error, path, "secret[3]")
    assert game > 0
    assert f"Game {game} of race (seed 7)" in str(error)
    assert "index 3 is out of bounds" in str(error)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (in_apply("state.spare = 1 // state.length"), "ZeroDivisionError"),
        (in_apply("state.sprae = 1"), "Did you mean 'spare'?"),
        (in_apply("state.secret = 0"), "secret is an array"),
        (in_apply("steps += BONSU"), "Did you mean 'BONUS'?"),
        (in_apply("steps += Ending.HMOE"), "Did you mean 'HOME'?"),
        (in_apply("state.secret[steps / 2] = 0"), "Divide with //"),
        (in_apply("state.spare = 200"), "wider type"),
        (in_apply("state.score[0] = 0.5"), "fractional_scores"),
        (("max_actions=2", "max_actions=1"), "raise max_actions"),
        (("    return 2\n", "    if state.length < 2:\n        return 2\n"), "on every path"),
        (("    return 2\n", "    return 0\n"), "no action is legal"),
        (("(state.seat + 1) % rules.players", "state.seat + 1"), "state.seat must be from 0"),
    ],
)
def test_failures_in_play_get_a_cure(tmp_path, edit, words):
    error, _ = failure_of(make_variant(write(tmp_path / "race.py", GAME, edit)), Mode.PYTHON)
    assert words in str(error)


def test_an_illegal_choice_names_the_agent(race, tmp_path):
    agent = write(tmp_path / "cheat.py", AGENT, ("return 2", "return 9"))
    error, _ = failure_of(make_variant(race, agents=["random", agent]), Mode.PYTHON)
    assert "seat 2 (runner)" in str(error)
    assert "not legal" in str(error)
    assert "It chose 9; the legal ones were [" in str(error)
