"""`reduce_to_view` makes two states equal exactly where `resample` does."""

from collections import defaultdict

import numpy as np
import pytest

from sim.engine.engine import Mode, engine_for
from sim.engine.simulator import Simulator
from sim.kernel import moves
from sim.kernel.interpreted import Record, bytes_of, snapshot
from sim.kernel.streams import STREAM, start_stream
from sim.loading.variants import make_variant
from tests.script.tables import write_script

# So few cards that many games come to the same view.
CARDS = "name,n,copies\nA,0,2\nB,1,2\nC,2,1\n"
START = "game.box.move_to(game.deck)\ngame.deck.shuffle()\ngame.deck.deal(game.hand, 1)\n"
BODIES = {
    "passing": 'me.hand.draw(game.deck)\nme.choose("pass", me.hand).move_to(left.hand)\ngame.hand.pass_on()',
    "peeking": "game.pick(game.players).peek(game.deck.top)\nleft.hand.draw(game.deck)",
    "holding": "card = left.hand.draw(game.deck)\nother = game.pick(left.hand)\n"
    'right.choose("think", range(2))\ncard.move_to(game.row)\nother.move_to(game.pile)',
    "picking": "left.hand.draw(game.deck)\nleft.hand.reveal()\n"
    'card = left.choose("hide", left.hand)\nright.choose("think", range(2))\ncard.move_to(game.bag)',
    "piles": "game.row.draw(game.deck)\ngame.row.draw(game.deck)\ngame.pick(game.row).move_to(game.bag)\n"
    'right.code = right.choose("code", range(2))\nright.hand.move_to(game.pile)',
    "a row": "game.row.draw(game.deck, 2)",
    "holding twice": "left.hand.draw(game.deck)\ncards = [game.pick(left.hand), game.pick(left.hand)]\n"
    'right.choose("think", range(2))\ncards.move_to(game.bag)',
    "showing": "right.hand.draw(game.deck)\ngame.pick(game.players).peek(game.pick(right.hand))",
}


def views(variant, games):
    """For each seat at each decision, the bytes that each of the two functions leaves."""
    simulator, stream = Simulator(variant, 1, Mode.PYTHON), Record(np.zeros((), STREAM))
    linker = engine_for(variant.fitted_game, Mode.PYTHON)._game_linker(True)
    functions = [linker.link(hook).value for hook in (moves.resample, moves.reduce_to_view)]

    def left_by(function, seat):
        state = snapshot(simulator.state)
        start_stream(stream, 0)
        function(state, simulator.rules, seat, stream)
        return seat, bytes_of(state).tobytes()

    for number in range(games):
        simulator.begin(number)
        while not simulator.state.ending:
            for seat in range(variant.players):
                yield [left_by(function, seat) for function in functions]
            simulator.advance(simulator.decide())


def assert_same_classes(pairs):
    by_guess, by_digest = defaultdict(set), defaultdict(set)
    for guess, digest in pairs:
        by_guess[guess].add(digest)
        by_digest[digest].add(guess)
    assert {len(own) for own in (*by_guess.values(), *by_digest.values())} == {1}
    return len(by_guess)


@pytest.mark.parametrize("body", BODIES)
def test_in_small_games(tmp_path, body):
    pairs = list(
        views(make_variant(write_script(tmp_path, START + BODIES[body], CARDS), agents="random"), 40)
    )
    assert 8 < assert_same_classes(pairs) < 0.8 * len(pairs)


def test_in_a_game_with_counters_on_its_cards(request):
    variant = make_variant(str(request.path.with_name("everything.py")), agents="random")
    assert assert_same_classes(views(variant, 2)) > 50
