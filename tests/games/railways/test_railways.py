from collections import Counter

import pytest

from tests.games.following import Follower, assert_clearly_stronger
from tests.games.railways.twin import Twin
from tests.helpers import extended

CORNERS = {"cars reshuffled", "open wild taken", "ticket made", "ticket missed", "longest line shared"}


def weight(decision, option):
    return {"draw tickets": 0.1, "build": 0.5}.get(option, 1)


@pytest.mark.parametrize("games", [5, extended(100)])
def test_it_agrees_with_its_twin(games):
    seen = Counter()
    for players in (2, 3, 4):
        follower = Follower("railways", {"players": players}, seed=1)
        for game in range(games):
            follower.follow(game, Twin(follower.shuffled, seen, players), weight)
    assert set(+seen) >= (CORNERS if games > 5 else CORNERS - {"longest line shared"})


@pytest.mark.extended
def test_its_agent_beats_random():
    assert_clearly_stronger("railways", "router", "random", 3, 100)
