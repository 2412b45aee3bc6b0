"""The general search agents. Small puzzles run interpreted, which spares a compilation each."""

from dataclasses import replace

import numpy as np
import pytest
from evenhand_agents.general.tree import MAX_EDGES, MAX_ITERATIONS

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.kernel.interpreted import bytes_of
from sim.loading.registry import find_game
from sim.loading.variants import make_variant
from tests.agents.puzzles import GAMBLE, NEEDLE, NIM, OPEN_DIE, PENNIES, SAFE
from tests.helpers import extended


def after(moves, game, agent, rules=None, mode=Mode.PYTHON):
    simulator = Simulator(make_variant(game, rules, agents=agent), 1, mode)
    simulator.begin(0)
    for move in moves:
        simulator.advance(move)
    return simulator


def choices(simulator, tries=5):
    return {simulator.decide(key) for key in range(tries)}


def win_share(game, agent, rival, pairs):
    shares = []
    for seat, line_up in enumerate([[agent, rival], [rival, agent]]):
        winners = Simulator(make_variant(game, agents=line_up), seed=seat).play(0, pairs)["winners"]
        shares.append(np.where(winners == 0b11, 0.5, winners >> seat & 1))
    return np.mean(shares)


@pytest.mark.parametrize("agent", ["flat_mc:rollouts=1", "ismcts:iterations=1"])
@pytest.mark.parametrize("seat", range(5))
def test_an_immediate_win_is_taken_from_every_seat_on_any_budget(agent, seat):
    simulator = after([0] * seat, NIM, agent, {"players": 5, "most": 20, "stones": seat + 20})
    assert simulator.state.seat == seat
    assert choices(simulator, tries=2) == {19}


@pytest.mark.extended
@pytest.mark.parametrize("seat", [0, 1])
def test_ismcts_never_loses_tic_tac_toe_to_random(seat):
    line_up = ["random", "random"]
    line_up[seat] = "ismcts:iterations=5000"
    winners = Simulator(make_variant("tic_tac_toe", agents=line_up), seed=1).play(0, 1000)["winners"]
    assert (winners >> seat & 1).all()


def test_ismcts_draws_tic_tac_toe_with_itself():
    rows = Simulator(make_variant("tic_tac_toe", agents="ismcts:iterations=5000"), seed=1).play(0, 100)
    assert (rows["winners"] == 0b11).all()


@pytest.mark.parametrize("rung", [0, 1, extended(2)])
def test_each_rung_of_the_connect_four_ladder_beats_the_one_below(rung):
    weaker, stronger = find_game("connect_four").ladder[rung : rung + 2]
    assert win_share("connect_four", stronger, weaker, pairs=40) > 0.65


@pytest.mark.parametrize("stones", [9, 10, 11, 22])
def test_ismcts_solves_nim(stones):
    simulator = after([], NIM, "ismcts:iterations=3000", {"stones": stones}, Mode.CHECKED)
    assert choices(simulator) == {stones % 4 - 1}


def test_a_seat_among_three_prefers_a_rivals_whim_to_a_sure_loss():
    # Taking 2 of 5 lets the third seat win. After 1, the second seat, lost anyway, picks the winner.
    simulator = after([], NIM, "ismcts:iterations=2000", {"players": 3, "stones": 5, "most": 2}, Mode.CHECKED)
    assert choices(simulator) == {0}


def test_ismcts_plans_for_each_outcome_of_chance_where_flat_search_cannot():
    assert choices(after([], OPEN_DIE, "ismcts:iterations=400"), tries=3) == {GAMBLE}
    assert choices(after([], OPEN_DIE, "flat_mc:rollouts=100"), tries=3) == {SAFE}


@pytest.mark.parametrize(("safe_wins", "best"), [(25, GAMBLE), (75, SAFE)])
def test_an_imagined_rival_neither_sees_nor_ignores_a_hidden_choice(safe_wins, best):
    assert choices(after([], PENNIES, "ismcts:iterations=400", {"safe_wins": safe_wins}), tries=3) == {best}


@pytest.mark.parametrize("agent", ["flat_mc", "ismcts:iterations=20"])
def test_search_neither_peeks_nor_changes_the_state(agent):
    decided = []
    for coin in (0, 1):
        simulator = after([GAMBLE, coin], PENNIES, agent)
        before = bytes_of(simulator.state).copy()
        decided.append([simulator.decide(key) for key in range(12)])
        assert (bytes_of(simulator.state) == before).all()
    assert decided[0] == decided[1]
    assert set(decided[0]) == {0, 1}


def test_a_small_budget_finds_the_scoring_action_among_thousands():
    assert abs(after([], NEEDLE, "ismcts:iterations=16").decide() - 1234) <= 1


def test_a_trusted_guide_is_followed_and_evidence_overrules_it():
    def first_choice(options):
        simulator = after([], "pig", f"ismcts:iterations=300:guide=hold:guide.at=1:{options}")
        simulator.state.score[0], simulator.state.score[1], simulator.state.turn_total = 90, 99, 8
        return choices(simulator, tries=2)

    roll, hold = 0, 1
    assert first_choice("trust=1000") == {hold}
    assert first_choice("trust=3") == {roll}


@pytest.mark.parametrize(
    ("rules", "iterations"),
    [
        ({"stones": 5003, "most": 5000}, 1),
        ({"stones": 10_000, "most": 1}, 50),
        ({"stones": 200, "most": 2}, MAX_ITERATIONS),
        # Nearly every second visit to a node asks for 2,000 edges.
        ({"stones": 10_000, "most": 2000}, 20_000),
    ],
)
def test_extreme_searches_stay_within_their_tables(rules, iterations):
    simulator = after([], NIM, f"ismcts:iterations={iterations}", rules, Mode.CHECKED)
    assert simulator.decide() in simulator.legal_actions()
    if rules["most"] == 2000:
        assert MAX_EDGES - 2000 < simulator._agent_records[0]["edges_used"] <= MAX_EDGES


@pytest.mark.parametrize(
    "agent", ["flat_mc:rollouts=2", "ismcts:iterations=30:guide=flat_mc:guide.rollouts=1"]
)
def test_a_game_depends_on_neither_the_mode_nor_the_games_before_it(agent):
    variant = make_variant(NIM, {"stones": 45, "most": 18}, agents=agent)
    in_batch = Simulator(variant, seed=3, mode=Mode.CHECKED).play(0, 50)[45:]
    assert (Simulator(variant, seed=3, mode=Mode.PYTHON).play(45, 5) == in_batch).all()


def test_the_default_rollout_is_the_games_own_agent_unless_that_searches():
    def rollout(default_agent, agent="ismcts"):
        game = replace(find_game("pig"), default_agent=default_agent)
        return make_variant(game, agents=agent).line_up[0].consulted["rollout"].label

    assert rollout("hold:at=22") == "hold:at=22"
    assert rollout("hold:at=22", "flat_mc:rollout.at=9") == "hold:at=9"
    assert rollout("ismcts") == "random"
