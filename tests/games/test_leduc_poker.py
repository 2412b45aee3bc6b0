"""Leduc poker against OpenSpiel's, step by step, and against its exact value."""

from collections import Counter

import pyspiel
import pytest
from scipy import stats

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant

ACTIONS = ["fold", "call", "raise"]
RANKS = ["jack", "queen", "king"]


def replay(ours, game):
    """Follow one of our random games in OpenSpiel, and return its actions."""
    theirs, history = pyspiel.load_game("leduc_poker").new_initial_state(), []
    ours.begin(game)
    scene = ours.variant.game.scene(ours.state, ours.rules)
    zones = {str(zone): number for number, zone in scene.zones()}
    # The shared card is the deck's top one, and OpenSpiel numbers the two cards of a rank in turn.
    cards = [scene.cards_in(zones[name])[-1] for name in ("seat 1’s hand", "seat 2’s hand", "deck")]
    assert [scene.name_of(card) for card in cards] == [RANKS[card // 2] for card in cards]
    while not theirs.is_terminal():
        if theirs.is_chance_node():
            theirs.apply_action(cards.pop(0))
            continue
        assert (ours.state.ending, ours.state.seat) == (0, theirs.current_player())
        assert scene.options() == [ACTIONS[action] for action in theirs.legal_actions()]
        assert [ours.state.script.counter_staked[seat] for seat in (0, 1)] == [
            100 - m for m in theirs.money()
        ]
        action = ours.decide()
        history.append(scene.option(action))
        ours.advance(action)
        theirs.apply_action(ACTIONS.index(history[-1]))
    assert ours.state.ending != 0
    assert ours.state.score.tolist() == theirs.returns()
    return tuple(history)


@pytest.mark.parametrize("mode", [Mode.PYTHON, Mode.DEFAULT])
def test_every_way_to_bet_agrees_with_openspiel(mode):
    ours = Simulator(make_variant("leduc_poker"), 1, mode)
    histories = Counter(replay(ours, game) for game in range(1_500))
    # Four ways to fold in each round, and five to finish it.
    assert len(histories) == 4 + 5 * (4 + 5)


def test_random_play_has_the_exact_value():
    rows = Simulator(make_variant("leduc_poker"), 1).play(0, 1_000_000)
    assert stats.ttest_1samp(rows["score"][:, 0], -0.078125).pvalue > 1e-3
