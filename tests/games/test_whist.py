"""Whist, followed card by card by a plain twin of its rules."""

import pytest

import sim
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant
from sim.script.runtime.basics import Event
from tests.helpers import rows

RANKS = [*map(str, range(2, 11)), "jack", "queen", "king", "ace"]


def suit(card):
    return card.split(" of ")[1]


@pytest.mark.parametrize("game", range(25))
def test_a_hand_follows_the_rules(game):
    shown = []

    def hear(event, *details):
        if event == Event.SHOW:
            shown.append(details[0])

    ours = Simulator(make_variant("whist", agents="random"), 1, Mode.PYTHON, hear)
    ours.begin(game)
    scene = ours.variant.game.scene(ours.state, ours.rules)
    hands = [scene.names_in(number) for number, zone in scene.zones() if zone.label == "hand"]
    (turned,) = map(scene.name_of, shown)
    assert turned in hands[3] and [len(hand) for hand in hands] == [13] * 4
    leader, tricks = 0, [0, 0]
    for _ in range(13):
        played = {}
        for seat in ((leader + step) % 4 for step in range(4)):
            led = suit(next(iter(played))) if played else None
            legal = [card for card in hands[seat] if suit(card) == led] or hands[seat]
            card = legal[0]
            if len(legal) > 1:
                assert (ours.state.seat, scene.options()) == (seat, legal)
                card = legal[action := ours.decide()]
                ours.advance(action)
            hands[seat].remove(card)
            played[card] = seat
        counting = [c for c in played if suit(c) == suit(turned)] or [c for c in played if suit(c) == led]
        leader = played[max(counting, key=lambda card: RANKS.index(card.split()[0]))]
        tricks[leader % 2] += 1
    assert [sum(ours.state.score[team::2]) for team in (0, 1)] == tricks
    assert ours.state.winners == (0b0101 if tricks[0] >= 7 else 0b1010)


@pytest.mark.extended
def test_two_searching_partners_are_rated_as_a_team(tmp_path):
    search = "ismcts:iterations=40"
    run = sim.tournament("whist", agents=[search, "random"], games=60, seed=1, out=tmp_path, report=False)
    seated = rows(tmp_path).filter(like="agent_").drop_duplicates().to_numpy().tolist()
    assert seated == [[search, "random"] * 2, ["random", search] * 2]
    assert run.summary()["tournament"]["head_to_head"][search]["random"]["low"] > 0.5
