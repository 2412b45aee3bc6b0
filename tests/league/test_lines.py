"""Where plans matter, the trainings learn from different ones."""

from pathlib import Path

import pytest

import sim
from sim.inputs.files import UserFile
from sim.loading.player_files import read_player
from sim.studies.league import schooling
from sim.studies.league.findings import read_league
from sim.studies.league.kept import outplayed_lines
from sim.studies.league.second_search import Advisers

FORGE = str(Path(__file__).parents[1] / "plans" / "forge.py")

pytestmark = [pytest.mark.extended, pytest.mark.usefixtures("no_charts")]


@pytest.fixture(autouse=True)
def _with_a_search_for_plans(monkeypatch):
    monkeypatch.setattr("sim.studies.training.advisers.FEWEST_GAMES", 10_000)


def plans_of(study):
    files = (UserFile.read(Path(study, "players", name)) for name in schooling.TRAININGS)
    return [read_player(file).training.advice.plan for file in files]


def test_a_second_search_gives_a_training_a_plan_of_its_own():
    sim.cards(FORGE, games=60_000, seed=1, out="study")
    first, second, _ = plans_of("study")
    assert first != second
    assert {first, second} <= {path.read_text() for path in Path("study/players").glob("*.plan")}


def test_a_worse_way_to_play_widens_the_intervals_and_makes_room_for_a_new_one(monkeypatch):
    def anvil(folder, other_plan, **more):
        monkeypatch.setattr(schooling, "advising_plans", lambda first, *_: Advisers([first, other_plan]))
        found = sim.cards(FORGE, games=60_000, seed=1, out=folder, **more).summary()
        return next(row["worth"] for row in found["cards"] if row["name"] == "Anvil")

    tools = "buy: Anvil if own Anvil < 2, Hammer\nbid: 0\n"
    apples = "buy: Apple\nbid: 0\n"
    agreed, split = anvil("agreed", tools), anvil("split", apples)
    behind = outplayed_lines(read_league(Path("split/players")), Path("split/players"))
    assert [own.name for own in behind] == ["learned_2.npz"]
    assert agreed["low"] < split["value"] < agreed["high"]
    assert split["high"] - split["low"] > 2 * (agreed["high"] - agreed["low"])

    anvil("next", tools, league="split")
    assert apples not in plans_of("next") and tools in plans_of("next")
