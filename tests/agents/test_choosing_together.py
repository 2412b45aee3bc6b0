"""Where all choose at once, a search chooses alike from every seat."""

import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant

# A raid beats those who idle, and so is the best reply to random play. But a guard beats it, and never loses.
SIGNS = """
from sim.kit import Players, Script, ScriptAgent

GUARD, RAID = 0, 1

def play(game):
    signs = game.choose_together("sign", range(6))
    for player in game.players:
        if signs[player] == RAID:
            player.score = -1 if GUARD in signs else 1

def guard(game, player, decision):
    return GUARD

CAREFUL = ScriptAgent(name="careful", choose=guard)
GAME = Script(name="signs", players=Players(2, 3), play=play, default_agent="careful")
"""


@pytest.fixture
def signs(tmp_path):
    (tmp_path / "signs.py").write_text(SIGNS, encoding="utf-8")
    return str(tmp_path / "signs.py")


@pytest.mark.parametrize("agent", ["flat_mc", "ismcts:iterations=300"])
@pytest.mark.parametrize("players", [2, 3])
def test_no_seat_takes_its_rivals_choices_for_random(signs, agent, players):
    simulator = Simulator(make_variant(signs, {"players": players}, agents=agent), 1, Mode.PYTHON)
    simulator.begin(0)
    for _ in range(players):
        assert 1 not in {simulator.decide(key) for key in range(5)}
        simulator.advance(0)
