import shutil
from pathlib import Path

import pytest


@pytest.fixture
def market(tmp_path):
    """A copy of the game, which a test may edit."""
    for name in ("market.py", "market.csv"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    return tmp_path / "market.py"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "playtests"
