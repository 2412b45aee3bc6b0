"""The card studies of the shipped games."""

from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest


def test_crystallized_is_judged_by_pattern_and_by_black_faces(judged):
    rows = judged("crystallized", "greedy", 30_000, 1)
    assert Counter(row.kind for row in rows.values()) == {"card": 119, "pattern": 7, "black faces": 4}
    # A black face puts no crystal on the board.
    assert rows["2 black faces"].worth.value < 0 < rows["0 black faces"].worth.value


def test_quix_leaves_its_rare_letters_unanswered(judged):
    rows = judged("quix", "eager", 1_500, 1)
    assert (rows["J"].verdict, rows["C"].verdict) == ("dead", "fine")
    assert rows["J"].unanswered.low > 0.5 > 0.2 > rows["C"].unanswered.high
    assert {row.kind for row in rows.values()} == {"letter", "category", "challenge"}


def test_the_decoders_that_pay_most_decide_crazy_mix(judged):
    rows = judged("crazy_mix", "careful", 3_000, 1)
    low, middle, high = (rows[f"decoder that pays {n}"] for n in (1, 2, 3))
    assert (low.verdict, low.reason, middle.verdict, high.verdict) == ("fine", "printed", "fine", "fine")
    assert low.decides.value < middle.decides.value < high.decides.value
    assert 3 <= high.swing.value < 4


@pytest.mark.extended
def test_the_deck_builders_treasures_and_provinces_are_needed_and_not_overpowered(judged):
    rows = judged("deck_builder", "smithy", 30_000, 1, {"kingdom": ["Smithy"]})
    assert rows["Province"].barred_loss.low > 0.3
    assert [rows[name].verdict for name in ("Province", "Gold")] == ["fine", "fine"]
    assert not any(rows[name].is_a_problem for name in ("Silver", "Curse", "Copper"))


@pytest.mark.extended
def test_the_one_silver_of_a_thin_deck_is_not_too_strong_and_a_curse_is_no_problem(judged):
    Path("thin.plan").write_text(
        "buy: Silver if own Silver < 1, Chapel if own Chapel < 1, Province if own Gold > 2, Gold\n"
        "play: Chapel\nremove: Estate, Copper if own Copper > 3, nothing\notherwise: money"
    )
    rows = judged("deck_builder", "thin.plan", 30_000, 1, {"kingdom": ["Chapel"]})
    assert rows["Silver"].barred_loss.low > 0.1
    assert rows["Silver"].verdict == "fine"
    assert rows["Curse"].is_handed_out


@pytest.mark.extended
def test_the_basic_cards_of_a_small_kingdom_are_not_too_strong(judged):
    """Silver is on offer often because it is cheap, and Duchy has no text that could make it strong."""
    header, *rows = (files("sim.games.deck_builder") / "cards.csv").read_text().splitlines()
    Path("plain.csv").write_text("\n".join([header, *rows[:11], "Windfall,action,12,3,,1,1,"]))
    rows = judged("deck_builder", "ultimate", 60_000, 1, {"cards": "plain.csv"})
    assert min(rows[name].barred_loss.low for name in ("Silver", "Duchy")) > 0.1
    assert [rows[name].verdict for name in ("Silver", "Duchy")] == ["fine", "fine"]
