"""A card is dead only if the best player who is bound to use it loses."""

from importlib.resources import files
from pathlib import Path

import pytest

import sim
from tests.cards.test_comparisons import PANTRY, sheet
from tests.cards.test_planted import BAZAAR, without

CHAPEL_LIST = Path(__file__).parent / "chapel_list.py"
OPEN = ("undecided", "poor for this player")


def standing(row):
    return row.verdict, row.reason


def test_the_halves_of_a_pair_are_not_dead_for_a_bot_that_never_joins_them(judged):
    rows = judged(BAZAAR, "keen", 25_000, 1, without("Crown"))
    for name in ("Lock", "Key"):
        assert rows[name].worth.high < 0
        assert standing(rows[name]) == OPEN
    assert rows["Dust"].verdict == "dead"


def test_nor_is_a_card_that_pays_only_as_a_set(judged):
    rows = judged(
        PANTRY,
        "hungry",
        20_000,
        1,
        sheet("pantry.csv", "Crumb,food,4,0,plain,6", replacing=("jam,0", "jam,6")),
    )
    assert rows["Jam"].worth.high < -0.1
    assert standing(rows["Jam"]) == OPEN
    assert rows["Crumb"].verdict == "dead"


@pytest.mark.parametrize("cheap", [["Pea,food,1,1,plain,6"], [f"{own},food,1,1,plain,1" for own in "ABC"]])
def test_nor_are_the_cards_of_a_set_that_the_sheet_does_not_show(judged, cheap):
    rows = judged(PANTRY, "hungry", 20_000, 1, sheet("pantry.csv", "Crumb,food,4,1,plain,6", *cheap))
    assert {standing(row) for row in rows.values() if row.cost == 1} == {("undecided", "collected")}
    assert rows["Crumb"].verdict == "dead"


def test_a_card_that_is_never_on_offer_is_dead_only_if_saving_for_it_would_not_pay(judged):
    more = (
        "Banquet,food,9,40,plain,6",
        "Caviar,food,9,3,plain,6",
        "Marker,token,3,1,plain,6",
        "Scrap,food,3,1,plain,6",
    )
    rows = judged(PANTRY, "hungry", 8_000, 1, sheet("pantry.csv", *more))
    assert standing(rows["Caviar"]) == ("dead", "never met")
    assert standing(rows["Banquet"]) == standing(rows["Marker"]) == ("undecided", "never met")


@pytest.mark.extended
def test_chapel_is_not_dead_since_a_player_who_is_bound_to_it_wins(judged):
    cards = (files("sim.games.deck_builder") / "cards.csv").read_text()
    Path("cards.csv").write_text(cards + "Pebble,treasure,4,1,,,,\n")
    rows = judged("deck_builder", "ultimate", 30_000, 1, {"cards": "cards.csv"})
    assert rows["Chapel"].taken.value == 0
    assert rows["Chapel"].worth.high < 0
    assert standing(rows["Chapel"]) == standing(rows["Village"]) == OPEN
    assert rows["Pebble"].verdict == "dead"
    run = sim.run("deck_builder", agents=["ultimate", CHAPEL_LIST], games=400, seed=1, report=False)
    assert run.games().win_2.mean() > 0.6
