"""Memory is flat in the number of games: parts have a greatest size, and few are held at once."""

import tracemalloc
from concurrent.futures import Future

import pytest

import sim
from sim.runs import planning
from sim.runs.backend import in_window


@pytest.mark.parametrize("row_bytes", [40, 4000])
@pytest.mark.parametrize("seconds_a_game", [1e-7, 1e-3, 30])
def test_parts_and_plans_stay_small(row_bytes, seconds_a_game):
    games = 10**7
    parts = planning.plan_parts([(0, 0, games), (1, 0, 5)], [seconds_a_game] * 2, row_bytes, 2, 0)
    assert sum(part.rows for part in parts) == games + 5
    assert max(part.rows for part in parts) * row_bytes <= planning.MAX_PART_BYTES
    assert len(parts) <= 2 * planning.MOST_TIMED_PARTS


def test_finished_parts_cannot_pile_up_behind_a_slow_disk():
    submitted = []

    def finish_at_once(part):
        submitted.append(part)
        future = Future()
        future.set_result(b"")
        return future

    held = [len(submitted) - written for written, _ in enumerate(in_window(finish_at_once, range(99), 2))]
    assert len(held) == 99 and max(held) == 6


def test_ten_times_the_games_are_played_and_summarised_in_the_same_memory(monkeypatch):
    monkeypatch.setattr(planning, "MAX_PART_ROWS", 20_000)
    monkeypatch.setattr(planning, "SHORTEST_PART_SECONDS", planning.LONGEST_PART_SECONDS)

    def peak(games):
        # It sees numpy's arrays and Python's bytes, which is where rows and parts are held.
        tracemalloc.start()
        try:
            assert sim.run("tic_tac_toe", games=games, threads=1, report=False).summary()["games"] == games
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    sim.run("tic_tac_toe", games=10, report=False).summary()
    assert peak(1_000_000) < 1.5 * peak(100_000)
