"""A number that harms its card is no part of what the card gives for its price."""

import shutil
from pathlib import Path

import pytest

from tests.helpers import edit

FAIR = Path(__file__).with_name("fair.py")
ORDINARY = [f"Card {cost},red,{cost + 1},{cost % 2},{cost}" for cost in range(2, 8)]


@pytest.fixture
def market():
    """The Dragon is the dearest card, and gives as much for its price as the others, but for its stars."""

    def write(sign):
        shutil.copy(FAIR, "mine.py")
        edit("mine.py", "fair.csv", "mine.csv")
        edit("mine.py", "+ 2 * card.stars", f"{sign} card.stars")
        rows = [
            "name,colour,points,stars,cost,copies",
            *(f"{row},4" for row in ORDINARY),
            "Dragon,red,13,9,8,4",
        ]
        Path("mine.csv").write_text("\n".join(rows))
        return "mine.py"

    return write


@pytest.mark.parametrize(("sign", "is_a_bargain"), [("-", False), ("+", True)])
def test_a_large_number_makes_a_bargain_only_if_it_helps(judged, market, sign, is_a_bargain):
    dragon = judged(market(sign), "shrewd", 40_000, 1)["Dragon"]
    assert (dragon.value_for_price > 2) == is_a_bargain
    assert (dragon.verdict == "strong") == is_a_bargain
