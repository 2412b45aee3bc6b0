"""The rulebook's statements, one position each.

The starting card lies at (0, 0), with faces on top, lower right and lower left. An upright card at RIGHT
meets its second face with its own third, and meets a card at UPPER_RIGHT with its first. A flipped card at
ON_TOP covers the top face with its first face, which then meets the starting card's other two.
"""

import pytest

from sim.games.crystallized.ending import Ending
from sim.kit import STALLED
from tests.games.crystallized import reading
from tests.games.crystallized.reading import BLUE_CORNER, TWO_BLUE, begun, position
from tests.games.crystallized.twin import PASS, Exchange, Give, Play, all_patterns

HOME, UPPER_RIGHT, RIGHT, UPPER_LEFT, ON_TOP = (0, 0), (1, 1), (-1, 2), (2, -1), (1, 0)
LOWER_RIGHT = (-2, 1)
ONLY_BLUE_LEFT = {"R": 0, "O": 0, "Y": 0, "G": 0, "P": 0}


def allows(simulator, move):
    return reading.usual_form(move) in reading.legal_moves(simulator)


def make(simulator, move):
    """Make a move, and return the crystals that the mover lost by it."""
    seat = simulator.state.seat
    before = reading.crystals(simulator.state, seat)
    simulator.advance(reading.legal_moves(simulator)[reading.usual_form(move)])
    return "".join(sorted((before - reading.crystals(simulator.state, seat)).elements()))


def pass_until_the_end(simulator):
    while not simulator.state.ending:
        reading.set_hand(simulator.state, simulator.state.seat, [])
        make(simulator, PASS)


@pytest.mark.parametrize(("players", "each"), [(2, 36), (3, 24), (4, 18)])
def test_set_up(players, each):
    simulator = begun(players=players)
    state = simulator.state
    assert reading.all_cards(simulator) == sorted(all_patterns(6))
    assert (state.seat, state.cards_laid, state.pile_count) == (0, 1, 120 - 3 * players - 1)
    for seat in range(players):
        assert len(reading.hand(state, seat)) == 3
        assert reading.crystals(state, seat).total() == state.score[seat] == each
    assert state.start.sum(axis=1).tolist() == [12] * 6 + [0]


def test_turns_go_round_the_table():
    simulator, seats = begun(players=3), []
    for _ in range(4):
        seats.append(simulator.state.seat)
        simulator.advance(simulator.decide())
    assert seats == [0, 1, 2, 0]


def test_a_play_is_followed_by_a_draw_while_the_pile_lasts():
    simulator = position(["RGB"], ["KKK", "YYY"])
    top = reading.pile(simulator.state)[0]
    make(simulator, Play("KKK", RIGHT, 0))
    assert reading.hand(simulator.state, 0) == ["YYY", top]

    simulator = position(["RGB"], ["KKK", "YYY"])
    simulator.state.pile_count = 0
    make(simulator, Play("KKK", RIGHT, 0))
    assert reading.hand(simulator.state, 0) == ["YYY"]


def test_an_exchange_draws_as_many_as_it_gives_up():
    simulator = position(["RGB"], ["RRR", "GGG", "YYY"])
    pile = reading.pile(simulator.state)
    assert sum(isinstance(move, Exchange) for move in reading.legal_moves(simulator)) == 7
    assert make(simulator, Exchange(("RRR", "YYY"))) == ""
    assert reading.hand(simulator.state, 0) == [pile[0], "GGG", pile[1]]
    assert reading.pile(simulator.state) == [*pile[2:], "RRR", "YYY"]
    assert (simulator.state.seat, simulator.state.exchanges, simulator.state.cards_laid) == (1, 1, 1)


def test_an_exchange_is_no_larger_than_the_pile():
    simulator = position(["RGB"], ["RRR", "GGG", "YYY"])
    simulator.state.pile_count = 1
    exchanges = {move for move in reading.legal_moves(simulator) if isinstance(move, Exchange)}
    assert exchanges == {Exchange((card,)) for card in ("RRR", "GGG", "YYY")}


def test_a_card_lies_beside_a_card_or_on_it_but_never_at_a_corner():
    simulator = position(["RGB"], ["KKK"])
    centres = {move.centre for move in reading.legal_moves(simulator) if isinstance(move, Play)}
    beside = {UPPER_RIGHT, RIGHT, LOWER_RIGHT, (-1, -1), (1, -2), UPPER_LEFT}
    assert centres == {HOME, *beside, ON_TOP, (-1, 1), (0, -1)}


def test_covering_a_whole_card_scores_nothing_and_hides_it():
    assert make(position(["RGB"], ["RGB"]), Play("RGB", HOME, 0)) == ""
    simulator = position(["RGB", Play("YYY", HOME, 0)], ["KKG", "KKY"])
    assert not allows(simulator, Play("KKG", RIGHT, 0))
    assert make(simulator, Play("KKY", RIGHT, 0)) == "Y"


def test_a_covering_face_matches_the_faces_beside_the_one_it_hides():
    assert make(position(["RBB"], ["BKK"]), Play("BKK", ON_TOP, 3)) == "B"
    assert not allows(position(["RBG"], ["BKK"]), Play("BKK", ON_TOP, 3))


def test_a_card_may_cover_one_face_or_two_or_by_one_reading_three():
    two = ["KKK", Play("KKK", UPPER_RIGHT, 0)]
    three = [*two, Play("KKK", UPPER_LEFT, 0)]
    bridge = Play("RRR", ON_TOP, 3)
    assert allows(position(["KKK"], ["RRR"], bridge_three=False), bridge)
    assert allows(position(two, ["RRR"], bridge_three=False), bridge)
    assert allows(position(three, ["RRR"]), bridge)
    assert not allows(position(three, ["RRR"], bridge_three=False), bridge)
    assert allows(position(three, ["RRR"], bridge_three=False), Play("RRR", HOME, 0))


def test_half_a_face_is_never_covered():
    simulator = position(["KKK"], ["RGB"], grid="free")
    assert all(allows(simulator, Play("RGB", centre, turn)) for centre in (HOME, ON_TOP) for turn in range(6))
    assert not any(allows(simulator, Play("RGB", (0, 1), turn)) for turn in range(6))


def test_covered_faces_must_agree_only_under_that_reading():
    assert allows(position(["RKK"], ["GKK"]), Play("GKK", ON_TOP, 3))
    simulator = position(["RKK"], ["GKK", "RKK"], covered_faces="must_agree")
    assert not allows(simulator, Play("GKK", ON_TOP, 3))
    assert allows(simulator, Play("KGK", ON_TOP, 3))
    assert make(simulator, Play("RKK", ON_TOP, 3)) == ""


def test_different_colours_never_meet():
    simulator = position(["RGB"], ["YYG"])
    assert not allows(simulator, Play("YGY", RIGHT, 0))
    assert make(simulator, Play("YYG", RIGHT, 0)) == "G"


@pytest.mark.parametrize(("laid", "card"), [("RKB", "YYG"), ("RGB", "YYK"), ("RKB", "YYK")])
def test_black_meets_anything_and_scores_nothing(laid, card):
    assert make(position([laid], [card]), Play(card, RIGHT, 0)) == ""


def test_a_face_between_two_colours_must_be_black():
    simulator = position(["RGB", Play("RYK", LOWER_RIGHT, 0)], ["KKG", "KKR", "KKK"])
    assert not allows(simulator, Play("KKG", RIGHT, 0))
    assert not allows(simulator, Play("KKR", RIGHT, 0))
    assert allows(simulator, Play("KKK", RIGHT, 0))


def test_a_face_counts_once_however_many_edges_match():
    laid = ["KGK", Play("GKK", LOWER_RIGHT, 0)]
    assert make(position(laid, ["KKG"]), Play("KKG", RIGHT, 0)) == "G"


def test_each_matching_face_places_a_crystal_of_its_colour():
    assert make(position(BLUE_CORNER, ["KBB"]), TWO_BLUE) == "BB"
    simulator = position(["KBK", Play("KGK", UPPER_RIGHT, 0)], ["GKB"])
    assert make(simulator, Play("GKB", RIGHT, 0)) == "BG"
    assert (simulator.state.placed[0], simulator.state.free_spaces) == (2, 58)


def test_a_play_needs_the_crystals_that_it_would_place():
    three_blue = Play("BBB", RIGHT, 0)
    laid = [*BLUE_CORNER, Play("KKK", LOWER_RIGHT, 0), Play("BKK", (-3, 3), 0)]
    assert allows(position(laid, ["BBB"], ["BBB", "B"]), three_blue)
    assert not allows(position(laid, ["BBB"], ["BB", "B"]), three_blue)
    assert not allows(position(BLUE_CORNER, ["KBB"], ["B", "BBB"]), TWO_BLUE)
    assert not allows(position(["KBK"], ["KKB"], ["R", "BBB"]), Play("KKB", RIGHT, 0))


def test_a_full_section_cannot_be_matched():
    simulator = position(BLUE_CORNER, ["KBB"], spaces={"B": 0})
    assert not allows(simulator, TWO_BLUE)
    assert not allows(simulator, Play("BBK", RIGHT, 0))
    assert allows(simulator, Play("KBB", HOME, 0))


def test_extras_go_to_a_chosen_player_who_holds_the_colour():
    simulator = position(BLUE_CORNER, ["KBB"], ["BBB", "B", "R", "BB"], {"B": 1}, players=4)
    state = simulator.state
    assert make(simulator, TWO_BLUE) == "B"
    assert (state.seat, state.length) == (0, 0)
    assert set(reading.legal_moves(simulator)) == {Give(1), Give(3)}
    assert make(simulator, Give(3)) == "B"
    assert state.score.tolist() == [1, 1, 1, 3]
    assert (state.placed[0], state.passed[0], state.received[3]) == (1, 1, 1)
    assert (state.seat, state.length, len(reading.hand(state, 0))) == (1, 1, 1)


def test_extras_that_nobody_can_take_forbid_the_play():
    assert not allows(position(BLUE_CORNER, ["KBB"], ["BBB", "R"], {"B": 1}), TWO_BLUE)
    assert allows(position(BLUE_CORNER, ["KBB"], ["BBB", "R"], {"B": 2}), TWO_BLUE)


def test_a_full_board_ends_the_game_and_the_fewest_crystals_win():
    simulator = position(BLUE_CORNER, ["KBB"], ["BBRR", "B"], {**ONLY_BLUE_LEFT, "B": 2})
    make(simulator, TWO_BLUE)
    assert (simulator.state.ending, simulator.state.winners) == (Ending.BOARD_FULL, 0b10)
    assert not simulator.state.tie_break_decided


def test_extras_are_passed_before_the_last_count():
    simulator = position(BLUE_CORNER, ["KBB"], ["BBR", "B"], {**ONLY_BLUE_LEFT, "B": 1})
    make(simulator, TWO_BLUE)
    assert not simulator.state.ending
    make(simulator, Give(1))
    assert (simulator.state.ending, simulator.state.winners) == (Ending.BOARD_FULL, 0b01)


@pytest.mark.parametrize(("tie_break", "winners"), [("last_to_add", 1), ("later_seat", 2), ("shared", 3)])
def test_a_tie(tie_break, winners):
    simulator = position(BLUE_CORNER, ["KBB"], ["BBR", "R"], {**ONLY_BLUE_LEFT, "B": 2}, tie_break=tie_break)
    make(simulator, TWO_BLUE)
    assert (simulator.state.winners, simulator.state.tie_break_decided) == (winners, tie_break != "shared")


def test_the_tie_break_looks_only_at_the_tied_players():
    simulator = position(BLUE_CORNER, ["KBB"], ["BBRR", "R", "R"], {**ONLY_BLUE_LEFT, "B": 2}, players=3)
    simulator.state.length = 9
    simulator.state.last_added[:3] = [7, 8, 6]
    make(simulator, TWO_BLUE)
    assert simulator.state.winners == 0b010


def test_a_player_with_no_action_passes_and_idle_rounds_stall_the_game():
    simulator = position(["RGB"], ["YYY"], covered_faces="must_agree", stall_rounds=4)
    simulator.state.pile_count = 0
    assert list(reading.legal_moves(simulator)) == [PASS]
    pass_until_the_end(simulator)
    assert (simulator.state.ending, simulator.state.length, simulator.state.winners) == (STALLED, 8, 0b11)


@pytest.mark.parametrize(("start", "totals", "winners"), [([5, 4], [15, 12], 0b10), ([4, 4], [12, 12], 0b11)])
def test_a_match_is_won_on_totals(start, totals, winners):
    simulator = begun(match_games=3, start_crystals=start, stall_rounds=1, tie_break="later_seat")
    pass_until_the_end(simulator)
    assert (simulator.state.score.tolist()[:2], simulator.state.winners) == (totals, winners)


@pytest.mark.parametrize(
    ("tie_break", "winners"), [("shared", 0b0111), ("last_game", 0b0110), ("last_to_add", 0b0001)]
)
def test_a_match_tied_on_totals(tie_break, winners):
    """Seat 1 adds the last crystal. Seat 4 does best in the last game, but is not among the tied."""
    held, spaces = ["BBRRR", "RR", "RR", "R"], {**ONLY_BLUE_LEFT, "B": 2}
    simulator = position(
        BLUE_CORNER, ["KBB"], held, spaces, players=4, match_games=2, match_tie_break=tie_break
    )
    state = simulator.state
    state.games_played = 1
    state.score[:] += [1, 2, 2, 9]
    make(simulator, TWO_BLUE)
    assert state.score.tolist() == [4, 4, 4, 10]
    assert (state.winners, state.tie_break_decided) == (winners, tie_break != "shared")
