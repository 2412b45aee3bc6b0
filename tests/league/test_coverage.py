"""Intervals hold the figure of a typical training about as often as they claim to."""

import numpy as np
import pandas as pd
import pytest

import sim
from sim.analysis.estimates import around
from sim.analysis.trainings import across_players
from sim.studies.balance.questions import gaps, players, scenarios
from sim.studies.cards.study import SHARES
from sim.studies.league.schooling import TRAININGS
from tests.cards.test_comparisons import STARTER
from tests.sides.test_kinds import KUHN

STUDIES = 2_000


def coverage(values, truth, deal_error, **more):
    """For the deals alone, and across the players. `values` is by [study, player]."""
    by_deals = [around(own.mean(), 1.96 * deal_error / len(own) ** 0.5) for own in values]
    widened = [across_players(estimate, own, **more) for estimate, own in zip(by_deals, values, strict=True)]
    return [np.mean([own.low <= truth <= own.high for own in found]) for found in (by_deals, widened)]


@pytest.mark.parametrize("training_error", [0, 0.5, 1, 3, 20])
def test_the_mean_is_covered_however_much_the_trainings_differ(training_error):
    luck = np.random.default_rng(1).normal(size=(2, STUDIES, 3))
    by_deals, across = coverage(7 + luck[0] + training_error * luck[1], 7, 1)
    assert across >= 0.94
    assert by_deals < 0.6 if training_error >= 3 else by_deals > 0.8


def test_so_is_that_of_a_share_which_differs_by_factors():
    values = 0.05 * np.random.default_rng(2).lognormal(0, 0.4, (STUDIES, 3))
    assert coverage(values, 0.05 * np.exp(0.4**2 / 2), 0.001, limits=(0, 1))[1] >= 0.92


def test_players_who_all_stall_often_leave_no_doubt_that_games_stall():
    assert across_players(around(0.45, 0.01), [0.2, 0.45, 0.7], limits=(0, 1)).low > 0.05


def test_the_figure_of_a_player_who_was_not_trained_is_within_the_interval():
    assert across_players(around(0.1, 0.01), [0.1, 0.1, 0.1], others=[0.3]).high == 0.3


@pytest.mark.extended
@pytest.mark.usefixtures("no_charts")
def test_the_intervals_of_real_studies_cover_the_typical_training_of_the_others(monkeypatch):
    """Briefly trained players of Kuhn poker differ in the gap between the seats, some by far."""
    monkeypatch.setattr(
        "sim.studies.balance.study.QUESTIONS", [players.QUESTION, scenarios.QUESTION, gaps.SEATS]
    )
    monkeypatch.setattr("sim.studies.balance.questions.players.WHOLE_LEAGUE", 0.25)
    monkeypatch.setattr("sim.studies.balance.line_ups.league_search", lambda *_: {})
    found = []
    for seed in range(12):
        findings = sim.balance(KUHN, games=150_000, margin=0.02, seed=seed).summary()["findings"]
        found += [own for own in findings if own["question"] == "seats" and "by_player" in own]
    trainings = [[own["by_player"][name]["value"] for name in TRAININGS] for own in found]
    truths = [np.median(np.delete(trainings, place, axis=0)) for place in range(len(found))]

    def covered(estimates):
        return np.mean(
            [own["low"] <= truth <= own["high"] for own, truth in zip(estimates, truths, strict=True)]
        )

    assert len(found) >= 10
    assert covered(own["by_player"]["learned.npz"] for own in found) < 0.7
    assert covered(own["estimate"] for own in found) >= 0.9


@pytest.mark.extended
@pytest.mark.usefixtures("no_charts")
def test_a_cards_interval_covers_its_worth_in_other_leagues(monkeypatch):
    """The trainings are brief, and differ so much that intervals for the deals alone would fail this."""
    monkeypatch.setitem(SHARES, "player", 0.04)
    studies = [sim.cards(STARTER, games=100_000, seed=seed).cards() for seed in range(6)]
    rows = pd.concat([own.set_index("name") for own in studies], keys=range(len(studies)))
    is_covered = [
        row.worth_low <= rows.worth.xs(name, level=1).drop(seed).median() <= row.worth_high
        for (seed, name), row in rows.iterrows()
    ]
    assert np.mean(is_covered) >= 0.9
