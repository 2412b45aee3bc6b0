"""The kernel and its twin, side by side through whole games."""

import random
from collections import Counter

import pytest

from sim.games.crystallized import GAME, actions
from tests.games.crystallized import reading
from tests.games.crystallized.twin import COLOURS, Exchange, Play, fewest, match_winners, play_greedy_game
from tests.helpers import extended

SHORT = {"crystals_per_colour": 5, "spaces_per_colour": 3}
SMALL_DECK = {"deck": "random", "deck_size": 24, "stall_rounds": 3}
READINGS = [
    {},
    {"players": 3, "split": "even", "spaces_per_colour": 6},
    {"players": 4, "deck": "random", "black_share": 0.4, **SHORT},
    {"grid": "free", "spaces_per_colour": 6},
    {"covered_faces": "must_agree", "spaces_per_colour": 8},
    {"bridge_three": False, "spaces_per_colour": 8},
    {"grid": "free", "covered_faces": "must_agree", **SHORT},
    {"grid": "free", "bridge_three": False, **SHORT},
    {"grid": "free", "bridge_three": False, "covered_faces": "must_agree", "colours": 3, "players": 3},
    {"exchanged_cards": "shuffled_in", "hand_size": 5, **SMALL_DECK},
    {"exchanged_cards": "discarded", "tie_break": "shared", **SMALL_DECK},
    {"tie_break": "later_seat", "colours": 7, "hand_size": 1, **SHORT},
    {"start_crystals": [20, 9], "stall_rounds": 2},
    {"spaces_left": 4, "start_moves_on": True, "players": 3, "match_games": 2, **SHORT},
    {"quiet_rounds": 2, "stall_rounds": 1, "start_moves_on": True, **SHORT},
    {"last_card_ends": True, **SMALL_DECK, "stall_rounds": 1},
    {"match_games": 3, "players": 3, "colours": 3, **SHORT},
    {"match_games": 3, "match_starter": "same", "colours": 2, "grid": "free", **SHORT},
    {"match_games": 3, "match_starter": "loser", "colours": 4, "players": 4, "bridge_three": False, **SHORT},
]


def assert_same_position(simulator, twin):
    state = simulator.state
    assert state.seat == twin.seat
    assert reading.pile(state) == twin.pile
    assert reading.discards(state) == twin.discards
    assert dict(zip(COLOURS, state.spaces[1 : simulator.rules.colours + 1], strict=False)) == twin.spaces
    for seat in range(simulator.rules.players):
        assert sorted(reading.hand(state, seat)) == sorted(twin.hands[seat])
        assert reading.crystals(state, seat) == twin.crystals[seat]


def choose(simulator, legal, rng):
    """Greedy choices finish games; the others reach exchanges and pile cards on one another."""
    style = rng.random()
    others = [action for action in legal if actions.kind_of(action) != actions.Kind.PLAY]
    if style < 0.6:
        return simulator.decide()
    if style < 0.7 and others:
        return rng.choice(others)
    if style < 0.9:
        return rng.choice(sorted(legal, key=actions.target_of)[:12])
    return simulator.random_action(rng.getrandbits(32))


def play_one_game(simulator, rng, banked):
    twin, cards = reading.twin_of(simulator), reading.all_cards(simulator)
    dealt = sum(twin.crystals, Counter())
    while True:
        legal = simulator.legal_actions()
        assert len(set(legal)) == len(legal)
        ours = Counter(reading.usual_form(reading.move_of(simulator, action)) for action in legal)
        assert ours == Counter(map(reading.usual_form, twin.legal_actions()))

        action = choose(simulator, legal, rng)
        assert action in legal
        move = reading.move_of(simulator, action)
        twin.apply(move)
        simulator.advance(action)
        if twin.ending and not simulator.state.ending:
            return twin
        if isinstance(move, Exchange) and twin.rules["exchanged_cards"] == "shuffled_in":
            assert sorted(reading.pile(simulator.state)) == sorted(twin.pile)
            twin.pile = reading.pile(simulator.state)
        assert_same_position(simulator, twin)
        scores = [before + now for before, now in zip(banked, twin.scores(), strict=True)]
        assert simulator.state.score.tolist()[: len(banked)] == scores
        assert reading.all_cards(simulator) == cards
        on_board = Counter({c: twin.rules["spaces_per_colour"] - free for c, free in twin.spaces.items()})
        assert sum(twin.crystals, on_board) == dealt
        assert bool(simulator.state.ending) == bool(twin.ending)
        if twin.ending:
            return twin


@pytest.mark.parametrize("game", [0, extended(1)])
@pytest.mark.parametrize("rules", READINGS, ids=str)
def test_every_move_agrees(rules, game):
    simulator, rng = reading.begun(game=game, **rules), random.Random(game)
    state, values, seats = simulator.state, simulator.variant.values, range(simulator.rules.players)
    games, totals = [], [0 for _ in seats]
    for played in range(values["match_games"]):
        starters = {"rotates": played % len(seats), "same": 0, "loser": games[-1].loser() if games else 0}
        assert state.seat == starters[values["match_starter"]]
        games.append(play_one_game(simulator, rng, totals))
        totals = [total + score for total, score in zip(totals, games[-1].scores(), strict=True)]

    winners = games[0].winners() if len(games) == 1 else match_winners(games)
    assert [seat for seat in seats if state.winners >> seat & 1] == winners
    assert state.tie_break_decided == (winners != fewest(totals))
    stalled = any(twin.ending == "stalled" for twin in games)
    assert GAME.ending_names()[state.ending] == ("stalled" if stalled else games[-1].ending)
    assert state.length == sum(twin.turns for twin in games)
    assert state.exchanges == sum(twin.exchanges for twin in games)
    for column in ("placed", "passed", "received"):
        expected = [sum(getattr(twin, column)[seat] for twin in games) for seat in seats]
        assert getattr(state, column).tolist()[: len(seats)] == expected


@pytest.mark.parametrize("tie_break", ["last_game", "last_to_add"])
def test_tied_matches_are_decided_as_the_twin_decides_them(tie_break):
    rules = {"players": 3, "colours": 2, "crystals_per_colour": 6, "spaces_per_colour": 3, "match_games": 2}
    simulator, rng = reading.begun(match_tie_break=tie_break, **rules), random.Random(1)
    decided = 0
    for game in range(12):
        simulator.begin(game)
        first = play_one_game(simulator, rng, [0, 0, 0])
        winners = match_winners([first, play_one_game(simulator, rng, first.scores())])
        assert simulator.state.winners == sum(1 << seat for seat in winners)
        decided += simulator.state.tie_break_decided
    assert decided > 0


@pytest.mark.parametrize("grid", ["aligned", "free"])
@pytest.mark.parametrize("stride", [(1, 1), (-1, 2), (-2, 1)])
def test_a_line_of_the_largest_deck_loses_no_play(grid, stride):
    """A straight line reaches farthest, and the most points."""
    simulator = reading.begun(
        grid=grid, deck="random", deck_size=180, black_share=1, stall_rounds=100, hand_size=1
    )
    twin = reading.twin_of(simulator)
    for distance in range(1, 180):
        if distance == 179:
            ours = Counter(reading.move_of(simulator, action) for action in simulator.legal_actions())
            assert ours == Counter(map(reading.usual_form, twin.legal_actions()))
        centre = (distance * stride[0], distance * stride[1])
        simulator.advance(actions.play_of(0, 0, 0, reading.spot_at(simulator, centre, 0)))
        twin.apply(Play("KKK", centre, 0))
    assert simulator.state.cards_laid == 180


def test_the_twin_plays_a_greedy_game_alone():
    game = play_greedy_game(1)
    assert game.ending == "board_full"
    assert sum(game.scores()) == 72 - 60
