from collections import Counter

import pytest

from tests.games.following import Follower, assert_clearly_stronger
from tests.games.love_letter.twin import Twin
from tests.helpers import extended

CORNERS = {
    *("forced 7", "8 played", "8 discarded", "right guess", "equal hands compared", "nobody to aim at"),
    *("5 must aim at its player", "set-aside card drawn", "discards break a tie"),
}


def corners_met(games, seed=1, **rules):
    follower, seen = Follower("love_letter", rules, seed), Counter()
    for game in range(games):
        follower.follow(game, Twin(shuffled=follower.shuffled, seen=seen, **rules))
    return +seen


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_agrees_with_its_twin(players):
    assert set(corners_met(300, players=players)) >= CORNERS


def test_short_rounds_agree_and_some_wins_are_shared():
    assert "shared win" in corners_met(400, players=2, set_aside=2, face_up=8)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("agent", ["keep_high", extended("ismcts:iterations=100")])
def test_it_beats_random(agent, players):
    assert_clearly_stronger("love_letter", agent, "random", players, 200)
