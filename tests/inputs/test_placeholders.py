"""Stray cells and placeholders in a script's own list are named, and never computed with."""

import pytest

from sim.errors import InputError
from tests.helpers import answer, evenhand, refusal, rows
from tests.inputs.reading import CASES
from tests.inputs.scripts import PLAIN, SUM, figure, write_game

SHIELDS = "name,shield\nA,0\nB,0\nC,1\nD,n/a\n"
DRAFT = "name,points,kind\nHut,1,house\nGuild,?,?\nMint,$8*,house\nKeep,TBD,fort\n"


def having(test):
    return f"len([card for card in game.box if {test}])"


def test_every_stray_cell_is_named_at_once():
    expression = f"100 * {having('card.shield')} + 10 * {having('card.rare')} + game.box.count(kind='land')"
    write_game(expression, (CASES / "text_truth.csv").read_bytes())
    message = refusal(f"run game.py {PLAIN}")
    assert "line 4: 'kind' of C is 'land.'" in message
    assert "line 5: 'shield' of D is 'n/a'" in message and "line 5: 'rare' of D is 'yes?'" in message
    assert figure({"cards.C.kind": "land", "cards.D.shield": 0, "cards.D.rare": True}) == 123


@pytest.mark.parametrize(
    "expression",
    [
        having("card.shield"),
        f"4 - {having('not card.shield')}",
        having("card.shield and card.name != 'A'"),
        having("bool(card.shield)"),
        having("card.shield > 0"),
        having("card.shield == 1"),
        having("card.shield in (1, 2)"),
        having("any([card.shield])"),
        "game.box.count(shield=1)",
        "sum(1 if card.shield else 0 for card in game.box)",
        "sum(card['shield'] for card in game.box)",
        "max(game.box, key=lambda card: card.shield).shield",
    ],
)
def test_however_a_script_computes_with_the_column(expression):
    write_game(expression, SHIELDS)
    with pytest.raises(InputError, match="line 5: 'shield' of D is 'n/a', which is not a number"):
        figure()
    assert figure({"cards.D.shield": 0}) == 1


@pytest.mark.parametrize("cells", ["VERO,FALSO,FALSO", "on,off,off", "Y,,N", "S,N,N", "yes,0,no", "X,-,0"])
def test_other_ways_to_write_no_are_not_true(cells):
    write_game(
        having("card.rare"),
        "name,cost,rare\n" + "".join(f"C{n},1,{c}\n" for n, c in enumerate(cells.split(","))),
    )
    if cells.startswith("X"):
        # Beside a number, an X could be a variable.
        assert figure({"cards.X.rare": 1}) == 1
    else:
        assert figure() == 1


@pytest.mark.parametrize("cell", ["-", "none", "n/a", "no"])
def test_a_text_that_says_none_is_not_true(cell):
    write_game(having("card.ability"), f"name,ability\nA,Flying\nB,{cell}\nC,Haste\nD,Reach\n")
    assert f"'ability' of B is {cell!r}, which is text, and so would count as true" in refusal(
        f"run game.py {PLAIN}"
    )
    evenhand(f"run game.py {PLAIN} --out a", "--set", 'cards.B.ability=""')
    assert rows("a").figure[0] == 3


def test_a_column_that_is_compared_as_text_stays_text_beside_one_that_is_computed_with():
    cards = "name,rank,points\nA,9,1\nB,10,?\nC,J,4\nD,J,8\n"
    write_game("sum(card.points for card in game.box if card.rank and card.rank != 'J')", cards)
    assert figure({"cards.?.points": 2}) == 3
    write_game("sum(a.points for a in game.box for b in game.box if a.rank == b.rank and a is not b)", cards)
    assert figure({"cards.?.points": 2}) == 12


def test_two_placeholders_are_not_a_pair():
    pairs = "len([a for a in game.box for b in game.box if a.rank == b.rank and a is not b])"
    write_game(pairs, "name,rank\nA,1\nB,?\nC,?\nD,2\n")
    assert "'rank' of B is '?'" in refusal(f"run game.py {PLAIN}")
    assert figure({"cards.B.rank": 3, "cards.C.rank": 4}) == 0


def test_an_agent_does_not_take_a_zero_for_true():
    write_game("1", SHIELDS)
    with open("game.py", "a", encoding="utf-8") as script:
        script.write(
            "def choose(game, player, decision):\n"
            "    return 1 if game.cards['A'].shield else 0\n"
            "WARY = ScriptAgent(name='wary', choose=choose)\n"
        )
    assert "'0' would count as true (game.csv, line 2)" in refusal(f"run game.py {PLAIN} --agents wary")


def test_a_mistake_elsewhere_is_still_reported_as_such():
    write_game(f"{SUM} + game.figrue", DRAFT)
    assert "Did you mean 'figure'" in refusal(f"run game.py {PLAIN}")


def test_a_workbook_with_a_placeholder():
    write_game(SUM, (CASES / "placeholder.xlsx").read_bytes(), file="game.xlsx")
    message = refusal(f"run game.py {PLAIN}")
    assert "cell C4: 'Points' of Guild is '?'" in message and "placeholders={'?': None}" in message
    assert (figure({"cards.Guild.points": 5}), figure({"cards.Guild.copies": 0})) == (12, 7)


@pytest.mark.parametrize(
    ("declared", "rules", "total"),
    [
        ({"?": 10, "$8*": 8, "TBD": 0}, {}, 19),
        ({"?": None, "$8*": 8, "TBD": None}, {}, 9),
        ({"Points": {"?": 20}, "?": 10, "$8*": 8, "TBD": None}, {}, 29),
        ({"?": None, "$8*": 8}, {"cards.Keep.points": 100}, 109),
        ({"?": 10, "$8*": 8, "TBD": None}, {"cards.Guild.points": 0, "cards.Keep.points": 30}, 39),
    ],
)
def test_a_script_says_what_placeholders_stand_for(declared, rules, total):
    write_game(SUM, DRAFT, f"placeholders={declared!r}")
    assert figure(rules) == total


def test_a_worth_may_be_a_fraction_or_a_text():
    expression = f"int(2 * {SUM}) + 100 * game.box.count(kind='fort')"
    write_game(expression, DRAFT, "placeholders={'?': 0.5, '$8*': 8, 'TBD': 0, 'kind': {'?': 'fort'}}")
    assert figure() == 219


def test_what_the_script_says_is_noted_and_survives_a_stored_run():
    write_game(SUM, DRAFT, "placeholders={'?': 10, '$8*': 8, 'TBD': None}")
    note = answer(f"run game.py {PLAIN} --out a")["table_notes"][0]["sentence"]
    assert "Read 4 rows as 3 cards" in note and "takes '?' for 10" in note and "placeholders: Keep" in note
    evenhand("resume a --games 3 --trust-code")
    assert list(rows("a").figure) == [19] * 3
    assert "matches the stored row" in evenhand("replay a --game 2 --trust-code").stdout


@pytest.mark.parametrize("declared", ["['?']", "{'?': [1]}", "{'pionts': {'?': 1}}"])
def test_placeholders_in_another_form_are_refused(declared):
    write_game(SUM, DRAFT, f"placeholders={declared}")
    assert "placeholders" in refusal(f"run game.py {PLAIN}")


@pytest.mark.parametrize("test", ["card.shield", "card.shield == 1", "card.shield > 0"])
def test_a_copies_function_does_not_compute_with_text_either(test):
    copies = f"copies=lambda card, rules: 10 if {test} else 1"
    write_game("len(game.box)", SHIELDS, copies)
    assert "line 5 holds 'n/a'" in refusal(f"run game.py {PLAIN}")
    write_game("len(game.box)", SHIELDS, f"{copies}, placeholders={{'n/a': 0}}")
    assert figure() == 13
