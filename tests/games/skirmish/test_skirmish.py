from collections import Counter

import pytest

import sim
from tests.games.following import Follower, assert_clearly_stronger
from tests.games.skirmish.twin import Twin
from tests.helpers import extended

DECKS = ("rush", "wall", "curve", "swarm")
CORNERS = {"buff", "destroy", "heal", "draw", "summon", "damage", "face", "sweep", "toll", "fatigue"}
PLANTED = {"cards.Gilded Ogre.cost": 3, "cards.Grave Bell.amount": 3, "cards.Hatching.amount": 6}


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
def test_a_card_study_finds_the_planted_faults(tmp_path):
    study = sim.cards(
        "skirmish", agents="tempo", rules=PLANTED, games=400_000, seed=1, out=tmp_path / "study"
    ).summary()
    assert {row["name"]: row["verdict"] for row in study["cards"]}["Gilded Ogre"] == "strong"
    assert {"Grave Bell", "Hatching"} in [set(pair["cards"]) for pair in study["pairs"]]
