"""Mistakes that a designer makes in the first quarter of an hour with a game of their own."""

from pathlib import Path

import pytest

from sim.experiments.setting import make_setting
from sim.kit import ScriptAgent
from tests.helpers import refusal

SCRIPT = """from sim.kit import Players, Script, Whole, Zone

class Components:
    deck = Zone()

def play(game):
    game.box.move_to(game.deck)
    for card in game.deck:
        game.players[0].score += card.points

GAME = Script(
    name="mine", players=Players(2, 2), cards="mine.csv", components=Components, play=play,
    parameters=[Whole("goal", 6, "The goal.", "printed", low=1, high=9)],
)
"""
SHEET = "Name,Points,Qty\nGold Mine,3,2\nMill,1,4\nInn,2,1\n"


@pytest.fixture(autouse=True)
def own_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SCRIPT)
    Path("mine.csv").write_text(SHEET)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (", low=1, high=9", "", "line 13: Whole(…) is not complete. Add low=…, high=… to it."),
        ("high=9", "high=9, most=9", "line 13: Whole(…) got an unexpected keyword argument 'most'."),
        ("card.points", "card.qty", "knows the column 'qty' as copies"),
    ],
)
def test_a_slip_in_the_script_is_told_in_its_own_terms(old, new, words):
    Path("mine.py").write_text(SCRIPT.replace(old, new))
    assert words in refusal("run mine.py")


def test_every_cell_that_keeps_a_column_from_being_numbers_is_named():
    Path("mine.csv").write_text(SHEET.replace("Mill,1", "Mill,1/3/6").replace("Inn,2", "Inn,x3"))
    message = refusal("run mine.py")
    assert "'Points' of Mill is '1/3/6'" in message and "'Points' of Inn is 'x3'" in message


def test_the_column_of_copies_is_set_by_its_own_title():
    variant = make_setting("mine.py", {"cards.Mill.qty": 7}).variant()
    assert list(variant.game.card_rules.deck_for(variant.values).copies) == [2, 7, 1]


def test_a_name_with_a_space_is_said_to_need_quotes():
    assert "Put quotes round" in refusal("run mine.py --set cards.Gold Mine.points=2")


def test_an_agent_with_no_about_is_described_by_its_docstring():
    def choose(game, player, decision):
        """Saves up for
        its best ship.

        This is for the maintainer.
        """

    assert ScriptAgent(name="saver", choose=choose).about == "Saves up for its best ship."
    assert ScriptAgent(name="saver", choose=choose, about="Saves.").about == "Saves."
