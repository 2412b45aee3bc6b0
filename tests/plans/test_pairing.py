"""The screen of all pairs finds cards that are poor apart. Games are counted, so no clock decides."""

from pathlib import Path

import pytest

from sim.studies.plans.pairing import best_pairs
from tests.plans.test_files import FORGE
from tests.plans.test_sketches import games, plan

EMBERS = str(Path(__file__).parents[2] / "benchmarks" / "games" / "embers.py")


def screened(lines, text):
    choices = list(lines.choices.values())
    pairs = best_pairs(lines.arena, lines.survey, [plan(lines, text)], choices, games(lines, 10**6))
    return [[name for _, name in pair] for pair in pairs]


@pytest.mark.parametrize(("tools", "pairs"), [(7, [["Anvil", "Hammer"]]), (0, [])])
def test_a_pair_is_found_only_where_it_has_a_bonus(lines_of, tools, pairs):
    found = screened(lines_of(FORGE, "pears", rules={"tools": tools}), "bid: 0\notherwise: pears")
    assert list(map(sorted, found)) == pairs


@pytest.mark.extended
@pytest.mark.parametrize("seed", range(3))
def test_two_cards_are_held_back_until_they_can_be_played_in_the_right_order(lines_of, seed):
    lines = lines_of(EMBERS, "tempo", seed, rules={"decks": "built"})
    found = screened(lines, "include: Gilded Ogre, Abomination, Lancer, Lion\notherwise: tempo")
    assert found[0] == ["Grave Bell", "Hatching"]
