"""Random decks show which cards belong in a built one."""

from random import Random

import pytest

from sim.studies.plans.decks import with_better_deck
from tests.plans.test_files import FORGE
from tests.plans.test_sketches import plan


@pytest.mark.parametrize(("kept", "best"), [([], {"Apple", "Pear"}), (["Mud"], {"Mud", "Apple"})])
def test_the_best_cards_fill_the_room_beside_those_that_are_kept(lines_of, kept, best):
    lines = lines_of(FORGE, "pears", rules={"bag": 4})
    start = plan(lines, "pack: Anvil, Hammer\nbid: 0\notherwise: pears")
    found = with_better_deck(lines.arena, start, [start], "pack", lines.survey, kept, Random(1))
    assert {rule.name for rule in found.rules_at("pack")[:2]} == best
    assert found.rules_at("bid") == start.rules_at("bid")
