"""Who is level at the top, and whether that is settled, from made-up results."""

import numpy as np
import pytest

from sim.analysis.estimates import around
from sim.analysis.ratings import HeadToHead
from sim.model.scoring import Scoring
from sim.report.league import league_blocks, top_sentence
from sim.results.standings import standings_of
from sim.results.yardsticks import WinShare
from sim.studies.league.findings import Check, League, Member, times_longer, top_of
from sim.studies.league.ranking import rank_finalists
from sim.studies.league.table import Table

MARGIN, BLOCKS = 0.05, 100


def final(wins, deals):
    """`wins` has the first's share against the second. Any other pair is even."""
    names = list(dict.fromkeys(name for pair in wins for name in pair))
    shares, luck = np.full((BLOCKS, len(names), len(names)), 0.5), np.random.default_rng(1)
    for pair, share in wins.items():
        first, second = map(names.index, pair)
        own = luck.binomial(deals // BLOCKS, share, BLOCKS) / (deals // BLOCKS)
        shares[:, first, second], shares[:, second, first] = own, 1 - own
    results = HeadToHead(shares, np.full(BLOCKS, deals // BLOCKS), 2)
    return standings_of(results, names, WinShare(Scoring(), 2))


def ranked(wins, deals=100_000):
    return rank_finalists(final(wins, deals), MARGIN)


def test_a_player_is_level_within_half_the_margin():
    assert ranked({"ab": 0.515, "ac": 0.54, "bc": 0.53}) == (["a", "b"], {})


def test_a_few_games_put_nobody_behind():
    assert ranked({"ab": 0.56}, deals=100)[0] == ["a", "b"]


def test_one_who_lost_a_few_games_by_far_does_not_play_for_the_headlines():
    standings = final({"ab": 0.8}, deals=100)
    standings.head_to_head["b"]["a"] = around(0.2, 0.4)
    assert rank_finalists(standings, MARGIN)[0] == ["a"]


@pytest.mark.parametrize(("other", "first"), [("guide", "guide"), ("random", "learned")])
def test_without_a_final_the_agent_that_won_its_heat_comes_first(other, first):
    table = Table(["learned"], MARGIN, {other: "agent"}, heats={other: around(0.375, 0.38)})
    assert [own.name for own in top_of(table.members())] == [first]


@pytest.mark.parametrize(
    ("share", "deals", "said"),
    [(0.56, 100, "could not be told apart in so few games"), (0.51, 100_000, "are level at the top")],
)
def test_players_are_called_level_only_where_a_gap_of_the_margin_is_ruled_out(share, deals, said):
    members = Table(["a", "b"], MARGIN, final=final({"ab": share}, deals)).members()
    league = League(game="pig", unit=None, margin=MARGIN, members=members, checks=[], is_settled=False)
    assert top_sentence(league).startswith(f"Of 2 players in the league, these {said}: ")
    assert league_blocks(league)[0].title == f"2 players {said}"


def test_a_player_who_draws_with_the_best_but_can_be_exploited_is_not_level():
    level, beaten_by = ranked({"bc": 0.5, "ec": 0.8, "be": 0.51})
    assert ("c" not in level, "b" in level, beaten_by) == (True, True, {"c": "e"})


def test_players_who_beat_each_other_in_a_circle_are_all_level():
    assert ranked({"rs": 0.9, "sp": 0.9, "pr": 0.9}) == (["r", "s", "p"], {})


def test_a_best_response_or_random_play_is_headlined_only_alone():
    kinds = {"response.npz": "response", "random": "agent", "wise": "agent", "learned.npz": "training"}
    members = [Member(name, kind, None, is_level=True) for name, kind in kinds.items()]
    assert [own.name for own in top_of(members)] == ["learned.npz", "wise"]
    assert [own.name for own in top_of(members[:2])] == ["response.npz"]


@pytest.mark.parametrize(
    ("name", "gain", "outcome", "is_passed"),
    [
        ("response", around(0.01, 0.005), "none", True),
        ("response", around(0.04, 0.005), "gains", False),
        ("response", around(0.01, 0.06), "unclear", False),
        ("more training", None, "unclear", False),
        ("search", around(0.01, 0.06), "unclear", True),
        ("search", around(0.2, 0.06), "gains", False),
    ],
)
def test_a_check_is_passed_only_where_a_gain_is_ruled_out(name, gain, outcome, is_passed):
    check = Check.of(name, gain, MARGIN)
    assert (check.outcome, check.is_passed) == (outcome, is_passed)


@pytest.mark.parametrize(("gain", "times"), [(0.03, 2), (0.09, 4), (0.45, 16)])
def test_a_larger_gain_asks_for_a_longer_study(gain, times):
    assert times_longer([Check.of("more training", around(gain, 0.01), MARGIN)], MARGIN) == times
