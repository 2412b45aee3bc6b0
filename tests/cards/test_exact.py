"""The measured worth against the exact one, in a game that can be solved by listing its outcomes."""

import itertools
import math
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

import sim

SHOWDOWN = Path(__file__).parent / "showdown.py"
HANDS = {"Two": [2, 2], "Three": [3, 3], "Six": [6]}
DECK = [(name, power) for name, powers in HANDS.items() for power in powers]


def chance(edge, holding=lambda name: True):
    """To win with so many points more than the rival beside the dealt cards, holding such a card."""
    return fmean(
        (np.sign(edge + own - other + die - rivals_die) + 1) / 2
        for (name, own), (_, other) in itertools.permutations(DECK, 2)
        for die, rivals_die in itertools.product(range(6), repeat=2)
        if holding(name)
    )


EXACT = {
    **{card: chance(0, card.__eq__) - chance(0, card.__ne__) for card in HANDS},
    # A free player has the Feast, and one who is barred from that the Cake.
    "Feast": chance(0) - chance(-2),
    "Cake": chance(-2) - chance(0),
    "Tea": chance(-3) - chance(0),
    "nap": chance(-1) - chance(0),
    "Ribbon": 0.0,
    "Medal": 0.0,
}


@pytest.mark.extended
def test_worth_agrees_with_the_exact_one_and_its_intervals_cover_it(judged):
    studies = [judged(SHOWDOWN, "sensible", 40_000, seed) for seed in range(10)]
    for name, exact in EXACT.items():
        worths = [study[name].worth for study in studies]
        assert all(own.low <= exact <= own.high for own in worths), name
        # The studies are independent, so the interval of their mean is this much narrower.
        reach = fmean(own.half_width for own in worths) / math.sqrt(len(worths))
        assert abs(fmean(own.value for own in worths) - exact) < reach < 0.04, name
    loss = fmean(study["Feast"].barred_loss.value for study in studies)
    assert loss == pytest.approx(EXACT["Feast"], abs=0.015)


def test_each_is_judged_by_the_way_that_it_is_come_by(judged):
    rows = judged(SHOWDOWN, "sensible", 60_000, 1)
    found = {name: (row.method, row.verdict) for name, row in rows.items()}
    assert found["Six"] == ("deal", "strong")
    assert found["Two"] == ("deal", "weak")
    assert found["Feast"] == ("choice", "strong")
    assert found["Tea"] == found["nap"] == ("choice", "dead")
    assert found["push"] == found["hold"] == ("choice", "fine")
    assert found["Ribbon"] == found["Medal"] == ("deal", "fine")
    assert (rows["nap"].sort, rows["nap"].decision, rows["nap"].taken.value) == ("option", "stance", 0)
    assert rows["Six"].met.low < 1 / 5 < rows["Six"].met.high


def test_a_prize_that_only_leaders_draw_looks_good_to_a_correlation():
    run = sim.run(SHOWDOWN, games=500, seed=1, report=False)
    ribbons = run.events().query("event == 'dealt' and name == 'Ribbon'").merge(run.games(), on="game")
    assert np.where(ribbons.seat == 1, ribbons.win_1, ribbons.win_2).mean() > 0.9


def test_a_deal_that_the_rules_look_at_first_is_not_taken_for_random(judged):
    rows = judged(SHOWDOWN, "sensible", 30_000, 1, {"peeking": 1})
    assert (rows["Medal"].verdict, rows["Medal"].reason, rows["Medal"].worth) == (
        "undecided",
        "not random",
        None,
    )
    assert rows["Six"].verdict == "strong"
