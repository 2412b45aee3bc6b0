"""Menus are tuned as a whole. Games are counted, so no clock decides."""

import numpy as np
import pytest

from sim.loading.plan_files import plan_text
from sim.studies.plans.menu_search import best_menus
from sim.studies.plans.menus import FIRST_CHOICE, UNWANTED, WANTED, WISHES, Bonds, Menus
from sim.studies.plans.tuning import Tuner
from tests.plans.test_files import FORGE
from tests.plans.test_sketches import games, plan, wins

APPLES = "buy: Apple\nbid: 0\notherwise: pears"
LABORATORIES = """
buy: Militia if own Militia < 1, Chapel if own Chapel < 1, Market if own Market < 1, Laboratory, Province
play: Market, Laboratory, Militia, Chapel
remove: Estate, Curse, Copper
otherwise: ultimate
"""


@pytest.fixture
def lines(lines_of):
    return lines_of(FORGE, "pears")


@pytest.fixture
def tuner(lines):
    return Tuner(lines, Menus(lines.arena.vocabulary, lines.survey, "buy", plan(lines, APPLES), turns=4), 1)


def test_any_menu_is_a_plan_that_can_be_read(lines, tuner):
    menus = tuner.menus
    for menu in menus.plain() + 2 * menus.noise(50, np.random.default_rng(1)):
        own = menus.plan_of(menu)
        assert plan(lines, plan_text(own)) == own


def test_a_menu_that_is_barred_from_fruit_learns_to_take_two_of_each_tool(lines, tuner):
    apples, bonds = plan(lines, APPLES), Bonds(barred=("Apple", "Pear", "Odd, if 2 in 1"))
    menu = tuner.tuned(tuner.menus.plain(), [apples], (1.0, 0.5), games(lines, 80_000), bonds)
    # Two pairs of tools score 14 and four Apples 12. Of 36 rolls, the tools then win 26 and tie 4.
    assert wins(lines, [tuner.menus.plan_of(menu)], apples)[0] == pytest.approx(28 / 36, abs=0.03)


def test_pruning_drops_a_harmful_card_whatever_its_priority(lines, tuner):
    menus = tuner.menus
    menu = np.full_like(menus.plain(), UNWANTED)
    menu[WISHES, menus.cards.index("Apple")], menu[0, menus.cards.index("Mud")] = WANTED, FIRST_CHOICE
    assert [rule.name for rule in menus.plan_of(menu).rules_at("buy")] == ["Mud", "Apple", ""]
    pruned = tuner.pruned(10 * menu, [plan(lines, APPLES)], games(lines, 10_000))
    assert [rule.name for rule in tuner.menus.plan_of(pruned).rules_at("buy")] == ["Apple", ""]


def test_a_game_of_a_few_purchases_has_no_deck_to_tune(lines):
    assert Tuner.of(lines, plan(lines, APPLES), 1) is None


@pytest.mark.extended
def test_the_deck_builders_menus_beat_a_thin_deck_of_laboratories_with_villages(lines_of):
    lines = lines_of("deck_builder", "ultimate")
    first = plan(lines, LABORATORIES)
    best, *_ = best_menus(Tuner.of(lines, first, 1), first, games(lines, 600_000))
    assert wins(lines, [best], first)[0] > 0.55
    (usage,) = lines.arena.watch([best], [first], 50)
    assert usage.takings["buy", "Village"] > 2 * usage.games
