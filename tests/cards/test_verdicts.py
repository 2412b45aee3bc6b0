"""Verdicts, their order and their headlines, from figures that are made up to sit on one side of a rule."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from sim.analysis.estimates import around
from sim.report.cards.statements import card_statement
from sim.studies.cards.figures import Figures
from sim.studies.cards.findings import CardRow
from sim.studies.cards.rows import worst_first
from sim.studies.cards.standards import Profile
from sim.studies.cards.subjects import Subject
from sim.studies.cards.verdicts import Judge, Judgement

STUDY = SimpleNamespace(unit=None)


def figures(worth=None, unanswered=None):
    return Figures(worth, None, None, False, unanswered, meetings=100, is_random=True)


def judgements(subjects, measured, **profile):
    """All are of one field, and of one fair line."""
    places = range(len(subjects))
    profiles = [Profile(places, tuple(places), **(profile if place == 0 else {})) for place in places]
    return Judge(subjects, profiles, 0.05).judgements(places, measured, 1000)


def test_a_card_that_nobody_answers_is_dead_though_it_has_no_swing():
    found = judgements([Subject(("J",), (), "turn-up")], [figures(unanswered=around(0.98, 0.01))])
    assert found[0].verdict == "dead"


def test_a_card_that_is_turned_up_is_not_fine_for_being_the_only_one():
    found = judgements([Subject(("Storm",), (), "turn-up")], [figures(around(90, 1))])[0]
    assert (found.verdict, found.reason) == ("undecided", "alone")


@pytest.mark.parametrize(
    ("worths", "verdicts"),
    [
        ([0.0, 0.4], ["fine", "strong"]),
        ([0.0, 0.0, 0.4], ["fine", "fine", "strong"]),
        ([-0.2, 0.0, 0.4], ["weak", "fine", "strong"]),
    ],
)
def test_an_ordinary_card_is_not_weak_because_one_of_its_few_fellows_is_too_strong(worths, verdicts):
    subjects = [Subject((str(place),), (), "deal") for place in range(len(worths))]
    found = judgements(subjects, [figures(around(worth, 0.01)) for worth in worths])
    assert [own.verdict for own in found.values()] == verdicts


def test_a_dealt_card_is_not_weak_for_a_player_who_never_plays_it():
    def verdict(played):
        measured = [
            replace(figures(around(worth, 0.01)), taken=around(share, 0.01))
            for worth, share in ((-0.2, played), (0.0, 0.9), (0.0, 0.9))
        ]
        return judgements([Subject((name,), (), "deal") for name in "ABC"], measured)[0].verdict

    assert (verdict(played=0.02), verdict(played=0.9)) == ("undecided", "weak")


@pytest.mark.parametrize(
    ("income", "needs_playing", "value_for_price", "verdict"),
    [
        (1, True, 0.5, "dead"),
        (3, False, 0.5, "dead"),
        (3, True, 0.5, "undecided"),
        (9, False, 3, "undecided"),
    ],
)
def test_a_card_with_more_of_something_than_the_player_ever_uses_may_need_skill(
    income, needs_playing, value_for_price, verdict
):
    card = Subject(("Bank",), (), "choice", numbers={"income": income}, is_singled_out=False)
    subjects = [replace(card, needs_playing=needs_playing), replace(card, numbers={"income": 2})]
    measured = [
        Figures(around(worth, 0.01), around(loss, 0.01), around(taken, 0.01), taken > 0.1, None, 100, True)
        for worth, loss, taken in ((-0.2, 0.0, 0.02), (0.03, 0.03, 0.9))
    ]
    assert judgements(subjects, measured, value_for_price=value_for_price)[0].verdict == verdict


@pytest.mark.parametrize(("favourites_loss", "verdict"), [(-0.02, "dead"), (0.05, "fine")])
def test_a_harmful_card_is_not_fine_for_being_no_worse_than_a_bad_habit(favourites_loss, verdict):
    subjects = [Subject((name,), (), "choice", is_singled_out=False) for name in ("Bone", "Salmon", "Squid")]
    measured = [
        Figures(around(worth, 0.01), around(loss, 0.01), around(taken, 0.01), taken > 0.1, None, 100, True)
        for worth, loss, taken in ((-0.24, 0.0, 0.02), (-0.25, favourites_loss, 0.9), (0.5, 0.5, 0.9))
    ]
    assert judgements(subjects, measured)[0].verdict == verdict


def test_strong_cards_are_ranked_by_how_far_they_pass_the_fair_line():
    worth_and_typical = [(0.40, 0.30), (0.25, 0.05)]
    trials = SimpleNamespace(
        judgements={
            place: Judgement("strong", typical=around(typical, 0.01))
            for place, (_, typical) in enumerate(worth_and_typical)
        },
        figures=[figures(around(worth, 0.01)) for worth, _ in worth_and_typical],
    )
    judge = Judge([Subject((name,), (), "deal") for name in "AB"], [], 0.05)
    assert worst_first(trials, judge) == [1, 0]


@pytest.mark.parametrize(
    ("row", "text"),
    [
        (
            CardRow(name="gold_mine", verdict="strong", worth=around(0.2, 0.01), typical_worth=0.05),
            "The card “gold mine” is too strong: it is worth 15 percentage points "
            "of win chance more than is usual.",
        ),
        (
            CardRow(name="Mill", verdict="weak", worth=around(-0.08, 0.01)),
            "The card “Mill” is too weak: getting it costs a player 8 percentage points of win chance.",
        ),
        (
            CardRow(name="Moat", verdict="dead", worth=around(-0.2, 0.01)),
            "The card “Moat” is dead: a player who is made to take it loses 20 percentage points "
            "of win chance.",
        ),
        (CardRow(name="very " * 30, verdict="dead"), "One card is dead."),
    ],
)
def test_a_headline_gives_the_verdict_and_one_figure(row, text):
    assert card_statement(STUDY, row).short == text


@pytest.mark.parametrize(
    ("worth", "loss", "verdict", "may_be"),
    [
        (0.05, 0.0, "undecided", ("strong",)),
        (-0.05, 0.0, "undecided", ("weak",)),
        (-0.10, 0.025, "undecided", ("weak",)),
        (-0.10, 0.0, "weak", ()),
        (0.0, 0.0, "fine", ()),
    ],
)
def test_an_undecided_card_says_what_it_may_be(worth, loss, verdict, may_be):
    def chosen(worth, loss):
        return Figures(around(worth, 0.01), around(loss, 0.01), around(0.5, 0.01), True, None, 100, True)

    subjects = [Subject((name,), (), "choice", is_singled_out=False) for name in "ABC"]
    found = judgements(subjects, [chosen(worth, loss), chosen(0.0, 0.0), chosen(0.0, 0.0)])[0]
    assert (found.verdict, found.may_be) == (verdict, may_be)
