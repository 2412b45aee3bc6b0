"""`compare` says that an edit fixed or broke something only where the difference itself is shown."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

import sim
from sim.analysis.estimates import around
from sim.studies import edits
from sim.studies.cards.findings import CardRow, CardStudy, as_data, read_findings, write_findings
from sim.studies.edited_inputs import EditedInput
from tests.cards.test_comparisons import HERE, STARTER
from tests.helpers import evenhand

AN_EDIT = [EditedInput("file", "game.py", "game.py", "game.py")]
OTHER_PLAYERS = [EditedInput("setting", "--agents", "one.npz", "two.npz")]


def castle(verdict, worth, **more):
    return CardRow(name="Castle", verdict=verdict, method="choice", worth=around(worth, 0.02), **more)


def card_study(folder, row, player="builder"):
    blank = dict.fromkeys(("unit", "training_games", "weaker_player", "kind_column"))
    study = CardStudy(
        game="game", about="", players=2, seed=1, margin=0.05, score_unit="points", player=player, rivals=[],
        games=1_000, stalls=0, cost_columns=[], cards=[row], pairs=[], pairs_tested=0, **blank,
    )  # fmt: skip
    Path(folder).mkdir()
    write_findings(Path(folder), as_data(study))


def balance_study(folder, *findings):
    Path(folder).mkdir()
    findings = [{"sentence": f"It is {own['verdict']}.", **own} for own in findings]
    Path(folder, "findings.json").write_text(
        json.dumps({"game": "game", "margin": 0.05, "findings": findings})
    )


def seats(verdict, gap, about="2 builder players"):
    return {"question": "seats", "verdict": verdict, "about": about, "estimate": asdict(around(gap, 0.01))}


@pytest.fixture
def outcomes(monkeypatch):
    """The outcomes from the first study to the second, and back."""

    def compare(inputs):
        monkeypatch.setattr(edits, "edited_inputs", lambda *folders: inputs)
        found = (sim.compare(*order).summary()["changes"] for order in (("a", "b"), ("b", "a")))
        return [change["outcome"] for changes in found for change in changes]

    return compare


SHOWN, UNCLEAR = ["fixed", "broken"], ["unclear", "unclear"]


@pytest.mark.parametrize(
    ("after", "players", "inputs", "expected"),
    [
        (castle("fine", 0.0), ("builder", "builder"), AN_EDIT, SHOWN),
        (castle("fine", 0.0), ("builder", "builder"), None, SHOWN),
        (castle("fine", 0.0), ("builder", "builder"), [], UNCLEAR),
        (castle("fine", 0.0), ("learned.npz", "learned.npz"), OTHER_PLAYERS, UNCLEAR),
        (castle("fine", 0.0), ("builder", "miser"), AN_EDIT, UNCLEAR),
        (castle("fine", 0.29), ("builder", "builder"), AN_EDIT, UNCLEAR),
        (castle("fine", 0.2), ("builder", "builder"), AN_EDIT, SHOWN),
        (castle("fine", 0.2), ("learned.npz", "learned.npz"), AN_EDIT, UNCLEAR),
        (castle("fine", 0.0), ("learned.npz", "learned.npz"), AN_EDIT, SHOWN),
        (castle("fine", 0.3, reason="staple", value_for_price=1.1), ("builder", "builder"), AN_EDIT, SHOWN),
    ],
)
def test_a_card_is_fixed_or_broken_only_by_an_edit_that_moved_it(outcomes, after, players, inputs, expected):
    card_study("a", castle("strong", 0.3, value_for_price=9.0), players[0])
    card_study("b", after, players[1])
    assert outcomes(inputs) == expected
    assert ("Castle was strong, and is now fine" in evenhand("compare a b").stdout) == (expected == SHOWN)


def cards_finding(verdict, row):
    return {"question": "cards", "verdict": verdict, "about": "2 builder players", "cards": [asdict(row)]}


@pytest.mark.parametrize(
    ("before", "after", "inputs", "expected"),
    [
        ([seats("unfair", 0.08)], [seats("fair", 0.02)], AN_EDIT, SHOWN),
        ([seats("unfair", 0.08)], [seats("fair", 0.02)], [], UNCLEAR),
        # The margin was changed, the players were, or their training was.
        ([seats("unfair", 0.08)], [seats("fair", 0.075)], AN_EDIT, UNCLEAR),
        ([seats("unfair", 0.08)], [seats("fair", 0.02, "2 random players")], AN_EDIT, UNCLEAR),
        (
            [seats("unfair", 0.08, "2 a.npz players")],
            [seats("fair", 0.02, "2 a.npz players")],
            AN_EDIT,
            UNCLEAR,
        ),
        ([seats("unfair", 0.2, "2 a.npz players")], [seats("fair", 0.02, "2 a.npz players")], AN_EDIT, SHOWN),
        # The table that had the problem was studied only once.
        (
            [seats("unfair", 0.3, "4 builder players"), seats("fair", 0.035)],
            [seats("fair", 0.0)],
            AN_EDIT,
            UNCLEAR,
        ),
        (
            [cards_finding("unfair", castle("strong", 0.3))],
            [cards_finding("fair", castle("fine", 0.29))],
            AN_EDIT,
            UNCLEAR,
        ),
        (
            [cards_finding("unfair", castle("strong", 0.3))],
            [cards_finding("fair", castle("fine", 0.0))],
            AN_EDIT,
            SHOWN,
        ),
    ],
)
def test_so_is_a_balance_question(outcomes, before, after, inputs, expected):
    balance_study("a", *before)
    balance_study("b", *after)
    assert outcomes(inputs) == expected


def test_a_study_of_the_first_release_opens_whole():
    folder = HERE / "released_study"
    stored, opened = json.loads((folder / "cards.json").read_text()), as_data(read_findings(folder))
    for old, new in zip(stored["cards"], opened["cards"], strict=True):
        assert all(new[key] == old[key] for key in old.keys() - {"headline", "sentence"})
    assert "Castle is still strong" in evenhand("compare", folder, folder).stdout


@pytest.mark.extended
def test_two_seeds_fix_and_break_nothing_and_a_real_edit_does(no_charts):
    for folder, seed, cards in (
        ("one", 1, "starter.csv"),
        ("two", 2, "starter.csv"),
        ("dear", 3, "dear.csv"),
    ):
        sim.cards(STARTER, rules={"cards": str(HERE / cards)}, games=60_000, seed=seed, out=folder)
    same = sim.compare("one", "two").summary()["changes"]
    assert not [own for own in same if own["outcome"] in SHOWN or own["clear_move"]]
    changes = sim.compare("dear", "one").summary()["changes"]
    assert {own["subject"]: own["outcome"] for own in changes}["Castle"] == "fixed"
