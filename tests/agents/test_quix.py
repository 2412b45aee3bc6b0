import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.games.quix.tactics import Tactic
from tests.games.quix.helpers import play, simulator


def first_round(agent, challenge, head_start=0):
    game = simulator(
        {"board_pattern": [challenge], "head_start": head_start}, Mode.PYTHON, agents=agent, players=2
    )
    game.begin(0)
    tactics = []
    while game.state.length == 0:
        tactics.append(game.decide())
        assert tactics[-1] in game.legal_actions()
        game.advance(tactics[-1])
    return " ".join(Tactic(tactic).name.lower() for tactic in tactics)


@pytest.mark.parametrize(
    ("agent", "sequence", "race", "relay"),
    [
        ("eager", "skip_evenly steal_at_once", "easiest_first", "pass_at_once"),
        ("eager:relay=sit", "skip_evenly steal_at_once", "easiest_first", "sit"),
        ("patient", "skip_late save_brain", "stay_on_card", "sit"),
        ("tactical", "skip_evenly steal_at_once", "easiest_first", "sit_on_leader"),
    ],
)
def test_each_agent_has_a_tactic_for_each_mechanic(agent, sequence, race, relay):
    assert first_round(agent, "so_no_palpite") == sequence
    assert first_round(agent, "furacao_cerebral") == f"{race} {race}"
    assert first_round(agent, "batata_quente") == f"{relay} {relay}"
    assert first_round(agent, "unnamed2") == "start_timer"


def test_tactical_skips_early_when_behind():
    assert first_round("tactical", "so_no_palpite", [0, 3]).startswith("skip_early")


@pytest.mark.parametrize(("agent", "victim"), [("patient", 1), ("tactical", 2)])
def test_sitting_on_an_answer_catches_its_victim(agent, victim):
    start = [0, 0, 9, 0]
    rules = {"board_pattern": ["batata_quente"], "head_start": start, "max_rounds": 1}

    def caught(first):
        rows = play(10_000, rules, agents=[first, "eager", "eager", "eager"])
        return np.mean(rows["score"][:, :4] == start, axis=0)

    rise = caught(agent) - caught("eager")
    assert rise.argmax() == victim
    assert rise[victim] > 0.1
