import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.kit import STALLED
from sim.loading.variants import make_variant
from tests.race import GAME, write

NEVER_ENDS = ("state.ending = Ending.HOME", "pass")


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    return write(tmp_path_factory.mktemp("race") / "race.py", GAME)


def test_all_modes_and_any_chunks_give_the_same_rows(race):
    variant = make_variant(race, players=3)
    whole = Simulator(variant, 5).play(0, 60)
    assert len(np.unique(whole["score"], axis=0)) > 30
    for mode in Mode:
        simulator = Simulator(variant, 5, mode)
        late, early = simulator.play(25, 35), simulator.play(0, 25)
        assert early.tobytes() + late.tobytes() == whole.tobytes()


def test_replicas_share_the_deal_and_nothing_else(race):
    deals, scores = [], []
    for replica in (0, 1):
        simulator = Simulator(make_variant(race, replica=replica), 5, Mode.PYTHON)
        scores.append(simulator.play(0, 20)["score"].tolist())
        deals.append([(simulator.begin(game), simulator.state.secret.tolist()) for game in range(20)])
    assert deals[0] == deals[1]
    assert scores[0] != scores[1]


def test_lead_changes_and_the_halfway_leader_follow_the_scores(race):
    simulator = Simulator(make_variant(race, players=3), 5, Mode.PYTHON)
    for game, row in enumerate(Simulator(simulator.variant, 5).play(0, 40)):
        simulator.begin(game)
        leaders = [0]
        while simulator.state.ending == 0:
            simulator.advance(simulator.decide())
            scores = simulator.state.score.tolist()
            leaders.append(scores.index(max(scores)) + 1 if scores.count(max(scores)) == 1 else 0)
        assert row["lead_changes"] == np.count_nonzero(np.diff([seat for seat in leaders if seat]))
        assert row["halfway_leader"] == leaders[row["length"] // 2]


def test_a_game_that_never_ends_is_stopped_and_counted(tmp_path):
    rows = Simulator(make_variant(write(tmp_path / "race.py", GAME, NEVER_ENDS))).play(0, 10)
    assert (rows["ending"] == STALLED).all()
    assert (rows["length"] == 200).all()
    assert (rows["winners"] > 0).all()


def test_a_game_whose_length_never_grows_is_stopped_too(tmp_path):
    edit = ("max_length=200", "max_length=2, counts_length=True")
    variant = make_variant(write(tmp_path / "race.py", GAME, NEVER_ENDS, edit))
    assert Simulator(variant, mode=Mode.PYTHON).play(0, 1)[["ending", "length"]].tolist() == [(STALLED, 0)]
