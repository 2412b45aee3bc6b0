"""The cells of a script's card list: misspelt ones, placeholders in another list, and setting any card's."""

import shlex
from pathlib import Path

import pytest

from sim.errors import InputError
from sim.inputs.syntax import parse_assignments
from sim.loading.variants import make_variant
from tests.helpers import answer, assert_same_rows, evenhand, refusal, rows
from tests.inputs.scripts import PLAIN, SUM, figure, write_game

LANDS = 'game.box.count(kind="land")'


def kinds(*cells):
    return "name,kind\n" + "".join(f"Card {n},{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize("slip", ["land.", "Land", "lánd", "lnad", "lands", "lnd", "landd", "land?", "la nd"])
def test_a_lone_misspelling_is_named(slip):
    write_game(LANDS, kinds(slip, "land", "land", "ship"))
    with pytest.raises(InputError) as caught:
        make_variant("game.py")
    assert f"line 2: 'kind' of Card 0 is {slip!r}, which looks like a slip for 'land'" in str(caught.value)
    assert figure({"cards.Card 0.kind": "land"}) == 3


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("wood", "wool"),
        ("sword", "word"),
        ("tier II", "tier III"),
        ("level 1", "level 11"),
        ("grade", "grade+"),
    ],
)
def test_a_lone_value_that_only_resembles_another_is_read(usual, other):
    write_game(f"game.box.count(kind={usual!r})", kinds(usual, usual, other))
    assert figure() == 2


def test_a_spelling_is_meant_if_the_script_or_a_setting_names_it():
    write_game(
        'game.box.count(kind="plan") + 10 * game.box.count(kind="plant")', kinds("plant", "plant", "plan")
    )
    assert figure() == 21
    write_game('game.box.count(kind="plant")', kinds("plant", "plant", "plan"))
    assert figure({"cards.Card 2.kind": "plan"}) == 2


def test_a_search_does_not_miss_a_misspelt_word():
    count = 'len([card for card in game.box if "Attack" in card.kind])'
    write_game(count, kinds("Action Attack", "Attack", "Action Atack", "Action", "Action", "Action."))
    with pytest.raises(InputError, match=r"line 4: .* a slip for 'Action Attack'\.\nCorrect"):
        make_variant("game.py")
    assert figure({"cards.Card 2.kind": "Action Attack"}) == 3


def test_a_misspelt_name_among_copies_is_named():
    write_game('game.box.count("Copper")', "name,points\nCopper,1\nCopper,1\nCoper,1\n")
    assert "--set cards.Coper.name=Copper" in refusal(f"run game.py {PLAIN}")
    assert figure({"cards.Coper.name": "Copper"}) == 3


@pytest.mark.parametrize(
    ("rules", "total"),
    [
        ({"cards.Guild.points": 10, "cards.Keep.points": 20, "cards.Mint.points": 8}, 39),
        ({"cards.?.points": 10, "cards.$8*.points": 8}, 29),
        ({"cards.Keep.points": 0, "cards.placeholders.points": 5, "cards.?.points": 10}, 16),
        ({"cards.placeholders.copies": 0}, 1),
        ({"cards.?.copies": 0, "cards.Mint.points": 8}, 9),
        ({"cards.Guild.copies": 0, "cards.placeholders.points": 3}, 7),
    ],
)
def test_placeholders_are_given_a_worth_or_left_out(rules, total):
    write_game(SUM, "name,points\nHut,1\n")
    Path("draft.csv").write_text("name,points,art\nGuild,?,?\nHut,1,?\nKeep,?,3\nMint,$8*,4\n")
    assert figure({"cards": "draft.csv", **rules}) == total


def test_a_card_that_is_left_out_leaves_no_row_to_compute_with():
    write_game("min(row.points for row in game.cards)", "name,points\nHut,1\n")
    Path("draft.csv").write_text("name,points,copies\nGuild,?,0\nHut,4,1\n")
    assert figure({"cards": "draft.csv"}) == 4


def test_the_advice_works_and_is_stored_with_the_run():
    write_game(SUM, "name,points\nHut,1\n")
    Path("draft.csv").write_text("name,points\nOld Mint,$8*\nHut,1\n")
    command = f"run game.py {PLAIN} --set cards=draft.csv"
    advice = [line for line in refusal(command).splitlines() if "--set" in line]
    for folder, line, total in zip("ab", advice, (9, 1), strict=True):
        evenhand(f"{command} --out {folder}", *shlex.split(line[line.index("--set") : line.index("   or")]))
        evenhand(f"resume {folder} --games 3")
        assert list(rows(folder).figure) == [total] * 3
        assert "matches the stored row" in evenhand(f"replay {folder} --game 2").stdout
    evenhand("run b/experiment.toml --games 3 --no-report --out again")
    assert_same_rows("b", "again")


@pytest.mark.parametrize("cell", ["?", "", "2-4", "3+"])
def test_copies_that_are_not_settled(cell):
    write_game(SUM, f"name,points,copies\nHut,1,2\nHall,10,{cell}\n")
    assert "--set cards.Hall.copies=1" in refusal(f"run game.py {PLAIN}")
    assert figure({"cards.Hall.copies": 3}) == figure({"cards.placeholders.copies": 3}) == 32


def test_too_many_cards_are_blamed_on_their_column():
    write_game(SUM, "name,points,Amount\nLoan,1,5000\nBond,2,20000\n")
    message = refusal(f"run game.py {PLAIN}")
    assert "the column 'Amount' was taken for the number of copies, which makes 25,000 cards" in message


NAMES = [
    "E=mc2",
    "Dr. E=mc2",
    "St. Ives",
    "Ann, the Bold",
    "Act 1: Dawn",
    'Ol\' "Red"',
    "+2",
    "-2",
    "[X]",
    "a.b=c",
]


@pytest.mark.parametrize("name", NAMES)
def test_any_cards_cells_can_be_set_and_swept(name):
    quoted = (own.replace('"', '""') for own in NAMES)
    cards = "name,points\n" + "".join(f'"{own}",0\n' for own in quoted)
    write_game(f"game.cards[{name!r}].points", cards)
    key = f"cards.{name}.points"
    evenhand(f"run game.py {PLAIN} --out a", "--set", f"{key}=4", "--sweep", f"{key}=5,6")
    assert sorted(set(rows("a").figure)) == [4, 5, 6]
    evenhand("run a/experiment.toml --no-report --out again")
    assert_same_rows("a", "again")


def test_such_a_cell_can_be_tuned():
    write_game(SUM, 'name,points\n"E=mc2, v1.0: final",1\n')
    data = answer(
        "tune game.py --games 2 --no-jit --seed 1", "--vary", "cards.E=mc2, v1.0: final.points=1..3"
    )
    assert data["tried"] == 3


def test_a_value_may_hold_the_same_signs():
    assert parse_assignments(["cards.A.test=>=", 'cards.B.text="x.y=z"', "cards.E=mc2.weight=1.5"]) == {
        "cards.A.test": ">=",
        "cards.B.text": "x.y=z",
        "cards.E=mc2.weight": 1.5,
    }


def test_a_bare_number_among_percentages_is_named():
    write_game(f"int(100 * {SUM})", "name,points\nHut,5%\n")
    Path("draft.csv").write_text("name,points\nHut,50%\nHall,25\n")
    assert "'25', whose unit is not that" in refusal(f"run game.py {PLAIN} --set cards=draft.csv")
    assert figure({"cards": "draft.csv", "cards.Hall.points": 0.25}) == 75
