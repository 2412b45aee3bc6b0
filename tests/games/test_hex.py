import pytest

from benchmarks.openspiel_agreement import replay_hex
from sim.engine.engine import Mode
from tests.helpers import extended


@pytest.mark.parametrize(
    ("size", "swap", "games", "mode"),
    [
        (7, False, 10, Mode.PYTHON),
        (3, True, 40, Mode.PYTHON),
        (7, True, 300, Mode.DEFAULT),
        extended(11, False, 100, Mode.DEFAULT),
    ],
)
def test_it_agrees_with_openspiel_at_every_step(size, swap, games, mode):
    assert replay_hex(size, swap, games, 1, mode) >= games * (2 * size - 1)
