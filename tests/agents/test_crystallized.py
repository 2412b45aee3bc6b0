"""The two reference agents choose exactly as defined, and the planner has its reasons."""

from collections import Counter

import pytest
from evenhand_agents.crystallized.race import expected_stuck
from scipy import stats

from tests.games.crystallized import reading
from tests.games.crystallized.reading import BLUE_CORNER, TWO_BLUE, begun, position
from tests.games.crystallized.twin import PASS, Exchange, Give, Play


def assert_uniform(simulator, draw, moves):
    """Moves that look alike are listed, and must be drawn, once each."""
    weights = Counter(map(reading.usual_form, moves))
    drawn = Counter()
    for action, count in Counter(draw(key) for key in range(25 * len(moves))).items():
        drawn[reading.usual_form(reading.move_of(simulator, action))] += count
    assert drawn.keys() == weights.keys()
    if len(weights) > 1:
        expected = [25 * weight for weight in weights.values()]
        assert stats.chisquare([drawn[move] for move in weights], expected).pvalue > 1e-4


def choice(simulator, key=0):
    return reading.move_of(simulator, simulator.decide(key))


def about_to_pass(agents):
    simulator = position(
        BLUE_CORNER, ["KBB"], ["BBB", "BRRR", "R", "BB"], {"B": 1, "R": 0}, agents, players=4
    )
    simulator.advance(reading.legal_moves(simulator)[reading.usual_form(TWO_BLUE)])
    return simulator


@pytest.mark.parametrize("rules", [{}, {"grid": "free", "players": 3, "spaces_per_colour": 5}], ids=str)
def test_greedy_and_random_are_uniform_throughout_a_game(rules):
    simulator = begun(**rules)
    twin = reading.twin_of(simulator)
    while not twin.ending:
        assert_uniform(simulator, simulator.decide, twin.greedy_actions())
        if twin.turns % 15 == 0:
            assert_uniform(simulator, simulator.random_action, twin.legal_actions())
        action = simulator.decide(twin.turns)
        twin.apply(reading.move_of(simulator, action))
        simulator.advance(action)


def test_random_counts_like_cards_and_like_rotations_apart():
    simulator = position(["KKK"], ["RRR", "RRR", "RGB"])
    legal = simulator.legal_actions()
    assert len(legal) == 3 * 10 * 3 + 7
    drawn = Counter(simulator.random_action(key) for key in range(5000))
    assert stats.chisquare([drawn[action] for action in legal]).pvalue > 0.001


def test_greedy_counts_passed_crystals_as_shed():
    for key in range(10):
        simulator = position(BLUE_CORNER, ["KBB"], spaces={"B": 1})
        simulator.advance(simulator.decide(key))
        assert simulator.state.extra_count == 1


def test_greedy_plays_for_nothing_rather_than_exchange():
    simulator = position(["RGB"], ["YYY"])
    assert {choice(simulator, key) for key in range(30)} == {Play("YYY", (0, 0), 0)}


def test_greedy_with_no_play_exchanges_uniformly_or_passes():
    simulator = position(["RGB"], ["YYY", "OOO"], covered_faces="must_agree")
    assert_uniform(
        simulator, simulator.decide, [Exchange(("YYY",)), Exchange(("OOO",)), Exchange(("YYY", "OOO"))]
    )
    simulator.state.pile_count = 0
    assert choice(simulator) == PASS


def test_the_receiver_is_uniform():
    simulator = about_to_pass("greedy")
    assert_uniform(simulator, simulator.decide, [Give(1), Give(3)])
    assert_uniform(simulator, simulator.random_action, [Give(1), Give(3)])


def test_the_race_in_cases_worked_by_hand():
    even = expected_stuck(12, 10, 1, 0.0, 0.0)
    assert even[10, 6, 6] == pytest.approx(1)
    assert even[3, 5, 0] == 2
    assert even[2, 1, 3] == pytest.approx(1 / 4)
    assert expected_stuck(12, 10, 1, 1.0, 0.0)[1, 2, 1] == pytest.approx(2 - 2 / 3)
    # Half the time it sheds both and passes one; otherwise its rival places one.
    assert expected_stuck(12, 10, 1, 0.0, 1.0)[1, 2, 1] == pytest.approx(1)
    assert expected_stuck(12, 10, 1, 0.0, 1.0)[1, 1, 2] == pytest.approx(1)


def test_the_planner_takes_a_last_space_before_two_crystals_that_are_safe():
    simulator = position(["KBR", BLUE_CORNER[1]], ["KBB", "KKR"], ["BBR", "RR"], {"R": 1}, "planner")
    simulator.advance(simulator.decide(0))
    assert reading.crystals(simulator.state, 0) == {"B": 2}


def test_the_planner_passes_crystals_to_the_rival_best_placed():
    assert choice(about_to_pass("planner")) == Give(3)


def test_the_planner_does_not_show_a_colour_that_its_rival_needs():
    for opening, colours in ((0.07, "GK"), (0, "GKR")):
        simulator = position(
            ["KKK"], ["RKK", "GKK"], ["R", "R"], {"R": 1}, f"planner:keeping=0:opening={opening}"
        )
        simulator.state.pile_count = 0
        assert {colour for key in range(20) for colour in choice(simulator, key).card} == set(colours)


def test_the_planner_exchanges_cards_of_no_use():
    simulator = position(["RGB"], ["YYY", "OOO"], ["PP", "PP"], {"P": 2}, "planner")
    assert choice(simulator) == Exchange(("YYY", "OOO"))


def test_the_planner_beats_greedy():
    wins = 0
    for seat, line_up in enumerate(["planner,greedy", "greedy,planner"]):
        simulator = begun(line_up, seed=2)
        for game in range(200):
            simulator.begin(game)
            while not simulator.state.ending:
                simulator.advance(simulator.decide())
            wins += simulator.state.winners == 1 << seat
    assert stats.binomtest(wins, 400, 0.76, "greater").pvalue < 0.001
