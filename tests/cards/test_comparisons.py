"""A card is fine, or too strong, only by a comparison that shows it."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
STARTER, PANTRY = HERE / "starter.py", HERE / "pantry.py"
TOWERS = [f"{colour} Tower" for colour in ("Red", "Blue", "Green", "Yellow", "Black")]


def sheet(base, *rows, replacing=("", "")):
    Path("sheet.csv").write_text(
        (HERE / base).read_text().replace(*replacing) + "".join(f"{r}\n" for r in rows)
    )
    return {"cards": "sheet.csv"}


def having(verdict, rows):
    return sorted(name for name, row in rows.items() if row.verdict == verdict)


@pytest.mark.parametrize("more", [(), ("Palace,building,8,,90,2",)])
def test_the_dearest_card_is_too_strong_if_it_is_out_of_all_proportion(judged, more):
    rows = judged(STARTER, "builder", 15_000, 1, sheet("dear.csv", *more))
    assert rows["Castle"].verdict == "strong"
    assert rows["Castle"].value_for_price > 5


def test_the_dearest_card_is_fine_if_it_is_priced_in_line(judged):
    castle = judged(STARTER, "builder", 15_000, 1)["Castle"]
    assert castle.worth.low > 0.2
    assert castle.verdict == "fine"


def test_identical_cards_are_not_each_others_peers(judged):
    rows = judged(STARTER, "builder", 30_000, 1, sheet("five.csv"))
    assert set(TOWERS) <= set(having("strong", rows))
    assert not {peer for name in TOWERS for peer in rows[name].compared_with} & set(TOWERS)
    assert "Red Tower" not in rows["Hut"].compared_with


def test_nor_are_overpowered_cards_that_differ_a_little(judged):
    towers = [f"{name},building,4,,{points},1" for points, name in enumerate(TOWERS, 13)]
    rows = judged(STARTER, "builder", 60_000, 1, sheet("starter.csv", "Hut,building,4,,3,4", *towers))
    assert set(TOWERS) <= set(having("strong", rows))


@pytest.mark.extended
@pytest.mark.parametrize("points", [[12] * 4, [12] * 9, [12, 12, 12, 13]])
def test_overpowered_cards_are_found_though_one_stands_in_for_another(judged, points):
    feasts = [f"Feast {n},food,4,{own},plain,6" for n, own in enumerate(points)]
    rows = judged(PANTRY, "hungry", 15_000, 1, sheet("pantry.csv", *feasts))
    assert "Feast 3" in having("strong", rows)
    assert not [name for name in having("fine", rows) if name.startswith("Feast")]


def test_a_card_with_nothing_beside_it_is_not_called_fine(judged):
    Path("one.csv").write_text("name,kind,cost,points,suit,copies\nFeast,food,4,12,jam,6\n")
    feast = judged(PANTRY, "hungry", 3_000, 1, {"cards": "one.csv"})["Feast"]
    assert (feast.verdict, feast.reason, feast.may_be) == ("undecided", "alone", ["strong"])


def test_no_card_is_fine_where_one_seat_always_wins(judged):
    rows = judged(
        PANTRY, "hungry", 5_000, 1, sheet("pantry.csv", "Feast,food,4,12,plain,6") | {"head_start": 200}
    )
    assert rows["Feast"].worth.value == 0
    assert {(row.verdict, row.reason) for row in rows.values()} == {("undecided", "one-sided")}


def test_where_games_stall_no_card_is_fine_and_a_flag_must_hold_however_they_had_ended(judged):
    assert having("fine", judged(PANTRY, "hungry", 10_000, 1, sheet("pantry.csv")))
    assert not having("fine", judged(PANTRY, "hungry", 10_000, 1, sheet("pantry.csv") | {"stalling": 4}))
    rules = sheet("pantry.csv", "Feast,food,4,12,plain,6")
    assert judged(PANTRY, "hungry", 10_000, 1, rules | {"stalling": 4})["Feast"].verdict == "strong"
    feast = judged(PANTRY, "hungry", 10_000, 1, rules | {"stalling": 45})["Feast"]
    assert (feast.verdict, feast.reason) == ("undecided", "stalls")
