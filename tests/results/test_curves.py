"""Curves by round, against the same figures worked out with pandas."""

from dataclasses import astuple

import numpy as np
import pytest

import sim
from sim.results.curves import read_progression
from sim.runs.stored import open_run


def test_curves_and_the_deciding_point_agree_with_the_events(tmp_path):
    run = sim.run("pig", games=600, seed=1, out=tmp_path / "run", report=False)
    found = read_progression(open_run(run.folder), 0)
    scores = run.events().merge(run.games(["game", "winner"]), on="game")
    (curve,) = found.curves
    for points, own in (
        (curve.winners, scores.seat == scores.winner),
        (curve.others, scores.seat != scores.winner),
    ):
        quartiles = scores[own].groupby("round").value.quantile([0.5, 0.25, 0.75])
        assert len(points) > 5
        assert [astuple(band) for _, band in points] == [tuple(quartiles[number]) for number, _ in points]

    def leader_wins(game, stage):
        standing = game[game["round"] == int(stage * game["round"].max() + 1e-9)]
        leaders = standing[standing.value == standing.value.max()]
        return (leaders.seat == leaders.winner).mean()

    for stage, chance in found.deciding.chances[4::7]:
        assert chance.value == pytest.approx(
            np.mean([leader_wins(game, stage) for _, game in scores.groupby("game")])
        )
    is_decided = [
        chance.value >= 0.9
        for stage, chance in found.deciding.chances
        if stage >= (found.deciding.decided_at or 2)
    ]
    assert all(is_decided)


def test_a_small_run_has_no_curves(tmp_path):
    assert (
        read_progression(open_run(sim.run("pig", games=20, out=tmp_path / "run", report=False).folder), 0)
        is None
    )
