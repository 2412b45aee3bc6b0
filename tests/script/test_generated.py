"""Random scripts, with decisions anywhere, play the same translated as when Python runs them directly."""

import pytest

from sim.engine.engine import Mode
from sim.loading.registry import find_game
from tests.helpers import extended
from tests.script import direct
from tests.script.comparing import direct_story, function, simulator_for, translated_story, write_script
from tests.script.generating import Writer, generated
from tests.script.generating_types import TypesWriter


def count_equal_decisions(folder, seeds, size, mode, games, writer=Writer):
    """In every other game, the state is copied at each decision into a simulator that was playing another."""
    path = write_script(folder, *generated(seeds, size, writer))
    game, script, decisions = find_game(str(path)), direct.load(path), 0
    for case in range(len(seeds)):
        simulator, spare = simulator_for(game, case, mode), simulator_for(game, case, mode)
        for number in range(games):
            story = direct_story(script, case, number)
            assert translated_story(simulator, number, spare if number % 2 else None) == story, path
            decisions += len(story) - 1
    return decisions


@pytest.mark.parametrize(("first", "count", "size"), [(0, 6, 2), (6, 6, 2), extended(100, 1, 3)])
def test_plain_play_equals_a_direct_run(tmp_path, first, count, size):
    assert count_equal_decisions(tmp_path, range(first, first + count), size, Mode.PYTHON, games=2) > count


@pytest.mark.extended
def test_compiled_play_equals_a_direct_run(tmp_path):
    assert count_equal_decisions(tmp_path, [223, 234], 2, Mode.DEFAULT, games=20) > 40


@pytest.mark.parametrize(
    "seeds", [[4], extended(range(5)), *(extended(range(n, n + 10)) for n in range(10, 110, 10))]
)
def test_plain_play_with_every_type_equals_a_direct_run(tmp_path, seeds):
    assert count_equal_decisions(tmp_path, seeds, 2, Mode.PYTHON, 2, TypesWriter) > len(seeds)


@pytest.mark.parametrize("seeds", [[7], extended(range(4, 10))])
def test_compiled_play_with_every_type_equals_a_direct_run(tmp_path, seeds):
    assert count_equal_decisions(tmp_path, seeds, 2, Mode.DEFAULT, 20, TypesWriter) > 20


def test_a_branch_that_python_drops_as_dead_is_compiled(tmp_path):
    """Only the dead branch of `max`, which has a default, can stop the run."""
    body = "xs = [game.roll(3), 5]\nshow(game, max(xs, default=0) + game.players[0].choose('a', xs))"
    path = write_script(tmp_path, function("dead", body), ["dead"])
    story = translated_story(simulator_for(find_game(str(path)), 0, Mode.DEFAULT), 0)
    assert story == direct_story(direct.load(path), 0, 0)
