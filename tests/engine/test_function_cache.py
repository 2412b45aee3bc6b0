"""After an edit only the changed functions are translated, and a damaged store costs only time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
from sim.kit import *

def throw(game):
    return game.roll(6)

def play(game):
    for player in game.players:
        player.score = throw(game) + {bonus}

GAME = Script(name="dice", play=play)
"""
PLAY = """
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
print(Simulator(make_variant("dice.py"), 1).play(0, 50)["score"].sum())
"""


@pytest.mark.extended
def test_an_edit_translates_little_and_damage_changes_no_game(tmp_path):
    def total(bonus):
        (tmp_path / "dice.py").write_text(SCRIPT.format(bonus=bonus))
        environment = os.environ | {"EVENHAND_CACHE": str(tmp_path)}
        return int(subprocess.check_output([sys.executable, "-c", PLAY], cwd=tmp_path, env=environment))

    def stored():
        return sorted(Path(tmp_path, "functions").iterdir())

    first, at_first = total(0), stored()
    assert total(1) == first + 100
    assert 0 < len(stored()) - len(at_first) < len(at_first) / 2
    for path in stored()[::2]:
        path.write_bytes(path.read_bytes()[:-9])
    assert total(2) == first + 200
