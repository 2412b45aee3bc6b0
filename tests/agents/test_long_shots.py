"""A search plays to win: a better score never buys a worse chance of winning."""

from dataclasses import replace

import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from tests.agents.puzzles import LONG_SHOT

LOWEST_WINS = replace(LONG_SHOT, lowest_wins=True)


def gambles(agent, rules, game=LONG_SHOT, tries=2):
    """Whether the agent takes the gamble, in each of a few searches."""
    simulator = Simulator(make_variant(game, rules, agents=agent), 1, Mode.PYTHON)
    simulator.begin(0)
    return [simulator.decide(key) == rules.get("width", 2) // 2 for key in range(tries)]


@pytest.mark.parametrize("iterations", [5, 50, 500, 2000])
def test_a_chance_beats_a_sure_loss_on_any_budget(iterations):
    assert all(gambles(f"ismcts:iterations={iterations}", {}))


@pytest.mark.parametrize(
    "rules",
    [
        {"gamble_wins": 2},
        {"gamble_wins": 40},
        {"players": 3},
        {"players": 4, "delay": 3},
        {"unit": 1000},
        {"width": 10},
        # So many actions get a shortlist, which leaves the gamble out.
        {"width": 20},
    ],
    ids=str,
)
def test_a_chance_beats_a_sure_loss_in_any_game(rules):
    assert all(gambles("ismcts:iterations=100", rules))


@pytest.mark.parametrize("rules", [{}, {"players": 3, "width": 20}], ids=str)
def test_a_chance_beats_a_sure_loss_where_the_lowest_score_wins(rules):
    assert all(gambles("ismcts:iterations=100", {"sign": -1, **rules}, LOWEST_WINS))


@pytest.mark.parametrize("options", ["margin=1", "explore=0", "guide=habit:guide.action=0"])
def test_a_chance_beats_a_sure_loss_with_other_options(options):
    assert all(gambles(f"ismcts:iterations=100:{options}", {}))


@pytest.mark.parametrize(("gamble_wins", "safe_wins"), [(35, 15), (15, 35)])
def test_the_greater_of_two_chances_is_taken_whichever_scores_more(gamble_wins, safe_wins):
    rules = {"gamble_wins": gamble_wins, "safe_wins": safe_wins}
    assert set(gambles("ismcts", rules)) == {gamble_wins > safe_wins}


def test_the_score_decides_between_sure_losses():
    assert not any(gambles("ismcts:iterations=50", {"gamble_wins": 0}))
