"""Fair costs, the price list and the corrected sheet, in a market whose right prices are known."""

import itertools
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import sim
from sim.analysis.estimates import around
from sim.studies.cards.prices import Prices, counterparts, fair_cost, fair_costs, is_off_the_line
from sim.studies.cards.standards import FairLine
from sim.studies.cards.subjects import Subject
from sim.studies.cards.verdicts import Judgement
from tests.helpers import answer, edit, evenhand, refusal

pytestmark = pytest.mark.usefixtures("no_charts")

FAIR = Path(__file__).with_name("fair.py")
SOUND = FAIR.with_suffix(".csv").read_text()
# By a card's row below the header.
SPOILT = {4: -2, 11: 3, 16: -3, 21: 2, 23: -2}


def sheet(spoilt):
    header, *rows = SOUND.splitlines()
    for row, change in spoilt.items():
        cells, _, cost = rows[row - 1].rpartition(",")
        rows[row - 1] = f"{cells},{int(cost) + change}"
    Path("mine.csv").write_text("\n".join([header, *rows, ""]))
    return {"cards": "mine.csv"}


def right_cost(row):
    return int(SOUND.splitlines()[row].rpartition(",")[2])


def study(rules, games=200_000, **more):
    return sim.cards(FAIR, agents="shrewd", rules=rules, games=games, seed=1, **more).summary()


@pytest.mark.extended
def test_a_sound_sheet_is_passed_and_its_cards_are_named_by_their_columns():
    found = study({}, 150_000, fix=True)
    assert {row["verdict"] for row in found["cards"]} == {"fine"}
    assert (found["changes"], found["corrected"]) == ([], None)
    first = next(row for row in found["cards"] if row["sheet_row"] == 1)
    assert (first["name"], first["listed_name"]) == ("red (Points 2, Cost 2)", "card 1")


@pytest.mark.extended
def test_a_flagged_card_for_which_the_first_search_had_no_time_is_still_corrected(monkeypatch):
    monkeypatch.setattr("sim.studies.cards.study._Sequel.look_for_fixes", lambda self, trials: None)
    found = study(sheet({16: -3}), 400_000, fix=True)
    assert [own["card"] for own in found["changes"]] == ["card 16"]


def test_spoilt_costs_get_their_fair_ones_and_the_price_list_has_the_rules_rates():
    found = study(sheet(SPOILT))
    rows = {row["sheet_row"]: row for row in found["cards"]}
    assert {row for row, own in rows.items() if own["verdict"] in ("strong", "weak", "dead")} == set(SPOILT)
    assert all(abs(own["fair_cost"]["value"] - right_cost(row)) < 1 for row, own in rows.items())
    rates = {own["column"]: own["value"]["value"] for own in found["price_list"]["rates"]}
    assert rates == pytest.approx({"points": 1, "stars": 2}, abs=0.15)
    header = evenhand("export", found["folder"]).stdout.splitlines()[0].split(",")
    assert {"Cost", "fair_cost", "fair_cost_low"} <= set(header)


def test_spare_games_decide_a_card_that_lies_near_the_limit(judged):
    rules, name = sheet({4: -2}), "red (Points 1, Stars 1, Cost 1)"
    assert judged(FAIR, "shrewd", 8_000, 1, rules)[name].verdict == "undecided"
    assert judged(FAIR, "shrewd", 8_000, 1, rules, spare_games=100_000)[name].verdict == "strong"


@pytest.mark.extended
def test_fix_brings_the_spoilt_costs_back_in_a_new_file():
    rules = sheet(SPOILT)
    spoilt = Path("mine.csv").read_text()
    found = study(rules, 400_000, fix=True)
    assert {own["card"] for own in found["changes"]} == {f"card {row}" for row in SPOILT}
    costs = [int(line.rpartition(",")[2]) for line in Path(found["corrected"]).read_text().splitlines()[1:]]
    assert all(abs(cost - right_cost(row)) <= (row in SPOILT) for row, cost in enumerate(costs, 1))
    assert found["correction"]["still_flagged"] == found["correction"]["side_effects"] == []
    assert Path("mine.csv").read_text() == spoilt
    assert sim.load(found["folder"]).summary()["corrected"] == found["corrected"]
    assert "5 cells changed" in Path(found["report"]).read_text(encoding="utf-8")


@pytest.mark.extended
def test_fix_writes_a_corrected_sheet_for_the_list_that_the_script_itself_names():
    sheet({16: -3})
    shutil.copy(FAIR, "mine.py")
    edit("mine.py", "fair.csv", "mine.csv")
    found = sim.cards("mine.py", agents="shrewd", games=300_000, seed=1, fix=True).summary()
    written = Path(found["corrected"])
    assert (written.name, found["seed"]) == ("mine_corrected.csv", 1)
    costs = [int(line.rpartition(",")[2]) for line in written.read_text().splitlines()[1:]]
    assert all(abs(cost - right_cost(row)) <= (row == 16) for row, cost in enumerate(costs, 1))


@pytest.mark.extended
def test_fix_leaves_what_is_to_be_kept():
    found = study(sheet({4: -2, 16: -3}), 400_000, fix=True, keep=["card 4", "Cost"])
    assert {(own["card"], own["column"]) for own in found["changes"]} == {("card 16", "points")}
    assert found["correction"]["still_flagged"] == ["red (Points 1, Stars 1, Cost 1)"]


@pytest.mark.extended
def test_a_colour_that_matters_is_not_pooled_away():
    Path("mine.csv").write_text(SOUND.replace("green,4,0", "gold,4,0"))
    found = study({"cards": "mine.csv"}, 60_000)
    assert [(row["sheet_row"], row["verdict"]) for row in found["cards"] if row["verdict"] != "fine"] == [
        (9, "strong")
    ]


def test_only_and_ignore_pick_the_cards():
    line = f"cards {FAIR} --agents shrewd --games 2000 --only Colour=red,blue --ignore stars=0"
    found = answer(line)
    assert len(found["cards"]) == 14
    assert "--only Colour=red,blue --ignore stars=0" in found["command"]
    assert json.loads(Path(found["folder"], "study.json").read_text())["plan"]["ignore"] == ["stars=0"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--only colour", "takes a column of the card list and a value"),
        ("--only color=red", "Did you mean"),
        ("--ignore colour=rde", "Did you mean 'red'"),
        ("--only stars=0 --ignore stars=0", "leave no card"),
        ("--keep cots", "Did you mean"),
        ("--pair Lock", "two different cards"),
        ("--pair Lock,Key", "Lock"),
    ],
)
def test_a_mistake_is_refused_and_leaves_nothing(flags, words):
    assert words in refusal(f"cards {FAIR} --agents shrewd {flags}")
    assert not Path("results").exists()


@pytest.mark.extended
def test_most_of_a_long_list_is_decided_and_its_planted_cards_are_found():
    luck = random.Random(1)
    cards = [(luck.randint(2, 30), luck.randint(0, 20)) for _ in range(700)]
    rows = [f"No. {n},red,{p},{s},{p + 2 * s - 4 * (n < 3)}" for n, (p, s) in enumerate(cards)]
    Path("long.csv").write_text("\n".join(["name,colour,points,stars,cost", *rows]))
    found = study({"cards": "long.csv", "turns": 8}, 1_500_000)["cards"]
    assert {row["name"] for row in found if row["verdict"] not in ("fine", "undecided")} == {
        "No. 0",
        "No. 1",
        "No. 2",
    }
    assert sum(row["verdict"] == "fine" for row in found) > 350


@pytest.mark.extended
def test_a_cost_that_is_easier_to_pay_when_spread_does_not_make_points_seem_a_drawback():
    """Each column that a cost is spread over saves 3, and the cards with most points have the fewest."""
    shutil.copy(FAIR, "mine.py")
    edit("mine.py", "fair.csv", "mine.csv")
    edit("mine.py", '2 * card.stars - card.cost + 3 * card.colour.count("gold")', "saving(card)")
    saving = (
        "def saving(card):\n    return sum(3 - n for n in (card.wood, card.stone, card.iron) if n > 0)\n\n\n"
    )
    edit("mine.py", "def gain(", f"{saving}def gain(")
    rows = ["points,wood,stone,iron"]
    for parts, more, copy in itertools.product((1, 2, 3), (0, 1, 2), range(3)):
        points = 2 * (3 - parts) + more
        cells = [points + 3, *[3] * (parts - 1), *[0] * (3 - parts)]
        rows.append(",".join(map(str, [points, *cells[copy:], *cells[:copy]])))
    Path("mine.csv").write_text("\n".join(rows))
    found = sim.cards("mine.py", agents="shrewd", cost="wood,stone,iron", games=100_000, seed=1).summary()
    rates = {own["column"]: own["value"]["value"] for own in found["price_list"]["rates"]}
    assert rates == pytest.approx({"points": 1, "parts of the cost": 3}, abs=0.3)
    assert "spreading a cost over one more column is worth" in Path(found["report"]).read_text("utf-8")


@pytest.mark.parametrize(
    ("gaps", "expected"), [({}, 8), ({8: 0.0, 6: 0.04}, 8), ({8: 0.0, 6: 0.0}, 6), ({8: 0.05}, 13)]
)
def test_the_fair_cost_is_the_nearest_that_brings_a_card_to_its_line(gaps, expected):
    tried = [(cost, around(gap, 0.01)) for cost, gap in gaps.items()]
    assert fair_cost(3, around(0.1, 0.01), around(0.02, 0.005), tried).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "expected"),
    [({}, 6), ({"numbers": {"attack": 7}}, 13), ({"is_singled_out": True}, 13), ({"cost": 2}, 13)],
)
def test_a_fine_card_that_differs_only_by_its_cost_shows_the_fair_one(change, expected):
    ogre = Subject(("Ogre",), (), "deal", cost=3, numbers={"attack": 6}, is_singled_out=False)
    troll = replace(ogre, **{"names": ("Troll",), "cost": 6} | change)
    judge, line = SimpleNamespace(subjects=[ogre, troll]), FairLine(0, 0, 0.001)
    trials = SimpleNamespace(
        judgements={0: Judgement("strong", line=line), 1: Judgement("fine", line=line)},
        figures=[
            SimpleNamespace(worth=own, likely_worth=own) for own in (around(0.1, 0.01), around(0, 0.01))
        ],
    )
    # The rate of all cards would take ten steps to close the Ogre's gap.
    prices = Prices([0, 1], around(0.01, 0.002), counterparts=counterparts([0, 1], judge, trials))
    assert fair_costs(prices, judge, trials)[0].value == pytest.approx(expected)


def test_a_trial_of_too_few_games_does_not_move_the_fair_cost():
    tried = [(8, around(0.06, 0.08))]
    assert fair_cost(3, around(0.1, 0.01), around(0.02, 0.005), tried).value == pytest.approx(8)


@pytest.mark.extended
def test_a_dear_card_is_not_excused_as_big_where_many_as_dear_are_worth_less():
    rows = [f"No. {cost},red,{cost + 4 * (cost == 28)},0,{cost}" for cost in range(10, 40)]
    Path("mine.csv").write_text("\n".join(["name,colour,points,stars,cost", *rows]))
    found = study({"cards": "mine.csv"}, 100_000)["cards"]
    assert [(row["name"], row["verdict"]) for row in found if row["verdict"] != "fine"] == [
        ("No. 28", "strong")
    ]


@pytest.mark.parametrize(
    ("worth", "line", "expected"),
    [
        (around(0.045, 0.02), 0, True),
        (around(-0.045, 0.02), 0, True),
        (around(0.045, 0.05), 0, False),
        (around(0.03, 0.02), -0.08, False),
    ],
)
def test_an_undecided_card_gets_a_new_cost_only_if_it_is_clearly_off_its_line(worth, line, expected):
    judgements = {0: Judgement("undecided", typical=around(line, 0.001))}
    trials = SimpleNamespace(judgements=judgements, figures=[SimpleNamespace(worth=worth)])
    assert is_off_the_line(0, trials, 0.05) == expected
