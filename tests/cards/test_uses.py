"""A card that the players leave is not dead if a strong plan gains by it."""

from types import SimpleNamespace

import pytest

from sim.analysis.estimates import around
from sim.experiments.setting import make_setting
from sim.inputs.files import UserFile
from sim.loading.vocabulary import vocabulary_of
from sim.runs.compute import open_compute
from sim.studies.cards.players import Expert
from sim.studies.cards.standards import Profile
from sim.studies.cards.subjects import Subject
from sim.studies.cards.uses import Use, after_looking_for_a_use, find_uses
from sim.studies.cards.verdicts import Judge, Judgement
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step

DUCHY = Subject(("Duchy",), (), "choice", numbers={"points": 3}, is_singled_out=False)
CURSE = Subject(("Curse",), (), "choice", numbers={"points": -1}, is_handed_out=True)
COPPER = Subject(("Copper",), (), "choice", numbers={"coins": 1}, is_handed_out=True)
WORKSHOP = Subject(("Workshop",), (), "choice", is_played_by_choice=True)
DEAD, POOR = Judgement("dead"), Judgement("undecided", "poor for this player", may_be=("dead",))


@pytest.mark.parametrize(
    ("card", "found", "gain", "is_in_the_league", "expected"),
    [
        (DUCHY, DEAD, 0.2, False, "fine"),
        (DUCHY, DEAD, None, True, "undecided"),
        (DUCHY, DEAD, None, False, "dead"),
        (WORKSHOP, POOR, 0.03, False, "fine"),
        # Better play might make it too strong.
        (WORKSHOP, POOR, 0.2, False, "undecided"),
        (WORKSHOP, POOR, None, False, "undecided"),
        (COPPER, POOR, None, False, "undecided"),
        (CURSE, POOR, None, False, "dead"),
        (CURSE, POOR, None, True, "undecided"),
    ],
)
def test_what_a_use_or_the_lack_of_one_decides(card, found, gain, is_in_the_league, expected):
    judge, use = Judge([card], [Profile([0], (0,))], 0.05), Use(gain and around(gain, 0.01), is_in_the_league)
    assert after_looking_for_a_use(0, found, use, judge).verdict == expected


@pytest.mark.extended
def test_a_plan_of_money_gains_by_duchies_and_not_by_curses():
    setting = make_setting("deck_builder", {"kingdom": ["Smithy", "Village"]}, agents="money")
    money = UserFile("money.plan", b"buy: Province, Gold, Silver, nothing\notherwise: money")
    numbers = vocabulary_of(setting.game, setting.variant().values).cards
    judge = SimpleNamespace(subjects=[SimpleNamespace(cards=[numbers[name]]) for name in ("Duchy", "Curse")])
    with open_compute() as compute:
        step = Step(1, Budget(150_000, counts_games=True), compute)
        duchy, curse = find_uses(Expert(setting, plans=[money]), judge, [0, 1], step).values()
    assert duchy.gain.low > 0.05
    assert curse == Use(None, False)
