"""The example game and agent, against the values that are known for Kuhn poker."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from sim.authoring.conformance import check_game
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME, AGENT = str(EXAMPLES / "kuhn_poker.py"), str(EXAMPLES / "kuhn_agent.py")
# Every way to play a hand, and seat 1's chips with the higher card and with the lower.
PAYOFFS = {"pp": (1, -1), "pbp": (-1, -1), "pbb": (2, -2), "bp": (1, 1), "bb": (2, -2)}


@pytest.mark.parametrize("history", PAYOFFS)
def test_every_hand_pays_as_the_rules_say(history):
    simulator = Simulator(make_variant(GAME), mode=Mode.PYTHON)
    for cards in permutations(range(3), 2):
        simulator.begin(0)
        simulator.state.card[:] = cards
        for letter in history:
            assert simulator.state.ending == 0
            simulator.advance("pb".index(letter))
        chips = PAYOFFS[history][cards[0] < cards[1]]
        assert simulator.state.ending != 0
        assert simulator.state.score.tolist() == [chips, -chips]


@pytest.mark.parametrize(
    ("agents", "chips"),
    [("random", 1 / 8), *((f"{AGENT}:bluff={bluff}", -1 / 18) for bluff in (0, 0.2, 1 / 3))],
    ids=["random", "no bluffs", "some bluffs", "most bluffs"],
)
def test_the_first_seat_earns_the_exact_value(agents, chips):
    rows = Simulator(make_variant(GAME, agents=[agents]), 1, Mode.CHECKED).play(0, 1_000_000)
    assert stats.ttest_1samp(rows["score"][:, 0], chips).pvalue > 1e-3


def test_deals_are_uniform_and_random_play_wins_nine_hands_in_sixteen():
    rows = Simulator(make_variant(GAME), 1, Mode.CHECKED).play(0, 200_000)
    deals = np.bincount(rows["card"] @ [3, 1], minlength=9)
    assert deals[[0, 4, 8]].sum() == 0
    assert stats.chisquare(deals[[1, 2, 3, 5, 6, 7]]).pvalue > 1e-3
    assert stats.binomtest(int((rows["winners"] == 1).sum()), len(rows), 9 / 16).pvalue > 1e-3


def test_the_examples_pass_every_check():
    findings = check_game(GAME, agents=["honest", AGENT], games=40)
    assert [finding for finding in findings if finding.warning or not finding.passed] == []
