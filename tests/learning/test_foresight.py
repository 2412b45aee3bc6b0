"""A player who looks ahead, one who takes advice, and a search that uses a player's values."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import sim
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.inputs.files import UserFile
from sim.loading.player_files import read_player
from sim.loading.variants import make_variant
from tests.helpers import answer, edit, refusal
from tests.learning.conftest import SIGNS
from tests.learning.test_training import against
from tests.learning.untrained import recording

HERE = Path(__file__).parent
SMUGGLERS, COVEN = str(HERE / "smugglers.py"), str(HERE / "coven.py")
# Only the outcome shows what an option is worth: its name and its place among the options say nothing.
LOCKS = """
from sim.kit import Counter, Players, Points, Script

class Components:
    prizes = Counter(0, shape=12)

def play(game):
    player = game.players[0]
    for _ in range(4):
        for lock in range(12):
            game.prizes[lock] = game.roll(9)
        turn = game.roll(12)
        row = player.choose("row", range(3))
        player.score += game.prizes[(4 * row + player.choose("lock", range(4)) + turn) % 12]

GAME = Script(name="locks", players=Players(1, 1), components=Components, play=play, played_for=Points(0, 36))
"""


@pytest.mark.extended
def test_it_looks_ahead_where_that_pays_and_through_a_decision_in_two_parts():
    Path("locks.py").write_text(LOCKS)
    result = sim.train("locks.py", games=50_000, seed=1, out="locks.npz")
    # The best of twelve prizes is 8.70 on average, and of the four in a row that is chosen blindly 7.66.
    best = 4 * sum(1 - (value / 9) ** 12 for value in range(9))
    assert result.summary()["looks_ahead"]
    assert against(result)["locks.npz"]["value"] == pytest.approx(best, abs=0.15)


def test_trying_an_option_stops_before_chance_and_hidden_cards():
    simulator = Simulator(recording(make_variant(SMUGGLERS), looks_ahead=True)[0], 1, Mode.PYTHON)
    simulator.begin(0)
    trial, sizes = simulator._seating.players[0].me.trials[0], simulator.state.script.size.tolist()
    # The last option is to fish, which begins with a roll.
    simulator.decide()
    assert (trial.script.point_count, trial.ending, trial.script.size.tolist()) == (0, 0, sizes)
    # The second pick of a trade moves two cards, and the market is then filled from the deck.
    for _ in range(2):
        simulator.advance(0)
    simulator.decide()
    box, deck, market, hold, other_hold = sizes
    assert trial.script.size.tolist() == [box, deck, market - 2, hold + 2, other_hold]


@pytest.mark.extended
def test_a_player_that_has_not_caught_up_with_its_adviser_plays_like_it():
    Path("wise.py").write_text(Path(COVEN).read_text())
    edit("wise.py", '"Well" if game.length > 6 else "Village"', '"Well" if game.length > 4 else "Witch"')
    with (
        patch("sim.studies.training.course.SHARPNESS", 0.1),
        patch("sim.studies.training.checks.DECIDING_MATCH", 9),
    ):
        result = sim.train("wise.py", games=40, seed=1, out="follower.npz")
    assert (result.summary()["adviser"], result.summary()["follows_adviser"]) == ("villager", True)
    scores = [
        sim.run("wise.py", agents=agent, games=200, seed=3, report=False).games()["score_1"].tolist()
        for agent in ("follower.npz", "villager")
    ]
    assert scores[0] == scores[1]
    edit("wise.py", '"villager"', '"elder"')
    assert "was trained with advice that no longer fits" in refusal("run wise.py --agents follower.npz")
    assert answer("train wise.py --from follower.npz --games 40 --out alone.npz")["adviser"] is None


def test_a_best_response_to_a_learned_player_starts_from_that_player(trained):
    sim.train(SIGNS, against=trained, games=100, seed=1, out="response.npz")
    first, second = (read_player(UserFile.read(own)).training for own in (trained, "response.npz"))
    assert second.games == first.games + 100


@pytest.mark.extended
def test_a_search_can_use_a_players_values_in_place_of_rollouts():
    """With so few iterations, random rollouts are mostly noise."""
    sim.train("pig", games=10_000, seed=1, out="pig.npz")
    searches = ["ismcts:iterations=30:values=pig.npz", "ismcts:iterations=30:rollout=random"]
    games = sim.run("pig", agents=searches[::-1], games=400, seed=1, report=False).games()
    assert np.mean(games["winner"] == 2) > 0.6
    assert "values must be a learned player" in refusal("run pig --agents ismcts:values=hold")
