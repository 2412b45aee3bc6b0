"""Dice, tokens and built decks."""

from collections import Counter

import pytest

import sim
from sim.engine.engine import Mode
from sim.errors import PlayError
from sim.loading.variants import make_variant
from sim.model.happenings import Chose, DiceShown
from sim.studies.table import GameTable
from tests.boards.scripts import Table, write
from tests.helpers import extended

DICE = """
dice = Dice(5, per_player=True, seen_by="owner")
fate = Dice(2, faces=("hit", "hit", "miss"))
first = Counter(shape=5)
answer = Counter(shape=3)
"""
CARDS = "name,makes,copies,red,blue\nDen,Wolf,2,2,\nFox,,2,1,2\nOwl,,1,,1\nWolf,,0,,\n"
ZONES = 'deck = Zone(per_player=True, seen_by="nobody")\nfield = Zone()\nwounds = Counter(per_card=True)'


@pytest.mark.parametrize("mode", [Mode.PYTHON, extended(Mode.CHECKED)])
def test_dice_are_fair_and_kept_ones_stay(mode, tmp_path):
    body = """
    me.dice.roll()
    for die, face in enumerate(me.dice):
        game.first[die] = face
    me.dice.roll(keep=[face for face in me.dice if face > 4])
    rival.dice.roll(2)
    game.fate.roll()
    game.answer[0], game.answer[1], game.answer[2] = sum(me.dice), game.dice.count(6), game.fate.count("hit")
    """
    table, again, hits = Table(write(tmp_path, DICE, body), mode=mode), Counter(), 0
    for game in range(400):
        first, mine, theirs = table.begin(game)["first"], table["dice", 0], table["dice", 1]
        assert all(now == before for before, now in zip(first, mine, strict=True) if before > 4)
        assert len(theirs) == 2 and table["answer"] == [
            sum(mine),
            (mine + theirs).count(6),
            table["fate"].count("hit"),
        ]
        again.update(now for before, now in zip(first, mine, strict=True) if before <= 4)
        hits += table["answer"][2]
    assert all(again[face] == pytest.approx(again.total() / 6, rel=0.2) for face in range(1, 7))
    assert hits / 800 == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.parametrize(
    ("then", "is_known"),
    [("", False), ("me.dice.reveal()", True), ("game.dice.reveal(); me.dice.roll(3)", False)],
)
def test_hidden_dice_are_guessed_until_they_are_revealed(then, is_known, tmp_path):
    table = Table(write(tmp_path, DICE, f"me.dice.roll(3)\n{then}"))
    assert set(table.guesses(0, lambda: tuple(table["dice", 0]), 5)) == {tuple(table["dice", 0])}
    guessed = set(table.guesses(1, lambda: tuple(table["dice", 0]), 40))
    assert {len(own) for own in guessed} == {3} and (len(guessed) == 1) == is_known


def test_a_rival_does_not_hear_which_hidden_dice_are_kept(tmp_path):
    body = (
        'me.dice.roll()\nme.dice.roll(keep=me.choose_several("keep", me.dice, 2))\n'
        'rival.choose("call", [1, 2])'
    )
    table = GameTable(make_variant(write(tmp_path, DICE, body)), 1, [1], mode=Mode.PYTHON)
    table.let_agents_play()
    assert [own.faces for own in table.happenings(1) if isinstance(own, DiceShown)] == [
        (None,) * 5,
        (None,) * 3,
    ]
    assert {own.value for own in table.happenings(1) if isinstance(own, Chose)} == {None}


def test_a_plan_counts_the_dice_that_show_a_face(tmp_path):
    (tmp_path / "bold.plan").write_text("act: run if fate[hit] >= 2, hide\n")
    path = write(tmp_path, DICE, 'game.fate.roll()\nme.choose("act", ["hide", "run"])')
    table = Table(path, agents=str(tmp_path / "bold.plan"))
    choices = {(table.begin(game)["fate"].count("hit"), table.simulator.decide()) for game in range(40)}
    assert choices == {(0, 0), (1, 0), (2, 1)}


@pytest.mark.parametrize("mode", [Mode.PYTHON, extended(Mode.CHECKED)])
def test_tokens_need_no_supply_and_come_fresh(mode, tmp_path):
    body = """
    for _ in range(100):
        wolf = game.field.create(game.cards["Den"].makes)
        wolf.wounds += 1
        wolf.destroy()
    game.field.create("Wolf", 3)
    game.box.move_to(me.deck)
    """
    table = Table(write(tmp_path, ZONES, body, CARDS), mode=mode)
    assert table.cards("field") == ["Wolf"] * 3
    assert table.cards("deck", 0) == ["Den", "Den", "Fox", "Fox", "Owl"]


def test_ready_made_decks_come_from_columns(tmp_path):
    path = write(tmp_path, ZONES, 'me.deck.create_deck("red")\nrival.deck.create_deck("blue")', CARDS)
    assert [Table(path).cards("deck", seat) for seat in (0, 1)] == [
        ["Den", "Den", "Fox"],
        ["Fox", "Fox", "Owl"],
    ]
    assert Table(path, {"cards.Den.red": 9, "cards.Fox.copies": 0}).cards("deck", 0) == ["Den"] * 9


def test_a_built_deck_keeps_to_the_limits_and_is_a_secret(tmp_path):
    body = 'for player in game.players:\n    player.build_deck("include", player.deck, 3)'
    table = Table(write(tmp_path, ZONES, body, CARDS))
    while table.scene().decision != "wait":
        table.simulator.advance(0)
    assert (
        table.cards("deck", 0)
        == table.cards("deck", 1)
        == table.cards("deck", 0, viewer=0)
        == ["Den", "Den", "Fox"]
    )
    guessed = set(table.guesses(1, lambda: " ".join(sorted(table.cards("deck", 0))), 150))
    assert guessed == {"Den Den Fox", "Den Den Owl", "Den Fox Fox", "Den Fox Owl", "Fox Fox Owl"}


@pytest.mark.parametrize(
    ("components", "body", "message"),
    [
        (ZONES, 'game.field.create("Wolf", 25)', "All 24 copies of Wolf.*raise max_tokens"),
        (ZONES, 'game.field.create("Wlof")', "Did you mean 'Wolf'"),
        (DICE, "me.dice.roll(6)", "6 dice cannot be rolled"),
        (DICE, "me.dice.roll()\nme.dice.roll(keep=[7])", "none of the dice shows"),
        (DICE, "me.dice.roll()\nme.dice[0] = game.roll(1) + 6", "no face of dice"),
        (DICE, "game.first.roll()", "Only dice have roll"),
        ('dice = Dice(2, faces=(1, "skull"))', "", "all numbers or all text"),
    ],
)
def test_a_mistake_is_explained(components, body, message, tmp_path):
    with pytest.raises((sim.InputError, PlayError), match=message):
        sim.run(
            write(tmp_path, components, body, CARDS), games=1, jit=False, out=tmp_path / "run", report=False
        )


def test_a_misspelt_token_names_its_cell(tmp_path):
    path = write(
        tmp_path, ZONES, 'game.field.create(game.cards["Den"].makes)', CARDS.replace("Den,Wolf", "Den,Wlof")
    )
    with pytest.raises(sim.InputError, match=r"line 2.*did you mean 'Wolf'"):
        make_variant(path)
