"""The agent that docs/writing-an-agent.md says plays any game."""

import re

import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from tests.helpers import ROOT
from tests.race import GAME, write


@pytest.mark.parametrize(("lowest_wins", "best_steps"), [(False, 2), (True, 1)])
def test_it_plays_for_the_score_that_wins(tmp_path, lowest_wins, best_steps):
    page = (ROOT / "docs" / "writing-an-agent.md").read_text(encoding="utf-8")
    agent = write(tmp_path / "grabber.py", re.search(r"# grabber\.py\n(.*?)```", page, re.DOTALL)[1])
    game = write(tmp_path / "race.py", GAME, ("max_length=200", f"max_length=200, lowest_wins={lowest_wins}"))
    simulator = Simulator(make_variant(game, agents=agent), 1, Mode.PYTHON)
    simulator.begin(0)
    assert simulator.decide() == best_steps
