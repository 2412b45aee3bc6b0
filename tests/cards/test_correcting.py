"""Which changes `--fix` keeps, from made-up studies in which each cost has a known effect."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from sim.analysis.estimates import around
from sim.studies.cards.correcting import correct
from sim.studies.cards.findings import CardRow, Edit, SideEffect
from sim.studies.cards.fixes import Fix
from sim.studies.cards.witnesses import of_one_training
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step


def row(name, cost, worth, rise):
    """A strong card is advised to cost so much more."""
    fix = Fix("cost", cost, cost + rise, [f"cards.{name}.cost={cost + rise}"], "undecided", None)
    is_strong = worth > 0.05
    return CardRow(
        name=name,
        verdict="strong" if is_strong else "dead" if worth < -0.05 else "fine",
        worth=around(worth, 0.01),
        typical_worth=0,
        fix=fix if is_strong else None,
    )


def corrected(worths, rise=1):
    """`worths` gives those of A and B from their costs."""

    def study(settings, number=0, step=None):
        if step:
            step.budget.count(step.budget.size)
        costs = [settings.get(f"cards.{name}.cost", 3) for name in "AB"]
        return SimpleNamespace(margin=0.05, cards=list(map(row, "AB", costs, worths(*costs), [rise, rise])))

    correction, edits = correct(study({}), study, Step(1, Budget(1_000, counts_games=True), None))
    return list(edits.values()), correction


def test_it_goes_on_until_nothing_is_flagged():
    edits, found = corrected(lambda a, b: (0.1 * (5 - a), 0))
    assert (edits, found.still_flagged, found.studies) == ([Edit("A", "cost", 3, 5)], [], 2)


def test_a_change_that_does_not_help_is_not_kept():
    edits, found = corrected(lambda a, b: (0.2, 0))
    assert (edits, found.still_flagged, found.kept_study) == ([], ["A"], 0)


def test_a_change_that_only_makes_way_for_another_card_counts_once_that_is_changed_too():
    edits, _ = corrected(lambda a, b: (0.1 * (a == 3), 0.2 * (a > b)))
    assert edits == [Edit("A", "cost", 3, 4), Edit("B", "cost", 3, 4)]


def test_a_side_effect_is_named():
    edits, found = corrected(lambda a, b: (0.3 * (a == 3), 0.06 * (a > 3)))
    assert (edits, found.side_effects) == ([Edit("A", "cost", 3, 4)], [SideEffect("B", "fine", "strong")])


@pytest.mark.parametrize("right", [5, 7, 9])
def test_a_change_that_goes_too_far_is_taken_back_by_halves(right):
    edits, found = corrected(lambda a, b: (0.1 * (right - a), 0), rise=9)
    assert (edits, found.still_flagged) == ([Edit("A", "cost", 3, right)], [])


@pytest.mark.parametrize("has_a_cost", [True, False])
def test_a_strong_card_is_not_cured_by_being_killed(has_a_cost):
    def study(settings, number=0, step=None):
        if step:
            step.budget.count(step.budget.size)
        weaker = Fix("attack", 2, 1, ["cards.A.attack=1"], "fine", None)
        strong = row("A", 1, 0.2, rise=1)
        strong = replace(strong, fix=weaker, second_fix=strong.fix if has_a_cost else None)
        changed = row("A", 1, -0.14 if "cards.A.attack" in settings else 0, rise=0)
        return SimpleNamespace(margin=0.05, cards=[changed if settings else strong])

    found, edits = correct(study({}), study, Step(1, Budget(1_000, counts_games=True), None))
    assert list(edits.values()) == [Edit("A", "cost", 1, 2)] * has_a_cost
    assert found.studies == 1 + has_a_cost


def test_a_strong_card_for_which_no_fix_was_found_is_made_dearer():
    def study(settings, number=0, step=None):
        own = row("A", 3, 0 if settings else 0.2, rise=1)
        return SimpleNamespace(margin=0.05, cards=[replace(own, fix=None, second_fix=own.fix)])

    _, edits = correct(study({}), study, Step(1, Budget(1_000, counts_games=True), None))
    assert list(edits.values()) == [Edit("A", "cost", 3, 4)]


def test_a_changed_card_that_may_still_be_strong_is_named():
    def study(settings, number=0, step=None):
        better = replace(row("A", 4, 0.1, rise=0), verdict="undecided", may_be=["strong"], fix=None)
        return SimpleNamespace(margin=0.05, cards=[better if settings else row("A", 3, 0.2, rise=1)])

    found, _ = correct(study({}), study, Step(1, Budget(1_000, counts_games=True), None))
    assert (found.still_flagged, found.still_open) == ([], ["A"])


def test_a_dead_card_is_not_cured_by_becoming_the_one_that_decides_the_game():
    def study(settings, number=0, step=None):
        if step:
            step.budget.count(step.budget.size)
        dead = replace(row("A", 5, 0.1, rise=-1), verdict="dead", worth=around(-0.1, 0.01))
        big = replace(row("A", 4, 0.4, rise=0), verdict="undecided", reason="big", fix=None)
        return SimpleNamespace(margin=0.05, cards=[big if settings else dead])

    found, edits = correct(study({}), study, Step(1, Budget(1_000, counts_games=True), None))
    assert (edits, found.still_flagged, found.studies) == ({}, ["A"], 1)


def test_the_luck_of_many_undecided_cards_does_not_outweigh_a_cure():
    def study(settings, number=0, step=None):
        if step:
            step.budget.count(step.budget.size)
        near = replace(row("", 3, 0.045 if settings else 0.02, rise=0), verdict="undecided")
        others = [replace(near, name=f"card {number}") for number in range(40)]
        return SimpleNamespace(margin=0.05, cards=[row("A", 3, 0 if settings else 0.1, rise=2), *others])

    _, edits = correct(study({}), study, Step(1, Budget(1_000, counts_games=True), None))
    assert list(edits.values()) == [Edit("A", "cost", 3, 5)]


def test_a_card_that_the_players_cannot_use_does_not_outweigh_a_cure():
    def study(settings, number=0, step=None):
        if step:
            step.budget.count(step.budget.size)
        unused = replace(row("B", 3, -0.3, rise=0), verdict="undecided", reason="poor for this player")
        other = unused if settings else row("B", 3, 0, rise=0)
        return SimpleNamespace(margin=0.05, cards=[row("A", 3, 0 if settings else 0.2, rise=2), other])

    _, edits = correct(study({}), study, Step(1, Budget(1_000, counts_games=True), None))
    assert list(edits.values()) == [Edit("A", "cost", 3, 5)]


def test_an_adapted_loss_of_nothing_is_no_surer_than_the_loss_that_it_undid():
    assert of_one_training(around(0, 0.01), before=0.2).half_width == pytest.approx(0.0985, abs=0.001)
