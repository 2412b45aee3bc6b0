"""Coverage where games share a deal, where a team or a role is not in every game, and for points."""

import itertools

import numpy as np
import pytest

from sim.model.scoring import Scoring, Unit
from tests.analysis.samples import block_of, difference_of, summary_of
from tests.analysis.test_intervals import FEWEST_COVERED, TRIALS, covered

ROLES = Scoring(roles=("a", "b", "c"), rotates_roles=True)


def chance_of_first(strengths, first, second):
    """The first seat has an edge of its own."""
    return 0.55 + strengths[first] - strengths[second]


def games_with_roles(rng, strengths, deals, luck=None, label=""):
    """Both games of a deal have the same luck, so they are far from independent."""
    pairs = np.array(list(itertools.permutations(range(3), 2)))[np.arange(deals) % 6]
    roles = np.stack([pairs, pairs[:, ::-1]], axis=1).reshape(-1, 2)
    luck = rng.random(deals) if luck is None else luck
    first_wins = np.repeat(luck, 2) < chance_of_first(np.array(strengths), roles[:, 0], roles[:, 1])
    return block_of(np.column_stack([first_wins, ~first_wins]) * 1.0, scoring=ROLES, label=label, role=roles)


def role_shares(strengths):
    return [0.5 + own - (sum(strengths) - own) / 2 for own in strengths]


@pytest.mark.parametrize("deals", [12, 600])
@pytest.mark.parametrize("strengths", [(0, 0, 0), (0.2, 0.02, 0)])
def test_rotating_roles(strengths, deals):
    rng = np.random.default_rng(1)
    found = [summary_of(games_with_roles(rng, strengths, deals)) for _ in range(TRIALS)]
    truths = [
        (lambda summary: summary.seats[0].win_share, 0.55),
        (lambda summary: summary.gap, 0.1),
        (lambda summary: summary.roles[0].win_share, role_shares(strengths)[0]),
        (lambda summary: summary.gaps["roles"].estimate, np.ptp(role_shares(strengths))),
        (lambda summary: summary.matchups["a"]["b"], 0.5 + strengths[0] - strengths[1]),
    ]
    assert [covered(map(read, found), truth) >= FEWEST_COVERED for read, truth in truths] == [True] * 5


def test_rotation_on_the_same_deals_narrows_a_roles_interval_and_widens_a_seats():
    summary = summary_of(games_with_roles(np.random.default_rng(1), (0.02, 0, 0), 6_000))
    as_if_independent = 1.96 * 0.5 / np.sqrt([summary.roles[0].games, summary.games])
    assert summary.roles[0].win_share.half_width < 0.4 * as_if_independent[0]
    assert summary.seats[0].win_share.half_width > 1.3 * as_if_independent[1]


@pytest.mark.parametrize("is_paired", [True, False])
def test_a_change_in_the_gap_between_roles(is_paired):
    rng, before, after, found = np.random.default_rng(2), (0.2, 0.02, 0), (0.05, 0.04, 0), []
    for _ in range(TRIALS // 2):
        luck = rng.random(300) if is_paired else None
        blocks = (games_with_roles(rng, own, 300, luck, str(own)) for own in (before, after))
        found.append(difference_of(*blocks, is_paired).role_gap)
    assert covered(found, np.ptp(role_shares(after)) - np.ptp(role_shares(before))) >= 0.95 * len(found)
    assert max(change.high for change in found[:20]) < 0 or not is_paired


@pytest.mark.parametrize("games", [40, 2_000])
def test_a_team_that_is_dealt_into_only_some_games(games):
    rng, scoring, found = np.random.default_rng(3), Scoring("teams", ("loyal", "traitor")), []
    for _ in range(TRIALS):
        teams = (rng.integers(0, 10, games)[:, None] == np.arange(3)).astype(int)
        traitor_wins = teams.any(axis=1) & (rng.random(games) < 0.6)
        found.append(
            summary_of(block_of((teams == traitor_wins[:, None]) * 1.0, scoring=scoring, team=teams))
        )
    assert covered((summary.teams[1].win_share for summary in found), 0.6) >= FEWEST_COVERED
    assert covered((summary.gap for summary in found), 1 - 0.3 * 0.6 - 0.6) >= FEWEST_COVERED


@pytest.mark.parametrize("games", [5, 60, 3_000])
@pytest.mark.parametrize("lowest_is_best", [False, True])
def test_a_rare_jackpot_is_allowed_for_by_the_declared_range(games, lowest_is_best):
    """Student's interval would miss this mean in over half of the samples of 60 games."""
    rng, unit = np.random.default_rng(4), Unit("chips", *[-100, 100][:: -1 if lowest_is_best else 1])
    found = []
    for _ in range(TRIALS):
        chips = np.where(rng.random(games) < 0.01, 100, rng.choice([-1, 1], games))
        scores = np.column_stack([chips, -chips])
        found.append(
            summary_of(block_of((scores > 0) * 1.0, scoring=Scoring(unit=unit, margin=1), score=scores))
        )
    assert covered((summary.seats[0].score for summary in found), 1.0) >= FEWEST_COVERED
    assert covered((summary.gap for summary in found), 2.0) >= FEWEST_COVERED
    assert games < 3_000 or {summary.gaps["seats"].best for summary in found} == {
        "2" if lowest_is_best else "1"
    }
