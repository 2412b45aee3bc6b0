"""A remark says no more of an undecided card than its figures show."""

import pytest

from sim.analysis.estimates import around
from sim.report.cards.sentences import remark
from sim.studies.cards.findings import CardRow


def undecided(reason, half_width):
    worth = around(0.2, half_width)
    return CardRow(
        name="Mill", verdict="undecided", reason=reason, may_be=["strong"], worth=worth, typical_worth=0.1
    )


@pytest.mark.parametrize("reason", ["big", "common"])
def test_a_card_is_said_to_stand_out_only_if_it_is_clearly_above_the_line(reason):
    assert "more than most" in remark(undecided(reason, half_width=0.05))
    assert remark(undecided(reason, half_width=0.15)) == "May be strong or fine"
