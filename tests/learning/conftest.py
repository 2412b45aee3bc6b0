from pathlib import Path

import pytest

import sim

SIGNS = Path(__file__).with_name("hand_signs.py")


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A self-taught player of hand_signs."""
    path = tmp_path_factory.mktemp("player") / "signs.npz"
    sim.train(SIGNS, games=1_500_000, seed=1, out=path)
    return path
