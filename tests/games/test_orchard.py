"""Orchard against its exact chances, by recursion over the trees and the raven."""

from functools import cache

import pytest
from scipy import stats

import sim

PICKS = {
    "fullest": lambda trees: [trees.index(max(trees))],
    "emptiest": lambda trees: [trees.index(min(fruit for fruit in trees if fruit))],
    "random": lambda trees: [tree for tree, fruit in enumerate(trees) if fruit],
}


def exact_win_rate(agent, fruit=4, basket_picks=1, raven_steps=5):
    def after(trees, tree, ravens, picks):
        return chance(
            tuple(sorted(left - (place == tree) for place, left in enumerate(trees))), ravens, picks
        )

    @cache
    def chance(trees, ravens, picks):
        if not any(trees) or not ravens:
            return float(not any(trees))
        if picks:
            choices = PICKS[agent](trees)
            return sum(after(trees, tree, ravens, picks - 1) for tree in choices) / len(choices)
        # A bare tree's face only has the die rolled again.
        faces = [after(trees, tree, ravens, 0) for tree in PICKS["random"](trees)]
        faces += [chance(trees, ravens - 1, 0), chance(trees, ravens, basket_picks)]
        return sum(faces) / len(faces)

    return chance((fruit,) * 4, raven_steps, 0)


def test_the_recursion_gives_the_known_figures():
    assert [round(100 * exact_win_rate(agent), 3) for agent in ("fullest", "random")] == [63.136, 59.663]


@pytest.mark.parametrize(
    ("agent", "players", "rules"),
    [
        ("fullest", 2, {}),
        ("random", 1, {}),
        ("fullest", 4, {"fruit": 10, "basket_picks": 2, "raven_steps": 9}),
        ("random", 3, {"fruit": 2, "basket_picks": 3, "raven_steps": 2}),
        ("emptiest", 2, {"basket_picks": 2, "raven_steps": 3}),
    ],
)
def test_it_wins_as_often_as_it_should(agent, players, rules, tmp_path):
    run = sim.run(
        "orchard",
        players=players,
        agents=agent,
        rules=rules,
        games=400_000,
        seed=1,
        out=tmp_path,
        report=False,
    )
    wins = run.games(["win_1"]).win_1
    assert stats.binomtest(int(wins.sum()), len(wins), exact_win_rate(agent, **rules)).pvalue > 1e-3


def test_tuning_for_a_win_rate_picks_four_steps(tmp_path):
    tuned = sim.tune("orchard", vary={"raven_steps": "3..8"}, goal="win=0.45", seed=1, out=tmp_path)
    assert min(range(3, 9), key=lambda steps: abs(exact_win_rate("fullest", raven_steps=steps) - 0.45)) == 4
    assert tuned.summary()["changes"] == {"raven_steps": 4}
