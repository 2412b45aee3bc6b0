"""Sets of cards that take several words, of which the last are unused, give the games that Python gives."""

import re

import pytest

from sim.engine.engine import Mode
from sim.loading.registry import find_game
from sim.script.runtime import card_sets
from tests.script import direct
from tests.script.comparing import calls_of, direct_story, simulator_for, translated_story, write_script

# Copper fills more than two words, Gold ends where a word does, and nobody can have a Moat.
CARDS = """name,cost,suit,copies
Duchy,5,land,3
Copper,0,coins,150
Gold,6,coins,39
Moat,2,spells,0
Witch,5,spells,24
Silver,3,coins,1
"""
CASES = """
def deal(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, 6)


def check_buying_out_a_supply(game):
    deal(game)
    game.box.draw(game.deck, 25)
    for _ in range(8):
        for player in game.players:
            game.marker = game.roll(7)
            affordable = [card for card in game.box if card.cost <= game.marker]
            if card := player.choose("buy", [own for own in game.box if own.cost <= 5], optional=True):
                card.move_to(player.hand)
            player.score += show(game, len(affordable))
            for row in game.cards:
                show(game, (row in game.box) + 2 * (row in player.hand) + 4 * game.box.count(row))


def check_choosing_among_copies(game):
    deal(game)
    for player in game.players:
        player.hand.draw(game.deck, 30)
        coins = player.hand.where(suit="coins")
        player.score += player.choose("one", coins).cost
        player.choose_several("some", coins, most=3).move_to(game.box)
        for card in player.hand.where(suit="spells"):
            card.move_to(game.box)
            show(game, len(player.hand))
        game.box.move_to(game.discards)
        player.score += show(game, game.discards.top.cost if game.discards else 0)


def check_draws_that_outlast_the_deck(game):
    deal(game)
    game.box.draw(game.deck, len(game.deck) - 7)
    for _ in range(4):
        for player in game.players:
            player.hand.move_to(game.discards)
            player.hand.draw_up_to(game.deck, 3 * player.choose("count", range(1, 7)))
            player.score += show(game, player.hand.sum("cost") + len(game.deck))


def check_a_filter_or_else_a_zone(game):
    deal(game)
    for player in game.players:
        for suit in ("land", "spells"):
            for card in player.hand.where(suit=suit) or player.next.hand:
                show(game, card.cost)
            player.score += player.choose("card", player.hand.where(suit=suit) or player.hand).cost
            show(game, (player.hand.where(suit=suit) or game.deck)[0].cost)


def check_a_filter_that_is_wanted_after_its_fallback(game):
    deal(game)
    for player in game.players:
        following = player.hand.where(suit="spells")
        allowed = following or player.hand
        player.score += show(game, len(allowed)) + show(game, len(following))


def dearest(game, player, decision):
    if decision.name == "buy":
        return decision.first_of("Silver", "Moat", "Witch", "Copper")
    return decision.at_random()


DEAREST = ScriptAgent(name="dearest", choose=dearest)
"""
NAMES = re.findall(r"def (check_\w+)", CASES)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    path = write_script(tmp_path_factory.mktemp("copies"), CASES, NAMES)
    path.with_name("cards.csv").write_text(CARDS, "utf-8")
    return path, direct.load(path)


def test_the_last_words_are_unused(scripts):
    simulator = simulator_for(str(scripts[0]), 0, Mode.PYTHON)
    simulator.begin(0)
    position = simulator.state.script
    assert (position.word_count, position.members.shape[1]) == (4, 6)


@pytest.mark.parametrize("name", NAMES)
def test_compiled_code_gives_what_python_gives(scripts, name):
    game, case = find_game(str(scripts[0])), NAMES.index(name)
    simulator, spare = (simulator_for(game, case, Mode.DEFAULT) for _ in range(2))
    for number in range(10):
        assert translated_story(simulator, number, spare) == direct_story(scripts[1], case, number)


def test_a_zone_stands_in_for_an_empty_filter_without_a_branch(scripts):
    game = find_game(str(scripts[0]))
    assert len(calls_of(game, "check_a_filter_or_else_a_zone", card_sets.take_zone_if_empty)) == 2


@pytest.mark.extended
@pytest.mark.parametrize("agents", ["random", "dearest"])
@pytest.mark.parametrize("name", NAMES)
def test_agents_that_are_asked_in_place_play_the_same_games(scripts, name, agents):
    compiled, plain = (
        simulator_for(str(scripts[0]), NAMES.index(name), mode, agents).play(0, 8)["score"].tolist()
        for mode in (Mode.DEFAULT, Mode.PYTHON)
    )
    assert compiled == plain
    assert len(set(map(tuple, plain))) > 1
