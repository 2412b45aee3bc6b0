"""Games and agents that are given as objects, as from a notebook's cells."""

import pytest

import sim
from tests.race import AGENT, GAME


@pytest.fixture
def cells():
    names = {"__name__": "__main__"}
    exec(GAME.replace("steps + state.secret[state.seat] + BONUS", "steps + BONUS + EXTRA[0]"), names)
    exec(AGENT.replace("return 2", "return pace()") + "def pace(): return 1\nEXTRA = np.zeros(1, int)", names)
    return names


@pytest.mark.parametrize("jit", [True, False])
def test_a_change_in_another_cell_shows_in_the_next_run(cells, jit):
    def first_move():
        run = sim.run(cells["GAME"], agents=cells["AGENT"], rules={"goal": 1}, games=1, jit=jit, report=False)
        return run.games().score_1[0]

    assert first_move() == 1
    for score, cell in enumerate(["BONUS = 1", "EXTRA[0] = 1", "def pace(): return 2"], 2):
        exec(cell, cells)
        assert first_move() == score, cell


def test_an_agent_object_plays_in_every_kind_of_run(cells):
    game, agent, small = cells["GAME"], cells["AGENT"], {"games": 30, "jit": False, "report": False}
    swept = sim.run(game, sweep={"agents": [agent, "random"]}, **small)
    assert list(swept.seats().agent) == ["random", "random", "runner", "runner", "random", "random"]
    assert list(sim.run(game, agents=[agent, "random"], **small).seats().agent) == ["runner", "random"]
    standings = sim.tournament(game, agents=[agent, "random"], **small).summary()["tournament"]["standings"]
    assert [standing["name"] for standing in standings] == ["random", "runner"]
    assert "duel" in sim.duel(game, agent, "random", **small).summary()


def test_a_run_of_objects_says_that_it_cannot_be_continued(cells):
    # It has a shipped agent's name, which must not be played in its place.
    exec(
        "AGENT = Agent(name='hold', choose=lambda state, rules, me, rng: random_action(state, rules, rng))",
        cells,
    )
    run = sim.run("pig", agents=cells["AGENT"], games=5, jit=False)
    assert "Python object" in run.report.read_text(encoding="utf-8")
    for attempt in (lambda: sim.resume(run.folder, games=9), lambda: run.replay(0)):
        with pytest.raises(sim.InputError, match="Python object"):
            attempt()
    with pytest.raises(sim.InputError, match="file"):
        sim.run("pig", agents=cells["AGENT"], games=5, workers=1)
