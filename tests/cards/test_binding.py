"""A card that these players do badly with is judged by the best plan that is bound to use it."""

import pytest

import sim
from sim.analysis.estimates import around
from sim.studies.cards.binding import Bound, after_binding
from sim.studies.cards.verdicts import Judgement
from tests.cards.test_comparisons import PANTRY, sheet
from tests.cards.test_planted import BAZAAR, without

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.mark.extended
def test_a_set_that_the_bot_never_collects_is_fine_and_one_that_cannot_be_completed_is_dead():
    def jam(copies):
        rules = sheet("pantry.csv", replacing=("jam,0", f"jam,{copies}"))
        found = sim.cards(PANTRY, agents="hungry", rules=rules, games=3_000_000, seed=1).summary()
        return next(row for row in found["cards"] if row["name"] == "Jam")

    assert (jam(6)["verdict"], jam(2)["verdict"]) == ("fine", "dead")


@pytest.mark.extended
def test_a_pair_that_is_asked_about_gets_its_answer():
    rules = without("Crown", "Dust") | {"cards.Lock.points": 3, "cards.Key.points": 3}
    found = sim.cards(
        BAZAAR, agents="keen:noise=0.5", rules=rules, games=120_000, seed=2, pair=["lock, key", "Plum,Fig"]
    ).summary()
    assert [sorted(pair["cards"]) for pair in found["pairs"]] == [["Key", "Lock"]]
    assert found["unconfirmed_pairs"] == [["Plum", "Fig"]]


def losing(loss):
    return Bound(around(loss, 0.02), [], is_thorough=True, are_plans_level=True, usual_loss=0.1)


@pytest.mark.parametrize(("loss", "verdict"), [(0.0, "fine"), (0.1, "undecided"), (0.3, "dead")])
def test_a_small_loss_flags_no_card_since_another_search_may_do_better(loss, verdict):
    poor = Judgement("undecided", "poor for this player", may_be=("dead",))
    assert after_binding(poor, losing(loss), around(-0.25, 0.05), margin=0.05).verdict == verdict


@pytest.mark.parametrize(("loss", "leaves_room"), [(0.1, True), (0.3, False), (0.5, True)])
def test_a_plan_that_comes_near_or_a_search_that_failed_leaves_room_for_a_missed_deck(loss, leaves_room):
    assert losing(loss).leaves_room_for_a_deck(around(-0.2, 0.05), margin=0.05) == leaves_room
