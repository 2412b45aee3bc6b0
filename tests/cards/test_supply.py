"""A card's number of copies does not make it strong or weak. All the trees score 6, unless set otherwise."""

from dataclasses import replace
from pathlib import Path

import pytest

import sim
from sim.analysis.estimates import around
from sim.report.cards.page import terminal_blocks
from sim.report.cards.statements import card_statement
from sim.studies.cards.figures import Figures
from sim.studies.cards.findings import read_findings
from sim.studies.cards.standards import Profile
from sim.studies.cards.subjects import Subject
from sim.studies.cards.supply import UnevenSupply
from sim.studies.cards.verdicts import Judge

pytestmark = pytest.mark.usefixtures("no_charts")

DRAFT = Path(__file__).with_name("draft.py")
SCARCE_ELM = {"Ash": 7, "Birch": 7, "Cedar": 7, "Elm": 1, "Fir": 0, "Twig": 8}


def full_study(rules, games):
    return read_findings(sim.cards(DRAFT, agents="best", rules=rules, games=games, seed=1).folder)


@pytest.mark.extended
def test_a_common_card_is_not_stronger_than_its_scarce_equals():
    study = full_study({}, 100_000)
    assert any("by Ash only because there are more copies" in str(own) for own in terminal_blocks(study))
    ash = next(row for row in study.cards if row.name == "Ash")
    assert ash.worth.low > ash.typical_worth + 0.1
    assert (ash.verdict, ash.reason, ash.swap_gain.value) == ("fine", "common", 0)


@pytest.mark.extended
def test_a_common_card_that_scores_more_is_strong_and_is_brought_level():
    ash = full_study({"cards.Ash.points": 8}, 300_000).cards[0]
    assert (ash.name, ash.verdict) == ("Ash", "strong")
    assert ash.fix.settings == ["cards.Ash.points=6"]


@pytest.mark.extended
def test_a_scarce_card_is_not_weaker_than_its_common_equals(judged):
    elm = judged(DRAFT, "best", 60_000, 1, {f"cards.{name}.copies": n for name, n in SCARCE_ELM.items()})[
        "Elm"
    ]
    assert elm.worth.high < elm.typical_worth - 0.05
    assert (elm.verdict, elm.reason) == ("fine", "scarce")


@pytest.mark.parametrize(
    ("supply", "swap_gain", "verdict", "reason"),
    [
        (UnevenSupply("common", frozenset([1])), 0.1, "strong", ""),
        (UnevenSupply("common", frozenset([1])), 0.03, "fine", "common"),
        (UnevenSupply("common", frozenset([1]), takings=3), 0.03, "strong", ""),
        (UnevenSupply("common", frozenset([1])), 0.05, "undecided", "common"),
        (UnevenSupply("common", frozenset([1])), None, "undecided", "common"),
        (UnevenSupply("scarce", frozenset([1])), -0.1, "weak", ""),
        (UnevenSupply("scarce", frozenset([1])), 0.0, "fine", "scarce"),
        (UnevenSupply("scarce", frozenset([1])), -0.05, "undecided", "scarce"),
        (UnevenSupply("scarce", frozenset([1])), None, "undecided", "scarce"),
    ],
)
def test_the_swap_gain_settles_what_the_copies_could_explain(supply, swap_gain, verdict, reason):
    def chosen(worth):
        return Figures(around(worth, 0.01), around(worth, 0.01), around(0.5, 0.01), True, None, 100, True)

    own, peer = (chosen(0.2), chosen(0.0)) if supply.kind == "common" else (chosen(0.0), chosen(0.08))
    own = replace(own, swap_gain=None if swap_gain is None else around(swap_gain, 0.01))
    subjects = [Subject((name,), (), "choice", is_singled_out=False) for name in "AB"]
    found = Judge(subjects, [Profile([0, 1], (1,), supply=supply)] * 2, 0.05).judgements(
        [0], [own, peer], 1000
    )[0]
    assert (found.verdict, found.reason) == (verdict, reason)


def test_figures_of_identical_cards_that_are_barred_together_say_so():
    rows = "Ash,3,0,5\nBirch,4,1,5\nCedar,5,2,5\nElm,6,3,5\nOak,5,0,5\nYew,5,0,5\n"
    Path("twins.csv").write_text(f"name,points,tax,copies\n{rows}")
    study = full_study({"cards": "twins.csv"}, 20_000)
    said = {row.name: card_statement(study, row).long for row in study.cards}
    assert "Taking Oak or an identical card at the first chance" in said["Oak"]
    assert "identical" not in said["Ash"]


@pytest.mark.parametrize(("loss", "doubt", "verdict"), [(0, 0.02, "fine"), (-0.15, 0.19, "undecided")])
def test_a_card_is_useful_later_only_if_keeping_it_for_later_is_shown_to_do_no_harm(loss, doubt, verdict):
    def chosen(worth, loss, is_taken_at_once):
        return Figures(worth, loss, around(0.5, 0.01), is_taken_at_once, None, 100, True)

    waited_for = chosen(around(-0.2, 0.2), around(loss, doubt), False)
    peer = chosen(around(0.0, 0.01), around(0.0, 0.01), True)
    subjects = [Subject((name,), (), "choice", is_singled_out=False) for name in "AB"]
    found = Judge(subjects, [Profile([0, 1], (1,))] * 2, 0.05).judgements([0], [waited_for, peer], 1000)[0]
    assert found.verdict == verdict
