"""A search wins no more than chance gives it, and a guess that could not have come about stops nothing."""

import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.kernel.faults import NumberedError
from sim.kit import IMPOSSIBLE
from sim.loading.registry import find_game
from sim.loading.variants import make_variant
from tests.helpers import extended

CARDS = "name,n,kind\nA,0,tool\nB,1,tool\nC,2,tool\nD,3,beast\n"
SCRIPT = """
from sim.kit import Choice, Counter, Script, ScriptAgent, Zone


class Components:
    deck = Zone(seen_by="nobody")
    table = Zone()
    hand = Zone(per_player=True, seen_by="owner")
    purse = Counter(per_player=True, seen_by="owner", high=9)


def guess(game, card):
    rival, me = game.players
    game.end(winner=me if me.choose("guess", range(4)) == card.n else rival)


def revealed(game, rival, me):
    game.box.move_to(rival.hand)
    card = rival.choose("hide", rival.hand)
    rival.hand.reveal()
    guess(game, card)


def picked(game, rival, me):
    game.box.move_to(rival.hand)
    guess(game, game.pick(rival.hand))


def face_down(game, rival, me):
    game.box.move_to(game.deck)
    game.pick(game.deck).move_to(rival.hand)
    guess(game, rival.hand[0])


def deal(game, rival):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    rival.hand.draw(game.deck, 2)


def branch(game, rival, me):
    deal(game, rival)
    rival.score = 2
    if rival.hand.count(kind="beast") == 0:
        me.score = 3
    elif me.choose("take", [True, False]):
        me.score = rival.choose("give", rival.hand.where(kind="beast")).n


def purse(game, rival, me):
    for _ in range(3):
        for player in game.players:
            player.purse += player.choose("take", range(4))
    me.score, rival.score = me.purse, 8


def tie(game, rival, me):
    deal(game, rival)
    if "D" in rival.hand:
        game.deck.top.move_to(game.table)
        me.choose("wait", range(2))


def broken(game, rival, me):
    deal(game, rival)
    me.choose("wait", range(2))
    game.table.draw(me.hand)


def holds_the_beast(game, player):
    return game.players[0].hand["D"].n * player.seat if game.table else player.seat


CASES = {"revealed": revealed, "picked": picked, "face_down": face_down, "branch": branch, "purse": purse,
         "tie": tie, "broken": broken}


def play(game):
    CASES[game.rules.case](game, game.players[0], game.players[1])


def reasoning(game, player, decision):
    return game.players[0].hand["D"].n > 2


REASONER = ScriptAgent(name="reasoner", choose=reasoning)
GAME = Script(name="guessing", cards="four.csv", components=Components, play=play, tie_break=holds_the_beast,
              parameters=[Choice("case", "picked", "What is played.", among=list(CASES))])
"""
MODES = [Mode.PYTHON, extended(Mode.DEFAULT)]
SEARCHES = ["flat_mc:rollouts=6", "ismcts:iterations=24:margin=0"]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guesses")
    (folder / "four.csv").write_text(CARDS)
    (folder / "guessing.py").write_text(SCRIPT)
    return find_game(str(folder / "guessing.py"))


def wins_of_second_seat(game, case, agent, mode, games):
    variant = make_variant(game, {"case": case}, agents=["random", agent])
    return int((Simulator(variant, 1, mode).play(0, games)["winners"] == 2).sum())


@pytest.mark.extended
@pytest.mark.parametrize("agent", SEARCHES)
@pytest.mark.parametrize("case", ["revealed", "picked", "face_down"])
def test_a_search_guesses_a_secret_pick_one_time_in_four(game, case, agent):
    # Four standard errors are 110 games.
    assert wins_of_second_seat(game, case, agent, Mode.DEFAULT, 4_000) == pytest.approx(1_000, abs=110)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("agent", [*SEARCHES, "reasoner", "flat_mc:rollouts=6:rollout=reasoner"])
def test_a_world_that_cannot_be_is_drawn_again(game, agent, mode):
    """Taking the beast wins. A search that scored impossible worlds as they stand would see no sure gain."""
    assert wins_of_second_seat(game, "branch", agent, mode, 6) == 6


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("agent", SEARCHES)
def test_a_guess_that_breaks_a_counters_range_or_a_tie_break_stops_nothing(game, agent, mode):
    variant = make_variant(game, {"case": "purse"}, agents=["random", agent])
    assert (Simulator(variant, 1, mode).play(0, 2)["ending"] == 1).all()
    assert wins_of_second_seat(game, "tie", agent, mode, 4) == 4


@pytest.mark.parametrize("mode", MODES)
def test_a_fault_ends_an_imagined_game_and_still_stops_a_real_one(game, mode):
    simulator = Simulator(make_variant(game, {"case": "broken"}, agents=SEARCHES[0]), 1, mode)
    simulator.begin(0)
    simulator.resample(1, 0)
    simulator.advance(0)
    assert simulator.state.ending == IMPOSSIBLE
    with pytest.raises(NumberedError):
        simulator.play(0, 1)
