"""A dead card may be sound in itself, and only lose to one that is too strong."""

from pathlib import Path

import pytest

import sim
from tests.cards.test_planted import BAZAAR

pytestmark = pytest.mark.usefixtures("no_charts")

# A Crown is nearly always on offer, so nobody needs an Apple. Without Crowns it is the best there is.
SHEET = """name,kind,cost,points,colour,part,copies
Crown,goods,2,9,1,,30
Apple,goods,2,3,2,,6
Plum,goods,2,2,3,,6
Dust,goods,2,-1,4,,2
Cup,trophy,0,0,0,,1
"""


def test_a_card_that_is_crowded_out_is_told_from_one_that_is_poor_in_any_case():
    Path("mine.csv").write_text(SHEET)
    found = sim.cards(BAZAAR, agents="keen", rules={"cards": "mine.csv"}, games=60_000, seed=1).summary()
    rows = {row["name"]: row for row in found["cards"]}
    assert [rows[name]["verdict"] for name in ("Crown", "Apple", "Dust")] == ["strong", "dead", "dead"]
    assert [rows[name]["crowding"]["is_crowded_out"] for name in ("Apple", "Dust")] == [True, False]
    assert rows["Apple"]["crowding"]["without"] == ["Crown"]
    assert "It is only crowded out: in a game without Crown" in rows["Apple"]["sentence"]
    assert "Only crowded out: Plum and Apple" in Path(found["report"]).read_text(encoding="utf-8")
