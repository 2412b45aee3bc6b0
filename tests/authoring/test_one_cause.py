"""`evenhand check` reports each mistake once, and says which checks it kept from running."""

from functools import partial

import pytest

import sim
from sim.authoring.conformance import check_game
from tests.helpers import evenhand
from tests.race import AGENT, GAME, in_apply, write

THIRD_SEAT = in_apply("state.secret[rules.players] += 0")
BROKEN_TEXT = ("GAME = Game(\n", "GAME = Game(\n    describe_state=lambda state, rules: state.pot,\n")


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr("sim.api.authoring.check_game", partial(check_game, games=4))


def failures(summary):
    return [check for check in summary["checks"] if not check["passed"]]


def test_an_index_past_the_end_is_shown_once(tmp_path):
    """This one is compiled, where some checks meet the error without its line."""
    game, agent = write(tmp_path / "race.py", GAME, THIRD_SEAT), write(tmp_path / "runner.py", AGENT)
    output = evenhand(f"check '{game}' --agents '{agent}'", status=1).stdout
    assert output.count("FAILED") == output.count("state.secret[rules.players]") == 1
    assert "other checks could not run" in output


@pytest.mark.parametrize(
    ("edit", "stopped"),
    [
        (THIRD_SEAT, "compiled play equals plain Python"),
        (in_apply("steps += bonsu"), "games end"),
        (
            ("    return 2", "    return 2 * (rules.players == 2)"),
            "compiled play equals plain Python",
        ),
        (in_apply("steps += np.random.randint(5)"), "a game alone equals that game in a batch"),
    ],
    ids=["an index", "a misspelt name", "no legal action", "outside chance"],
)
def test_one_mistake_is_one_failure(tmp_path, uncompiled, edit, stopped):
    summary = sim.check(write(tmp_path / "race.py", GAME, edit)).summary()
    (failure,) = failures(summary)
    assert not summary["passed"]
    assert set(failure) == {"name", "passed", "detail", "warning"}
    assert stopped in summary["not_run"]
    assert len(summary["checks"]) + len(summary["not_run"]) == 13


def test_a_function_that_cannot_be_compiled_is_shown_once(tmp_path):
    edit = ("    for other in range(rules.players):", "    for other in {'a': 1}:")
    (failure,) = failures(sim.check(write(tmp_path / "race.py", GAME, edit)).summary())
    assert "race.py, line" in failure["detail"]


def test_two_mistakes_are_both_shown(tmp_path, uncompiled):
    summary = sim.check(write(tmp_path / "race.py", GAME, THIRD_SEAT, BROKEN_TEXT)).summary()
    index, text = failures(summary)
    assert "state.secret[rules.players]" in index["detail"]
    assert "state.pot" in text["detail"]
