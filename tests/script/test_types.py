"""Nested lists, sets, dicts, records and the like give what Python gives, also across a pause or a guess."""

import re

import pytest

from sim.engine.engine import Mode
from sim.loading.registry import find_game
from tests.script import direct
from tests.script.comparing import direct_story, simulator_for, translated_story, write_script
from tests.script.containers import CASES, HELPERS

NAMES = re.findall(r"def (check_\w+)", CASES)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    path = write_script(tmp_path_factory.mktemp("types"), HELPERS + CASES, NAMES)
    return find_game(str(path)), direct.load(path)


@pytest.mark.parametrize(("mode", "games"), [(Mode.PYTHON, 2), (Mode.DEFAULT, 20)], ids=["plain", "compiled"])
@pytest.mark.parametrize("name", NAMES)
def test_it_gives_what_python_gives(scripts, name, mode, games):
    """At each decision the state moves to a simulator that was playing another game."""
    (game, script), case = scripts, NAMES.index(name)
    simulator, spare = simulator_for(game, case, mode), simulator_for(game, case, mode)
    for number in range(games):
        assert translated_story(simulator, number, spare) == direct_story(script, case, number)
