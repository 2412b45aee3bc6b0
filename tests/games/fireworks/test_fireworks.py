from collections import Counter

import pytest

from sim.authoring.trial import restored
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from tests.games.fireworks.twin import CARDS, Twin
from tests.games.following import SHARED_MODE, Follower
from tests.helpers import extended


def peeking(twin):
    """Weights for a player who sees their own hand, so that games get to their rarer endings."""

    def is_playable(card):
        return twin.piles[card.split()[0]] + 1 == int(card.split()[1])

    def weight(decision, option):
        hand = twin.hands[(twin.length - 1) % len(twin.seats)]
        if decision == "action":
            return (50 if any(map(is_playable, hand)) else 0.03) if option == "play" else 1
        is_spent = decision == "discard" and twin.piles[option.split()[0]] >= int(option.split()[1])
        return 100 if is_spent or (decision == "play" and is_playable(option)) else 1

    return weight


@pytest.mark.parametrize("games", [8, extended(150)])
def test_it_agrees_with_its_twin(games):
    seen = Counter()
    for players in (2, 3, 4, 5):
        follower = Follower("fireworks", {"players": players}, seed=1)
        for game in range(games):
            twin = Twin(follower.shuffled, seen, players)
            follower.follow(game, twin, peeking(twin) if game % 4 else lambda *_: 1)
    assert set(+seen) >= {"fuses", "deck", "complete", "hint regained by a 5"}


@pytest.mark.parametrize(
    ("players", "games"), [(2, 1), (4, 1), extended(2, 30), extended(3, 15), extended(5, 15)]
)
def test_no_guess_contradicts_a_hint_or_what_is_in_sight(players, games):
    follower, hinted = Follower("fireworks", {"players": players}, seed=2, tracks_knowledge=True), Counter()
    simulator, scene = follower.simulator, follower.scene
    hands = [number for number, zone in scene.zones() if zone.label == "hand"]

    def check(twin):
        seat = twin.length % players
        with restored(simulator):
            simulator.resample(seat, twin.length)
            guessed = [[scene.name_of(card) for card in scene.cards_in(zone)] for zone in hands]
        assert all(
            card in could_be for card, could_be in zip(guessed[seat], twin.could_be[seat], strict=True)
        )
        assert [own for n, own in enumerate(guessed) if n != seat] == [
            own for n, own in enumerate(twin.hands) if n != seat
        ]
        hinted[guessed[seat] != twin.hands[seat]] += any(
            len(own) < len(set(CARDS)) for own in twin.could_be[seat]
        )

    for game in range(games):
        twin = Twin(follower.shuffled, Counter(), players)
        follower.follow(game, twin, peeking(twin), at_each_decision=check)
    assert hinted[True] > 20


@pytest.mark.extended
def test_playing_at_random_scores_what_is_published():
    scores = Simulator(make_variant("fireworks", agents="random"), 1, SHARED_MODE).play(0, 40_000)["score"][
        :, 0
    ]
    assert scores.mean() == pytest.approx(1.25, abs=0.03)
