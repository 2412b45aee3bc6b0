"""Verdicts, their order and their headlines, from figures that are made up to sit on one side of a rule."""

from types import SimpleNamespace

import pytest

from sim.analysis.estimates import around
from sim.report.cards.headlines import headline
from sim.studies.cards.findings import CardRow
from sim.studies.cards.rows import worst_first
from sim.studies.cards.subjects import Subject
from sim.studies.cards.verdicts import Figures, Judge, Judgement

STUDY = SimpleNamespace(unit=None)


def figures(worth=None, unanswered=None):
    return Figures(worth, None, None, False, unanswered, meetings=100, is_random=True)


def test_a_card_that_nobody_answers_is_dead_though_it_has_no_swing():
    alone = SimpleNamespace(peers=[], is_staple=False)
    judge = Judge([Subject(("J",), (), "turn-up")], [alone], 0.05)
    assert judge.judgement(0, [figures(unanswered=around(0.98, 0.01))], 1000).verdict == "dead"


def test_strong_cards_are_ranked_by_how_far_they_pass_their_peers():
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
            "of win chance more than others like it.",
        ),
        (
            CardRow(name="Mill", verdict="weak", worth=around(-0.08, 0.01)),
            "The card “Mill” is too weak: getting it costs a player 8 percentage points of win chance.",
        ),
        (
            CardRow(name="Moat", verdict="dead", taken=around(0.02, 0.005)),
            "The card “Moat” is dead: it is taken by 2% of the players who are offered it.",
        ),
        (CardRow(name="very " * 30, verdict="dead"), "One card is dead."),
    ],
)
def test_a_headline_gives_the_verdict_and_one_figure(row, text):
    assert headline(STUDY, row) == text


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

    company = SimpleNamespace(peers=[1], rivals=[1], is_staple=False)
    judge = Judge([Subject((name,), (), "choice") for name in "AB"], [company], 0.05)
    found = judge.judgement(0, [chosen(worth, loss), chosen(0.0, 0.0)], 1000)
    assert (found.verdict, found.may_be) == (verdict, may_be)
