"""Shut the Box against its exact chances, by recursion over the sets of open tiles."""

from functools import cache
from itertools import combinations, product
from statistics import fmean

import pytest
from scipy import stats

import sim


def exact_win_rate(agent, tiles=9, one_die=False):
    decide = max if agent == "optimal" else fmean

    @cache
    def after_roll(left, roll):
        sets = [own for size in range(1, 6) for own in combinations(left, size) if sum(own) == roll]
        return decide([chance(left - set(own)) for own in sets] or [0.0])

    @cache
    def chance(left):
        if not left:
            return 1.0
        counts = (1, 2) if one_die and max(left) <= 6 else (2,)
        return decide(
            [fmean(after_roll(left, sum(dice)) for dice in product(range(1, 7), repeat=n)) for n in counts]
        )

    return chance(frozenset(range(1, tiles + 1)))


def test_the_recursion_gives_the_known_figure():
    assert round(100 * exact_win_rate("optimal"), 3) == 7.143


@pytest.mark.parametrize("agent", ["optimal", "random"])
@pytest.mark.parametrize("rules", [{}, {"one_die": True}, {"tiles": 12}, {"tiles": 5, "one_die": True}])
def test_it_wins_as_often_as_it_should(agent, rules, tmp_path):
    games = sim.run(
        "shut_the_box", agents=agent, rules=rules, games=400_000, seed=1, out=tmp_path, report=False
    ).games()
    assert stats.binomtest(int(games.win_1.sum()), len(games), exact_win_rate(agent, **rules)).pvalue > 1e-3
    assert ((games.score_1 == 0) == (games.win_1 == 1)).all()
