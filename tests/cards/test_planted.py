"""Cards whose verdicts are known, in a market game."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

import sim
from sim.studies.cards.study import SHARES
from tests.helpers import answer

BAZAAR = Path(__file__).parent / "bazaar.py"
PLAIN = ("Apple", "Pear", "Plum", "Fig", "Date", "Lime")
PLANTED = ("Crown", "Dust", "Lock", "Key")


def without(*names):
    return {f"cards.{name}.copies": 0 for name in names}


@pytest.mark.parametrize("seed", range(3))
def test_an_overpowered_card_a_useless_one_and_a_trophy(judged, seed):
    rows = judged(BAZAAR, "keen", 25_000, seed, without("Lock", "Key"))
    assert [name for name, row in rows.items() if row.is_a_problem] == ["Crown", "Dust"]
    assert (rows["Crown"].verdict, rows["Dust"].verdict, rows["Cup"].verdict) == ("strong", "dead", "fine")
    assert rows["Cup"].worth.value == 0
    assert rows["Apple"].identical_to == ["Pear"]
    assert replace(rows["Apple"], name="Pear", identical_to=["Apple"], sheet_row=2) == rows["Pear"]
    assert not rows["Plum"].identical_to


@pytest.mark.extended
def test_equal_cards_get_no_flag_though_the_player_has_favourites(judged):
    studies = [judged(BAZAAR, "keen", 4_000, seed, without(*PLANTED)) for seed in range(20)]
    assert sum(any(row.verdict in ("strong", "weak", "dead") for row in own.values()) for own in studies) <= 1
    assert fmean(own["Lime"].taken.value for own in studies) < 0.1


def test_a_card_that_nobody_can_afford_is_dead(judged):
    rows = judged(BAZAAR, "keen", 8_000, 1, {"cards.Crown.cost": 9})
    assert (rows["Crown"].verdict, rows["Crown"].reason) == ("dead", "never met")


def test_the_smallest_fix_is_found_and_can_be_copied(no_charts):
    rules = without("Lock", "Key", "Dust")
    (crown, *_) = sim.cards(BAZAAR, agents="keen", rules=rules, games=150_000, seed=1).summary()["cards"]
    assert (crown["name"], crown["holds_for_weaker"]) == ("Crown", True)
    (setting,) = crown["fix"]["settings"]
    assert setting in ("cards.Crown.points=3", "cards.Crown.points=4")
    assert answer("run", BAZAAR, "--set", setting, "--games", 10, "--no-report")["games"] == 10


@pytest.mark.extended
@pytest.mark.parametrize("seed", range(3))
def test_a_learned_player_finds_them_all_and_the_pair(no_charts, seed):
    found = sim.cards(BAZAAR, games=300_000, seed=seed).summary()
    verdicts = {row["name"]: row["verdict"] for row in found["cards"]}
    assert (verdicts["Crown"], verdicts["Dust"], verdicts["Cup"]) == ("strong", "dead", "fine")
    assert {verdicts[name] for name in PLAIN} <= {"fine", "undecided"}
    assert [sorted(pair["cards"]) for pair in found["pairs"]] == [["Key", "Lock"]]
    assert found["training_games"] > 0
    assert any(row["adapted_loss"] for row in found["cards"])


@pytest.mark.extended
def test_a_strong_card_is_not_put_in_doubt_by_a_few_deals_of_an_adapted_player(no_charts, monkeypatch):
    monkeypatch.setitem(SHARES, "adapting", 0.001)
    rows = {row["name"]: row for row in sim.cards(BAZAAR, games=100_000, seed=1).summary()["cards"]}
    assert rows["Crown"]["adapted_loss"]
    assert rows["Crown"]["verdict"] == "strong"


@pytest.mark.extended
def test_a_pair_is_found_only_where_it_has_a_bonus(no_charts):
    def pairs(bonus):
        rules = without("Crown", "Dust") | {"bonus": bonus, "cards.Lock.points": 3, "cards.Key.points": 3}
        found = sim.cards(BAZAAR, agents="keen:noise=0.5", rules=rules, games=120_000, seed=2).summary()
        return [sorted(pair["cards"]) for pair in found["pairs"]]

    assert pairs(14) == [["Key", "Lock"]]
    assert pairs(0) == []
