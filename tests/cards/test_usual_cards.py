"""Which side of a gap is the fault: the usual cards are fine, and a fix does not carry a card past them."""

from pathlib import Path

import pytest

import sim
from sim.studies.cards.findings import read_findings

pytestmark = pytest.mark.usefixtures("no_charts")

DRAFT = Path(__file__).with_name("draft.py")


def sheet(*rows):
    Path("sheet.csv").write_text("\n".join(["name,points,tax,copies", *rows]))
    return {"cards": "sheet.csv"}


@pytest.mark.parametrize(
    ("usual", "odd", "flags"), [((6, 7, 8), (4, 3), {"weak", "dead"}), ((3, 4, 5), (7, 6), {"strong"})]
)
def test_three_equal_cards_of_five_are_fine_and_the_other_two_are_flagged(judged, usual, odd, flags):
    rows = [f"{name},{usual[tax]},{tax},7" for tax, name in enumerate(("Ash", "Birch", "Cedar"))]
    found = judged(DRAFT, "best", 120_000, 1, sheet(*rows, f"Elm,{odd[0]},1,7", f"Twig,{odd[1]},0,7"))
    assert [found[name].verdict for name in ("Ash", "Birch", "Cedar")] == ["fine"] * 3
    assert {found["Elm"].verdict, found["Twig"].verdict} <= flags
    assert found["Ash"].typical_worth == pytest.approx(found["Ash"].worth.value, abs=0.025)


@pytest.mark.extended
def test_a_fix_brings_a_card_level_with_its_peers_and_not_below_them():
    rows = [f"{name},{points},0,5" for names, points in (("ABC", 3), ("DEF", 4)) for name in names]
    study = sim.cards(DRAFT, agents="best", rules=sheet(*rows, "Lure,9,20,3"), games=300_000, seed=1)
    strong = read_findings(study.folder).cards[0]
    assert (strong.name, strong.verdict, strong.fix.new) == ("D", "strong", 3)
