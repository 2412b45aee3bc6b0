"""A flag that rests on an assumed value says so, and a balance report gives the same figure twice."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import pytest

from sim.analysis.estimates import around
from sim.engine.steering import Target
from sim.experiments.setting import make_setting
from sim.kernel.events import Form
from sim.report.balance.parts.cards import state
from sim.report.cards.statements import card_statement
from sim.studies.balance.questions.cards import finding_of
from sim.studies.cards.findings import CardRow, read_findings
from sim.studies.cards.guesses import guesses_behind
from sim.studies.cards.subjects import Subject
from sim.studies.cards.verdicts import Judge

RELEASED = Path(__file__).parent / "released_study"


def in_balance(*rows):
    study = replace(read_findings(RELEASED), cards=list(rows), unit=None)
    return state(finding_of(study), None)


def test_only_a_flag_that_the_model_of_people_does_not_explain_is_a_problem_of_balance(judged):
    printed = (files("sim.games.quix") / "data" / "challenges.csv").read_text()
    Path("own.csv").write_text(printed + "Jackpot,race,yes,1,1,9,0,no,,,no\n")
    rows = judged("quix", "eager", 1_500, 1, {"challenges": "own.csv"})
    alone = in_balance(rows["J"], rows["C"])
    assert alone.verdict == "undecided"
    assert alone.short.startswith("The letter “J” is dead, if the assumed “vocabulary” is right: it goes")
    both = in_balance(rows["J"], rows["Jackpot"])
    assert (both.verdict, both.claim) == ("unfair", "The challenge “Jackpot” is too strong")


@pytest.mark.parametrize(("deck", "guess"), [("all_patterns", "deck"), ("random", "deck"), ("own.csv", None)])
def test_a_card_list_is_a_guess_until_the_designer_gives_their_own(deck, guess):
    Path("own.csv").write_text("face_1,face_2,face_3,count\nred,red,red,120\n")
    variant = make_setting("crystallized", {"deck": deck}).variant()
    card = Subject(("Red",), (Target(Form.CARD, (0o111,)),), "deal")
    assert guesses_behind(0, SimpleNamespace(variant=variant), Judge([card], [], 0.05)) == {"guess": guess}


def test_a_flag_names_an_assumed_card_list_even_where_the_cards_name_is_too_long():
    row = CardRow(name="very " * 30, verdict="weak", worth=around(-0.1, 0.01), guess="deck")
    short = card_statement(SimpleNamespace(unit=None), row).short
    assert short == "One card is too weak, if the assumed “deck” is right."


@pytest.mark.parametrize(
    ("figures", "drawn"),
    [({"typical_worth": -0.012}, 0.17), ({"typical_worth": 0.0, "barred_loss": around(0.3, 0.01)}, 0.3)],
)
def test_the_picture_draws_the_figure_that_the_headline_gives(figures, drawn):
    statement = in_balance(CardRow(name="Crown", verdict="strong", worth=around(0.158, 0.01), **figures))
    assert f" {100 * drawn:.0f} percentage points" in statement.short
    assert statement.figure.plot.rows[0][1].value == pytest.approx(drawn)
