"""A random choice among a list's items counts a repeated one once, however the list was put together."""

import pytest

from sim.engine.engine import Mode
from sim.loading.registry import find_game
from sim.script.compiler.ir.code import TRUE
from sim.script.runtime import at_once
from tests.script.comparing import calls_of, function, simulator_for, write_script

HELPER = """
def add_one(menu):
    menu.append(1)
"""
ROUNDS = """for _ in range(6):
    for player in game.players:
        {making}
        player.score += player.choose("number", menu)
"""
SURE = {
    "by_branches": "menu = [1, 2] if game.roll(2) == 1 else [2]\nif game.roll(2) == 1:\n    menu.append(30)",
    "by_either": "menu = [1]\nif game.roll(2) == 1:\n    menu.append(2)\nelse:\n    menu.append(2)",
}
UNSURE = {
    "written_twice": "menu = [1, 20, 1]\nmenu.append(300)",
    "after_a_branch": "menu = [1, 20] if game.roll(2) == 1 else [20]\nmenu.append(1)",
    "by_another_name": "first = [1, 20]\nmenu = first\nfirst.append(1)",
    "by_a_name_from_a_branch": "menu, other = [1, 20], [5]\nif game.roll(2) == 1:\n    other = menu\n"
    "other.append(1)",
    "by_a_function": "menu = [1, 20]\nadd_one(menu)",
    "by_a_loop": "menu = [20]\nfor _ in range(2):\n    menu.append(1)",
    "by_a_roll": "menu = [1, 20]\nmenu.append(game.roll(2))",
    "by_an_index": "menu = [1, 20, 300]\nmenu[2] = 1",
}
CASES = SURE | UNSURE


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    bodies = {name: ROUNDS.format(making=own.replace("\n", "\n        ")) for name, own in CASES.items()}
    source = HELPER + "".join(map(function, bodies, bodies.values()))
    return find_game(str(write_script(tmp_path_factory.mktemp("menus"), source, list(CASES))))


@pytest.mark.parametrize("name", CASES)
def test_compiled_code_chooses_as_python_does(game, name):
    compiled, plain = (
        simulator_for(game, list(CASES).index(name), mode).play(0, 4)["score"].tolist()
        for mode in (Mode.DEFAULT, Mode.PYTHON)
    )
    assert compiled == plain


@pytest.mark.parametrize("name", CASES)
def test_only_a_menu_of_different_constants_goes_unchecked(game, name):
    (choice,) = calls_of(game, name, at_once.among_items)
    assert (choice.arguments[-1] == TRUE) == (name in SURE)
