import math

import pytest

from sim.loading.variants import make_variant
from sim.runs.compute import open_compute
from sim.studies.plans.lines import Lines
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step


@pytest.fixture
def lines_of():
    with open_compute() as compute:

        def lines(game, agent, seed=1, rules=None):
            step = Step(seed, Budget(math.inf, counts_games=True), compute)
            return Lines(make_variant(game, rules, agents=agent), agent, step)

        yield lines
