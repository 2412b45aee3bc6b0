"""Hearts against OpenSpiel's. benchmarks/openspiel_agreement.py plays more of the same games."""

import random

import pyspiel
import pytest

from benchmarks.openspiel_agreement import CARDS, HEARTS, QUEEN, Disagreement, HeartsReplay, scene_of
from sim.engine.engine import Mode
from sim.script.runtime.basics import Event
from sim.script.runtime.placing import set_order
from tests.games.following import SHARED_MODE, assert_clearly_stronger
from tests.helpers import extended


class StackedReplay(HeartsReplay):
    """One seat is dealt nothing but points, which no fair shuffle would do."""

    def hear(self, event, *details):
        super().hear(event, *details)
        if event == Event.SHUFFLE:
            scene, chance = scene_of(self.dealer), random.Random(self.dealer.game_number)
            deck = scene.cards_in(details[0])
            points = [card for card in deck if CARDS.index(scene.name_of(card)) in HEARTS | {QUEEN}][:13]
            hands = [[card for card in deck if card not in points][first::3] for first in range(3)]
            hands.insert(chance.randrange(4), points)
            stacked = [card for one_round in zip(*hands, strict=True) for card in one_round]
            set_order(scene.position, details[0], [len(stacked), *stacked])


def corners_met(replay, games):
    for game in range(games):
        replay.play(game)
    return set(+replay.seen)


@pytest.mark.parametrize("jack_bonus", [False, True])
def test_it_agrees_with_openspiel(jack_bonus):
    assert corners_met(HeartsReplay(1, SHARED_MODE, jack_bonus), 300) >= {
        *("passing left", "passing across", "passing right", "passing none"),
        *("all points to one player", "hearts broken by the queen alone"),
    }


def test_it_agrees_when_a_hand_holds_only_points():
    corners = {"only points for the first trick", "only hearts to lead", "the queen must be led"}
    assert corners_met(StackedReplay(1, Mode.PYTHON), 60) >= corners


@pytest.mark.parametrize("option", ["qs_breaks_hearts", "no_pts_on_first_trick"])
def test_another_reading_of_the_rules_would_be_noticed(option):
    replay = HeartsReplay(1, SHARED_MODE)
    replay.their_game = pyspiel.load_game("hearts", {option: False})
    with pytest.raises(Disagreement):
        corners_met(replay, 300)


@pytest.mark.parametrize(("agent", "games"), [("duck", 200), extended("ismcts:iterations=50", 40)])
def test_it_beats_random(agent, games):
    assert_clearly_stronger("hearts", agent, "random", 4, games)
