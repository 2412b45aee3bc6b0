"""A finding's two forms, and the statements that a run and a balance study share."""

from types import SimpleNamespace

import numpy as np
import pytest

from sim.model.scoring import Scoring
from sim.report.balance.parts import PARTS, gaps
from sim.report.statement import Statement
from sim.report.verdicts import gap_statement
from sim.studies.balance.questions import QUESTIONS, deterrent, scenarios
from tests.analysis.samples import block_of, summary_of


def two_seats(first_wins, games=20_000):
    won = np.arange(games) < first_wins * games
    return summary_of(block_of(np.column_stack([won, ~won]).astype(float)))


def with_a_weak_role():
    """Of four roles, the last always loses. The others win half of their games with each other."""
    pairs = [(one, other) for one in range(4) for other in range(4) if one < other] * 400
    roles = np.array([seating for pair in pairs for seating in (pair, pair[::-1])])
    first_wins = np.where((roles == 3).any(axis=1), roles[:, 1] == 3, np.arange(len(roles)) // 12 % 2 == 0)
    scoring = Scoring(roles=("elf", "dwarf", "troll", "gnome"), rotates_roles=True)
    wins = np.column_stack([first_wins, ~first_wins]).astype(float)
    return summary_of(block_of(wins, scoring=scoring, role=roles))


def in_a_study(summary, among):
    scenario = SimpleNamespace(level="usual", summary=summary, about="2 players")
    verdict = summary.gaps[among].verdict
    finding = SimpleNamespace(
        is_an_open_edge=False,
        question=among,
        scenario=scenario,
        verdict=verdict,
        about=scenario.about,
        at_each_level=[scenario],
    )
    study = SimpleNamespace(scenarios=[scenario], usual=scenario, findings=[finding], margin=0.05)
    return gaps.state(finding, study)


@pytest.mark.parametrize(
    ("first_wins", "short"),
    [
        (0.5, "The seats are fair."),
        (0.512, "Seat 1 has a small edge: it wins 5% more often than seat 2."),
        (0.525, "It is not yet clear whether a seat is favoured."),
        (0.4, "Seat 2 is favoured: it wins 50% more often than seat 1."),
    ],
)
def test_a_run_and_a_study_say_the_same_of_a_gap(first_wins, short):
    summary = two_seats(first_wins)
    of_run, of_study = gap_statement(summary, "seats", 0.05), in_a_study(summary, "seats")
    assert of_run.short == of_study.short == short
    assert of_study.long.startswith(of_run.long)
    assert f"seat 1 wins {first_wins:.1%}" in of_run.long


def test_a_weak_role_is_called_weak_in_both_forms():
    statement = in_a_study(with_a_weak_role(), "roles")
    assert statement.short.startswith("Role gnome is too weak")
    assert statement.long.startswith("Role gnome is too weak. With")


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("gold_mine", "gold mine is dead with strong players: nobody takes it at all. Two more are."),
        ("x " * 13, "x " * 13 + "is dead with strong players: nobody takes it. Two more are."),
        ("x " * 16, "x " * 16 + "is dead with strong players. Two more are."),
        ("x " * 20, "One card is dead. Two more are."),
    ],
)
def test_a_short_form_sheds_words_until_it_fits(name, short):
    statement = Statement(
        "unfair",
        f"{name} is dead",
        "Of 900 players, none took it.",
        where=" with strong players",
        gists=["nobody takes it at all", "nobody takes it"],
        nameless_claim="One card is dead",
        sequel="Two more are.",
    )
    assert statement.short == short
    assert statement.long == f"{name} is dead. Of 900 players, none took it."


def test_every_question_has_its_part():
    asked = [question.name for question in QUESTIONS if question is not scenarios.QUESTION]
    # The deterrent is asked late, and shown beside the unwanted tactic that it answers.
    asked.remove(deterrent.QUESTION.name)
    asked.insert(asked.index("unwanted") + 1, deterrent.QUESTION.name)
    assert list(PARTS) == asked
