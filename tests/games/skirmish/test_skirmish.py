from collections import Counter

import pytest

from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from tests.games.following import Follower, assert_clearly_stronger
from tests.games.skirmish.twin import Twin
from tests.helpers import extended

DECKS = ("rush", "wall", "curve", "swarm")
CORNERS = {"buff", "destroy", "heal", "draw", "summon", "damage", "face", "sweep", "toll", "fatigue"}
PLANTED = {"cards.Gilded Ogre.cost": 3}


@pytest.mark.parametrize("games", [16, extended(300)])
def test_it_agrees_with_its_twin(games):
    seen = Counter()
    for decks in ("ready_made", "built"):
        follower = Follower("skirmish", {"decks": decks}, seed=1)

        def deck_of(seat, follower=follower, decks=decks):
            return DECKS[follower.simulator.state.role[seat]] if decks == "ready_made" else None

        for game in range(games):
            follower.follow(
                game, Twin(follower.shuffled, seen, deck_of), lambda _, own: 0.2 if own == "nothing" else 1
            )
    assert set(+seen) >= CORNERS


@pytest.mark.extended
def test_its_agent_beats_random():
    assert_clearly_stronger("skirmish", "tempo", "random", 2, 200)


@pytest.mark.extended
def test_a_planted_cheap_ogre_helps_the_deck_that_holds_it():
    def wins(rules):
        variant = make_variant("skirmish", rules, agents="tempo", roles=["curve", "wall"])
        return (Simulator(variant, 1).play(0, 10_000)["winners"] == 1).mean()

    assert wins(PLANTED) > wins({}) + 0.03
