"""What the stored rows of any installed game must satisfy."""

import numpy as np
import pandas as pd
import pytest

import sim
from sim.engine.simulator import Simulator
from sim.loading import registry
from sim.loading.variants import make_variant
from tests.helpers import SCRIPTS, extended

# A script is slow to compile, and these tests meet nothing in one that they would not meet in another.
GAMES = [*(name for name in registry.game_names() if name not in SCRIPTS), extended("love_letter")]


@pytest.mark.parametrize("game", GAMES)
def test_shares_add_up_and_threads_change_nothing(game, tmp_path, monkeypatch):
    monkeypatch.setattr("sim.runs.planning.MAX_PART_ROWS", 150)
    most = registry.find_game(game).players.high
    arguments = {"variants": {"full": {"players": most, "agents": "random"}}, "games": 400, "seed": 9}
    one, two = (
        sim.run(game, threads=threads, out=tmp_path / str(threads), report=False, **arguments).games()
        for threads in (1, 2)
    )
    pd.testing.assert_frame_equal(one, two, check_exact=True)
    wins = one.filter(regex=r"^win_\d+$").fillna(0).to_numpy()
    np.testing.assert_allclose(wins.sum(axis=1), 1, rtol=1e-12)
    assert (one["winner"] == np.where(wins.max(axis=1) == 1, wins.argmax(axis=1) + 1, 0)).all()


@pytest.mark.parametrize("game", GAMES)
def test_the_loop_for_random_tables_plays_the_usual_loops_games(game):
    quick, usual = (Simulator(make_variant(game, agents="random"), 3) for _ in range(2))
    assert quick._workspace["seating"]["is_all_random"]
    usual._workspace["seating"]["is_all_random"] = usual._workspace["seats_in_place"] = 0
    assert np.array_equal(quick.play(0, 50), usual.play(0, 50))
