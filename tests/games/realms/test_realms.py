from collections import Counter

import pytest

from tests.games.following import Follower, assert_clearly_stronger
from tests.games.realms.twin import Twin
from tests.helpers import extended


@pytest.mark.parametrize("games", [4, extended(60)])
def test_it_agrees_with_its_twin(games):
    seen = Counter()
    for rules in ({"players": 2}, {"players": 4}, {"players": 4, "side": 3}):
        follower = Follower("realms", rules, seed=1)
        for game in range(games):
            follower.follow(game, Twin(follower.shuffled, seen, **rules))
    assert set(+seen) >= {"too wide", "tile lost", *["tie broken"] * (games > 4)}


@pytest.mark.extended
def test_its_agent_beats_random():
    assert_clearly_stronger("realms", "settler", "random", 3, 100)
