import pytest

from sim.games.crazy_mix import GAME
from sim.games.crazy_mix.state import Tactic
from tests.games.crazy_mix.helpers import exceeds, play, simulator, win_shares


@pytest.mark.parametrize(
    ("agent", "rules", "cards", "tactic"),
    [
        ("careful", {}, (0, 9), Tactic.CAREFUL),
        ("hasty", {}, (9, 0), Tactic.HASTY),
        ("bonus_hunter", {}, (0, 0), Tactic.CAREFUL_BONUS_FIRST),
        ("bonus_hunter:hasty=true", {}, (0, 0), Tactic.HASTY_BONUS_FIRST),
        ("bonus_hunter", {"bonus": False}, (0, 0), Tactic.CAREFUL),
        ("blind", {}, (9, 0), Tactic.BLIND),
        ("blind:up_to=0", {}, (0, 9), Tactic.BLIND),
        ("blind:up_to=0", {}, (1, 9), Tactic.CAREFUL),
        ("adaptive", {}, (0, 0), Tactic.HASTY),
        ("adaptive", {}, (2, 5), Tactic.CAREFUL),
        ("adaptive", {}, (2, 6), Tactic.HASTY),
        ("adaptive:behind=3", {}, (2, 5), Tactic.HASTY),
        ("adaptive", {"wrong_penalty": 0}, (9, 0), Tactic.HASTY),
    ],
)
def test_tactics(agent, rules, cards, tactic):
    game = simulator(rules, players=2, agents=agent)
    game.begin(0)
    game.state.score[0], game.state.score[1] = cards
    assert game.decide() == tactic
    assert tactic in game.legal_actions()


@pytest.mark.parametrize("rung", range(len(GAME.ladder) - 1))
def test_the_ladder_runs_from_weak_to_strong(rung):
    assert exceeds(win_shares(play(500, agents=GAME.ladder[rung : rung + 2]), 2)[1], 0.5)


def test_the_hunter_wins_bonuses_that_others_miss():
    assert exceeds(play(2_000, agents="bonus_hunter")["bonuses_won"] - play(2_000)["bonuses_won"])
