"""What a replay says and draws."""

from itertools import pairwise

from sim.games.crystallized import GAME
from sim.kernel.interpreted import snapshot
from sim.kit import Label, Polygon
from tests.games.crystallized import reading
from tests.games.crystallized.twin import Exchange, Give, Play


def told(simulator, move):
    before, action = snapshot(simulator.state), reading.legal_moves(simulator)[reading.usual_form(move)]
    simulator.advance(action)
    return GAME.describe_action(before, simulator.state, simulator.rules, action)


def test_moves_are_told_in_words():
    simulator = reading.position(reading.BLUE_CORNER, ["KBB"], ["BBB", "BR"], {"B": 1})
    reading.set_hand(simulator.state, 1, ["RRR", "GGG"])
    assert told(simulator, reading.TWO_BLUE) == "plays BKB upright at (-1, 2), matching 2 blue"
    assert told(simulator, Give(1)) == "passes 1 blue to seat 2"
    assert "Seat 2: 3 left (R1 O0 Y0 G0 B2 P0); hand: RRR GGG" in GAME.describe_state(
        simulator.state, simulator.rules
    )
    assert told(simulator, Exchange(("GGG",))) == "exchanges GGG"


def test_faces_that_match_are_drawn_edge_to_edge_with_their_letters():
    simulator = reading.position(["RGB", Play("YYG", (-1, 2), 0)], [])
    reading.set_hand(simulator.state, 1, [])
    shapes = list(GAME.draw_state(simulator.state, simulator.rules))
    green = [
        {(round(x, 3), round(y, 3)) for x, y in face.points}
        for face, label in pairwise(shapes)
        if isinstance(face, Polygon) and isinstance(label, Label) and label.text == "G"
    ]
    assert len(green) == 2
    assert len(green[0] & green[1]) == 2
